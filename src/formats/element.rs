//! XML as a stream of small trees, so that a part of any size takes little memory. Names lose their prefixes.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{BufRead, Take};
use std::str::FromStr;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Unreadable;

/// One tag, or one stretch of text.
const MAX_EVENT_BYTES: u64 = 4 << 20;
const MAX_DEPTH: usize = 100;
/// Attributes are looked up one by one, and no element that is read has this many.
const MAX_ATTRIBUTES: usize = 64;

pub(super) struct Element {
    tag: BytesStart<'static>,
    pub children: Vec<Element>,
    /// Without its children's.
    pub text: String,
}

impl Element {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut valid = attributes.with_checks(false).take(MAX_ATTRIBUTES).flatten();
        let found = valid.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    /// `r:id`, where the element may have a plain `id` too.
    pub fn prefixed_attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut prefixed =
            attributes.with_checks(false).flatten().filter(|attribute| attribute.key.prefix().is_some());
        let found = prefixed.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.attribute(name).is_some_and(|value| value == "1" || value == "true")
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name() == name)
    }

    pub fn child_number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.child(name)?.text.trim().parse().ok()
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    /// The first at any depth.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children
            .iter()
            .find_map(|child| if child.name() == name { Some(child) } else { child.find(name) })
    }

    pub fn whole_text(&self) -> String {
        self.children.iter().fold(self.text.clone(), |text, child| text + &child.whole_text())
    }
}

pub(super) struct Stream<'a, R> {
    reader: Reader<Take<R>>,
    buffer: Vec<u8>,
    /// The open elements around the tree that is being read.
    depth: usize,
    /// Tags and texts that the whole file may still have.
    events_left: &'a Cell<usize>,
}

impl<'a, R: BufRead> Stream<'a, R> {
    pub fn new(source: R, events_left: &'a Cell<usize>) -> Self {
        let mut reader = Reader::from_reader(source.take(0));
        // The drawings of form controls have HTML in them.
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        Self { reader, buffer: Vec::new(), depth: 0, events_left }
    }

    /// The next element with a wanted name, whole.
    pub fn next(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<Element>, Unreadable> {
        let mut open = Vec::<Element>::new();
        loop {
            self.buffer.clear();
            self.reader.get_mut().set_limit(MAX_EVENT_BYTES);
            let event = self.reader.read_event_into(&mut self.buffer);
            let event_bytes = MAX_EVENT_BYTES - self.reader.get_ref().limit();
            self.events_left.set(self.events_left.get().saturating_sub(1));

            if event_bytes == MAX_EVENT_BYTES
                || self.events_left.get() == 0
                || self.depth + open.len() > MAX_DEPTH
            {
                return Err(Unreadable::TooMuchContent);
            }
            let event = event.map_err(|_| Unreadable::Damaged)?;
            let has_content = matches!(event, Event::Start(_));
            let finished = match event {
                Event::Start(tag) if tag.name().into_inner() == "br" => {
                    push_text(&mut open, "\n");
                    None
                }
                Event::End(tag) if tag.name().into_inner() == "br" => None,
                Event::Start(tag) | Event::Empty(tag) => {
                    if open.is_empty() && !is_wanted(tag.local_name().into_inner()) {
                        self.depth += usize::from(has_content);
                        continue;
                    }
                    open.push(Element { tag: tag.into_owned(), children: Vec::new(), text: String::new() });
                    if has_content { None } else { open.pop() }
                }
                Event::End(_) if open.is_empty() => {
                    self.depth = self.depth.saturating_sub(1);
                    None
                }
                Event::End(_) => open.pop(),
                Event::Eof if open.is_empty() && self.depth == 0 => return Ok(None),
                Event::Eof => return Err(Unreadable::Damaged),
                other => {
                    push_text(&mut open, &text_of(&other));
                    None
                }
            };
            match (finished, open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (Some(element), None) => return Ok(Some(element)),
                (None, _) => {}
            }
        }
    }
}

fn push_text(open: &mut [Element], text: &str) {
    if let Some(element) = open.last_mut() {
        element.text.push_str(text);
    }
}

fn text_of<'a>(event: &'a Event<'_>) -> Cow<'a, str> {
    match event {
        Event::Text(text) => Cow::Borrowed(text),
        Event::CData(text) => Cow::Borrowed(text),
        Event::GeneralRef(reference) => match reference.resolve_char_ref() {
            Ok(Some(character)) => character.to_string().into(),
            _ => resolve_predefined_entity(reference).unwrap_or(" ").into(),
        },
        _ => "".into(),
    }
}
