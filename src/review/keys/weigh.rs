//! What a pull request's author means by each key.
//!
//! ```text
//! ## 背景
//! WEB-10 で一覧を作った。      background, by its heading and by the words after it
//! ## 課題
//! WEB-12, WEB-13              the pull request's own
//! WEB-20 は別PRで対応します。   other work, since a key's own sentence outweighs its heading
//! ```

use std::collections::HashMap;

use serde::Serialize;

use super::cues::{self, Cue};
use super::scan::{Found, Scanned, Scanner, Spelling};
use super::{Mention, numbers, reverts};
use crate::backlog::{IssueKey, Link, ProjectKey};
use crate::config::SpaceUrl;
use crate::review::links::urls;
use crate::text::markdown::{self, Kind, Line};
use crate::text::{caseless, fold};

/// A line this short may be a heading without Markdown's mark, such as `【背景】`.
const MAX_LABEL_CHARS: usize = 24;
/// No more of a body is read once it has given this many keys.
const MAX_KEYS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FoundIn {
    Title,
    Branch,
    Body,
}

/// From the strongest claim that a key is the pull request's issue to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Own,
    /// The pull request undoes its work.
    Reverted,
    /// It may be, and the pull request's words can settle it.
    Possible,
    /// A number without a project, which may be GitHub's.
    Number,
    Background,
    /// It is not, whatever words they share.
    OtherWork,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub mention: Mention,
    pub claim: Claim,
    pub found_in: FoundIn,
    /// The word for a revert in its title or above its list, which may also be the name of a feature.
    revert_word: Option<&'static str>,
}

impl Reference {
    /// Whether a key that reads as the pull request's own is undone, which only its issue's texts can settle.
    pub fn is_undone(&self, summary: &str, description: &str) -> bool {
        self.revert_word.is_some_and(|word| !reverts::is_asked_for(word, summary, description))
    }
}

/// A pull request, and the projects that its caller chose. None stands for all.
pub struct Described<'a> {
    pub title: &'a str,
    pub branch: &'a str,
    pub body: &'a [Line],
    pub chosen: &'a [ProjectKey],
}

/// One appearance of a key.
struct Sighting {
    found: Found,
    found_in: FoundIn,
    cue: Cue,
    /// Whether it starts its line, as in a list of keys, and no sentence goes on from it.
    is_listed: bool,
    /// The word for a revert in the line above its list.
    revert_word: Option<&'static str>,
}

impl AsRef<Mention> for Reference {
    fn as_ref(&self) -> &Mention {
        &self.mention
    }
}

/// Each distinct key, the strongest claim first. A bare number is read as a key only if one project is chosen.
pub fn references(pull: &Described<'_>, scanner: &Scanner<'_>) -> Vec<Reference> {
    let mut sightings = in_title(&scanner.scan(pull.title));
    sightings.extend(in_branch(&scanner.scan(pull.branch)));
    sightings.extend(in_body(pull.body, scanner));
    for Sighting { found, cue, .. } in &mut sightings {
        let is_outside = !pull.chosen.is_empty() && !pull.chosen.contains(&found.key.project);
        if is_outside && found.spelling != Spelling::Exact {
            (*cue, found.spelling) = (Cue::Background, Spelling::Loose);
        } else if found.spelling == Spelling::Loose && *cue != Cue::OtherWork {
            *cue = Cue::Related.max(*cue);
        }
    }
    let sightings = strongest_of_each_key(sightings);

    // A key that nothing marks is the pull request's own only where no other competes with it.
    let count = |cue| sightings.iter().filter(|sighting| sighting.cue == cue).count();
    let (claimed, listed) = (count(Cue::Own) + count(Cue::Reverted), count(Cue::Listed));
    let is_only_key = claimed + listed == 0 && count(Cue::Unmarked) == 1;
    // One summary in a list may start like a claim: `WEB-2 対応ブラウザを増やす`.
    let has_claim_outside_list =
        sightings.iter().any(|sighting| sighting.cue <= Cue::Own && !sighting.is_listed);
    let by_default = if is_a_revert(pull.title) { Claim::Reverted } else { Claim::Own };
    let claim = |cue| match cue {
        Cue::Reverted => Claim::Reverted,
        Cue::Own => Claim::Own,
        Cue::Listed if !has_claim_outside_list => by_default,
        Cue::Unmarked if is_only_key => by_default,
        Cue::Listed | Cue::Unmarked | Cue::Related => Claim::Possible,
        Cue::Background => Claim::Background,
        Cue::OtherWork => Claim::OtherWork,
    };
    // Where the pull request says which key it undoes, the others are its own.
    let title = caseless(&scanner.without_keys(pull.title));
    let word_of_title = reverts::framing_word(&title)
        .filter(|_| count(Cue::Reverted) == 0 && reverts::quoted_title(&title).is_none());
    let mut references: Vec<_> = sightings
        .into_iter()
        .map(|Sighting { found, found_in, cue, revert_word, .. }| Reference {
            mention: Mention { key: found.key, certain: found.spelling != Spelling::Loose },
            claim: claim(cue),
            revert_word: revert_word
                .or(word_of_title.filter(|_| found_in == FoundIn::Title || cue != Cue::Own)),
            found_in,
        })
        .collect();
    if let [project] = pull.chosen {
        add_bare_numbers(&mut references, pull, project);
    }
    references.sort_by_key(|reference| reference.claim);
    references
}

