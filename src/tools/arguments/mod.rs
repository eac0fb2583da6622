//! Tools' arguments: their schemas, how they are cleaned, and the kinds that several tools share.

pub mod custom_fields;
pub mod names;
mod normalise;
pub mod paging;
pub mod schema;
mod spelling;
mod values;
mod which;

pub use normalise::normalise;
pub use values::{Count, Date, In, Line, Nothing, Order, Words};
pub use which::{InProjects, Repo, WhichIssue, WhichProject, WhichRepo};
