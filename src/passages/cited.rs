//! The places in documents that an issue's texts cite.
//!
//! ```text
//! UI標準.xlsx の 5.6.1 と「入力チェック」シート、詳細は設計書の 12 ページ
//! ```
//!
//! cites a section and a sheet of the first document, and a page of the second.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::names::stem;
use crate::document::{Layout, Matter, Outline, Section, comparable, numbered, with_digits};
use crate::text::caseless;

/// A place that is cited this many lines below a document's name, as in a list, is in that document.
const LINES_BELOW: usize = 3;
const MAX_LINES: usize = 2000;
/// What follows a number that is a place, where nothing else says that it is one.
const AFTER_A_PLACE: [char; 14] =
    ['の', 'を', 'に', 'で', 'と', 'が', 'は', 'も', '、', ',', ')', '」', '「', '('];

/// A document as a text may refer to it.
pub(super) struct Target<'a> {
    pub outline: &'a Outline<'a>,
    pub name: &'a str,
    /// The links to it, as they were written.
    pub links: &'a [String],
    /// Whether a place that is cited without a document may be in this one.
    pub is_supplied: bool,
}

/// For each target, the blocks that the texts cite.
pub(super) fn cited_blocks(targets: &[Target<'_>], texts: &[&str]) -> Vec<Vec<Range<usize>>> {
    let mut cited =
        Vec::from_iter(targets.iter().map(|target| {
            Vec::from_iter(target.links.iter().flat_map(|link| anchored(target.outline, link)))
        }));
    let names = Vec::from_iter(targets.iter().map(ways_to_name));
    let lines = texts
        .iter()
        .flat_map(|text| text.lines().filter(|line| !line.trim().is_empty()).map(Some).chain([None]));
    // The documents that were named last, and how many lines ago.
    let mut last_named: Option<(Vec<usize>, usize)> = None;
    for line in lines.take(MAX_LINES) {
        let Some(line) = line.map(|line| with_digits(&caseless(line))) else {
            last_named = None;
            continue;
        };
        let mentions = mentions(&line, &names);
        let ends = mentions.iter().skip(1).map(|mention| mention.place.start).chain([line.len()]);
        let mut cite = |text: &str, meant: &[usize], is_beside_name| {
            for &target in meant {
                cited[target].extend(places(targets[target].outline, text, is_beside_name));
            }
        };
        for (index, (mention, end)) in mentions.iter().zip(ends).enumerate() {
            // What stands before the first name is its too: `section 3.2 of spec.docx`.
            let before = if index == 0 { &line[..mention.place.start] } else { "" };
            cite(&format!("{before} {}", &line[mention.place.end..end]), &mention.targets, true);
        }
        last_named = match (mentions.last(), last_named) {
            (Some(mention), _) => Some((mention.targets.clone(), 0)),
            (None, Some((named, lines))) if lines < LINES_BELOW => {
                cite(&line, &named, false);
                Some((named, lines + 1))
            }
            _ => {
                cite(&line, &Vec::from_iter((0..targets.len()).filter(|at| targets[*at].is_supplied)), false);
                None
            }
        };
    }
    for blocks in &mut cited {
        let mut seen = std::collections::HashSet::new();
        blocks.retain(|blocks| seen.insert(blocks.clone()));
    }
    cited
}

/// Its links, its name, and the shorter forms that people use: `UI標準(画面).xlsx` is also `UI標準`.
fn ways_to_name(target: &Target<'_>) -> Vec<String> {
    let name = caseless(target.name);
    let pieces = stem(&name).split(['_', '(', ')', '【', '】', '/', ' ']).filter(|piece| {
        piece.chars().count() >= if piece.is_ascii() { 6 } else { 3 } && piece.contains(char::is_alphabetic)
    });
    let names = [&*name, stem(&name)].into_iter().chain(pieces).filter(|name| name.chars().count() > 1);
    names.map(str::to_owned).chain(target.links.iter().map(|link| bare_link(link))).collect()
}

/// Prose may run on after a link.
fn bare_link(link: &str) -> String {
    let link = caseless(link);
    let id_end = link.contains("/alias/").then(|| link.find(|c: char| !c.is_ascii())).flatten();
    link[..id_end.unwrap_or(link.len())].to_owned()
}

struct Mention {
    place: Range<usize>,
    /// Several, where a short name fits them all.
    targets: Vec<usize>,
}

/// In their order. Of names that overlap, the longest counts.
fn mentions(line: &str, names: &[Vec<String>]) -> Vec<Mention> {
    let mut found = Vec::new();
    for (target, names) in names.iter().enumerate() {
        found.extend(
            names
                .iter()
                .flat_map(|name| line.match_indices(name))
                .map(|(at, name)| (at..at + name.len(), target)),
        );
    }
    found.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
    let mut mentions: Vec<Mention> = Vec::new();
    for (place, target) in found {
        match mentions.last_mut() {
            Some(last) if last.place == place => last.targets.push(target),
            Some(last) if place.start < last.place.end => {}
            _ => mentions.push(Mention { place, targets: vec![target] }),
        }
    }
    mentions
}

/// The heading that a link's `#anchor` leads to.
fn anchored(outline: &Outline<'_>, link: &str) -> Vec<Range<usize>> {
    let Some((_, anchor)) = link.split_once('#') else { return Vec::new() };
    let letters = |text: &str| String::from_iter(caseless(text).chars().filter(|c| c.is_alphanumeric()));
    let leading_number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    if let Some(page) = anchor.strip_prefix("page=") {
        return places(outline, &format!("p.{page}"), true);
    }
    let headings = outline.sections.iter().filter(|section| outline.is_real_heading(section));
    // Backlog's wiki numbers its headings. Nothing says whether from 0 or from 1, so both are given.
    if let Some(count) = anchor.strip_prefix("loom-header-").and_then(leading_number) {
        let either = headings.enumerate().filter(|(index, _)| *index == count || index + 1 == count);
        return either.map(|(_, section)| section.blocks.clone()).collect();
    }
    let anchor = letters(&percent_decode_str(anchor).decode_utf8_lossy());
    let matching = headings.filter(|section| {
        Some(letters(&section.name)).is_some_and(|name| !name.is_empty() && anchor.starts_with(&name))
    });
    Vec::from_iter(matching.max_by_key(|section| section.name.len()).map(|section| section.blocks.clone()))
}

/// What a caseless text cites of a document, by number and by name.
fn places(outline: &Outline<'_>, text: &str, is_beside_name: bool) -> Vec<Range<usize>> {
    let mut sections: Vec<&Section> = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..].find(|c: char| c.is_ascii_digit()).map(|found| at + found) {
        let (before, rest) = text.split_at(start);
        let length = rest.find(|c: char| !c.is_ascii_digit() && !".-~〜".contains(c)).unwrap_or(rest.len());
        sections.extend(by_number(outline, before, rest, length, is_beside_name));
        at = start + length;
    }
    if is_beside_name || text.contains(['「', '『', '"']) || text.contains("シート") || text.contains("sheet")
    {
        let text = comparable(text);
        sections.extend(
            outline
                .sections
                .iter()
                .filter(|section| is_cited_by_name(outline, section, &text, is_beside_name)),
        );
    }
    let is_contents = |section: &&Section| {
        outline.matter.get(section.blocks.start) == Some(&Matter::CoverOrContents) && section.level > 0
    };
    sections
        .into_iter()
        .filter(|section| !is_contents(section))
        .map(|section| section.blocks.clone())
        .collect()
}

