//! Tools' arguments: their schemas, how they are cleaned, and the kinds that several tools share.

pub mod blanks;
pub mod custom_fields;
mod id_or_text;
mod named;
pub mod names;
mod normalise;
pub mod paging;
mod passage;
pub mod row_fields;
pub mod schema;
mod since;
mod spelling;
pub mod statuses;
mod uploads;
mod values;
mod which;

pub use id_or_text::IdOrText;
pub use named::Named;
pub use normalise::normalise;
pub use passage::WhichPassage;
pub use since::Since;
pub use spelling::{date, urls};
pub use uploads::Files;
pub use values::{Count, Date, In, Line, Nothing, Order, Words};
pub use which::{InProjects, Repo, WhichIssue, WhichProject, WhichRepo};
