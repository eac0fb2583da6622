//! Cutting a tree down to a budget, and keeping account of every cut.
//!
//! Small fields are always kept. The large ones are served by rank, and equal ranks share equally. A
//! rank that has to be cut anyway leaves a quarter to those below it. With 1,000 tokens to share:
//!
//! | Field | Rank | Costs | Gets |
//! |---|---|---|---|
//! | `description` | 0 | 200 | 200, whole |
//! | `comments` | 1 | 5,000 | 600, three quarters of the 800 left |
//! | `parent` | 2 | 150 | 150, whole |
//! | `documents` | 3 | 900 | the last 50 |

use std::ops::Range;

use serde_json::{Map, Value};

use super::cursor::{BadCursor, Cursor, Progress};
use super::tree::{Content, Fill, Node, Rank};
use crate::text::tokens::{cost, prefix_within};

/// A field up to this cost is never cut, and a larger one is dropped rather than cut below it.
const SMALL: usize = 40;
/// With less than this, a row shows too little to be worth its place.
const LEAST_FOR_A_ROW: usize = 4 * SMALL;

/// The most bytes that are given up so that a text ends with a whole line.
const LONGEST_ROW: usize = 400;

/// A node of which only the start is shown, or nothing.
pub struct Cut<'a, L> {
    /// Where to read on.
    pub cursor: Cursor,
    pub node: &'a Node<L>,
    /// The nodes around it, from the root inwards. There is one for each step of the cursor's path.
    pub around: Vec<&'a Node<L>>,
}

/// What is left to read of a tree, from a cursor on.
pub struct Remainder<'a, L>(Cut<'a, L>);

impl<'a, L> Remainder<'a, L> {
    pub fn new(root: &'a Node<L>, cursor: &Cursor) -> Result<Self, BadCursor> {
        let (mut node, mut around) = (root, Vec::new());
        for step in &cursor.path {
            around.push(node);
            let child = node.children().zip(node.steps()).find(|(_, name)| name == step);
            node = child.ok_or(BadCursor::DoesNotFit)?.0;
        }
        if !cursor.is_at_start() {
            cursor.shown.check(node)?;
        }
        Ok(Self(Cut { cursor: cursor.clone(), node, around }))
    }

    pub fn whole(&self) -> Value {
        let (node, shown) = (self.0.node, self.0.cursor.shown.offset);
        self.wrap(match &node.content {
            Content::Atom(atom) => atom.clone(),
            Content::Text(text) => text[shown..].into(),
            Content::List(rows) => {
                rows[rows_left(rows.len(), node.fill, shown)].iter().map(Node::to_json).collect()
            }
            Content::Object(fields) => {
                fields[shown..].iter().map(|(name, field)| (name, field.to_json())).collect()
            }
        })
    }

    /// The JSON within about `budget` tokens, and its cuts, those of the highest rank first.
    pub fn within(&self, budget: usize) -> (Value, Vec<Cut<'a, L>>) {
        let Cut { cursor, node, around } = &self.0;
        let mut fitter = Fitter {
            first_depth: around.len(),
            path: cursor.path.clone(),
            around: around.clone(),
            cuts: Vec::new(),
        };
        (self.wrap(fitter.fit(node, cursor.shown.offset, budget)), fitter.cuts)
    }

    /// A result is an object or a list of them, so the rest of a text or of its lines goes under its field's name.
    fn wrap(&self, part: Value) -> Value {
        match self.0.cursor.path.last() {
            Some(name) if part.is_string() || part[0].is_string() => {
                Map::from_iter([(name.clone(), part)]).into()
            }
            _ => part,
        }
    }
}

/// The start of `text` within `budget`. It ends with a line where that costs little, since a row
/// that is cut in `|128` reads as `|12`.
fn start_within(text: &str, budget: usize) -> &str {
    let start = prefix_within(text, budget);
    match start.rfind('\n') {
        Some(end) if start.len() < text.len() && start.len() - end <= LONGEST_ROW.min(start.len() / 2) => {
            &start[..=end]
        }
        _ => start,
    }
}

/// The places of the rows that follow `shown` others, in a list of `count`.
fn rows_left(count: usize, fill: Fill, shown: usize) -> Range<usize> {
    match fill {
        Fill::FromEnd => 0..count - shown,
        Fill::FromStart | Fill::EveryRow => shown..count,
    }
}

