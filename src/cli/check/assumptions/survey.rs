//! Some of the space's own issues to ask about, and a pace that keeps within the rate limits.

use std::cell::Cell;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::backlog::{
    AllowedIssue, Caller, Class, Comment, Error, Issue, IssueSearch, Params, Project, Result, Session, text,
};

const PAGE: usize = 100;
/// Each costs a read. A free plan has 60 a minute.
const MAX_SUBJECTS: usize = 20;
/// One search names them all in its URL.
const MAX_PROJECTS: usize = 100;
/// Long enough to wait out several windows of the rate limits.
const LONGEST: Duration = Duration::from_secs(15 * 60);

pub struct Survey {
    session: Session,
    pub projects: Vec<Project>,
    search: IssueSearch,
    /// The most recently updated.
    pub issues: Vec<Issue>,
    /// Those of them whose comments were read.
    pub subjects: Vec<Subject>,
    /// Whether a word that no issue holds finds nothing, once that has been asked.
    pub keyword_filters: Cell<Option<bool>>,
}

/// An issue with all its comments, so that we know every text by which a search could find it.
pub struct Subject {
    pub issue: AllowedIssue,
    /// Oldest first.
    pub comments: Vec<Comment>,
}

impl Subject {
    pub fn own_text(&self) -> String {
        format!("{}\n{}", self.issue.summary(), self.issue.description())
    }

    /// Every text of the issue itself, down to the names of its files and people.
    pub fn all_fields(&self) -> String {
        texts(self.issue.raw())
    }

    pub fn all_fields_and_comments(&self) -> String {
        self.comments.iter().map(|comment| texts(comment.raw())).chain([self.all_fields()]).collect()
    }
}

/// Each string inside, on a line of its own.
fn texts(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(texts).collect(),
        Value::Object(fields) => fields.values().map(texts).collect(),
        _ => String::new(),
    }
}

impl Survey {
    pub async fn take(caller: &Caller) -> Result<Self> {
        let session = caller.session(Instant::now() + LONGEST);
        let mut projects = session.projects().await?;
        if projects.is_empty() {
            return Err(Error::NoProjects);
        }
        projects.truncate(MAX_PROJECTS);
        let search = session.search(&projects).await?;
        let newest = Params::default().with("sort", "updated").with("order", "desc").with("count", PAGE);
        let issues = search.page(&newest).await?.rows;
        let mut survey = Self {
            session,
            projects,
            search,
            issues,
            subjects: Vec::new(),
            keyword_filters: Cell::new(None),
        };
        survey.subjects = survey.read_subjects().await?;
        Ok(survey)
    }

    async fn read_subjects(&self) -> Result<Vec<Subject>> {
        // Oldest first, since Backlog's index may lag. One that was never updated has no comments, and comes last.
        let mut candidates: Vec<_> = self.issues.iter().rev().collect();
        candidates.sort_by_key(|issue| issue.updated() == text(issue.raw(), "created"));
        let oldest_first = Params::default().with("order", "asc").with("count", PAGE);
        let mut subjects = Vec::new();
        for issue in candidates.into_iter().take(MAX_SUBJECTS) {
            let issue = self.paced(Class::Read).await.allow(issue.clone())?;
            match issue.handle().comments(&oldest_first).await {
                Ok(page) if page.received < PAGE => subjects.push(Subject { issue, comments: page.rows }),
                // More comments may follow, and hold any word.
                Ok(_) => {}
                Err(error) if error.is_absence() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(subjects)
    }

    /// Waits until a request of this class would leave some for a review that uses the same key.
    pub async fn paced(&self, class: Class) -> &Session {
        if self.session.is_scarce(class) {
            eprintln!("Few requests remain this minute. Waiting for the next.");
        }
        while self.session.is_scarce(class) {
            sleep(Duration::from_secs(1)).await;
        }
        &self.session
    }

    /// Whether a search for `keyword` finds this issue. Naming the issue keeps others from crowding it out.
    pub async fn finds(&self, subject: &Subject, keyword: &str) -> Result<bool> {
        self.paced(Class::Search).await;
        let params =
            Params::default().with("id[]", subject.issue.id()).with("keyword", keyword).with("count", PAGE);
        Ok(self.search.page(&params).await?.rows.iter().any(|row| row.id() == subject.issue.id()))
    }

    pub fn requests(&self) -> usize {
        self.session.usage().requests
    }
}
