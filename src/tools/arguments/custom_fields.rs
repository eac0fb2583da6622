//! Custom fields, whose parameters are named after their ids and shaped by their types.

mod condition;
mod definition;
mod setting;
mod value;

pub use condition::Condition;
pub use setting::Setting;
