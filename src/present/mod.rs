//! Typed results as a model should read them: compact, within budget, and with their notes.

mod activity;
mod attachment;
mod compact;
mod context;
mod cursor;
mod fit;
mod matches;
mod reply;
mod shape;

pub use attachment::Attachment;
pub use compact::Presenter;
pub use cursor::{BadCursor, Cursor};
pub use reply::{Reading, Rendered, Reply};
pub use shape::Shape;
