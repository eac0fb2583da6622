//! A web page as a browser shows it. It is the body of a mail, or what a system exports under the name `.xls` or `.doc`.

mod looks;
mod style;
mod table;

use std::collections::BTreeSet;

use scraper::{ElementRef, Html, Node};

use crate::document::{Block, Content, Omission, Text, Tick};
use looks::Looks;
use style::StyleSheet;

/// Elements whose content is not on the page. A ruby's reading would split the word that it belongs to.
const NOT_SHOWN: [&str; 10] =
    ["head", "script", "style", "template", "title", "xml", "noframes", "datalist", "rp", "rt"];
const FROM_OTHER_FILES: [&str; 4] = ["frame", "iframe", "object", "embed"];
/// Elements that start and end a line.
const LINES: &str = "address article aside blockquote body caption center dd details div dl dt fieldset figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul";

/// What a page takes from the file that holds it.
#[derive(Default)]
pub(super) struct Resources {
    pub style_sheets: String,
    /// For each picture, the addresses by which a page may refer to it.
    pub pictures: Vec<Vec<String>>,
}

pub(super) fn blocks(html: &str, resources: &Resources, omissions: &mut BTreeSet<Omission>) -> Vec<Block> {
    let page = Html::parse_document(html);
    let own_styles = page.root_element().descendent_elements().filter(|element| name(*element) == "style");
    let css = own_styles
        .flat_map(|element| element.text())
        .fold(resources.style_sheets.clone(), |css, own| css + own);
    let mut walker =
        Walker { styles: &StyleSheet::parse(&css), resources, omissions, lines: Lines::default() };
    walker.element(page.root_element(), &Looks::default());
    walker.lines.finish()
}

fn name(element: ElementRef<'_>) -> &str {
    element.value().name()
}

fn number(element: ElementRef<'_>, attribute: &str) -> Option<usize> {
    element.attr(attribute)?.trim().parse().ok()
}

/// The blocks so far, and the line that is being added to.
#[derive(Default)]
struct Lines {
    blocks: Vec<Block>,
    line: Text,
    /// A list's number or bullet, which waits for the item's first words.
    label: Option<Text>,
    /// Whether the line ends in a word, after which white space counts.
    is_after_word: bool,
}

impl Lines {
    fn words(&mut self, words: &str, looks: &Looks) {
        if looks.keeps_white_space {
            for (index, line) in words.split('\n').enumerate() {
                if index > 0 {
                    self.end_line(looks);
                }
                self.push(line.into(), looks);
            }
            return;
        }
        for (index, word) in words.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            if index > 0 && std::mem::take(&mut self.is_after_word) {
                self.line.append(" ".into());
            }
            if !word.is_empty() {
                self.push(word.replace('\u{a0}', " ").as_str().into(), looks);
            }
        }
    }

    fn push(&mut self, mut text: Text, looks: &Looks) {
        text.mark(|marks| *marks = looks.marks());
        self.line.append(text);
        self.is_after_word = true;
    }

    fn end_line(&mut self, looks: &Looks) {
        let line = std::mem::take(&mut self.line);
        let line = if looks.keeps_white_space { line.trimmed_at_end() } else { line.trimmed() };
        self.is_after_word = false;
        if line.is_blank() {
            return;
        }
        let quotes = "> ".repeat(looks.quote_depth.into()).as_str().into();
        let text = Text::joined([quotes, self.label.take().unwrap_or_default(), line], "");
        self.blocks.push(match looks.heading {
            Some(level) => Block::Heading { level, text },
            None => Block::Paragraph { indent: looks.list_depth.saturating_sub(1), text },
        });
    }

    fn finish(mut self) -> Vec<Block> {
        self.end_line(&Looks::default());
        self.blocks
    }
}

struct Walker<'a> {
    styles: &'a StyleSheet,
    resources: &'a Resources,
    omissions: &'a mut BTreeSet<Omission>,
    lines: Lines,
}

