//! Searching and counting issues.

use super::prelude::*;
use crate::backlog::{IssueId, IssueSearch, ProjectId, UserId};
use crate::review::issues_for_keyword;
use crate::search::Filter;
use crate::tools::arguments::custom_fields::Condition;
use crate::tools::arguments::names::{self, Kind};
use crate::tools::arguments::{IdOrText, InProjects, Order, Words, row_fields, statuses};

const RANKED_ROWS: usize = 10;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_issues",
            "Finds issues. Give a pull request's whole title or branch as keyword: an issue key in it comes first, and other words are ranked by relevance. With sort or offset, Backlog's own matching and order apply. Filters take ids or names (assignee: \"me\", status: \"not closed\"). Then call get_issue.",
            get_issues,
        ),
        Tool::reads("count_issues", "Counts issues, by Backlog's own matching of keyword.", count_issues),
    ]
}

// The filters that go to Backlog as they are.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Direct {
    issue_type_id: Option<Vec<Id>>,
    category_id: Option<Vec<Id>>,
    version_id: Option<Vec<Id>>,
    milestone_id: Option<Vec<Id>>,
    status_id: Option<Vec<Id>>,
    priority_id: Option<Vec<Id>>,
    assignee_id: Option<Vec<UserId>>,
    created_user_id: Option<Vec<UserId>>,
    // The resolution "Fixed" has the id 0.
    resolution_id: Option<Vec<u64>>,
    start_date_since: Option<Date>,
    start_date_until: Option<Date>,
    due_date_since: Option<Date>,
    due_date_until: Option<Date>,
    created_since: Option<Date>,
    created_until: Option<Date>,
    updated_since: Option<Date>,
    updated_until: Option<Date>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Filters {
    keyword: Option<Words>,
    project_id: Option<Vec<ProjectId>>,
    #[serde(flatten)]
    projects: InProjects,
    status: Option<Vec<Line>>,
    issue_type: Option<Vec<Line>>,
    priority: Option<Vec<Line>>,
    category: Option<Vec<Line>>,
    milestone: Option<Vec<Line>>,
    version: Option<Vec<Line>>,
    resolution: Option<Vec<Line>>,
    assignee: Option<Vec<Line>>,
    created_user: Option<Vec<Line>>,
    parent_issue_id: Option<Vec<IdOrText<IssueId>>>,
    #[serde(flatten)]
    direct: Direct,
    custom_fields: Option<Vec<Condition>>,
}

/// A search, with everything but the keyword as its filter.
struct Resolved {
    search: IssueSearch,
    filter: Filter,
    notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum Note {
    #[error(
        "Backlog's Open (未対応) is only work not yet started. For all unfinished issues, use status \"not closed\"."
    )]
    OpenIsNarrow,
    #[error("A list of issues does not hold {0}.")]
    NotInLists(&'static str),
}

impl Filters {
    async fn resolve(&self, call: &Call) -> Result<Resolved, Failure> {
        let mut filter = Filter { params: Params::of(&self.direct), ..Filter::default() };
        let projects = self.projects.find(call, self.project_id.as_deref()).await?;
        let mut notes = Vec::new();
        for parent in self.parent_issue_id.as_deref().unwrap_or_default() {
            filter.params.push("parentIssueId[]", parent.issue(call).await?);
        }
        for condition in self.custom_fields.as_deref().unwrap_or_default() {
            notes.extend(condition.add_to(call, &projects, &mut filter).await?.map(|note| note.to_string()));
        }
        let status = self.status.as_deref().unwrap_or_default();
        for id in statuses::ids(call, &projects, status).await? {
            filter.params.push_json("statusId[]", &id);
        }
        if statuses::is_open_alone(status) {
            notes.push(Note::OpenIsNarrow.to_string());
        }
        let named = [
            ("issueType", Kind::IssueType, &self.issue_type),
            ("priority", Kind::Priority, &self.priority),
            ("category", Kind::Category, &self.category),
            ("milestone", Kind::Version, &self.milestone),
            ("version", Kind::Version, &self.version),
            ("resolution", Kind::Resolution, &self.resolution),
            ("assignee", Kind::Person, &self.assignee),
            ("createdUser", Kind::Person, &self.created_user),
        ];
        for (argument, kind, given) in named {
            let given = given.as_deref().unwrap_or_default();
            for id in names::ids_of_all(call, &projects, kind, argument, given).await? {
                filter.params.push_json(format!("{argument}Id[]"), &id);
            }
        }
        Ok(Resolved { search: call.backlog.search(&projects).await?, filter, notes })
    }

    fn with_keyword(&self, params: Params) -> Params {
        self.keyword.iter().fold(params, |params, keyword| params.with("keyword", &keyword.0))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Sort {
    IssueType,
    Category,
    Version,
    Milestone,
    Summary,
    Status,
    Priority,
    Attachment,
    SharedFile,
    Created,
    CreatedUser,
    Updated,
    UpdatedUser,
    Assignee,
    StartDate,
    DueDate,
    EstimatedHours,
    ActualHours,
    ChildIssue,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Listing {
    sort: Option<Sort>,
    order: Option<Order>,
    #[serde(flatten)]
    paging: ByOffset,
    /// The issue fields to return, such as actualHours, milestone or customFields.
    #[serde(skip_serializing)]
    fields: Option<Vec<Line>>,
}

async fn get_issues(mut call: Call, In { which: filters, args }: In<Filters, Listing>) -> ToolResult {
    let fields = row_fields::chosen(args.fields.as_deref().unwrap_or_default())?;
    let Resolved { search, filter, mut notes } = filters.resolve(&call).await?;
    let absent = fields.iter().filter(|field| row_fields::is_absent(field, call.present.is_compact()));
    notes.extend(absent.map(|field| Note::NotInLists(field).to_string()));
    call.present = call.present.with_issue_fields(fields);
    let is_ranked = args.sort.is_none() && args.paging.offset.unwrap_or(0) == 0;
    if let Some(Words(words)) = filters.keyword.as_ref().filter(|_| is_ranked) {
        let count = args.paging.count.map_or(RANKED_ROWS, |count| count.0);
        let matches = issues_for_keyword(&call.backlog, &search, &filter, words, count).await?;
        if matches.is_empty() {
            call.expect_complete(matches.shortfalls())?;
        }
        return Ok(call.present.keyword_matches(matches).noting(notes));
    }
    let mut page = search.page(&filters.with_keyword(filter.params.clone().and(&args))).await?;
    page.rows.retain(|issue| filter.admits(issue));
    Ok(args.paging.reply(page, |issue| call.present.issue_row(issue)).noting(notes))
}

async fn count_issues(call: Call, filters: Filters) -> ToolResult {
    let Resolved { search, filter, notes } = filters.resolve(&call).await?;
    Ok(call.reply(search.count(&filters.with_keyword(filter.params)).await?)?.noting(notes))
}
