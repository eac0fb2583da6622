//! Cutting a value down to a budget, and keeping account of every cut.
//!
//! Small fields are always kept. The large ones are served by rank, and equal ranks share equally. A
//! rank that has to be cut anyway leaves a quarter to those below it. With 1,000 tokens to share:
//!
//! | Field | Rank | Costs | Gets |
//! |---|---|---|---|
//! | `description` | Subject | 200 | 200, whole |
//! | `comments` | Discussion | 5,000 | 600, the newest; three quarters of the 800 left |
//! | `parent` | Parent | 150 | 150, whole |
//! | `linkedDocuments` | Documents | 900 | the last 50 |

use serde_json::{Map, Value};

use super::cursor::{field_name, row_name};
use super::outline::{Fill, Outline, Rank};
use crate::text::tokens::{cost, prefix_within};

/// A field up to this cost is never cut, and a larger one is dropped rather than cut below it.
const SMALL: usize = 40;
/// With less than this, a row shows too little to be worth its place.
const LEAST_FOR_A_ROW: usize = 4 * SMALL;

/// A value of which only `offset` bytes, rows or fields are shown.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    pub path: Vec<String>,
    pub offset: usize,
}

/// A copy of `part` within about `budget`, and its cuts, those of the highest rank first.
///
/// `part` is what is left of the value at `start`.
pub(super) fn fit(part: &Value, start: Cut, outline: &Outline, budget: usize) -> (Value, Vec<Cut>) {
    let mut fitter = Fitter { path: start.path, cuts: Vec::new() };
    (fitter.value(part, outline, start.offset, budget), fitter.cuts)
}

struct Fitter {
    path: Vec<String>,
    cuts: Vec<Cut>,
}

/// A field's or a row's claim on the budget.
struct Claim<'a> {
    step: String,
    value: &'a Value,
    outline: &'a Outline,
    price: usize,
    share: usize,
}

impl Fitter {
    /// `shown` is how much of this value earlier calls have returned.
    fn value(&mut self, value: &Value, outline: &Outline, shown: usize, budget: usize) -> Value {
        match value {
            Value::String(text) => {
                let kept = prefix_within(text, budget);
                if kept.len() < text.len() {
                    self.cut(shown + kept.len());
                }
                kept.into()
            }
            Value::Array(rows) if outline.fill == Fill::EveryRow => {
                self.every_row(rows, outline, shown, budget).into()
            }
            Value::Array(rows) => self.whole_rows(rows, outline, shown, budget).into(),
            Value::Object(fields) => self.fields(fields, outline, shown, budget).into(),
            _ => value.clone(),
        }
    }

    fn cut(&mut self, offset: usize) {
        self.cuts.push(Cut { path: self.path.clone(), offset });
    }

    /// The claimed value within its share, or `None` where that is too little to show any of it.
    fn grant(&mut self, claim: &Claim<'_>, least: usize) -> Option<Value> {
        if claim.share >= claim.price {
            return Some(claim.value.clone());
        }
        self.path.push(claim.step.clone());
        let fitted = (claim.share >= least).then(|| self.value(claim.value, claim.outline, 0, claim.share));
        if fitted.is_none() {
            self.cut(0);
        }
        self.path.pop();
        fitted
    }

