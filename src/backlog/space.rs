//! What lies above projects: the space, its users, and lists that mix projects.

use std::collections::HashSet;

use serde_json::Value;

use super::confine::is_allowed;
use super::{Error, IssueRef, Page, Params, Resource, Result, Session, UserId, WatchId};

/// What belongs to no project, and so is the same behind any fence.
#[derive(Clone, Copy)]
pub enum SpaceFact {
    Space,
    Myself,
    Priorities,
    Resolutions,
    RateLimit,
}

/// A list whose rows come from every project.
#[derive(Clone, Copy)]
pub enum Feed {
    SpaceActivities,
    UserActivities(UserId),
    Watches(UserId),
    Notifications,
}

impl Session {
    pub fn fact(&self, fact: SpaceFact) -> Resource {
        match fact {
            SpaceFact::Space => self.root("space"),
            SpaceFact::Myself => self.root("users").at("myself"),
            SpaceFact::Priorities => self.root("priorities"),
            SpaceFact::Resolutions => self.root("resolutions"),
            SpaceFact::RateLimit => self.root("rateLimit"),
        }
    }

    /// Behind a fence, only the rows that show themselves to be of an allowed project.
    pub async fn feed(&self, feed: Feed, params: &Params) -> Result<Page> {
        let list = match feed {
            Feed::SpaceActivities => self.root("space").at("activities"),
            Feed::UserActivities(user) => self.root("users").at(user).at("activities"),
            Feed::Watches(user) => self.root("users").at(user).at("watchings"),
            Feed::Notifications => self.root("notifications"),
        };
        let mut page = list.page(params).await?;
        page.rows.retain(|row| self.fence().is_open() || is_allowed(self.fence(), row) == Some(true));
        Ok(page)
    }

    /// Behind a fence, only members of allowed projects: the others may be another customer's staff.
    pub async fn users(&self) -> Result<Vec<Value>> {
        let mut users = self.root("users").list(Params::NONE).await?;
        if !self.fence().is_open() {
            let mut members = HashSet::new();
            for project in self.projects().await? {
                members.extend(
                    project.at("users").remembered().await?.iter().filter_map(|user| user["id"].as_u64()),
                );
            }
            users.retain(|user| user["id"].as_u64().is_some_and(|id| members.contains(&id)));
        }
        Ok(users)
    }

    pub async fn watch(&self, id: WatchId) -> Result<Resource> {
        let watch = self.root("watchings").at(id);
        if !self.fence().is_open() {
            let data = self.found(watch.get(Params::NONE).await, "watch")?;
            if is_allowed(self.fence(), &data) != Some(true) {
                return Err(Error::NotFound("watch"));
            }
        }
        Ok(watch)
    }

    pub async fn add_watch(&self, issue: &IssueRef, params: Params) -> Result<Value> {
        self.root("watchings").post(&params.with("issueIdOrKey", issue)).await
    }

    /// Any area of the API, for what cannot be confined to projects. A fence refuses it.
    pub fn unfenced(&self, area: &'static str) -> Result<Resource> {
        self.fence().is_open().then(|| self.root(area)).ok_or(Error::Fenced)
    }
}
