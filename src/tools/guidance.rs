//! How to review a pull request. The text stands once in each language, and the server's instructions, the prompt,
//! all that `setup` prints and the recipes in the docs are made from it.

mod english;
mod japanese;
mod wording;

use std::str::FromStr;

use crate::config::ProjectKey;
use crate::text::caseless;
use wording::Wording;

/// The tool that a review starts with.
pub const FIRST_TOOL: &str = "get_review_context";

/// What a reviewer should be allowed to call: its first calls, and every tool that `unread` may send it to.
pub const REVIEW_TOOLS: [&str; 16] = [
    FIRST_TOOL,
    "get_issue",
    "get_issues",
    "get_issue_comments",
    "get_related_issues",
    "get_file",
    "get_shared_files",
    "get_document",
    "get_document_comments",
    "get_wiki",
    "get_wiki_pages",
    "get_pull_requests",
    "get_pull_request_comments",
    "search_docs",
    "get_project_list",
    "get_myself",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locale {
    #[default]
    English,
    Japanese,
}

impl FromStr for Locale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The language of a tag such as `ja-JP` or `en_US.UTF-8`.
        match caseless(text).trim().split(['-', '_']).next() {
            Some("en" | "english" | "英語") => Ok(Self::English),
            Some("ja" | "jp" | "japanese" | "日本語") => Ok(Self::Japanese),
            _ => Err("the language must be en or ja"),
        }
    }
}

impl Locale {
    pub fn pick<T>(self, english: T, japanese: T) -> T {
        match self {
            Self::English => english,
            Self::Japanese => japanese,
        }
    }

    fn wording(self) -> &'static Wording {
        self.pick(&english::ENGLISH, &japanese::JAPANESE)
    }
}

/// Where a repository's requirements are.
#[derive(Default)]
pub struct Repository {
    pub name: Option<String>,
    pub projects: Vec<ProjectKey>,
    /// The URLs of folders, pages and documents.
    pub sources: Vec<String>,
}

#[derive(Default)]
pub struct Guidance {
    pub locale: Locale,
    /// It stands before every tool's name.
    pub prefix: String,
    pub repository: Repository,
}

impl Guidance {
    /// What the server tells every model before its first call: the rules without their details.
    pub fn instructions(prefix: &str) -> String {
        let guidance = Self { prefix: prefix.to_owned(), ..Self::default() };
        let rules = guidance.locale.wording().steps.iter().map(|step| step.rule.to_vec());
        guidance.text(Some("a pull request"), rules)
    }

    /// The request for a review. `pull_request` names the one to review, unless that goes without saying.
    pub fn review(&self, pull_request: Option<&str>) -> String {
        self.text(pull_request, self.steps())
    }

    /// The same, as a check that passes, fails or is inconclusive.
    pub fn check(&self) -> String {
        self.text(None, self.steps().chain([self.locale.wording().outcome.to_vec()]))
    }

    pub fn tools(&self) -> Vec<String> {
        REVIEW_TOOLS.iter().map(|tool| format!("{}{tool}", self.prefix)).collect()
    }

    fn steps(&self) -> impl Iterator<Item = Vec<&'static str>> {
        self.locale.wording().steps.iter().map(|step| [step.rule, step.detail].concat())
    }

    fn text(&self, pull_request: Option<&str>, steps: impl Iterator<Item = Vec<&'static str>>) -> String {
        let wording = self.locale.wording();
        let opening =
            wording.opening.replace("{pull_request}", pull_request.unwrap_or(wording.this_pull_request));
        let steps: Vec<_> =
            steps.enumerate().map(|(at, lines)| format!("{}. {}", at + 1, lines.join("\n   "))).collect();
        let steps = steps.join("\n").replace("{prefix}", &self.prefix);
        let paragraphs: Vec<_> = [opening, steps].into_iter().chain(self.table()).collect();
        paragraphs.join("\n\n")
    }

    fn table(&self) -> Option<String> {
        let (wording, Repository { name, projects, sources }) = (self.locale.wording(), &self.repository);
        if projects.is_empty() && sources.is_empty() {
            return None;
        }
        let name = name.as_deref().unwrap_or(wording.any_repository);
        let projects = projects.iter().map(ProjectKey::as_str).collect::<Vec<_>>().join(", ");
        // As the argument is written, so that a model does not pass several as one.
        let sources = serde_json::json!(sources).to_string();
        let head = format!("| {} | projectKey | sources |\n|---|---|---|", wording.repository);
        Some(format!("{head}\n| {name} | {projects} | {} |", sources.replace('|', "%7C")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(wording: &Wording) -> Vec<&'static str> {
        let steps = wording.steps.iter().flat_map(|step| [step.rule, step.detail].concat());
        steps.chain(wording.outcome.iter().copied()).collect()
    }

    #[test]
    fn the_two_languages_name_the_same_tools_and_fields_in_the_same_sentences() {
        let [english, japanese] =
            [Locale::English, Locale::Japanese].map(|locale| sentences(locale.wording()));
        assert_eq!(english.len(), japanese.len());
        let names = [
            "{prefix}get_review_context",
            "{prefix}get_issue",
            "author",
            "keywords",
            "projectKey",
            "sources",
            "named",
            "likely",
            "mentioned",
            "guess",
            "reverted",
            "edits",
            "citedBy",
            "marks",
            "resolution",
            "siblings",
            "pullRequests",
            "foundDocuments",
            "…",
            "Does not seem to concern this change",
        ];
        for name in names {
            let places =
                |sentences: &[&str]| Vec::from_iter(sentences.iter().map(|line| line.contains(name)));
            assert!(places(&english).contains(&true), "{name}");
            assert_eq!(places(&english), places(&japanese), "{name}");
        }
    }
}