    /// Grants the claims in order of rank, and returns the values in their own order.
    fn grant_all(&mut self, claims: &[Claim<'_>], least: usize) -> Vec<Option<Value>> {
        let mut by_rank: Vec<_> = (0..claims.len()).collect();
        by_rank.sort_by_key(|at| claims[*at].outline.rank);
        let mut granted = vec![None; claims.len()];
        for at in by_rank {
            granted[at] = self.grant(&claims[at], least);
        }
        granted
    }

    /// Keeps whole rows. Only a row that could never fit is shortened, and it leaves room for others.
    fn whole_rows(&mut self, rows: &[Value], outline: &Outline, shown: usize, budget: usize) -> Vec<Value> {
        let from_end = outline.fill == Fill::FromEnd;
        let claim = |at: usize| {
            let step = row_name(&rows[at], if from_end { at } else { shown + at });
            Claim {
                outline: outline.part(&step),
                step,
                value: &rows[at],
                price: cost(&rows[at], budget),
                share: 0,
            }
        };
        let (mut kept, mut left) = (vec![None; rows.len()], budget);

        // A row that is the subject, such as a comment that was linked to, is kept wherever it stands.
        for (step, _) in outline.parts.iter().filter(|(_, row)| row.rank == Rank::Subject) {
            if let Some(at) = (0..rows.len()).find(|at| row_name(&rows[*at], *at) == *step) {
                let share = if rows.len() == 1 { left } else { left * 3 / 4 };
                kept[at] = self.grant(&Claim { share, ..claim(at) }, SMALL);
                left = left.saturating_sub(kept[at].as_ref().map_or(0, |row| cost(row, budget)));
            }
        }
        for turn in 0..rows.len() {
            let at = if from_end { rows.len() - 1 - turn } else { turn };
            if kept[at].is_some() {
                continue;
            }
            let mut row = claim(at);
            let is_first = left == budget;
            row.share = if row.price <= left {
                row.price
            } else if is_first || (row.price > budget && left >= 10 * SMALL) {
                if turn + 1 == rows.len() || left < 20 * SMALL { left } else { left / 2 }
            } else {
                self.cut(shown + turn);
                break;
            };
            kept[at] = self.grant(&row, 0);
            left = left.saturating_sub(row.share.max(1));
        }
        kept.into_iter().flatten().collect()
    }

    fn every_row(&mut self, rows: &[Value], outline: &Outline, shown: usize, budget: usize) -> Vec<Value> {
        // Each row first gets the least that is worth showing. Those beyond the budget wait.
        let (mut left, mut claims) = (budget, Vec::new());
        for (at, value) in rows.iter().enumerate() {
            let (step, price) = (row_name(value, shown + at), cost(value, budget));
            let least = price.min(LEAST_FOR_A_ROW);
            if least > left && at > 0 {
                break;
            }
            claims.push(Claim { outline: outline.part(&step), step, value, price, share: least.min(left) });
            left = left.saturating_sub(least);
        }
        share_by_rank(&mut claims, left);
        let kept = self.grant_all(&claims, 0).into_iter().flatten().collect();
        if claims.len() < rows.len() {
            self.cut(shown + claims.len());
        }
        kept
    }

    fn fields(
        &mut self,
        fields: &Map<String, Value>,
        outline: &Outline,
        shown: usize,
        budget: usize,
    ) -> Map<String, Value> {
        // Every field needs its name, and a small one its value too. Those beyond the budget wait.
        let (mut left, mut claims) = (budget, Vec::new());
        for (at, (name, value)) in fields.iter().enumerate() {
            let (step, price) = (field_name(name, shown + at), cost(value, budget.max(SMALL)));
            let share = if price <= SMALL { price } else { 0 };
            let Some(rest) = left.checked_sub(cost(name, budget) + share) else { break };
            claims.push(Claim { outline: outline.part(&step), step, value, price, share });
            left = rest;
        }
        share_by_rank(&mut claims, left);
        let granted = self.grant_all(&claims, SMALL);
        if claims.len() < fields.len() {
            self.cut(shown + claims.len().max(1));
        }
        fields.keys().zip(granted).filter_map(|(name, value)| Some((name.clone(), value?))).collect()
    }
}

/// Adds `budget` to the claims' shares, as the table at the top shows.
fn share_by_rank(claims: &mut [Claim<'_>], budget: usize) {
    let need = |claim: &Claim<'_>| claim.price - claim.share;
    let mut claims: Vec<_> = claims.iter_mut().collect();
    claims.sort_by_key(|claim| (claim.outline.rank, need(claim)));
    let (mut left, mut needed_below) = (budget, claims.iter().map(|claim| need(claim)).sum::<usize>());
    for equals in claims.chunk_by_mut(|a, b| a.outline.rank == b.outline.rank) {
        let needed: usize = equals.iter().map(|claim| need(claim)).sum();
        needed_below -= needed;
        let mut for_this_rank = if needed <= left { needed } else { left - needed_below.min(left / 4) };
        left -= for_this_rank;
        // The cheapest come first, and pass on what they do not need.
        for (waiting, claim) in (1..=equals.len()).rev().zip(equals) {
            let extra = need(claim).min(for_this_rank / waiting);
            claim.share += extra;
            for_this_rank -= extra;
        }
    }
}
