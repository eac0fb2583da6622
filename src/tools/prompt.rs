//! The prompt `review_pull_request`, which asks for a review from an editor.

use rmcp::ErrorData;
use rmcp::model::{GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::{Map, Value};

use super::arguments::urls;
use super::guidance::{Guidance, Locale, Repository};
use crate::config::{Fence, ProjectKey};

const NAME: &str = "review_pull_request";
const DESCRIPTION: &str = "Review a pull request, or the current branch, against its Backlog issue.";
const ARGUMENTS: [(&str, &str); 4] = [
    ("pullRequest", "Its number, URL or branch. Without it, the current branch."),
    ("projectKey", "The repository's Backlog projects, such as WEB or WEB,API."),
    ("sources", "URLs of the Backlog folders, pages and documents to consult."),
    ("lang", "en or ja, for the language of the prompt."),
];
const MAX_ARGUMENT_CHARS: usize = 4_000;

pub(super) fn listing() -> Prompt {
    let arguments = ARGUMENTS.map(|(name, description)| {
        PromptArgument::new(name).with_description(description).with_required(false)
    });
    Prompt::new(NAME, Some(DESCRIPTION), Some(arguments.to_vec()))
}

/// `prefix` stands before every tool's name.
pub(super) fn get(request: GetPromptRequestParams, prefix: &str) -> Result<GetPromptResult, ErrorData> {
    if request.name != NAME {
        return Err(unknown());
    }
    let text = text(&request.arguments.unwrap_or_default(), prefix).map_err(|problem| {
        ErrorData::invalid_params(format!("The prompt cannot be made: {problem}."), None)
    })?;
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(DESCRIPTION))
}

pub(super) fn unknown() -> ErrorData {
    ErrorData::invalid_params("No prompt has this name. prompts/list shows the prompts.", None)
}

fn text(arguments: &Map<String, Value>, prefix: &str) -> Result<String, String> {
    if arguments.keys().any(|given| ARGUMENTS.iter().all(|(name, _)| name != given)) {
        return Err(format!("its arguments are {}", ARGUMENTS.map(|(name, _)| name).join(", ")));
    }
    let [pull_request, projects, sources, lang] = ARGUMENTS.map(|(name, _)| one_line(arguments, name));
    let locale = lang?.map(|lang| lang.parse::<Locale>()).transpose()?.unwrap_or_default();
    let projects: Vec<ProjectKey> = match projects?.map(|keys| keys.parse::<Fence>()).transpose() {
        Ok(Some(Fence::Only(keys))) => keys.into_iter().collect(),
        Ok(_) => Vec::new(),
        Err(problem) => return Err(format!("projectKey {problem}")),
    };
    let repository = Repository { name: None, projects, sources: urls(&sources?.unwrap_or_default()) };
    let pull_request = match pull_request? {
        Some(which) => format!("{} {which}", locale.pick("the pull request", "プルリクエスト")),
        None => locale.pick("the current branch as a pull request", "現在のブランチの変更").to_owned(),
    };
    Ok(Guidance { locale, prefix: prefix.to_owned(), repository }.review(Some(&pull_request)))
}

/// `None` where it is absent or blank, as a form sends a field that was left alone.
fn one_line(arguments: &Map<String, Value>, name: &str) -> Result<Option<String>, String> {
    let text = match arguments.get(name) {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::String(text)) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Some(Value::Number(number)) => number.to_string(),
        Some(_) => return Err(format!("{name} must be text")),
    };
    if text.chars().count() > MAX_ARGUMENT_CHARS {
        return Err(format!("{name} may have {MAX_ARGUMENT_CHARS} characters"));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}
