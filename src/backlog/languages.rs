//! Which languages some projects' issues are written in, so that a search need not ask each time.

use std::sync::Mutex;
use std::time::Duration;

use quick_cache::unsync::Cache;
use tokio::time::Instant;

use super::{ProjectId, lock};
use crate::text::LanguageMix;

const FRESH_FOR: Duration = Duration::from_secs(3600);
const MAX_SETS_OF_PROJECTS: usize = 64;

pub(super) struct Languages(Mutex<Cache<Vec<ProjectId>, (LanguageMix, Instant)>>);

impl Languages {
    pub fn new() -> Self {
        Self(Cache::new(MAX_SETS_OF_PROJECTS).into())
    }

    pub fn get(&self, projects: &[ProjectId]) -> Option<LanguageMix> {
        lock(&self.0).get(projects).filter(|(_, at)| at.elapsed() < FRESH_FOR).map(|(mix, _)| *mix)
    }

    pub fn put(&self, projects: &[ProjectId], mix: LanguageMix) {
        lock(&self.0).insert(projects.to_vec(), (mix, Instant::now()));
    }
}
