//! The few CSS properties that change what a text means, and which of them apply to an element.

use scraper::{ElementRef, Selector};

const PROPERTIES: &str = "background background-color color display font-size mso-hide opacity text-decoration \
    text-decoration-line vertical-align visibility white-space";

/// In lower case.
pub(super) struct Declaration {
    pub property: String,
    pub value: String,
    is_important: bool,
}

struct Rule {
    selector: Selector,
    /// How many ids, and how many classes and attributes, the selector names. The rule with more wins.
    specificity: [usize; 2],
    declarations: String,
}

pub(super) struct StyleSheet(Vec<Rule>);

impl StyleSheet {
    /// Rules for print or for some sizes of screen, as in `@media`, are left out.
    pub fn parse(css: &str) -> Self {
        let css = without_comments(css);
        let mut rules = Vec::new();
        for rule in split_outside_brackets(&css, '}') {
            let Some((selectors, block)) = rule.split_once('{') else { continue };
            // A statement such as `@charset "utf-8";` may stand before the selectors.
            let selectors = selectors.rsplit(';').next().unwrap_or_default();
            if selectors.trim_start().starts_with('@') || declarations(block).next().is_none() {
                continue;
            }
            rules.extend(split_outside_brackets(selectors, ',').filter_map(|selector| {
                Some(Rule {
                    selector: Selector::parse(selector).ok()?,
                    specificity: [selector.matches('#').count(), selector.matches(['.', '[']).count()],
                    declarations: block.to_owned(),
                })
            }));
        }
        rules.sort_by_key(|rule| rule.specificity);
        Self(rules)
    }

    /// From the weakest to the strongest.
    pub fn declarations_for(&self, element: ElementRef<'_>) -> Vec<Declaration> {
        let rules = self.0.iter().filter(|rule| rule.selector.matches(&element));
        let blocks = rules.map(|rule| rule.declarations.as_str()).chain(element.attr("style"));
        let mut all = Vec::from_iter(blocks.flat_map(declarations));
        all.sort_by_key(|declaration| declaration.is_important);
        all
    }
}

fn declarations(block: &str) -> impl Iterator<Item = Declaration> {
    split_outside_brackets(block, ';').filter_map(|declaration| {
        let (property, value) = declaration.split_once(':')?;
        let property = PROPERTIES.split(' ').find(|known| known.eq_ignore_ascii_case(property.trim()))?;
        let (value, is_important) = value.split_once('!').map_or((value, false), |(value, _)| (value, true));
        Some(Declaration {
            property: property.into(),
            value: value.trim().to_ascii_lowercase(),
            is_important,
        })
    })
}

/// Office puts a whole style sheet inside an HTML comment, whose own marks CSS ignores.
fn without_comments(css: &str) -> String {
    let (mut kept, mut rest) = (String::new(), css);
    while let Some((before, comment)) = rest.split_once("/*") {
        kept.push_str(before);
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    (kept + rest).replace("<!--", "").replace("-->", "")
}

/// Splits at each `separator` that is not quoted, escaped or inside brackets. A `}` separates where it closes a block.
fn split_outside_brackets(css: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    css.split(move |c: char| {
        match c {
            _ if std::mem::take(&mut is_escaped) => return false,
            '\\' => is_escaped = true,
            _ if quote.is_some() => {
                quote = quote.filter(|quote| *quote != c && c != '\n');
                return false;
            }
            '"' | '\'' => quote = Some(c),
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    })
}
