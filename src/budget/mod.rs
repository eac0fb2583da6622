//! One tree of ranked values, cut to a number of tokens. It knows nothing of Backlog.
//!
//! A result is a [`Node`]. A [`Remainder`] is what a [`Cursor`] has not yet shown of it, and gives that as
//! JSON within a budget, with a [`Cut`] for everything that it leaves out.

mod cursor;
mod fit;
mod tree;

pub use cursor::{BadCursor, Cursor, Progress, digest};
pub use fit::{Cut, Remainder};
pub use tree::{Fill, Node, Rank};
