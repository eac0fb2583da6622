//! How many more requests a part of a call may make. Allowances nest, and a request debits every level.
//!
//! Within a call of 40, a search that is limited to 6 and makes 2 leaves the call 38.
//! A step that reserves 10 of those may make 28.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A clone shares its count with the original.
#[derive(Clone, Default)]
pub(super) enum Allowance {
    #[default]
    Unlimited,
    Limited {
        left: Arc<AtomicUsize>,
        parent: Arc<Self>,
    },
    Reserving {
        reserved: usize,
        parent: Arc<Self>,
    },
}

impl Allowance {
    pub fn limited_to(&self, requests: usize) -> Self {
        Self::Limited { left: Arc::new(requests.into()), parent: self.clone().into() }
    }

    pub fn reserving(&self, requests: usize) -> Self {
        Self::Reserving { reserved: requests, parent: self.clone().into() }
    }

    pub fn left(&self) -> usize {
        match self {
            Self::Unlimited => usize::MAX,
            Self::Limited { left, parent } => left.load(Relaxed).min(parent.left()),
            Self::Reserving { reserved, parent } => parent.left().saturating_sub(*reserved),
        }
    }

    /// Takes one request from every level, or from none if any has run out.
    /// Allowances of one call must not spend at the same moment.
    #[must_use]
    pub fn spend(&self) -> bool {
        let is_allowed = self.left() > 0;
        if is_allowed {
            self.debit();
        }
        is_allowed
    }

    fn debit(&self) {
        match self {
            Self::Unlimited => {}
            Self::Limited { left, parent } => {
                left.fetch_sub(1, Relaxed);
                parent.debit();
            }
            Self::Reserving { parent, .. } => parent.debit(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Allowance;

    fn spend_all(allowance: &Allowance) -> usize {
        (0..100).take_while(|_| allowance.spend()).count()
    }

    #[test]
    fn a_child_debits_its_parent_and_never_outspends_it() {
        let call = Allowance::Unlimited.limited_to(10);
        let (small, large) = (call.limited_to(3), call.limited_to(50));
        assert_eq!(spend_all(&small), 3);
        assert_eq!((call.left(), large.left()), (7, 7));
        assert_eq!(spend_all(&large.limited_to(20)), 7);
        assert_eq!(call.left(), 0);
    }

    #[test]
    fn reserves_add_up_and_stay_with_the_parent() {
        let call = Allowance::Unlimited.limited_to(10);
        assert_eq!(spend_all(&call.reserving(3).limited_to(50).reserving(2)), 5);
        assert_eq!(spend_all(&call.reserving(6)), 0);
        assert_eq!(call.left(), 5);
    }
}
