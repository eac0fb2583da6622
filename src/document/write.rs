//! Blocks as the lines that a model reads. This is the only place that knows how a mark is written.

use super::legend::{Legend, Mark};
use super::{Aside, Block, Cell, Colour, Content, Document, Layout, Marks, Position, Row, Span, Text, Tick};

pub struct Written {
    pub parts: Vec<WrittenPart>,
    pub legend: Legend,
}

pub struct WrittenPart {
    pub name: String,
    pub hidden: bool,
    pub text: String,
}

impl Document {
    pub fn write(&self) -> Written {
        let mut writer = Writer::default();
        let mut parts = Vec::new();
        for part in &self.parts {
            part.blocks.iter().for_each(|block| writer.block(block));
            if part.is_cut {
                writer.out.push_str("[cut]\n");
            }
            let text = std::mem::take(&mut writer.out);
            if !(text.is_empty() && matches!(self.layout, Layout::Pages)) {
                parts.push(WrittenPart { name: part.name.clone(), hidden: part.hidden, text });
            }
        }
        Written { parts, legend: writer.legend }
    }

    /// All its parts as one text.
    pub fn to_text(&self) -> String {
        self.write().parts.into_iter().map(|part| part.text).collect()
    }
}

/// One of a span's marks.
#[derive(Clone, Copy, PartialEq)]
enum Layer<'a> {
    Hidden,
    Fill(Colour),
    Colour(Colour),
    Circled,
    Struck,
    Link(&'a str),
    Position(Position),
}

/// From the outermost: `[red: ~~20~~]`.
fn layers(marks: &Marks) -> [Option<Layer<'_>>; 7] {
    [
        marks.is_hidden.then_some(Layer::Hidden),
        marks.fill.map(Layer::Fill),
        marks.colour.map(Layer::Colour),
        marks.is_circled.then_some(Layer::Circled),
        marks.is_struck.then_some(Layer::Struck),
        marks.link.as_deref().map(Layer::Link),
        marks.position.map(Layer::Position),
    ]
}

#[derive(Default)]
struct Writer {
    out: String,
    legend: Legend,
    /// Whether `|` stands between cells on this line, so that one in a text must be escaped.
    has_cells: bool,
    /// The marks that stand before this row, and so not on its cells.
    row_marks: Marks,
}

impl Writer {
    fn block(&mut self, block: &Block) {
        self.has_cells = matches!(block, Block::Row(_) | Block::Shapes(_));
        self.row_marks = Marks::default();
        match block {
            Block::Heading { level, text } => {
                self.out.extend(std::iter::repeat_n('#', (*level).into()).chain([' ']));
                self.text(text);
            }
            Block::Paragraph { indent, text } => {
                self.out.extend(std::iter::repeat_n("  ", (*indent).into()));
                self.text(text);
            }
            Block::Row(row) => self.row(row),
            Block::Shapes(texts) => {
                let mut spans = texts.iter().flat_map(Text::spans);
                if spans.any(|span| !matches!(span.content, Content::Picture { .. })) {
                    self.sign(Mark::Shape, "[shape] ");
                }
                for (index, text) in texts.iter().enumerate() {
                    self.out.extend((index > 0).then_some('|'));
                    self.text(text);
                }
            }
            Block::Arrow(arrow) => {
                self.text(&arrow.from);
                self.sign(Mark::Arrow, arrow.heads.sign());
                self.text(&arrow.to);
                if !arrow.label.is_blank() {
                    self.out.push_str(" : ");
                    self.text(&arrow.label);
                }
            }
            Block::Gap => self.out.push('…'),
            Block::Source { line, .. } => return self.out.push_str(line),
        }
        self.out.push('\n');
    }

    fn sign(&mut self, mark: Mark, sign: &str) {
        self.legend.add(mark);
        self.out.push_str(sign);
    }

    /// A colour that all of a row's cells share is written once, before the row.
    fn row(&mut self, row: &Row) {
        let (fill, colour) = (shared(row, |marks| marks.fill), shared(row, |marks| marks.colour));
        if row.is_hidden {
            self.sign(Mark::Hidden, "[hidden row] ");
        }
        if let Some(fill) = fill {
            self.sign(Mark::Fill, &format!("[{} fill row] ", fill.name()));
        }
        if let Some(colour) = colour {
            self.sign(Mark::Colour, &format!("[{} row] ", colour.name()));
        }
        self.row_marks = Marks { is_hidden: row.is_hidden, fill, colour, ..Marks::default() };
        let mut column = 0;
        for cell in &row.cells {
            self.out.extend(std::iter::repeat_n('|', cell.column.saturating_sub(column) as usize));
            column = cell.column;
            if cell.continues_above {
                self.sign(Mark::Merged, "^");
            }
            self.out.extend(std::iter::repeat_n("  ", cell.indent.into()));
            self.text(&cell.text);
        }
    }