/// `rest` starts with a number, or a range of them, of `length` bytes.
fn by_number<'a>(
    outline: &'a Outline<'_>,
    before: &str,
    rest: &str,
    length: usize,
    is_beside_name: bool,
) -> Vec<&'a Section> {
    let (digits, after) = (&rest[..length], rest[length..].trim_start());
    let comes_after = |words: &[&str]| {
        let before = before.trim_end();
        words
            .iter()
            .filter_map(|word| before.strip_suffix(word))
            .any(|rest| !rest.ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    let is_page = comes_after(&["p", "p.", "pp.", "page", "pages", "slide", "slides", "スライド"])
        || ["ページ", "頁", "枚目", "スライド"].iter().any(|word| after.starts_with(word));
    if is_page {
        // 「1 ページは 50 件」 is about paging.
        let is_place = is_beside_name
            || ["参照", "see"].iter().any(|word| before.contains(word) || after.contains(word));
        let has_pages = matches!(outline.document.layout, Layout::Pages | Layout::Slides);
        return if is_place && has_pages {
            outline.sections_named(digits.trim_end_matches('.'))
        } else {
            Vec::new()
        };
    }
    let is_said = comes_after(&["§", "section", "sections", "chapter", "sec.", "第", "項番", "セクション"]);
    let is_in_a_name = before.ends_with(|c: char| c.is_ascii_alphabetic() || "-_/#=".contains(c))
        || comes_after(&["ver.", "バージョン"])
        // As in `PHP 5.4`.
        || (before.trim_end().ends_with(|c: char| c.is_ascii_alphabetic()) && !comes_after(&["see", "in", "per", "and", "to", "of", "follow"]));
    let Some(first) = numbered(rest).filter(|_| is_said || !is_in_a_name) else { return Vec::new() };
    let last = ["~", "〜", "から", "to "]
        .iter()
        .find_map(|word| first.rest.trim_start().strip_prefix(word))
        .and_then(numbered)
        .map_or(first.number.clone(), |last| last.number);
    let has_unit = rest[..rest.len() - first.rest.len()].ends_with(['章', '節', '項', '条']);
    let following = comparable(first.rest);
    let is_it = |section: &&Section| {
        let Some(number) = section.number.as_ref().filter(|number| (&first.number..=&last).contains(number))
        else {
            return false;
        };
        let title = title(section);
        let has_title =
            !title.is_empty() && following.trim_start_matches(['「', '(', '『']).starts_with(&title);
        let stands_alone = following.is_empty()
            || following.starts_with(AFTER_A_PLACE)
            || following.starts_with(['~', '〜', '。'])
            || ["参照", "から", "まで", "および", "及び", "・"]
                .iter()
                .any(|word| following.starts_with(word))
            || ["of ", "in ", "and ", "for ", "to "]
                .iter()
                .any(|word| first.rest.trim_start().starts_with(word));
        is_said
            || has_unit
            || has_title
            || (number.len() > 1 && stands_alone)
            || (is_beside_name && stands_alone && before.trim_end().ends_with('の'))
    };
    outline.sections.iter().filter(is_it).collect()
}

/// A section's [`comparable`] name without its number.
fn title(section: &Section) -> String {
    let name = with_digits(&caseless(&section.name));
    comparable(numbered(&name).filter(|_| section.number.is_some()).map_or(&name, |numbered| numbered.rest))
}

/// In quotes, beside the word for a sheet or a section, or after the document's name and の.
fn is_cited_by_name(outline: &Outline<'_>, section: &Section, text: &str, is_beside_name: bool) -> bool {
    let is_sheet = section.level == 0 && matches!(outline.document.layout, Layout::Sheets);
    let is_cited = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            let is_quoted =
                before.ends_with(['「', '『', '"', '[']) && after.starts_with(['」', '』', '"', ']']);
            let (before, after) = (
                before.trim_end_matches(['「', '『', '"', ':']),
                after.trim_start_matches(['」', '』', '"']),
            );
            let words: &[&str] = if is_sheet {
                &["シート", "タブ", "sheet"]
            } else {
                &["の章", "の節", "の項", "セクション", "section"]
            };
            let is_said = words.iter().any(|word| after.starts_with(word) || before.ends_with(word));
            let is_pointed_to =
                ["を参照", "参照", "のとおり", "の通り", "に従"].iter().any(|word| after.starts_with(word));
            let has_letters = name.chars().filter(|c| c.is_alphabetic()).count() > 1;
            is_said
                || (has_letters
                    && ((is_quoted && (is_beside_name || is_pointed_to))
                        || (is_beside_name && is_pointed_to && before.ends_with('の'))))
        })
    };
    [comparable(&section.name), title(section)].iter().any(|name| !name.is_empty() && is_cited(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::samples::sheets;

    #[test]
    fn a_text_cites_sections_and_sheets_of_the_document_that_it_names() {
        let standard = sheets(&[
            ("目次", "5.1. 色\n5.2. ボタン"),
            ("本文", "5. 画面\n5.1. 色\n青\n5.2. ボタン\n右\n5.3. 余白\n広く"),
            ("入力チェック", "必須"),
        ]);
        let design = sheets(&[("機能", "5.1. 検索\n速く\n5.2. 登録\n確かに")]);
        let outlines = [Outline::of(&standard), Outline::of(&design)];
        let names = ["UI標準(画面).xlsx", "注文設計書.xlsx"];
        let targets = [0, 1].map(|at| Target {
            outline: &outlines[at],
            name: names[at],
            links: &[],
            is_supplied: true,
        });
        for (text, expected) in [
            ("UI標準(画面).xlsx の ５．２ に従う", &["5.2. ボタン"][..]),
            ("ui標準の5.1〜5.2、注文設計書の「登録」", &["5.1. 色", "5.2. ボタン", "5.2. 登録"]),
            ("UI標準\n- 5.3\n- 入力チェックシート", &["5.3. 余白", "必須"]),
            ("See section 5.1 of 注文設計書.xlsx", &["5.1. 検索"]),
            ("UI標準の5.1から5.3まで", &["5.1. 色", "5.2. ボタン", "5.3. 余白"]),
            ("UI標準の第五章", &["5. 画面"]),
            ("注文設計書のとおり。応答は 5.1 秒以内、PHP 5.2 で動くこと", &[]),
            ("第5章を参照", &["5. 画面"]),
            ("5.2 ボタンを直す", &["5.2. ボタン"]),
            ("v5.1 で 5.2 倍、5 件まで。「登録」を押す。1 ページは 50 件", &[]),
        ] {
            let cited = cited_blocks(&targets, &[text]);
            let starts = cited
                .iter()
                .zip(&outlines)
                .flat_map(|(ranges, outline)| ranges.iter().map(|range| outline.blocks[range.start].plain()));
            assert_eq!(Vec::from_iter(starts), expected, "{text}");
        }
    }
}