/// Whether a title is that of a revert, be there a key in it or not.
pub fn is_a_revert(title: &str) -> bool {
    reverts::quoted_title(&fold(title).to_ascii_lowercase()).is_some_and(|quoted| quoted.is_undone)
}

/// Whether Markdown links to this issue of `space`, other than as background or as other work.
pub fn links_as_its_own(text: &str, key: &IssueKey, space: &SpaceUrl) -> bool {
    let links_to_it = |line: &Line| {
        urls(&line.text).any(
            |(_, url)| matches!(Link::parse(url, space), Some(Link::Issue { key: to, .. }) if to == *key),
        )
    };
    // The other lines may head it, but a bare key in one of them may be another space's.
    let projects = [key.project.clone()];
    let scanner = Scanner::new(&projects, space);
    let mut lines = markdown::lines(text);
    for line in lines.iter_mut().filter(|line| !links_to_it(line)) {
        line.text = scanner.without_keys(&line.text);
    }
    let is_aside = |cue| matches!(cue, Cue::Background | Cue::OtherWork);
    in_body(&lines, &scanner).iter().any(|sighting| sighting.found.key == *key && !is_aside(sighting.cue))
}

fn strongest_of_each_key(sightings: Vec<Sighting>) -> Vec<Sighting> {
    let (mut distinct, mut places) = (Vec::<Sighting>::new(), HashMap::new());
    for sighting in sightings {
        let place = *places.entry(sighting.found.key.clone()).or_insert(distinct.len());
        let Some(known) = distinct.get_mut(place) else {
            distinct.push(sighting);
            continue;
        };
        // The title's word stands: a second attempt at an issue may tell how the first was reverted.
        let is_settled = known.found_in == FoundIn::Title
            && known.cue == Cue::Own
            && known.found.spelling != Spelling::Loose;
        if is_settled {
            continue;
        }
        let revert_word = known.revert_word.or(sighting.revert_word);
        if sighting.cue < known.cue {
            *known = sighting;
        }
        known.revert_word = revert_word;
    }
    distinct
}

fn add_bare_numbers(references: &mut Vec<Reference>, pull: &Described<'_>, project: &ProjectKey) {
    if references.iter().any(|reference| reference.claim <= Claim::Reverted) {
        return;
    }
    let in_title = numbers::in_title(pull.title).into_iter().map(|number| (number, FoundIn::Title));
    for (number, found_in) in
        in_title.chain(numbers::in_branch(pull.branch).map(|number| (number, FoundIn::Branch)))
    {
        let key = IssueKey { project: project.clone(), number };
        if !references.iter().any(|reference| reference.mention.key == key) {
            references.push(Reference {
                mention: Mention { key, certain: false },
                claim: Claim::Number,
                revert_word: None,
                found_in,
            });
        }
    }
}

