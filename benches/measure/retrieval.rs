//! How often we find the issue that a commit's author linked. docs/search.md has the format of the data.

mod keyword;
mod pull_request;
mod trial;

use std::path::PathBuf;

use crate::report::Report;
use trial::Trial;

pub async fn run(folders: &[PathBuf], report: &mut Report) {
    pull_request::run(folders, report).await;
    keyword::run(&Trial::load(&folders[0]).await, report).await;
}
