//! Typed results as a model should read them: compact, within budget, and with their notes.

mod activity;
mod comments;
mod compact;
mod context;
mod file;
mod folders;
mod follow_up;
mod marks;
mod matches;
mod node;
mod page;
mod picked;
mod render;
mod reply;
mod shape;
mod unread;

pub use compact::Presenter;
pub use follow_up::ToolCall;
pub use page::AskedOfPage;
pub use render::{RenderOptions, Rendered};
pub use reply::Reply;
pub use shape::Shape;
