//! What Backlog's documentation leaves open, or its users report otherwise. The sample space can behave each way.

#[derive(Clone, Copy, Debug)]
pub struct Readings {
    /// Whether `minId` and `maxId` include the rows with those ids.
    pub inclusive_id_bounds: bool,
    /// Whether a search of issues is refused without `projectId[]`.
    pub needs_project_ids: bool,
    /// Whether a wiki's list carries every page's text.
    pub wiki_list_has_bodies: bool,
    /// Whether `keyword` finds an issue by its comments.
    pub keyword_matches_comments: bool,
}

/// As measured on live spaces, where anyone has.
impl Default for Readings {
    fn default() -> Self {
        Self {
            inclusive_id_bounds: false,
            needs_project_ids: false,
            wiki_list_has_bodies: true,
            keyword_matches_comments: true,
        }
    }
}
