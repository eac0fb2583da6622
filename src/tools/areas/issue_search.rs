//! Searching and counting issues.

use serde_json::json;

use super::prelude::*;
use crate::backlog::{IssueId, IssueSearch, Project, ProjectId, UserId};
use crate::review::issues_for_keyword;
use crate::search::{Filter, Scanned, scan_issues};
use crate::tools::arguments::custom_fields::Condition;
use crate::tools::arguments::names::{self, Kind};
use crate::tools::arguments::{IdOrText, InProjects, Order, Words, date, row_fields, statuses};

const RANKED_ROWS: usize = 10;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_issues",
            "Finds issues. Give a pull request's whole title or branch as keyword: an issue key in it comes first, and other words are ranked by relevance. With sort or offset, Backlog's own matching and order apply. Filters take ids or names (assignee: \"me\" or \"none\", status: \"not closed\"). Then call get_issue.",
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
    /// A date, or "none".
    due_date: Option<Line>,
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
    #[error(
        "Only the issues that the words brought were checked for unset fields. To check all that match, set sort."
    )]
    UnsetAmongRanked,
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
        // Each with the issue's field, where that may be unset.
        let named = [
            ("issueType", Kind::IssueType, &self.issue_type, None),
            ("priority", Kind::Priority, &self.priority, None),
            ("category", Kind::Category, &self.category, Some("category")),
            ("milestone", Kind::Version, &self.milestone, Some("milestone")),
            ("version", Kind::Version, &self.version, Some("versions")),
            ("resolution", Kind::Resolution, &self.resolution, Some("resolution")),
            ("assignee", Kind::Person, &self.assignee, Some("assignee")),
            ("createdUser", Kind::Person, &self.created_user, None),
        ];
        for (argument, kind, given, field) in named {
            let (parameter, mut unset) = (format!("{argument}Id[]"), None);
            for Line(name) in given.as_deref().unwrap_or_default() {
                match ids_unless_unset(call, &projects, kind, argument, name, field.is_some()).await? {
                    Some(ids) => ids.iter().for_each(|id| filter.params.push_json(&parameter, id)),
                    None => unset = field,
                }
            }
            if let Some(field) = unset {
                let others = filter.params.take(&parameter).into_iter().filter_map(|id| id.parse().ok());
                filter.unset_or.push((field, others.collect()));
            }
        }
        if let Some(Line(due)) = &self.due_date {
            add_due_date(due, &mut filter.params)?;
        }
        Ok(Resolved { search: call.backlog.search(&projects).await?, filter, notes })
    }

    fn with_keyword(&self, params: Params) -> Params {
        self.keyword.iter().fold(params, |params, keyword| params.with("keyword", &keyword.0))
    }
}

/// The ids that `name` stands for, or `None` if it asks for issues without any.
async fn ids_unless_unset(
    call: &Call,
    projects: &[Project],
    kind: Kind,
    argument: &str,
    name: &str,
    may_be_unset: bool,
) -> Result<Option<Vec<Value>>, Failure> {
    let means_unset = may_be_unset && names::means_unset(name);
    if means_unset && kind == Kind::Person {
        return Ok(None);
    }
    // A project may have a category that is called なし.
    match names::ids(call, projects, kind, argument, name).await {
        Err(Failure::Invalid(_)) if means_unset => Ok(None),
        ids => ids.map(Some),
    }
}

fn add_due_date(written: &str, params: &mut Params) -> Result<(), Failure> {
    if params.has("dueDateSince") || params.has("dueDateUntil") {
        return Err(Failure::invalid("dueDate cannot go with dueDateSince or dueDateUntil"));
    }
    if names::means_unset(written) {
        params.push("hasDueDate", false);
        return Ok(());
    }
    let day = date(written)
        .ok_or_else(|| Failure::invalid("dueDate must be none, or a date that exists, such as 2026-04-01"))?;
    params.push("dueDateSince", &day);
    params.push("dueDateUntil", day);
    Ok(())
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
        notes.extend((!filter.unset_or.is_empty()).then(|| Note::UnsetAmongRanked.to_string()));
        let matches = issues_for_keyword(&call.backlog, &search, &filter, words, count).await?;
        if matches.is_empty() {
            call.expect_complete(matches.shortfalls())?;
            if !filter.unset_or.is_empty() {
                return Err(Failure::stopped_short(Note::UnsetAmongRanked.to_string()));
            }
        }
        return Ok(call.present.keyword_matches(matches).noting(notes));
    }
    if !filter.unset_or.is_empty() {
        let params =
            filters.with_keyword(filter.params.clone().and(&json!({"sort": args.sort, "order": args.order})));
        let offset = args.paging.offset.unwrap_or(0);
        let scanned =
            scan_issues(&call.backlog, &search, &params, &filter, offset, args.paging.page_size()).await?;
        return Ok(scanned_rows(&call, scanned, offset)?.noting(notes));
    }
    let mut page = search.page(&filters.with_keyword(filter.params.clone().and(&args))).await?;
    page.rows.retain(|issue| filter.admits(issue));
    Ok(args.paging.reply(page, |issue| call.present.issue_row(issue)).noting(notes))
}

fn scanned_rows(
    call: &Call,
    Scanned { matches, looked_at, is_complete }: Scanned,
    offset: usize,
) -> ToolResult {
    let searched = match is_complete {
        true => format!("Looked at {looked_at} issues that pass the other filters, up to the last."),
        false => format!(
            "Looked at {looked_at} issues that pass the other filters. More may follow: repeat with offset={}.",
            offset + looked_at
        ),
    };
    if matches.is_empty() && !is_complete {
        return Err(Failure::stopped_short(searched));
    }
    let rows = Value::from_iter(matches.into_iter().map(|issue| call.present.issue_row(issue)));
    Ok(telling(Reply::new(rows), [("searched".to_owned(), searched.clone().into())])
        .with_next_page(Some(searched)))
}

async fn count_issues(call: Call, filters: Filters) -> ToolResult {
    let Resolved { search, filter, notes } = filters.resolve(&call).await?;
    let params = filters.with_keyword(filter.params.clone());
    if filter.unset_or.is_empty() {
        return Ok(call.reply(search.count(&params).await?)?.noting(notes));
    }
    let Scanned { matches, looked_at, is_complete } =
        scan_issues(&call.backlog, &search, &params, &filter, 0, usize::MAX).await?;
    let count = match is_complete {
        true => {
            json!({"count": matches.len(), "searched": format!("All {looked_at} issues that pass the other filters.")})
        }
        false => json!({
            "atLeast": matches.len(),
            "searched": format!("Only the first {looked_at} issues that pass the other filters. For a full count, add a filter such as status."),
        }),
    };
    Ok(Reply::new(count).noting(notes))
}
