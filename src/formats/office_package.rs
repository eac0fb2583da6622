//! The parts of an `.xlsx`, `.docx` or `.pptx`, and the relations by which one part names another.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};
use std::ops::ControlFlow;

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::element::{Element, Stream};
use super::{Budget, Unreadable};

/// Tags and texts in all parts together, which bounds the time. A sheet of a million filled cells has 5 million.
const MAX_EVENTS: usize = 10_000_000;
const MAX_RELATIONS_BYTES: usize = 16 << 20;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Excel ignores the case of a name, and which way its slashes lean.
    index_by_name: HashMap<String, usize>,
    budget: &'a Budget,
    events_left: Cell<usize>,
}

fn folded(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], budget: &'a Budget) -> Result<Self, Unreadable> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Unreadable::Damaged)?;
        let names = archive.file_names().enumerate();
        let index_by_name = names.filter_map(|(index, name)| Some((folded(&name.ok()?), index))).collect();
        Ok(Self { archive, index_by_name, budget, events_left: Cell::new(MAX_EVENTS) })
    }

    /// The part's name as the archive spells it.
    pub fn entry_name(&self, part: &str) -> Option<String> {
        Some(self.archive.name_for_index(self.index(part).ok()?)?.ok()?.into_owned())
    }

    fn index(&self, part: &str) -> Result<usize, Unreadable> {
        self.index_by_name.get(&folded(part)).copied().ok_or(Unreadable::Damaged)
    }

    /// Visits each element of the part that has a wanted name, until told to stop.
    pub fn visit(
        &self,
        part: &str,
        is_wanted: impl Fn(&str) -> bool,
        mut visit: impl FnMut(Element) -> ControlFlow<()>,
    ) -> Result<(), Unreadable> {
        // A clone shares the index, and lets a visitor open another part meanwhile.
        let mut archive = self.archive.clone();
        let entry = archive.by_index(self.index(part)?).map_err(|_| Unreadable::Damaged)?;
        self.charge_for_opening()?;
        let mut stream = Stream::new(self.budget.reader(entry), &self.events_left);
        while let Some(element) = stream.next(&is_wanted)? {
            if visit(element).is_break() {
                break;
            }
        }
        Ok(())
    }

    pub fn each(&self, part: &str, names: &[&str], mut visit: impl FnMut(Element)) -> Result<(), Unreadable> {
        let visit = |element| {
            visit(element);
            ControlFlow::Continue(())
        };
        self.visit(part, |name| names.contains(&name), visit)
    }

    /// The root of a small part.
    pub fn tree(&self, part: &str) -> Result<Element, Unreadable> {
        let mut root = None;
        let keep = |element| {
            root = Some(element);
            ControlFlow::Break(())
        };
        self.visit(part, |_| true, keep)?;
        root.ok_or(Unreadable::Damaged)
    }

    /// The first bytes of a binary part.
    pub fn start_of(&self, part: &str, length: u64) -> Result<Vec<u8>, Unreadable> {
        let mut archive = self.archive.clone();
        let entry = archive.by_index(self.index(part)?).map_err(|_| Unreadable::Damaged)?;
        self.charge_for_opening()?;
        self.budget.unpack(entry.take(length))
    }

    /// Setting up to unpack takes as long as a few hundred tags do.
    fn charge_for_opening(&self) -> Result<(), Unreadable> {
        self.events_left.set(self.events_left.get().checked_sub(200).ok_or(Unreadable::TooMuchContent)?);
        Ok(())
    }

    /// Those of a part, or of the package for an empty name.
    pub fn relations(&self, part: &str) -> Result<Relations, Unreadable> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let relations_part = format!("{folder}/_rels/{file}.rels");
        let (mut by_id, mut bytes) = (BTreeMap::new(), 0);
        if self.index(&relations_part).is_ok() {
            self.each(&relations_part, &["Relationship"], |element| {
                let text = |name| element.attribute(name).unwrap_or_default();
                let is_external = text("TargetMode") == "External";
                let target =
                    if is_external { text("Target").into() } else { resolved(folder, &text("Target")) };
                let kind = text("Type").rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
                let id = text("Id").into_owned();
                bytes += id.len() + kind.len() + target.len() + size_of::<Relation>();
                if bytes <= MAX_RELATIONS_BYTES {
                    by_id.insert(id, Relation { kind, target });
                }
            })?;
        }
        if bytes > MAX_RELATIONS_BYTES { Err(Unreadable::TooMuchContent) } else { Ok(Relations { by_id }) }
    }
}

/// `../media/a.png` from `xl/drawings` is `xl/media/a.png`.
fn resolved(folder: &str, target: &str) -> String {
    let target = percent_decode_str(target).decode_utf8_lossy();
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

pub(super) struct Relations {
    by_id: BTreeMap<String, Relation>,
}

struct Relation {
    /// The last word of its type.
    kind: String,
    /// A part's name, or a URL.
    target: String,
}

impl Relations {
    pub fn target(&self, id: &str) -> Option<&str> {
        self.by_id.get(id).map(|relation| relation.target.as_str())
    }

    /// The target that one of the element's attributes names.
    pub fn named_by(&self, element: &Element, attribute: &str) -> Option<&str> {
        self.target(&element.attribute(attribute)?)
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        let of_kind = self.by_id.values().filter(move |relation| relation.kind.eq_ignore_ascii_case(kind));
        of_kind.map(|relation| relation.target.as_str())
    }

    pub fn first<'a>(&'a self, kind: &'a str) -> Option<&'a str> {
        self.all(kind).next()
    }
}
