//! Cutting a value down to a budget, and keeping account of every cut.

use serde_json::{Map, Value};

use super::cursor::{Cursor, field_name, keeps_its_end, row_name};
use crate::text::tokens::{cost, prefix_within};

/// A field up to this cost is never cut, and a larger one is dropped rather than cut below it.
const SMALL: usize = 40;
/// The fields that the thing is about. They are the last to be shortened.
const MAIN_FIELDS: [&str; 14] = [
    "description",
    "comments",
    "content",
    "plain",
    "text",
    "sheets",
    "slides",
    "pages",
    "diagrams",
    "entries",
    "parts",
    "pictures",
    "marks",
    "unread",
];

/// A copy of `part`, which `start` selected, within about `budget`; and where to read on.
pub(super) fn fit(part: &Value, start: &Cursor, budget: usize, every_row: bool) -> (Value, Vec<Cursor>) {
    let mut fitter = Fitter { path: start.path.clone(), cuts: Vec::new() };
    let fitted = match part {
        Value::Array(rows) if every_row && start.path.is_empty() => fitter.every_row(rows, budget),
        _ => fitter.value(part, start.offset, budget),
    };
    (fitted, fitter.cuts)
}

struct Fitter {
    path: Vec<String>,
    cuts: Vec<Cursor>,
}

impl Fitter {
    /// `shown` is how much of this value earlier calls have returned.
    fn value(&mut self, value: &Value, shown: usize, budget: usize) -> Value {
        match value {
            Value::String(text) => {
                let kept = prefix_within(text, budget);
                if kept.len() == text.len() {
                    return value.clone();
                }
                self.cut(shown + kept.len());
                kept.into()
            }
            Value::Array(rows) => self.rows(rows, shown, budget).into(),
            Value::Object(fields) => self.fields(fields, shown, budget).into(),
            _ => value.clone(),
        }
    }

    fn cut(&mut self, offset: usize) {
        self.cuts.push(Cursor { path: self.path.clone(), offset });
    }

    fn below<T>(&mut self, step: String, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let done = work(self);
        self.path.pop();
        done
    }

    /// Keeps whole rows. Only a row that could never fit is shortened, and it leaves room for others.
    fn rows(&mut self, rows: &[Value], shown: usize, budget: usize) -> Vec<Value> {
        let backwards = keeps_its_end(&self.path);
        let (mut kept, mut left) = (Vec::new(), budget);
        for turn in 0..rows.len() {
            let at = if backwards { rows.len() - 1 - turn } else { turn };
            let (row, price) = (&rows[at], cost(&rows[at]));
            let row = if price <= left {
                row.clone()
            } else if kept.is_empty() || (price > budget && left >= 10 * SMALL) {
                let share = if turn + 1 == rows.len() || left < 20 * SMALL { left } else { left / 2 };
                let name = row_name(row, if backwards { at } else { shown + at });
                self.below(name, |this| this.value(row, 0, share))
            } else {
                self.cut(shown + turn);
                break;
            };
            left = left.saturating_sub(cost(&row));
            kept.push(row);
        }
        if backwards {
            kept.reverse();
        }
        kept
    }

    fn every_row(&mut self, rows: &[Value], budget: usize) -> Value {
        let mut claims: Vec<_> =
            rows.iter().map(|row| Claim { price: cost(row), main: true, share: 0 }).collect();
        share_out(claims.iter_mut(), budget);
        let fitted = |(at, (row, claim)): (usize, (&Value, Claim))| match claim.share >= claim.price {
            true => row.clone(),
            false => self.below(row_name(row, at), |this| this.value(row, 0, claim.share)),
        };
        rows.iter().zip(claims).enumerate().map(fitted).collect()
    }

    fn fields(&mut self, fields: &Map<String, Value>, shown: usize, budget: usize) -> Map<String, Value> {
        // Every field needs its name, and a small one its value too. Those beyond the budget wait.
        let (mut left, mut claims) = (budget, Vec::new());
        for (name, value) in fields {
            let price = cost(value);
            let fixed = cost(name) + if price <= SMALL { price } else { 0 };
            if fixed > left {
                self.cut(shown + claims.len().max(1));
                break;
            }
            left -= fixed;
            claims.push(Claim {
                price: if price <= SMALL { 0 } else { price },
                main: MAIN_FIELDS.contains(&name.as_str()),
                share: 0,
            });
        }
        // Old discussion counts for less than the parent or a linked document, so it reserves half at most.
        let reserved = fields.keys().zip(&claims).filter(|(_, claim)| claim.main);
        let reserved: usize = reserved
            .map(|(name, claim)| if name == "comments" { claim.price.min(left / 2) } else { claim.price })
            .sum();
        left -= share_out(claims.iter_mut().filter(|claim| !claim.main), left.saturating_sub(reserved));
        share_out(claims.iter_mut().filter(|claim| claim.main), left);

        let mut kept = Map::new();
        let mut minor_cuts = Vec::new();
        for (at, ((name, value), claim)) in fields.iter().zip(claims).enumerate() {
            let cuts_before = self.cuts.len();
            let value = self.below(field_name(name, shown + at), |this| match claim.share {
                share if share >= claim.price => Some(value.clone()),
                share if share >= SMALL => Some(this.value(value, 0, share)),
                _ => {
                    this.cut(0);
                    None
                }
            });
            kept.extend(value.map(|value| (name.clone(), value)));
            if !claim.main {
                minor_cuts.extend(self.cuts.drain(cuts_before..));
            }
        }
        self.cuts.extend(minor_cuts);
        kept
    }
}

struct Claim {
    price: usize,
    main: bool,
    share: usize,
}

/// Gives equal shares, passing on what a cheap claim does not need. Returns what was given.
fn share_out<'a>(claims: impl Iterator<Item = &'a mut Claim>, budget: usize) -> usize {
    let mut claims: Vec<_> = claims.collect();
    claims.sort_by_key(|claim| claim.price);
    let (count, mut left) = (claims.len(), budget);
    for (served, claim) in claims.into_iter().enumerate() {
        claim.share = claim.price.min(left / (count - served));
        left -= claim.share;
    }
    budget - left
}