    fn text(&mut self, text: &Text) {
        self.spans(text.spans(), 0);
    }

    /// Writes the marks from `depth` inwards, each once around all the neighbours that share it.
    fn spans(&mut self, spans: &[Span], depth: usize) {
        if depth == layers(&self.row_marks).len() {
            return spans.iter().for_each(|span| self.content(&span.content));
        }
        let mut rest = spans;
        for group in spans.chunk_by(|one, next| layers(&one.marks)[depth] == layers(&next.marks)[depth]) {
            rest = &rest[group.len()..];
            let start = self.out.len();
            self.spans(group, depth + 1);
            if let Some(layer) = layers(&group[0].marks)[depth]
                && Some(layer) != layers(&self.row_marks)[depth]
            {
                let inner = self.out.split_off(start);
                self.enclose(layer, &inner, rest.first());
            }
        }
    }

    /// White space at the ends of `inner` stays outside the mark.
    fn enclose(&mut self, layer: Layer<'_>, inner: &str, next: Option<&Span>) {
        let mut words = inner.trim();
        while let Some(shorter) = words.strip_suffix(LINE_BREAK).or(words.strip_prefix(LINE_BREAK)) {
            words = shorter.trim();
        }
        let (before, after) = inner.split_once(words).unwrap_or_default();
        self.out.push_str(before);
        match layer {
            _ if words.is_empty() => {}
            Layer::Hidden => self.sign(Mark::Hidden, &format!("[hidden: {words}]")),
            Layer::Fill(fill) => self.sign(Mark::Fill, &format!("[{} fill: {words}]", fill.name())),
            Layer::Colour(colour) => self.sign(Mark::Colour, &format!("[{}: {words}]", colour.name())),
            Layer::Circled => self.sign(Mark::Circled, &format!("[circled: {words}]")),
            Layer::Struck => self.sign(Mark::Struck, &format!("~~{words}~~")),
            Layer::Link(target) if is_own_target(words, target) => self.out.push_str(words),
            Layer::Link(target) => {
                self.out.extend(["[", words, "]("]);
                self.words(target);
                self.out.push(')');
            }
            Layer::Position(position) => {
                let sign = if position == Position::Raised { '^' } else { '_' };
                let runs_on = after.is_empty()
                    && next.is_some_and(|next| match &next.content {
                        Content::Words(next) => next.starts_with(|c: char| c.is_ascii_alphanumeric()),
                        _ => false,
                    });
                let is_clear = !runs_on && words.chars().all(|c| c.is_ascii_alphanumeric());
                let written = if is_clear { format!("{sign}{words}") } else { format!("{sign}({words})") };
                self.sign(Mark::Position, &written);
            }
        }
        self.out.push_str(after);
    }

    fn content(&mut self, content: &Content) {
        match content {
            Content::Words(words) => self.words(words),
            Content::Tick(Tick::Off) => self.sign(Mark::Tick, "[ ]"),
            Content::Tick(Tick::On) => self.sign(Mark::Tick, "[x]"),
            Content::Tick(Tick::Mixed) => self.sign(Mark::Tick, "[-]"),
            Content::Formula(formula) => {
                self.sign(Mark::Formula, "[=");
                self.words(formula);
                self.out.push(']');
            }
            Content::Picture { name, description } => {
                self.out.extend(["[", name, if description.is_empty() { "" } else { ": " }]);
                self.words(description);
                self.out.push(']');
            }
            Content::Shade(fill) => self.sign(Mark::EmptyCell, &format!("[{} fill]", fill.name())),
            Content::Cross => self.sign(Mark::EmptyCell, "[crossed out]"),
            Content::Aside(kind, text) => self.aside(kind, text),
        }
    }