/// Walks down the tree. `path` and `around` lead to the node that is being fitted.
struct Fitter<'a, L> {
    /// How deep the node lies that has the whole budget.
    first_depth: usize,
    path: Vec<String>,
    around: Vec<&'a Node<L>>,
    cuts: Vec<Cut<'a, L>>,
}

/// A field's or a row's claim on the budget.
struct Claim<'a, L> {
    step: String,
    node: &'a Node<L>,
    price: usize,
    share: usize,
}

impl<'a, L> Fitter<'a, L> {
    /// `shown` is how much of this node earlier calls have returned.
    fn fit(&mut self, node: &'a Node<L>, shown: usize, budget: usize) -> Value {
        match &node.content {
            Content::Atom(atom) => atom.clone(),
            Content::Text(text) => {
                let kept = start_within(&text[shown..], budget);
                if shown + kept.len() < text.len() {
                    self.cut(node, shown + kept.len());
                }
                kept.into()
            }
            Content::List(_) if node.fill == Fill::EveryRow => self.every_row(node, shown, budget).into(),
            Content::List(rows) => self.whole_rows(node, rows, shown, budget).into(),
            Content::Object(fields) => self.fields(node, fields, shown, budget).into(),
        }
    }

    fn cut(&mut self, node: &'a Node<L>, offset: usize) {
        let shown = Progress::through(node, offset).unwrap_or(Progress { offset, digest: None });
        let cursor = Cursor { path: self.path.clone(), shown, unread_shown: None };
        self.cuts.push(Cut { cursor, node, around: self.around.clone() });
    }

    /// The claimed child of `parent` within its share, or `None` where the share is below `least`.
    fn grant(&mut self, parent: &'a Node<L>, claim: &Claim<'a, L>, least: usize) -> Option<Value> {
        if claim.share >= claim.price {
            return Some(claim.node.to_json());
        }
        self.path.push(claim.step.clone());
        self.around.push(parent);
        let fitted = (claim.share >= least).then(|| self.fit(claim.node, 0, claim.share));
        if fitted.is_none() {
            self.cut(claim.node, 0);
        }
        self.around.pop();
        self.path.pop();
        fitted
    }

