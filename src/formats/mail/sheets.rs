//! A workbook that Excel saved as one web page. Its first page lists the sheets, each of which is a further page.

use std::collections::BTreeSet;

use super::contents::{Body, Contents};
use crate::document::{Omission, Part};
use crate::formats::html;

/// `None` for anything else. The list is XML inside an HTML comment:
///
/// ```text
/// <x:ExcelWorksheet><x:Name>画面</x:Name><x:WorksheetSource HRef="a.files/sheet001.htm"/></x:ExcelWorksheet>
/// ```
pub(super) fn of_workbook(contents: &Contents<'_>, omissions: &mut BTreeSet<Omission>) -> Option<Vec<Part>> {
    let pages = Vec::from_iter(contents.bodies.iter().filter_map(|body| match body {
        Body::Page { html, location } => Some((html.as_str(), *location)),
        _ => None,
    }));
    let listed = pages.first()?.0.split("<x:ExcelWorksheet>").skip(1).map(|entry| {
        let source = between(entry, "HRef=\"", "\"")?;
        let (page, _) = pages.iter().find(|(_, location)| location.ends_with(source))?;
        Some((between(entry, "<x:Name>", "<")?, *page))
    });
    let listed = listed.collect::<Option<Vec<_>>>().filter(|listed| !listed.is_empty())?;
    let sheet = |(name, page): (&str, &str)| {
        let name = quick_xml::escape::unescape(name).unwrap_or(name.into());
        let hidden = between(page, "<x:Visible>", "<").is_some_and(|state| state.ends_with("Hidden"));
        Part { hidden, ..Part::new(name, html::blocks(page, &contents.resources, omissions)) }
    };
    Some(listed.into_iter().map(sheet).collect())
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
