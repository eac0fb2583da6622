//! Typed results as a model should read them: compact, within budget, and with their notes.

mod activity;
mod comments;
mod compact;
mod context;
mod cursor;
mod file;
mod fit;
mod matches;
mod outline;
mod picked;
mod render;
mod reply;
mod shape;
mod unread;

pub use compact::Presenter;
pub use cursor::{BadCursor, Cursor};
pub use reply::{Reading, Rendered, Reply};
pub use shape::Shape;
pub use unread::ToolCall;