impl Walker<'_> {
    fn element(&mut self, element: ElementRef<'_>, outer: &Looks) {
        let name = name(element);
        if NOT_SHOWN.contains(&name) {
            return;
        }
        let is_line = LINES.split(' ').any(|line| line == name);
        let looks = &outer.inside(element, self.styles);
        if is_line {
            self.lines.end_line(outer);
        }
        match name {
            "br" if looks.heading.is_some() => self.lines.words(" ", looks),
            "br" => self.lines.end_line(looks),
            "img" => self.picture(element, looks),
            "input" => self.input(element, looks),
            "select" => self.choice(element, looks),
            "ol" | "ul" => self.list(element, looks),
            "mfrac" | "msup" | "msub" | "msqrt" => self.formula(element, looks),
            "table" if table::holds_data(element) => {
                let rows = table::rows(element, looks, self.styles, |cell, looks| self.apart(cell, looks));
                self.lines.blocks.extend(rows);
            }
            _ if FROM_OTHER_FILES.contains(&name) => drop(self.omissions.insert(Omission::LinkedContent)),
            _ => self.children(element, looks),
        }
        if is_line {
            self.lines.end_line(looks);
        }
    }

    fn children(&mut self, element: ElementRef<'_>, looks: &Looks) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(words), _) => self.lines.words(words, looks),
                (_, Some(inner)) => self.element(inner, looks),
                _ => {}
            }
        }
    }

    /// An element's content, which is not added to the page's lines.
    fn apart(&mut self, element: ElementRef<'_>, looks: &Looks) -> Text {
        let page = std::mem::take(&mut self.lines);
        self.children(element, looks);
        self.lines.end_line(looks);
        Block::flattened(std::mem::replace(&mut self.lines, page).blocks)
    }

    fn list(&mut self, list: ElementRef<'_>, looks: &Looks) {
        let is_reversed = list.attr("reversed").is_some();
        let first =
            if is_reversed { list.child_elements().filter(|item| name(*item) == "li").count() } else { 1 };
        let mut count = number(list, "start").unwrap_or(first);
        for child in list.children() {
            let Some(item) = ElementRef::wrap(child) else {
                self.lines.words(child.value().as_text().map_or("", |words| words), looks);
                continue;
            };
            if name(item) == "li" {
                self.lines.end_line(looks);
                count = number(item, "value").unwrap_or(count);
                let label = if name(list) == "ol" { ordinal(count, list.attr("type")) } else { "- ".into() };
                self.lines.label = Some(label.as_str().into());
                count = if is_reversed { count.saturating_sub(1) } else { count.saturating_add(1) };
            }
            self.element(item, looks);
            self.lines.label = None;
        }
    }

    fn picture(&mut self, image: ElementRef<'_>, looks: &Looks) {
        // Such a dot tells a mail's sender that it was opened, or fills a gap.
        if ["width", "height"].into_iter().any(|side| number(image, side).is_some_and(|pixels| pixels <= 1)) {
            return;
        }
        let source = image.attr("src").unwrap_or_default().trim();
        let is_source = |address: &String| address == source || address.ends_with(&format!("/{source}"));
        let name = match self.resources.pictures.iter().position(|addresses| addresses.iter().any(is_source))
        {
            Some(index) => super::part::picture_name(index),
            None => {
                self.omissions.insert(Omission::LinkedContent);
                "picture".into()
            }
        };
        let description = image.attr("alt").unwrap_or_default().trim().into();
        self.lines.push(Content::Picture { name: name.into(), description }.into(), &looks.for_picture());
    }

    fn input(&mut self, input: ElementRef<'_>, looks: &Looks) {
        match input.attr("type").unwrap_or_default().to_ascii_lowercase().as_str() {
            "hidden" | "password" => {}
            "checkbox" | "radio" => {
                let tick = if input.attr("checked").is_some() { Tick::On } else { Tick::Off };
                self.lines.push(Content::Tick(tick).into(), looks);
            }
            _ => self.lines.words(&format!(" {} ", input.attr("value").unwrap_or_default()), looks),
        }
    }

    /// A list of choices, each with a box.
    fn choice(&mut self, select: ElementRef<'_>, looks: &Looks) {
        let options = Vec::from_iter(select.descendent_elements().filter(|inner| name(*inner) == "option"));
        let shows_first = options.iter().all(|option| option.attr("selected").is_none());
        for (index, option) in options.into_iter().enumerate() {
            let is_chosen = option.attr("selected").is_some() || (shows_first && index == 0);
            self.lines.push(Content::Tick(if is_chosen { Tick::On } else { Tick::Off }).into(), looks);
            self.children(option, looks);
            self.lines.words(" ", looks);
        }
    }

    /// MathML, as in `(p×10)/(110)`.
    fn formula(&mut self, formula: ElementRef<'_>, looks: &Looks) {
        let [before, between, after] = match name(formula) {
            "mfrac" => ["(", ")/(", ")"],
            "msup" => ["", "^(", ")"],
            "msub" => ["", "_(", ")"],
            _ => ["√(", "", ")"],
        };
        for (index, operand) in formula.child_elements().enumerate() {
            self.lines.words(if index == 0 { before } else { between }, looks);
            self.element(operand, looks);
        }
        self.lines.words(after, looks);
    }
}

