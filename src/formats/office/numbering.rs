//! The numbers that Word puts before headings. The text cites them, as in 「3.2 を参照」, but the file does not store them.

use std::collections::{HashMap, HashSet, VecDeque};

use office_oxide::docx::{
    BlockElement, DocxDocument, NumberFormat, NumberingDefinitions, Paragraph, ParagraphContent, RunContent,
    StyleSheet,
};

const LEVELS: usize = 9;
const MAX_PATTERN_BYTES: usize = 100;

/// By a heading's text, the number of each of its occurrences. The parser's common model keeps nothing else to go by.
#[derive(Default)]
pub(super) struct HeadingNumbers(HashMap<String, VecDeque<String>>);

impl HeadingNumbers {
    pub fn of(document: &DocxDocument) -> Self {
        let mut numbers = Self::default();
        let (Some(styles), Some(lists)) = (&document.styles, &document.numbering) else { return numbers };
        let mut counters = Counters { lists, counts: HashMap::new(), restarted: HashSet::new() };
        for element in &document.body.elements {
            let BlockElement::Paragraph(paragraph) = element else { continue };
            let item = styles.effective_paragraph_properties(paragraph.properties.as_ref()).numbering_ref;
            let number = item.and_then(|item| counters.next(item.num_id, item.ilvl));
            if is_heading(paragraph, styles) {
                numbers.0.entry(key(&text(paragraph))).or_default().push_back(number.unwrap_or_default());
            }
        }
        numbers
    }

    /// The number of the next heading that says this, with a space after it; or nothing.
    pub fn take(&mut self, heading: &str) -> String {
        let number = self.0.get_mut(&key(heading)).and_then(VecDeque::pop_front).unwrap_or_default();
        if number.is_empty() { number } else { number + " " }
    }
}

fn key(heading: &str) -> String {
    heading.split_whitespace().collect()
}

fn is_heading(paragraph: &Paragraph, styles: &StyleSheet) -> bool {
    let Some(properties) = &paragraph.properties else { return false };
    let style = properties.style_id.as_deref().unwrap_or_default();
    let name = styles.styles.get(style).and_then(|style| style.name.as_deref()).unwrap_or(style);
    properties.outline_level.or_else(|| styles.resolve_outline_level(style)).is_some()
        || name.to_ascii_lowercase().starts_with("heading")
}

fn text(paragraph: &Paragraph) -> String {
    let runs = paragraph.content.iter().flat_map(|content| match content {
        ParagraphContent::Run(run) => std::slice::from_ref(run),
        ParagraphContent::Hyperlink(link) => &link.runs,
    });
    let texts = runs.flat_map(|run| &run.content).filter_map(|content| match content {
        RunContent::Text(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

struct Counters<'a> {
    lists: &'a NumberingDefinitions,
    /// Lists that share a definition share its count at each level.
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
    /// A list may restart a level, once.
    restarted: HashSet<(u32, u8)>,
}

impl Counters<'_> {
    /// Counts an item and fills in its level's pattern: `%1.%2` becomes `3.2`.
    /// `None` for a style of number that is not written here, since a wrong number is worse than none.
    fn next(&mut self, list: u32, level: u8) -> Option<String> {
        let instance = self.lists.instances.get(&list)?;
        let start = |level| self.lists.resolve_start(list, level).unwrap_or(1);
        let counts = self.counts.entry(instance.abstract_num_id).or_default();
        let (count, deeper) = counts.get_mut(usize::from(level)..)?.split_first_mut()?;
        let restarts = instance.start_overrides.contains_key(&level) && self.restarted.insert((list, level));
        *count = Some(count.filter(|_| !restarts).map_or(start(level), |count| count.saturating_add(1)));
        deeper.fill(None);

        let own = self.lists.resolve_level(list, level).filter(|own| own.format != NumberFormat::Bullet)?;
        let mut number = Some(&own.level_text).filter(|pattern| pattern.len() <= MAX_PATTERN_BYTES)?.clone();
        for above in 0..=level {
            let count = *counts[usize::from(above)].get_or_insert(start(above));
            let placeholder = format!("%{}", above + 1);
            if number.contains(&placeholder) {
                number = number
                    .replace(&placeholder, &written(count, &self.lists.resolve_level(list, above)?.format)?);
            }
        }
        Some(number.trim().to_owned())
    }
}

fn written(count: u32, format: &NumberFormat) -> Option<String> {
    let nth = |symbols: &str| Some(symbols.chars().nth(count.checked_sub(1)? as usize)?.to_string());
    match format {
        NumberFormat::Decimal => Some(count.to_string()),
        NumberFormat::UpperLetter => nth("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        NumberFormat::LowerLetter => nth("abcdefghijklmnopqrstuvwxyz"),
        NumberFormat::UpperRoman => nth("ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ"),
        NumberFormat::LowerRoman => nth("ⅰⅱⅲⅳⅴⅵⅶⅷⅸⅹⅺⅻ"),
        NumberFormat::Other(name) if name.starts_with("decimalEnclosedCircle") => nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
        NumberFormat::Other(name) if name.starts_with("decimal") => Some(count.to_string()),
        NumberFormat::Other(name) if name == "japaneseCounting" => nth("一二三四五六七八九十"),
        _ => None,
    }
}
