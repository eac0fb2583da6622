//! What lies above projects: the space, its users, and lists that mix projects.

use std::collections::HashSet;

use serde_json::Value;

use super::confine::is_allowed;
use super::{
    Error, Handle, IssueRef, Listing, Params, Project, ProjectRoute, Resource, Result, Session, SpaceRoute,
    Thing, UnfencedRoute, UserId, WatchId, WatchRoute, WritePermit,
};

/// A list whose rows come from every project.
#[derive(Clone, Copy)]
pub enum Feed {
    SpaceActivities,
    UserActivities(UserId),
    Watches(UserId),
    Notifications,
}

impl Project {
    pub async fn activities(&self, params: &Params) -> Result<Listing> {
        self.at(ProjectRoute::Itself).below("activities").page(params).await
    }
}

impl Session {
    pub fn space(&self, route: SpaceRoute) -> Resource {
        self.at_top(route)
    }

    /// Behind a fence, only the rows that show themselves to be of an allowed project.
    pub async fn feed(&self, feed: Feed, params: &Params) -> Result<Listing> {
        let list = match feed {
            Feed::SpaceActivities => self.root("space").below("activities"),
            Feed::UserActivities(user) => self.root("users").below(user).below("activities"),
            Feed::Watches(user) => self.root("users").below(user).below("watchings"),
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
                    project
                        .at(ProjectRoute::Users)
                        .cached_or_fetch()
                        .await?
                        .iter()
                        .filter_map(|user| user["id"].as_u64()),
                );
            }
            users.retain(|user| user["id"].as_u64().is_some_and(|id| members.contains(&id)));
        }
        Ok(users)
    }

    pub async fn watch(&self, id: WatchId) -> Result<Handle<WatchRoute>> {
        let watch = self.root("watchings").below(id);
        if !self.fence().is_open() {
            let data = self.found(watch.get(Params::NONE).await, Thing::Watch)?;
            if is_allowed(self.fence(), &data) != Some(true) {
                return Err(Error::NotFound(Thing::Watch));
            }
        }
        Ok(watch.into_handle())
    }

    pub async fn add_watch(&self, permit: &WritePermit, issue: &IssueRef, params: Params) -> Result<Value> {
        self.root("watchings").post(permit, &params.with("issueIdOrKey", issue)).await
    }

    pub fn unfenced(&self, route: UnfencedRoute) -> Result<Resource> {
        self.fence().is_open().then(|| self.at_top(route)).ok_or(Error::Fenced)
    }
}
