//! One XML part of a `.docx` or `.pptx`, with the way to what it refers to.

use std::borrow::Cow;

use bytes::Bytes;

use super::extras::Extras;
use super::theme::Theme;
use crate::document::{Omission, Text};
use crate::formats::MAX_BYTES;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub package: &'a Package<'a>,
    pub relations: &'a Relations,
    pub theme: &'a Theme,
    pub extras: &'a Extras<'a>,
}

impl<'a> Source<'a> {
    /// What an attribute such as `r:id` refers to.
    pub fn target(&self, element: &Element, attribute: &str) -> Option<&'a str> {
        self.relations.target(&element.prefixed_attribute(attribute)?)
    }

    /// A part that the document can do without.
    pub fn tree(&self, part: &str) -> Option<Element> {
        self.package.tree(part).inspect_err(|_| self.extras.omit(Omission::Incomplete)).ok()
    }

    pub fn tree_of_kind(&self, kind: &str) -> Option<Element> {
        self.tree(self.relations.first(kind)?)
    }

    pub fn bytes(&self, part: &str) -> Option<Bytes> {
        self.package.start_of(part, MAX_BYTES as u64).ok().map(Bytes::from)
    }

    /// `part` is `None` for a picture that is only linked to.
    pub fn picture(&self, part: Option<&str>, description: &str) -> Text {
        let Some(part) = part else {
            self.extras.omit(Omission::UnknownContent);
            return description.into();
        };
        self.extras.picture(part, description, || self.bytes(part))
    }

    pub fn embedded_file(&self, object: &Element) -> Option<Text> {
        let part = self.target(object, "id").unwrap_or_default();
        self.extras.embedded_file(part, || self.bytes(part))
    }
}

/// The children, with the newer form of each that is stored in two.
pub(super) fn members(parent: &Element) -> impl Iterator<Item = &Element> {
    parent.children.iter().flat_map(|child| match child.children.first() {
        Some(choice) if child.name() == "AlternateContent" => &choice.children[..],
        _ => std::slice::from_ref(child),
    })
}

/// The `3` of `<parent><name val="3"/></parent>`.
pub(super) fn value<'a>(parent: &'a Element, name: &str) -> Option<Cow<'a, str>> {
    parent.child(name)?.attribute("val")
}

/// A switch such as `<w:strike/>` is on unless it says otherwise.
pub(super) fn is_switched_on(switch: &Element) -> bool {
    !matches!(switch.attribute("val").as_deref(), Some("0" | "false" | "off" | "none" | "nil"))
}

pub(super) fn has_switch(parent: &Element, name: &str) -> bool {
    parent.child(name).is_some_and(is_switched_on)
}
