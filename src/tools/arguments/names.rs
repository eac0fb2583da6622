//! From the names that people use to the ids that Backlog wants.

use futures_util::future::try_join_all;
use serde_json::Value;

use super::Line;
use super::spelling::plain;
use crate::backlog::{Params, Project, ProjectRoute, Resource, SpaceRoute, text};
use crate::tools::{Call, Failure};

/// Each project costs a request.
pub(super) const MAX_PROJECTS: usize = 10;
const MAX_CHOICES: usize = 30;

/// Backlog's built-in names, which it shows in the space's language.
const TRANSLATIONS: [[&str; 2]; 16] = [
    ["open", "未対応"],
    ["in progress", "処理中"],
    ["resolved", "処理済み"],
    ["closed", "完了"],
    ["high", "高"],
    ["normal", "中"],
    ["low", "低"],
    ["task", "タスク"],
    ["bug", "バグ"],
    ["request", "要望"],
    ["other", "その他"],
    ["fixed", "対応済み"],
    ["won't fix", "対応しない"],
    ["invalid", "無効"],
    ["duplication", "重複"],
    ["cannot reproduce", "再現しない"],
];
/// The first four are the statuses of every project, with the ids 1 to 4.
const BUILT_IN_STATUSES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Status,
    IssueType,
    Priority,
    Category,
    Version,
    Resolution,
    Person,
    CustomField,
    /// Of a custom field's list.
    Item,
}

/// The ids that `name` stands for in `projects`, or with none given, in all allowed ones.
///
/// There are several only where several projects each have a thing of that name.
pub async fn ids(
    call: &Call,
    projects: &[Project],
    kind: Kind,
    argument: &str,
    name: &str,
) -> Result<Vec<Value>, Failure> {
    if kind == Kind::Person && ["me", "myself", "自分"].contains(&plain(name).as_str()) {
        return Ok(vec![call.backlog.space(SpaceRoute::Myself).get(Params::NONE).await?["id"].take()]);
    }
    let sources = sources(call, projects, kind).await?;
    if sources.len() > MAX_PROJECTS {
        let built_in =
            TRANSLATIONS[..BUILT_IN_STATUSES].iter().position(|names| names.contains(&plain(name).as_str()));
        let built_in = built_in.filter(|_| kind == Kind::Status).map(|at| vec![Value::from(at + 1)]);
        return built_in.ok_or_else(|| too_many_projects(argument, MAX_PROJECTS));
    }
    look_up(&sources, |lists| choose(lists, kind, argument, name)).await
}

/// Whether the word asks for a field that is not set.
pub fn means_unset(word: &str) -> bool {
    const WORDS: [&str; 16] = [
        "none",
        "null",
        "unset",
        "not set",
        "unassigned",
        "nobody",
        "no one",
        "未設定",
        "なし",
        "無し",
        "未割り当て",
        "未割当",
        "担当者なし",
        "担当なし",
        "未アサイン",
        "マイルストーンなし",
    ];
    WORDS.contains(&plain(word).trim_matches(['(', ')']))
}

/// The ids of all these names.
pub async fn ids_of_all(
    call: &Call,
    projects: &[Project],
    kind: Kind,
    argument: &str,
    names: &[Line],
) -> Result<Vec<Value>, Failure> {
    let mut all = Vec::new();
    for Line(name) in names {
        all.extend(ids(call, projects, kind, argument, name).await?);
    }
    Ok(all)
}

pub(super) fn too_many_projects(argument: &str, limit: usize) -> Failure {
    Failure::invalid(format!("{argument} is looked up in at most {limit} projects. Give projectKey"))
}

/// What `find` makes of these lists. They are read again if it fails, since a name may be newer than they are.
pub(super) async fn look_up<T>(
    sources: &[Resource],
    find: impl Fn(&[Vec<Value>]) -> Result<T, Failure>,
) -> Result<T, Failure> {
    if let Some(lists) = sources.iter().map(Resource::cached).collect::<Option<Vec<_>>>()
        && let Ok(found) = find(&lists)
    {
        return Ok(found);
    }
    find(&try_join_all(sources.iter().map(Resource::fetch_and_cache)).await?)
}

