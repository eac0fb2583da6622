//! Searching and counting issues.

use super::prelude::*;
use crate::backlog::{IssueId, IssueSearch, ProjectId, UserId};
use crate::review::issues_for_keyword;
use crate::search::Filter;
use crate::tools::arguments::custom_fields::Condition;
use crate::tools::arguments::names::{self, Kind};
use crate::tools::arguments::{InProjects, Order, Words};

const RANKED_ROWS: usize = 10;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_issues",
            "Finds issues. Give a pull request's whole title or branch as keyword: an issue key in it comes first, and other words are ranked by relevance. With sort or offset, Backlog's own matching and order apply. Filters take ids or names (assignee: \"me\"). Then call get_issue.",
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
    parent_issue_id: Option<Vec<IssueId>>,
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
    #[serde(flatten)]
    direct: Direct,
    custom_fields: Option<Vec<Condition>>,
}

impl Filters {
    /// The search, and everything but the keyword as its filter.
    async fn resolve(&self, call: &Call) -> Result<(IssueSearch, Filter), Failure> {
        let mut filter = Filter { params: Params::of(&self.direct), ..Filter::default() };
        self.custom_fields.iter().flatten().try_for_each(|condition| condition.add_to(&mut filter))?;
        let projects = self.projects.find(call, self.project_id.as_deref()).await?;
        let named = [
            ("status", Kind::Status, &self.status),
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
            for name in given.as_deref().unwrap_or_default() {
                for id in names::ids(call, &projects, kind, argument, &name.0).await? {
                    filter.params.push_json(format!("{argument}Id[]"), &id);
                }
            }
        }
        Ok((call.backlog.search(&projects).await?, filter))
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
}

async fn get_issues(call: Call, In { which: filters, args }: In<Filters, Listing>) -> ToolResult {
    let (search, filter) = filters.resolve(&call).await?;
    let is_ranked = args.sort.is_none() && args.paging.offset.unwrap_or(0) == 0;
    if let Some(Words(words)) = filters.keyword.as_ref().filter(|_| is_ranked) {
        let count = args.paging.count.map_or(RANKED_ROWS, |count| count.0);
        let matches = issues_for_keyword(&call.backlog, &search, &filter, words, count).await?;
        return Ok(call.present.keyword_matches(matches));
    }
    let mut page = search.page(&filters.with_keyword(filter.params.clone().and(&args))).await?;
    page.rows.retain(|issue| filter.admits(issue));
    Ok(args.paging.reply(page, |issue| call.present.issue_row(issue)))
}

async fn count_issues(call: Call, filters: Filters) -> ToolResult {
    let (search, filter) = filters.resolve(&call).await?;
    call.reply(search.count(&filters.with_keyword(filter.params)).await?)
}