/// The label of a list's item: `3. `, or by the list's `type`, `c. ` or `III. `.
fn ordinal(count: usize, kind: Option<&str>) -> String {
    const ROMAN_UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let label = match (kind, count) {
        (Some("a" | "A"), 1..=26) => char::from(b'a' + count as u8 - 1).to_string(),
        (Some("i" | "I"), 1..40) => "x".repeat(count / 10) + ROMAN_UNITS[count % 10],
        _ => count.to_string(),
    };
    format!("{}. ", if matches!(kind, Some("A" | "I")) { label.to_uppercase() } else { label })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Document, Layout, Part};

    fn written(html: &str) -> (String, Vec<Omission>) {
        let mut omissions = BTreeSet::new();
        let body = Part::new("", blocks(html, &Resources::default(), &mut omissions));
        (Document::new(Layout::Prose, vec![body]).write().parts.remove(0).text, Vec::from_iter(omissions))
    }

    #[test]
    fn a_page_reads_as_a_browser_shows_it() {
        for (html, text) in [
            (
                "<h2>上限<br>について</h2><p>a \n <b>b</b>&amp;c<br>d<script>x()</script>",
                "## 上限 について\na b&c\nd\n",
            ),
            ("上限は<s>20</s><font color=red>50</font>件", "上限は~~20~~[red: 50]件\n"),
            ("<span style='background:yellow;mso-highlight:yellow'>新</span>", "[yellow fill: 新]\n"),
            (
                "<div style='background:#eee'><a href='https://a.test/x'>仕様</a></div>",
                "[仕様](https://a.test/x)\n",
            ),
            ("10<sup>6</sup>件、<ruby>締日<rp>(</rp><rt>しめび</rt></ruby>は", "10^6件、締日は\n"),
            ("<math><mfrac><mrow>p×10</mrow><mn>110</mn></mfrac></math>", "(p×10)/(110)\n"),
            (
                "<p hidden>a<p style='DISPLAY : none'>b<p style='color:#fff'>c",
                "[hidden: a]\n[hidden: b]\n[hidden: c]\n",
            ),
            ("<div style='background:navy'><p style='color:white'>見える", "見える\n"),
            ("<p style='color:transparent'>a<b style='color:black'>b", "[hidden: a]b\n"),
            ("<body bgcolor=black>a<font color=white>b", "[hidden: a]b\n"),
            ("<body bgcolor=black text=white>a", "a\n"),
            ("<ol reversed><li>x<li>y</ol>", "2. x\n1. y\n"),
            ("<ol start=2 type=a><li><p>x</p><ul><li>y</ul><li>z</ol>", "b. x\n  - y\nc. z\n"),
            ("はい<blockquote>20件<blockquote>10件</blockquote></blockquote>", "はい\n> 20件\n> > 10件\n"),
            (
                "<input type=checkbox checked>メール <select><option>要<option selected>不要</select>",
                "[x]メール [ ]要 [x]不要\n",
            ),
            ("<pre>if a:\n  b</pre>", "if a:\n  b\n"),
            ("<table><tr><td><p>前文<table><tr><td>a<td>b</table></table>", "前文\na|b\n"),
        ] {
            assert_eq!(written(html), (text.to_owned(), Vec::new()), "{html}");
        }
    }

    #[test]
    fn a_style_sheet_strikes_and_hides_as_in_excels_own_pages() {
        let html = r#"<style><!--
            td { color: black; text-decoration: none } /* .xl1 { display: none } */
            @media print { .xl1 { display: none } }
            .xl1 { mso-number-format: "0\;}"; font-family: ＭＳ 明朝; text-decoration: line-through }
            #new, .xl2 { color: red } td.other { color: blue }
            --></style><table><col><col><col style="display:none">
            <tr bgcolor=silver><td rowspan=2>項目<td colspan=2>値<td>備考
            <tr><td class=xl1>20<td>内部<td id=new class=other>50<br>件
            <tr style="display:none"><td>旧<td>10
            <tr style="background:#ccc"><td>廃止<td>5</table>"#;
        let rows = "項目|値||備考\n^|~~20~~|[hidden: 内部]|[red: 50<br>件]\n[hidden row] 旧|10\n[grey fill row] 廃止|5\n";
        assert_eq!(written(html).0, rows);
    }

    #[test]
    fn what_lies_in_other_files_is_an_omission() {
        let linked = vec![Omission::LinkedContent];
        assert_eq!(written("<img src=a.png alt=画面>"), ("[picture: 画面]\n".into(), linked.clone()));
        assert_eq!(written("<frameset><frame src=sheet001.htm></frameset>").1, linked);
        assert_eq!(written("a<img src=t.gif width=1>"), ("a\n".into(), Vec::new()));
    }
}
