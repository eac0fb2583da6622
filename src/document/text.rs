//! A line's worth of text, as spans with the marks that their looks give them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::colour::Colour;

/// What the looks of a text say about it, in any format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marks {
    /// A person who opens the file does not see it.
    pub is_hidden: bool,
    /// A background or a highlight.
    pub fill: Option<Colour>,
    pub colour: Option<Colour>,
    /// A ring is drawn around it, as around the chosen one of 要 and 不要.
    pub is_circled: bool,
    pub is_struck: bool,
    pub link: Option<Box<str>>,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Position {
    Raised,
    Lowered,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub content: Content,
    pub marks: Marks,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Content {
    /// They may hold line breaks.
    Words(String),
    Tick(Tick),
    /// A formula with no saved value.
    Formula(String),
    /// `name` is what `part` calls it, such as `picture 2`, or its place, such as `picture B12`.
    Picture {
        name: Box<str>,
        description: Box<str>,
    },
    Aside(Aside, Text),
    /// An empty cell whose fill is all that it says.
    Shade(Colour),
    /// An empty cell that is crossed out.
    Cross,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tick {
    Off,
    On,
    Mixed,
}

/// Text that belongs to a place, but does not stand in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Aside {
    /// A comment on a cell.
    Note,
    /// The start of a note that an earlier sheet has whole.
    RepeatedNote,
    /// What a drop-down list offers.
    Choices,
    Comment {
        author: Option<Box<str>>,
    },
    SpeakerNotes,
    HeaderOrFooter,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text(Vec<Span>);

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::marked(words, Marks::default())
    }
}

impl From<Content> for Text {
    fn from(content: Content) -> Self {
        Self(vec![Span { content, marks: Marks::default() }])
    }
}

impl Text {
    pub fn marked(words: &str, marks: Marks) -> Self {
        let mut text = Self(Vec::with_capacity(1));
        text.push_words(words, marks);
        text
    }

    pub fn aside(kind: Aside, text: Self) -> Self {
        Content::Aside(kind, text.trimmed()).into()
    }

    pub fn joined(texts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, text) in texts.into_iter().enumerate() {
            joined.push_words(if index > 0 { separator } else { "" }, Marks::default());
            joined.append(text);
        }
        joined
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    /// Programs split a sentence into runs at will, so neighbours with the same marks become one span.
    /// White space shows no marks, and joins the words before it.
    pub fn push_words(&mut self, words: &str, marks: Marks) {
        let is_blank = words.trim().is_empty();
        match self.0.last_mut() {
            _ if words.is_empty() => {}
            Some(Span { content: Content::Words(last), marks: same }) if is_blank || *same == marks => {
                last.push_str(words);
            }
            _ => {
                let marks = if is_blank { Marks::default() } else { marks };
                self.0.push(Span { content: Content::Words(words.to_owned()), marks });
            }
        }
    }

    pub fn append(&mut self, other: Self) {
        for span in other.0 {
            match span.content {
                Content::Words(words) => self.push_words(&words, span.marks),
                _ => self.0.push(span),
            }
        }
    }

    /// Changes the marks of all of it.
    pub fn mark(&mut self, change: impl Fn(&mut Marks)) {
        self.0.iter_mut().for_each(|span| change(&mut span.marks));
    }

    /// Whether it shows nothing.
    pub fn is_blank(&self) -> bool {
        self.0.iter().all(Span::is_blank)
    }

    /// Without white space at its ends.
    pub fn trimmed(mut self) -> Self {
        self.0.drain(..self.0.iter().take_while(|span| span.is_blank()).count());
        if let Some(Span { content: Content::Words(first), .. }) = self.0.first_mut() {
            first.drain(..first.len() - first.trim_start().len());
        }
        self.trimmed_at_end()
    }

    pub fn trimmed_at_end(mut self) -> Self {
        while self.0.pop_if(|span| span.is_blank()).is_some() {}
        if let Some(Span { content: Content::Words(last), .. }) = self.0.last_mut() {
            last.truncate(last.trim_end().len());
        }
        self
    }

    pub fn without_asides(&self) -> Self {
        Self(self.0.iter().filter(|span| !matches!(span.content, Content::Aside(..))).cloned().collect())
    }