/// A title's key is the pull request's own, unless it is set aside for another: `WEB-12 (WEB-10 の続き)`.
fn in_title(title: &Scanned) -> Vec<Sighting> {
    let mut sightings = on_line(title, FoundIn::Title, Cue::Own);
    let quoted = reverts::quoted_title(&title.text.to_ascii_lowercase());
    let has_own = sightings.iter().any(|sighting| sighting.cue <= Cue::Own);
    for sighting in &mut sightings {
        if sighting.cue == Cue::Unmarked || (!has_own && sighting.cue != Cue::OtherWork) {
            sighting.cue = Cue::Own;
        }
        if let Some(quoted) = &quoted
            && quoted.place.contains(&sighting.found.place.start)
            && sighting.cue <= Cue::Own
        {
            sighting.cue = if quoted.is_undone { Cue::Reverted } else { Cue::Own };
        }
    }
    sightings
}

fn in_branch(branch: &Scanned) -> Vec<Sighting> {
    let cue =
        if reverts::is_undoing_branch(&branch.text.to_ascii_lowercase()) { Cue::Reverted } else { Cue::Own };
    let sighting = |found: &Found| {
        // Some teams write a branch's name with no hyphen at all: `web_12_paging`, `WEB12`. `web3` is a word.
        let written = &branch.text[found.place.clone()];
        let is_deliberate = written.contains('_') || written.starts_with(found.key.project.as_str());
        let spelling = match found.spelling {
            Spelling::Loose if is_deliberate && !written.contains(' ') => Spelling::LowerCase,
            spelling => spelling,
        };
        Sighting {
            found: Found { spelling, ..found.clone() },
            found_in: FoundIn::Branch,
            cue,
            is_listed: false,
            revert_word: None,
        }
    };
    branch.keys.iter().map(sighting).collect()
}

fn in_body(lines: &[Line], scanner: &Scanner<'_>) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    // Whether the body is, but for its headings, a list with a key in every item.
    let mut only_lists_keys = true;
    // A heading holds until the next. A label holds until the paragraph after the one that it introduces.
    let (mut heading, mut label, mut follows_label) = (None, None, false);
    let mut word_above = None;
    for line in lines {
        let scanned = scanner.scan(&line.text);
        let text = scanned.text.trim().to_ascii_lowercase();
        only_lists_keys &=
            line.kind == Kind::Heading || (!line.starts_paragraph && is_tagged_with_keys(&scanned));
        if line.starts_paragraph && !follows_label {
            label = None;
        }
        follows_label = false;
        if line.kind == Kind::Heading {
            (heading, label) = (cues::of_heading(&text).filter(|_| scanned.keys.is_empty()), None);
        } else if scanned.keys.is_empty() && text.chars().count() <= MAX_LABEL_CHARS {
            let is_marked = text.ends_with(':') || text.starts_with(['【', '■', '◆', '●', '▼']);
            let cue = if is_marked {
                cues::of_heading(&text).or(Some(Cue::Unmarked))
            } else {
                cues::of_label(&text)
            };
            (label, follows_label) = (cue.or(label), cue.is_some());
        }
        let fallback = match label.or(heading) {
            None | Some(Cue::Unmarked) if line.kind == Kind::Quoted => Cue::Related,
            cue => cue.unwrap_or(Cue::Unmarked),
        };
        if scanned.keys.is_empty() {
            // `切り戻し: 不要` is a field of a template, and leads no list.
            word_above = reverts::framing_word(&text).filter(|_| !text.trim_end_matches(':').contains(':'));
        }
        let is_item = is_tagged_with_keys(&scanned);
        word_above = word_above.filter(|_| scanned.keys.is_empty() || is_item);
        let of_line = on_line(&scanned, FoundIn::Body, fallback).into_iter();
        sightings.extend(of_line.map(|sighting| Sighting { revert_word: word_above, ..sighting }));
        if sightings.len() >= MAX_KEYS {
            break;
        }
    }
    for sighting in sightings.iter_mut().filter(|sighting| only_lists_keys && sighting.cue == Cue::Unmarked) {
        sighting.cue = Cue::Listed;
    }
    sightings
}