    /// Grants the claims in order of rank, and returns the values in their own order.
    fn grant_all(
        &mut self,
        parent: &'a Node<L>,
        claims: &[Claim<'a, L>],
        least: usize,
    ) -> Vec<Option<Value>> {
        let mut by_rank: Vec<_> = (0..claims.len()).collect();
        by_rank.sort_by_key(|at| claims[*at].node.rank);
        let mut granted = vec![None; claims.len()];
        for at in by_rank {
            granted[at] = self.grant(parent, &claims[at], least);
        }
        granted
    }

    /// Keeps whole rows. Only a row that could never fit is shortened, and it leaves room for others.
    fn whole_rows(
        &mut self,
        list: &'a Node<L>,
        rows: &'a [Node<L>],
        shown: usize,
        budget: usize,
    ) -> Vec<Value> {
        let steps = list.steps();
        let claim = |at: usize| Claim {
            step: steps[at].clone(),
            node: &rows[at],
            price: cost(&rows[at], budget),
            share: 0,
        };
        let mut places: Vec<_> = rows_left(rows.len(), list.fill, shown).collect();
        let (mut kept, mut left) = (vec![None; rows.len()], budget);

        for &at in places.iter().filter(|at| rows[**at].rank == Rank::SUBJECT) {
            let share = if places.len() == 1 { left } else { left * 3 / 4 };
            kept[at] = self.grant(list, &Claim { share, ..claim(at) }, SMALL);
            left = left.saturating_sub(kept[at].as_ref().map_or(0, |row| cost(row, budget)));
        }
        if list.fill == Fill::FromEnd {
            places.reverse();
        }
        for (turn, &at) in places.iter().enumerate() {
            if kept[at].is_some() {
                continue;
            }
            let mut row = claim(at);
            let is_first = left == budget;
            row.share = if row.price <= left {
                row.price
            } else if is_first || (row.price > budget && left >= 10 * SMALL) {
                if turn + 1 == places.len() || left < 20 * SMALL { left } else { left / 2 }
            } else {
                self.cut(list, shown + turn);
                break;
            };
            kept[at] = self.grant(list, &row, 0);
            left = left.saturating_sub(row.share.max(1));
        }
        kept.into_iter().flatten().collect()
    }

    fn every_row(&mut self, list: &'a Node<L>, shown: usize, budget: usize) -> Vec<Value> {
        // Each row first gets the least that is worth showing. Those beyond the budget wait.
        let (mut left, mut claims) = (budget, Vec::new());
        for (node, step) in list.children().zip(list.steps()).skip(shown) {
            let price = cost(node, budget);
            let least = price.min(LEAST_FOR_A_ROW);
            if least > left && !claims.is_empty() {
                break;
            }
            claims.push(Claim { step, node, price, share: least.min(left) });
            left = left.saturating_sub(least);
        }
        share_by_rank(&mut claims, left);
        let kept = self.grant_all(list, &claims, 0).into_iter().flatten().collect();
        if shown + claims.len() < list.children().count() {
            self.cut(list, shown + claims.len());
        }
        kept
    }

    fn fields(
        &mut self,
        object: &'a Node<L>,
        fields: &'a [(String, Node<L>)],
        shown: usize,
        budget: usize,
    ) -> Map<String, Value> {
        // Every field needs its name, and a small one its value too. Those beyond the budget wait.
        let (mut left, mut claims) = (budget, Vec::new());
        for ((name, node), step) in fields.iter().zip(object.steps()).skip(shown) {
            let price = cost(node, budget.max(SMALL));
            let share = if price <= SMALL { price } else { 0 };
            let Some(rest) = left.checked_sub(cost(name, budget) + share) else { break };
            claims.push(Claim { step, node, price, share });
            left = rest;
        }
        share_by_rank(&mut claims, left);
        let granted = self.grant_all(object, &claims, SMALL);
        if shown + claims.len() < fields.len() {
            // Where a call's whole budget does not hold the first name, its cursor must still move on.
            let is_stuck = claims.is_empty() && self.path.len() == self.first_depth;
            self.cut(object, shown + claims.len() + usize::from(is_stuck));
        }
        fields[shown..]
            .iter()
            .zip(granted)
            .filter_map(|((name, _), value)| Some((name.clone(), value?)))
            .collect()
    }
}

/// Adds `budget` to the claims' shares, as the table at the top shows.
fn share_by_rank<L>(claims: &mut [Claim<'_, L>], budget: usize) {
    let need = |claim: &Claim<'_, L>| claim.price - claim.share;
    let mut claims: Vec<_> = claims.iter_mut().collect();
    claims.sort_by_key(|claim| (claim.node.rank, need(claim)));
    let (mut left, mut needed_below) = (budget, claims.iter().map(|claim| need(claim)).sum::<usize>());
    for equals in claims.chunk_by_mut(|a, b| a.node.rank == b.node.rank) {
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    type Tree = Node<&'static str>;

    /// A text of about this many tokens.
    fn text(tokens: usize) -> Value {
        " word".repeat(tokens * 100 / 108).into()
    }

    fn object(fields: impl IntoIterator<Item = (&'static str, Tree)>) -> Tree {
        let mut object = Tree::from(json!({}));
        fields.into_iter().for_each(|(name, field)| object.set(name, field));
        object
    }

    fn rows(fill: Fill, tokens: &[usize]) -> Tree {
        let row = |(id, tokens): (u32, &usize)| json!({"id": id, "text": text(*tokens)}).into();
        Tree::list(fill, (1..).zip(tokens).map(row))
    }

    fn fit<'a>(tree: &'a Tree, cursor: &Cursor, budget: usize) -> (Value, Vec<Cut<'a, &'static str>>) {
        Remainder::new(tree, cursor).unwrap().within(budget)
    }

    fn ids(rows: &Value) -> Vec<u64> {
        rows.as_array().unwrap().iter().map(|row| row["id"].as_u64().unwrap()).collect()
    }

    #[test]
    fn ranks_are_served_in_order_and_one_that_is_cut_leaves_a_quarter() {
        let field = |tokens, rank| Tree::from(text(tokens)).ranked(Rank(rank));
        let tree =
            object([("d", field(900, 3)), ("c", field(150, 2)), ("b", field(5000, 1)), ("a", field(200, 0))]);
        let (json, cuts) = fit(&tree, &Cursor::default(), 1020);
        for (name, tokens) in [("a", 200), ("b", 600), ("c", 150), ("d", 50)] {
            assert!(cost(&json[name], usize::MAX).abs_diff(tokens) <= 20, "{name} in {json}");
        }
        assert_eq!(Vec::from_iter(cuts.iter().map(|cut| cut.cursor.path.join("/"))), ["b", "d"]);
    }

    #[test]
    fn a_list_keeps_the_rows_that_its_fill_asks_for_and_its_cursor_reads_the_others() {
        for (fill, first, rest) in [(Fill::FromStart, [1, 2], [3, 4]), (Fill::FromEnd, [3, 4], [1, 2])] {
            let tree = rows(fill, &[200; 4]);
            let (json, cuts) = fit(&tree, &Cursor::default(), 500);
            assert_eq!((ids(&json), cuts.len()), (first.to_vec(), 1));
            assert_eq!(ids(&Remainder::new(&tree, &cuts[0].cursor).unwrap().whole()), rest);
        }
    }

    #[test]
    fn every_row_is_shortened_rather_than_dropped_and_a_short_one_stays_whole() {
        let tree = rows(Fill::EveryRow, &[50, 3000, 3000]);
        let (json, cuts) = fit(&tree, &Cursor::default(), 1000);
        assert_eq!((ids(&json), &json[0]["text"]), (vec![1, 2, 3], &text(50)));
        assert!(cost(&json[1], 999) > 400 && cost(&json[2], 999) > 400 && cost(&json, 9999) < 1030);
        assert_eq!(Vec::from_iter(cuts.iter().map(|cut| cut.cursor.path.join("/"))), ["#2/text", "#3/text"]);
    }

    #[test]
    fn a_table_is_cut_between_its_rows() {
        let tree = object([("text", json!("住所|文字列|128\n".repeat(500)).into())]);
        for budget in 200..220 {
            assert!(fit(&tree, &Cursor::default(), budget).0["text"].as_str().unwrap().ends_with("|128\n"));
        }
    }

    #[test]
    fn the_subject_is_kept_wherever_it_stands() {
        let row = |id: u8| Tree::from(json!({"id": id, "text": text(200)})).ranked(Rank(id - 1));
        let tree = Tree::list(Fill::FromEnd, (1..=9).map(row));
        assert_eq!(ids(&fit(&tree, &Cursor::default(), 500).0), [1, 9]);
    }

    #[test]
    fn a_cut_has_the_labels_around_it() {
        let label = |node: Tree, label| Tree { label: Some(Box::new(label)), ..node };
        let tree = label(object([("file", label(object([("text", text(900).into())]), "inner"))]), "outer");
        let cuts = fit(&tree, &Cursor::default(), 300).1;
        let labels = Vec::from_iter(cuts[0].around.iter().map(|node| **node.label.as_ref().unwrap()));
        assert_eq!(labels, ["outer", "inner"]);
    }

    #[test]
    fn rows_with_one_id_have_cursors_of_their_own() {
        let row = |word: &str| json!({"id": 7, "text": word.repeat(2000)}).into();
        let tree = Tree::list(Fill::EveryRow, [row(" one"), row(" two")]);
        let cuts = fit(&tree, &Cursor::default(), 600).1;
        let rest = Remainder::new(&tree, &cuts[1].cursor).unwrap().whole();
        assert!(rest["text"].as_str().unwrap().ends_with(" two"));
    }

    #[test]
    fn a_cursor_is_refused_once_what_it_has_shown_is_different() {
        let tree = |first: &str| object([("text", json!(format!("{first}{}", " word".repeat(900))).into())]);
        let (old, new) = (tree("old"), tree("new"));
        let cursor: Cursor = fit(&old, &Cursor::default(), 300).1[0].cursor.to_string().parse().unwrap();
        assert!(Remainder::new(&old, &cursor).is_ok());
        assert!(matches!(Remainder::new(&new, &cursor), Err(BadCursor::Changed)));
        assert!(matches!(Remainder::new(&object([]), &cursor), Err(BadCursor::DoesNotFit)));
    }
}
