//! Backlog's data as a model should read it: compact, and within budget.

mod attachment;
mod compact;
mod cursor;
mod fit;
mod reply;
mod tokens;

pub use attachment::Attachment;
pub use compact::{EXCERPT_CHARS, Presenter};
pub use cursor::{BadCursor, Cursor};
pub use reply::{Reading, Rendered, Reply};
pub use tokens::{estimate, prefix_within};
