//! Which markup a project's texts are written in.

use super::{ProjectId, Result, Session};

impl Session {
    /// False for Markdown, and where Backlog does not say.
    pub async fn uses_backlog_notation(&self, project: ProjectId) -> Result<bool> {
        let projects = self.root("projects").cached_or_fetch().await?;
        let row = projects.iter().find(|row| ProjectId::of(&row["id"]) == Some(project));
        Ok(row.is_some_and(|row| row["textFormattingRule"] == "backlog"))
    }
}
