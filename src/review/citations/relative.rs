//! Links into the space that leave out its host, as in `[仕様](/alias/wiki/31)`.

use crate::config::SpaceUrl;

/// How such a path starts, and whether a project's key comes next. A product has paths such as `/file/upload` too.
const AREAS: [(&str, bool); 8] = [
    ("/view/", true),
    ("/wiki/", true),
    ("/file/", true),
    ("/document/backend/", true),
    ("/document/", true),
    ("/alias/", false),
    ("/downloadAttachment/", false),
    ("/ViewAttachment.action?", false),
];

/// Each relative link in `line` as a whole URL, with its offset.
pub(super) fn links<'a>(line: &'a str, space: &'a SpaceUrl) -> impl Iterator<Item = (usize, String)> + 'a {
    let words = line.split(|c: char| c.is_whitespace() || "\"'<>[]|、。「」".contains(c));
    words.filter(|word| !word.contains("://")).filter_map(move |word| {
        let (before, path) = word.split_at(word.find('/')?);
        // Backlog Enterprise is served below `/backlog`.
        let path = path.strip_prefix("/backlog").unwrap_or(path);
        let is_ours = AREAS.iter().any(|(area, has_key)| {
            path.strip_prefix(area).is_some_and(|rest| !has_key || starts_with_key(rest))
        });
        let starts_here = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "._-}".contains(c));
        let at = word.as_ptr().addr() - line.as_ptr().addr() + before.len();
        (is_ours && starts_here).then(|| (at, format!("{space}{path}")))
    })
}

fn starts_with_key(path: &str) -> bool {
    let key = path.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
    key.contains(|c: char| c.is_ascii_uppercase()) && !key.contains(|c: char| c.is_ascii_lowercase())
}