/// Whether a line has keys, and they stand apart from its words: `Add paging (WEB-1)`, but not `Align with WEB-1`.
fn is_tagged_with_keys(line: &Scanned) -> bool {
    let stands_apart = |found: &Found| {
        !line.text[..found.place.start].trim_end().ends_with(char::is_alphabetic)
            && !cues::goes_on_as_a_sentence(&line.text[found.place.end..])
    };
    !line.keys.is_empty() && line.keys.iter().all(stands_apart)
}

/// The keys of one line. Those of a list, such as `WEB-1, WEB-2 and WEB-3`, share the words around it.
fn on_line(line: &Scanned, found_in: FoundIn, fallback: Cue) -> Vec<Sighting> {
    let text = line.text.to_ascii_lowercase();
    let between = |from: usize, to: usize| text.get(from..to).unwrap_or_default();
    let is_one_list = |a: &Found, b: &Found| {
        let gap = between(a.place.end, b.place.start);
        let is_address_of_link = a.key == b.key && gap.ends_with('<');
        let words = gap.trim_matches(|c: char| !c.is_alphanumeric() && !"。(".contains(c));
        is_address_of_link || ["", "and", "と", "および", "及び", "や"].contains(&words)
    };
    let mut lists: Vec<_> = line.keys.chunk_by(is_one_list).collect();
    // A title starts with its own key, and its summary may start with another: `WEB-33 WEB-32 で入った不具合`.
    if let Some(first) = lists.first().copied().filter(|_| found_in == FoundIn::Title)
        && cues::around(between(0, first[0].place.start), "").is_none_or(|cue| cue == Cue::Own)
        && let Some(at) =
            first.windows(2).rposition(|pair| is_blank(between(pair[0].place.end, pair[1].place.start)))
    {
        lists.splice(..1, [&first[..=at], &first[at + 1..]]);
    }
    let (mut sightings, mut is_listed) = (Vec::new(), false);
    let mut start = 0;
    let is_headed_by_key = found_in == FoundIn::Title
        && line.keys.first().is_some_and(|first| {
            !cues::goes_on_as_a_sentence(between(first.place.end, text.len()))
                && cues::around(between(0, first.place.start), "").is_none_or(|cue| cue == Cue::Own)
        });
    for (at, list) in lists.iter().enumerate() {
        let end = list[list.len() - 1].place.end;
        let before = between(start, list[0].place.start);
        let after = between(end, lists.get(at + 1).map_or(text.len(), |next| next[0].place.start));
        // `WEB-1 一覧, WEB-2 検索` is a list too.
        let starts_item = match at {
            0 => !before.contains(char::is_alphabetic),
            _ => is_listed && before.trim_end().ends_with([',', '、', '/', '・']),
        };
        is_listed = found_in == FoundIn::Body && starts_item && !cues::goes_on_as_a_sentence(after);
        let cue = match cues::around(before, after).unwrap_or(fallback) {
            Cue::Unmarked if is_listed => Cue::Listed,
            Cue::Own if at > 0 && is_headed_by_key && cues::is_a_source(before, after) => Cue::Background,
            cue => cue,
        };
        sightings.extend(list.iter().map(|found| Sighting {
            found: found.clone(),
            found_in,
            cue,
            is_listed: is_listed && fallback == Cue::Unmarked,
            revert_word: None,
        }));
        start = end;
    }
    sightings
}

/// Whether two keys stand side by side with nothing that joins them, as a comma or `と` would.
fn is_blank(gap: &str) -> bool {
    !gap.is_empty() && gap.chars().all(|c| " :[]【】".contains(c))
}