    /// What stands between its line breaks.
    pub fn lines(&self) -> Vec<Self> {
        let (mut lines, mut line) = (Vec::new(), Self::default());
        for span in &self.0 {
            let Content::Words(words) = &span.content else {
                line.0.push(span.clone());
                continue;
            };
            for (index, piece) in words.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
                lines.extend((index > 0).then(|| std::mem::take(&mut line)));
                line.push_words(piece, span.marks.clone());
            }
        }
        lines.push(line);
        lines
    }

    /// Its first characters, with their marks.
    pub fn start(&self, mut chars: usize) -> Self {
        let mut start = Self::default();
        for span in &self.0 {
            if chars == 0 {
                break;
            }
            if let Content::Words(words) = &span.content {
                let kept: String = words.chars().take(chars).collect();
                chars -= kept.chars().count();
                start.push_words(&kept, span.marks.clone());
            } else {
                chars -= 1;
                start.0.push(span.clone());
            }
        }
        start
    }

    /// The words alone, for searching and naming. A raised `6` keeps its `^`, so that 10⁶ is not 106.
    pub fn plain(&self) -> Cow<'_, str> {
        if let [Span { content: Content::Words(words), marks: Marks { position: None, .. } }] = &self.0[..] {
            return words.into();
        }
        let mut plain = String::new();
        for span in &self.0 {
            plain.extend((span.marks.position == Some(Position::Raised)).then_some('^'));
            match &span.content {
                Content::Words(words) | Content::Formula(words) => plain.push_str(words),
                Content::Tick(_) | Content::Shade(_) | Content::Cross => {}
                Content::Picture { name, description } => plain.extend([" ", name, " ", description, " "]),
                Content::Aside(_, text) => plain.extend([" ", &text.plain(), " "]),
            }
        }
        plain.into()
    }

    /// The same without what is struck out or hidden.
    pub(super) fn plain_in_force(&self) -> Cow<'_, str> {
        let is_in_force = |span: &Span| !span.marks.is_struck && !span.marks.is_hidden;
        if self.0.iter().all(is_in_force) {
            return self.plain();
        }
        let kept = Self(self.0.iter().filter(|span| is_in_force(span)).cloned().collect());
        Cow::Owned(kept.plain().into_owned())
    }

    /// The targets of its links, and of those in its asides.
    pub(super) fn links(&self) -> Vec<&str> {
        let inner = self.0.iter().flat_map(|span| {
            if let Content::Aside(_, text) = &span.content { text.links() } else { Vec::new() }
        });
        self.0.iter().filter_map(|span| span.marks.link.as_deref()).chain(inner).collect()
    }

    /// Visits its words in order and then the targets of its links, each with what parts it from the next.
    pub(super) fn each_string(&mut self, visit: &mut dyn FnMut(&mut String, &str)) {
        let visit_boxed = |text: &mut Box<str>, visit: &mut dyn FnMut(&mut String, &str)| {
            let mut string = text.to_string();
            visit(&mut String::new(), " ");
            visit(&mut string, " ");
            *text = string.into();
        };
        for span in &mut self.0 {
            match &mut span.content {
                Content::Words(words) | Content::Formula(words) => visit(words, ""),
                Content::Picture { description, .. } => visit_boxed(description, visit),
                Content::Aside(_, text) => {
                    visit(&mut String::new(), " ");
                    text.each_string(visit);
                }
                _ => {}
            }
        }
        self.0.iter_mut().flat_map(|span| &mut span.marks.link).for_each(|link| visit_boxed(link, visit));
    }

    /// The bytes of its words, links and asides.
    pub fn size(&self) -> usize {
        self.plain().len()
            + self.0.iter().flat_map(|span| &span.marks.link).map(|link| link.len()).sum::<usize>()
    }
}

impl Span {
    pub(super) fn is_blank(&self) -> bool {
        matches!(&self.content, Content::Words(words) if words.trim().is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn struck() -> Marks {
        Marks { is_struck: true, ..Marks::default() }
    }

    #[test]
    fn runs_with_the_same_marks_join_across_white_space() {
        let mut text = Text::marked("2", struck());
        text.push_words(" ", Marks::default());
        text.push_words("0", struck());
        assert_eq!(text, Text::marked("2 0", struck()));
    }

    #[test]
    fn lines_and_starts_keep_their_marks() {
        let mut text = Text::from(" 上限は");
        text.push_words("20\r\n件 ", struck());
        let lines = text.clone().trimmed().lines();
        assert_eq!((&*lines[0].plain(), &lines[1]), ("上限は20", &Text::marked("件", struck())));
        assert_eq!(text.start(5).spans()[1], Span { content: Content::Words("2".into()), marks: struck() });
    }
}
