//! What Markdown and Backlog's notation mark as code, or strike out. A text does not say which it is written in.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// Bounds the work on a text that is all openings.
const MAX_CODE_BLOCKS: usize = 300;

/// How text is struck out, as its opening and its closing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Strike(&'static str, &'static str);

impl Strike {
    pub const BACKLOG: Self = Self("%%", "%%");
    const MARKDOWN: Self = Self("~~", "~~");
    const ALL: [Self; 4] = [Self::BACKLOG, Self::MARKDOWN, Self("<s>", "</s>"), Self("<del>", "</del>")];

    pub fn is_in(self, text: &str) -> bool {
        text.contains(self.0) && !self.spans(text, &code_in(text)).is_empty()
    }

    /// The struck spans, with their marks.
    fn spans(self, text: &str, code: &[Range<usize>]) -> Vec<Range<usize>> {
        let Self(opening, closing) = self;
        let mut marks: Vec<_> = text.match_indices(opening).collect();
        if closing != opening {
            marks.extend(text.match_indices(closing));
            marks.sort_unstable();
        }
        let (mut spans, mut opened) = (Vec::new(), None);
        for (at, mark) in marks {
            let end = at + mark.len();
            let (before, after) = (text[..at].chars().next_back(), text[end..].chars().next());
            // A longer run is a rule or a fence.
            let is_run = opening == closing && [before, after].contains(&mark.chars().next());
            let code_before = code.partition_point(|range| range.start <= at);
            // SQL has `LIKE '%%'`.
            let is_quoted = before == after && matches!(before, Some('\'' | '"'));
            if is_run
                || is_quoted
                || before == Some('\\')
                || code[..code_before].last().is_some_and(|range| range.contains(&at))
            {
                continue;
            }
            // As in Markdown, `a ~~ b ~~ c` strikes nothing.
            let touches_text =
                |side: Option<char>| self != Self::MARKDOWN || side.is_some_and(|c| !c.is_whitespace());
            opened = opened.filter(|start| self.may_span(&text[*start..at]));
            match opened {
                Some(start) if mark == closing && touches_text(before) => {
                    spans.push(start..end);
                    opened = None;
                }
                _ if mark == opening && touches_text(after) => opened = Some(at),
                _ => opened = None,
            }
        }
        spans
    }

    /// Backlog's notation strikes within a line, and Markdown within a paragraph or an item of a list.
    fn may_span(self, inside: &str) -> bool {
        let continues = |line: &str| {
            self != Self::BACKLOG
                && !line.trim().is_empty()
                && !line.trim_start().starts_with(['-', '*', '+', '#', '|'])
        };
        inside.split('\n').skip(1).all(continues)
    }
}

/// `text` with a space in place of whatever is struck out. Its lines stay as they are.
pub fn without_struck(text: &str) -> Cow<'_, str> {
    let used = Vec::from_iter(Strike::ALL.into_iter().filter(|strike| text.contains(strike.0)));
    if used.is_empty() {
        return text.into();
    }
    let code = code_in(text);
    let mut spans: Vec<_> = used.into_iter().flat_map(|strike| strike.spans(text, &code)).collect();
    spans.sort_by_key(|span| span.start);
    let (mut standing, mut from) = (String::new(), 0);
    for span in spans {
        if span.end > from {
            let start = span.start.max(from);
            standing.extend([&text[from..start], " "]);
            standing.extend(text[start..span.end].matches('\n'));
            from = span.end;
        }
    }
    (standing + &text[from..]).into()
}

/// Where the text is code, in order and without overlaps.
pub fn code_in(text: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event<'_>| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
    };
    let markdown =
        Parser::new(text).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range);
    let backlog = text
        .match_indices("{code")
        .take(MAX_CODE_BLOCKS)
        .map_while(|(at, _)| Some(at..at + text[at..].find("{/code}")?));
    let mut code: Vec<_> = markdown.chain(backlog).collect();
    code.sort_by_key(|range| range.start);
    code.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_struck_out_is_removed() {
        for (text, standing) in [
            ("%%[[旧仕様]] を参照%%[[新仕様]]", " [[新仕様]]"),
            ("上限は~~「10」~~20件、~~a~~b", "上限は 20件、 b"),
            ("~~一行目\n二行目~~三", " \n三"),
            ("<del>a %%b%% c</del>d<s>e</s>", " d "),
            ("a ~~ b ~~ c", "a ~~ b ~~ c"),
            ("10~~20\n\n30~~40", "10~~20\n\n30~~40"),
            ("- 10~~20\n- 30~~40", "- 10~~20\n- 30~~40"),
            ("100%%\nWEB-1\n50%%", "100%%\nWEB-1\n50%%"),
            ("`LIKE '%%'` WEB-1 `%%` {code}%%a%%{/code}", "`LIKE '%%'` WEB-1 `%%` {code}%%a%%{/code}"),
            ("~~~~~~ WEB-1 ~~~~~~", "~~~~~~ WEB-1 ~~~~~~"),
        ] {
            assert_eq!(without_struck(text), standing);
        }
    }
}
