//! What a slide's shapes take from its layout and its master.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::formats::element::Element;

pub struct Templates<'a> {
    pub layout: Option<&'a Element>,
    pub master: Option<&'a Element>,
    /// For text that is in no placeholder.
    pub usual_text_style: Option<&'a Element>,
    /// The ids of the slide's shapes that come or go during the show.
    pub animated: HashSet<String>,
    /// The shapes are the layout's or the master's own.
    pub is_being_read: bool,
}

fn placeholder(shape: &Element) -> Option<&Element> {
    shape.children.first()?.child("nvPr")?.child("ph")
}

/// Such as `title` or `body`. `None` for a shape that is no placeholder.
pub fn placeholder_type(shape: &Element) -> Option<Cow<'_, str>> {
    Some(placeholder(shape)?.attribute("type").unwrap_or("body".into()))
}

fn is_title(shape: &Element) -> bool {
    matches!(placeholder_type(shape).as_deref(), Some("title" | "ctrTitle"))
}

impl<'a> Templates<'a> {
    /// The layout's and the master's placeholders that a shape takes after.
    pub(super) fn models_of(&self, shape: &Element) -> Vec<&'a Element> {
        let Some(own) = placeholder(shape) else { return Vec::new() };
        let shapes = |template: Option<&'a Element>| {
            template.and_then(|root| root.find("spTree")).into_iter().flat_map(|tree| tree.all("sp"))
        };
        let has_same_role = |model: &&Element| {
            if is_title(shape) {
                is_title(model)
            } else {
                placeholder_type(model).is_some_and(|role| role == "body")
            }
        };
        let has_same_index = |model: &&Element| {
            placeholder(model).is_some_and(|model| model.attribute("idx") == own.attribute("idx"))
        };
        let in_layout =
            shapes(self.layout).find(has_same_index).or_else(|| shapes(self.layout).find(has_same_role));
        in_layout.into_iter().chain(shapes(self.master).find(has_same_role)).collect()
    }

    pub(super) fn text_style_of(&self, shape: &Element) -> Option<&'a Element> {
        if placeholder(shape).is_none() {
            return self.usual_text_style;
        }
        self.master?.child("txStyles")?.child(if is_title(shape) { "titleStyle" } else { "bodyStyle" })
    }
}
