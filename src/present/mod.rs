//! Typed results as a model should read them: compact, within budget, and with their notes.

mod activity;
mod compact;
mod context;
mod cursor;
mod file;
mod fit;
mod matches;
mod reply;
mod shape;

pub use compact::Presenter;
pub use cursor::{BadCursor, Cursor};
pub use file::{FileContent, get_file_arguments};
pub use reply::{Reading, Rendered, Reply};
pub use shape::Shape;