pub(super) async fn sources(call: &Call, projects: &[Project], kind: Kind) -> Result<Vec<Resource>, Failure> {
    let route = match kind {
        Kind::Priority => return Ok(vec![call.backlog.space(SpaceRoute::Priorities)]),
        Kind::Resolution => return Ok(vec![call.backlog.space(SpaceRoute::Resolutions)]),
        Kind::Status => ProjectRoute::Statuses,
        Kind::IssueType => ProjectRoute::IssueTypes,
        Kind::Category => ProjectRoute::Categories,
        Kind::Version => ProjectRoute::Versions,
        Kind::Person => ProjectRoute::Users,
        Kind::CustomField | Kind::Item => ProjectRoute::CustomFields,
    };
    let projects = if projects.is_empty() { call.backlog.projects().await? } else { projects.to_vec() };
    Ok(projects.iter().map(|project| project.at(route.clone())).collect())
}

/// The ids of the rows called `name`, at most one from each list. A person may go by a part of their name.
pub fn choose(lists: &[Vec<Value>], kind: Kind, argument: &str, name: &str) -> Result<Vec<Value>, Failure> {
    let is_person = kind == Kind::Person;
    // `山田 太郎` and `山田太郎` are one name.
    let squeezed = |name: &str| plain(name).replace(' ', "");
    let wanted = squeezed(if is_person {
        name.trim().trim_start_matches('@').trim_end_matches("さん")
    } else {
        name
    });
    let translations = TRANSLATIONS.iter().find(|names| names.iter().any(|name| squeezed(name) == wanted));
    let tests: [&dyn Fn(&Value) -> bool; 3] = [
        &|row| [text(row, "name"), text(row, "userId")].iter().any(|name| squeezed(name) == wanted),
        &|row| translations.is_some_and(|names| names.contains(&plain(text(row, "name")).as_str())),
        &|row| is_person && goes_by(&plain(text(row, "name")), &wanted),
    ];
    let quoted = Value::from(name);
    let closest_in = |lists: &[Vec<Value>]| tests.into_iter().find(|test| lists.iter().flatten().any(test));
    // One project may say "Bug" and another "バグ", so each has its own closest match. People are the
    // same in every project, so one whose whole name it is rules out those who share a part of it.
    let matches = lists.iter().filter_map(|list| {
        let test = closest_in(if is_person { lists } else { std::slice::from_ref(list) })?;
        Some(list.iter().filter(|row| test(row)).collect::<Vec<_>>())
    });
    let matches: Vec<_> = matches.collect();
    if wanted.is_empty() || matches.is_empty() {
        let way_to_erase = if means_unset(name) { " To erase a field, name it in clear." } else { "" };
        return Err(Failure::invalid(format!(
            "no {argument} is called {quoted}.{way_to_erase} Choices: {}",
            choices(lists.iter().flatten())
        )));
    }
    let found = matches.concat();
    let mut ids: Vec<_> = found.iter().filter_map(|row| row["id"].as_u64()).collect();
    ids.sort_unstable();
    ids.dedup();
    let twice_in_a_list = matches.iter().any(|rows| rows.len() > 1);
    if twice_in_a_list || (is_person && ids.len() > 1) {
        return Err(Failure::invalid(format!(
            "{argument} {quoted} is ambiguous. Give the id of one of {}",
            choices(found.into_iter())
        )));
    }
    Ok(ids.into_iter().map(Value::from).collect())
}

/// `林` is not `小林 花子`, nor `Ann` `Joanne`. Without a space to go by, `山田` is `山田太郎`.
fn goes_by(name: &str, wanted: &str) -> bool {
    let is_surname = !name.contains(' ') && !wanted.is_ascii() && wanted.chars().count() > 1;
    name.split(|c: char| !c.is_alphanumeric()).any(|part| part == wanted)
        || is_surname && name.starts_with(wanted)
}

/// The names stay inside JSON, since they are other people's text.
pub fn choices<'a>(rows: impl Iterator<Item = &'a Value>) -> String {
    let mut named = serde_json::Map::new();
    named.extend(rows.map(|row| (row["id"].to_string(), row["name"].clone())));
    let more = named.len().saturating_sub(MAX_CHOICES);
    let listed = Value::from_iter(named.into_iter().take(MAX_CHOICES));
    if more == 0 { listed.to_string() } else { format!("{listed} and {more} more") }
}
