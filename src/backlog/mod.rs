//! The only place that talks to Backlog.
//!
//! A [`Caller`] starts a [`Session`], which is one call's view of a space. The session looks a thing
//! up, checks its project against the fence, and returns a [`Handle`] from which only that thing's
//! own routes can be reached. A write also needs a [`WritePermit`].

mod account;
mod activity;
mod allowance;
mod cache;
mod confine;
mod editor;
mod error;
mod feeds;
mod files;
mod history;
mod ids;
mod issues;
mod json;
mod languages;
mod link;
mod model;
mod notation;
mod pages;
mod params;
mod projects;
mod rate;
mod resource;
mod routes;
mod session;
mod sync;
mod transport;
mod upload;

pub use account::{Account, Caller, Space, WritePermit};
pub use activity::{ChangeNames, NameList, Subject, activity_type};
pub use editor::{rebuilt as rebuilt_markdown, without_noise};
pub use error::{Error, ErrorCode, Result, Thing};
pub use feeds::Feed;
pub use files::{AllowedFile, FileOwner, FileVersion, FolderPage, FolderPath, SharedEntry};
pub use history::Revision;
pub use ids::*;
pub use issues::{AllowedIssue, IssueSearch};
pub use json::{rows, text};
pub use link::{Link, PageName};
pub use model::*;
pub use pages::AllowedPage;
pub use params::{Params, Revised};
pub use projects::Project;
pub use rate::Class;
pub use resource::{Handle, Listing, Resource};
pub use routes::*;
pub use session::{Session, Usage};
use sync::lock;
pub use transport::Upload;