    fn aside(&mut self, kind: &Aside, text: &Text) {
        match kind {
            Aside::Note | Aside::RepeatedNote => self.sign(Mark::Note, "[note"),
            Aside::Comment { author: None } => self.out.push_str("[comment"),
            Aside::Comment { author: Some(author) } => self.words(&format!("[comment by {author}")),
            Aside::Choices => self.sign(Mark::Choices, "[choices"),
            Aside::SpeakerNotes => self.out.push_str("[speaker notes"),
            Aside::HeaderOrFooter => self.out.push_str("[header or footer"),
        }
        self.out.push_str(": ");
        let row_marks = std::mem::take(&mut self.row_marks);
        self.text(text);
        self.row_marks = row_marks;
        if *kind == Aside::RepeatedNote {
            self.sign(Mark::RepeatedNote, "…");
        }
        self.out.push(']');
    }

    fn words(&mut self, words: &str) {
        if !words.contains(['|', '\r', '\n']) {
            return self.out.push_str(words);
        }
        let words = words.replace("\r\n", "\n").replace(['\r', '\n'], LINE_BREAK);
        self.out.push_str(&if self.has_cells { words.replace('|', "\\|") } else { words });
    }
}

const LINE_BREAK: &str = "<br>";

/// The colour of all the words in a row, if they stand in two cells or more.
fn shared(row: &Row, colour_of: fn(&Marks) -> Option<Colour>) -> Option<Colour> {
    fn words(cell: &Cell) -> impl Iterator<Item = &Span> {
        let is_words = |span: &&Span| matches!(span.content, Content::Words(_) | Content::Formula(_));
        cell.text.spans().iter().filter(is_words).filter(|span| !span.is_blank())
    }
    let second = row.cells.iter().filter_map(|cell| words(cell).next()).nth(1)?;
    let colour = colour_of(&second.marks)?;
    row.cells.iter().flat_map(words).all(|span| colour_of(&span.marks) == Some(colour)).then_some(colour)
}

fn is_own_target(words: &str, target: &str) -> bool {
    words.trim_end_matches('/') == target.trim_start_matches("mailto:").trim_end_matches('/')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Arrow, Part};

    fn written(block: Block) -> String {
        Document::new(Layout::Prose, vec![Part::new("", vec![block])]).write().parts.remove(0).text
    }

    fn text(runs: &[(&str, &Marks)]) -> Text {
        Text::joined(runs.iter().map(|(words, marks)| Text::marked(words, (*marks).clone())), "")
    }

    #[test]
    fn marks_nest_and_leave_white_space_outside() {
        let plain = &Marks::default();
        let red = &Marks { colour: Some(Colour::Red), ..Marks::default() };
        let struck_red = &Marks { is_struck: true, ..red.clone() };
        let raised = &Marks { position: Some(Position::Raised), ..Marks::default() };
        let link = &Marks { link: Some("https://example.com/".into()), ..Marks::default() };
        for (runs, line) in [
            (
                &[("上限は", plain), ("20", struck_red), ("50 ", red), ("件", plain)][..],
                "上限は[red: ~~20~~50] 件\n",
            ),
            (&[("旧\n", red), ("新", plain)], "[red: 旧]<br>新\n"),
            (&[("10", plain), ("6", raised), ("件", plain)], "10^6件\n"),
            (&[("2", plain), ("n", raised), ("1", plain), ("n+1", raised)], "2^(n)1^(n+1)\n"),
            (
                &[("a|b", link), (" と ", plain), ("https://example.com", link)],
                "[a|b](https://example.com/) と https://example.com\n",
            ),
        ] {
            assert_eq!(written(Block::paragraph(text(runs))), line);
        }
    }

    #[test]
    fn a_row_keeps_its_columns_and_says_a_shared_colour_once() {
        let red = |words| Text::marked(words, Marks { colour: Some(Colour::Red), ..Marks::default() });
        let row = |last| vec![Cell::continuing_above(0), Cell::new(1, red("a|b")), Cell::new(3, last)];
        assert_eq!(written(Block::Row(Row::in_table(1, row(red("c"))))), "[red row] ^|a\\|b||c\n");
        assert_eq!(written(Block::Row(Row::in_table(1, row("c".into())))), "^|[red: a\\|b]||c\n");
    }

    #[test]
    fn an_arrow_reads_from_its_tail() {
        let arrow = Arrow::drawn(["確認".into(), "入力".into()], [true, false], "次へ".into());
        assert_eq!(written(arrow.into()), "入力 -> 確認 : 次へ\n");
    }
}
