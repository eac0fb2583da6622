//! Issue keys in text: where they stand, and what a pull request's author means by each.

mod cues;
mod mention;
mod numbers;
mod reverts;
mod scan;
mod weigh;

pub use mention::{Mention, mentions};
pub use scan::Scanner;
pub use weigh::{Claim, Described, FoundIn, Reference, is_a_revert, links_as_its_own, references};
