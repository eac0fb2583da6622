//! Noticing a whole-text write that is really the cut text of a read, sent back.

use crate::text::tokens::estimate;
use crate::tools::Failure;

/// How many characters stand for a text's start or end.
const EDGE: usize = 100;

/// A replacement that is about as long as one result.
pub struct LongText<'a> {
    new: &'a str,
    max_tokens: usize,
}

impl<'a> LongText<'a> {
    /// `None` for any other length, so that an ordinary write need not read the stored text first.
    pub fn of(new: Option<&'a str>, max_tokens: usize) -> Option<Self> {
        let one_result = max_tokens / 4..=max_tokens + max_tokens / 4;
        new.filter(|new| one_result.contains(&estimate(new))).map(|new| Self { new, max_tokens })
    }

    /// Refuses it if `stored` is too long for one result, and it has that text's start but not its end.
    pub fn check_against(&self, stored: &str) -> Result<(), Failure> {
        // A model may not copy line ends and indentation exactly.
        let letters = |text: &str| text.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
        let (old, new) = (letters(stored), letters(self.new));
        if new.len() + EDGE >= old.len() || estimate(stored) < self.max_tokens * 3 / 4 {
            return Ok(());
        }
        let holds = |edge: &[char]| new.windows(EDGE).any(|part| part == edge);
        if !holds(&old[..EDGE]) || holds(&old[old.len() - EDGE..]) {
            return Ok(());
        }
        Err(Failure::invalid(format!(
            "nothing was changed. The stored text has {} characters, and this is its start without its end, as a \
             result that was cut shows it. Use append or edits. If the end should go, write a short text first and \
             append the rest",
            stored.chars().count()
        )))
    }
}
