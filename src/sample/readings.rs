//! What Backlog's documentation leaves open, or its users report otherwise. The sample space can behave each way.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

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
    /// Whether `keyword` matches anywhere, or only all that stands between spaces and punctuation.
    pub keyword_matches_inside_words: bool,
    /// Whether `keyword` takes full-width and half-width characters for the same.
    pub keyword_folds_width: bool,
    /// Whether a document's `json` is an object, or a string that holds one.
    pub document_json_is_object: bool,
    /// Whether a file's download is a redirect to somewhere else.
    pub downloads_redirect: bool,
}

/// As measured on live spaces, where anyone has.
impl Default for Readings {
    fn default() -> Self {
        Self {
            inclusive_id_bounds: false,
            needs_project_ids: false,
            wiki_list_has_bodies: true,
            keyword_matches_comments: true,
            keyword_matches_inside_words: true,
            keyword_folds_width: false,
            document_json_is_object: false,
            downloads_redirect: false,
        }
    }
}

impl Readings {
    /// A text or a keyword, in the form in which the two are compared.
    pub(super) fn comparable(&self, text: &str) -> String {
        if self.keyword_folds_width {
            text.nfkc().collect::<String>().to_lowercase()
        } else {
            text.to_lowercase()
        }
    }

    pub(super) fn finds(&self, word: &str, text: &str) -> bool {
        if self.keyword_matches_inside_words {
            return text.contains(word);
        }
        text.match_indices(word).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        })
    }

    /// A stored document as it is sent.
    pub(super) fn document(&self, stored: &Value) -> Value {
        let mut document = stored.clone();
        if self.document_json_is_object
            && let Some(tree) = stored["json"].as_str().and_then(|tree| serde_json::from_str(tree).ok())
        {
            document["json"] = tree;
        }
        document
    }
}
