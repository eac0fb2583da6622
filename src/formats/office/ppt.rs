//! A `.ppt` file ([MS-PPT]): records that a directory finds by number, so that a quick save can add newer ones.

mod shapes;
mod text;

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use flate2::read::ZlibDecoder;
use kurbo::Rect;

use self::shapes::Page;
use super::art::{self, Record, records};
use super::compound::{self, At};
use super::extras::Extras;
use super::slide::{self, Slide};
use crate::document::{Block, Omission, Part, Rgb, Text};
use crate::formats::Unreadable;
use crate::formats::binary::utf16;
use crate::formats::canvas::{Canvas, Surface};

const DOCUMENT: u16 = 0x03E8;
const DOCUMENT_ATOM: u16 = 0x03E9;
const SLIDE_ATOM: u16 = 0x03EF;
const ENVIRONMENT: u16 = 0x03F2;
const SLIDE_ENTRY: u16 = 0x03F3;
const SLIDE_SHOW_INFO: u16 = 0x03F9;
const OBJECT_LIST: u16 = 0x0409;
const DRAWING_GROUP: u16 = 0x040B;
const DRAWING: u16 = 0x040C;
const COLOUR_SCHEME: u16 = 0x07F0;
const STRING: u16 = 0x0FBA;
const EMBEDDED_OBJECT_ATOM: u16 = 0x0FC3;
const EMBEDDED_OBJECT: u16 = 0x0FCC;
const LINK_ATOM: u16 = 0x0FD3;
const LINK: u16 = 0x0FD7;
const HEADERS_AND_FOOTERS: u16 = 0x0FD9;
const SLIDE_LIST: u16 = 0x0FF0;
const EDIT: u16 = 0x0FF5;
const COMMENT: u16 = 0x2EE0;

/// There are 576 of the file's units in an inch.
const UNITS_A_POINT: f64 = 8.0;
const ENCRYPTED: u32 = 0xF3D1_C4DF;

struct Deck<'a> {
    stream: &'a [u8],
    /// Where each record starts, by its number.
    directory: HashMap<u32, usize>,
    document: Record<'a>,
    pictures: &'a [u8],
    extras: &'a Extras<'a>,
}

/// A slide, a master or a page of notes, as the document lists it.
struct Listed<'a> {
    id: u32,
    record: Option<Record<'a>>,
    /// The records of its placeholders' texts, which are kept with the list.
    texts: Vec<Record<'a>>,
}

pub(super) fn read(bytes: &[u8], extras: &Extras<'_>) -> Result<Vec<Part>, Unreadable> {
    let mut file = compound::open(bytes)?;
    let [user, stream, pictures] = ["Current User", "PowerPoint Document", "Pictures"]
        .map(|name| compound::stream(&mut file, name).unwrap_or_default());
    if user.u32_at(12) == ENCRYPTED {
        return Err(Unreadable::Password);
    }
    let edit_at = |offset| records(stream.after(offset)).next().filter(|edit| edit.kind == EDIT);
    let last_edit = edit_at(user.size_at(16)).ok_or(Unreadable::Damaged)?;
    let (mut directory, mut seen) = (HashMap::new(), HashSet::new());
    let before =
        |edit: &Record<'_>| edit_at(Some(edit.data.size_at(8)).filter(|offset| seen.insert(*offset))?);
    for edit in std::iter::successors(Some(last_edit), before) {
        let entries = records(stream.after(edit.data.size_at(12))).next().ok_or(Unreadable::Damaged)?;
        let mut words = entries.data.chunks(4).map(|word| word.u32_at(0));
        while let Some(run) = words.next() {
            for (number, offset) in (run & 0xF_FFFF..).zip(words.by_ref().take(run as usize >> 20)) {
                directory.entry(number).or_insert(offset as usize);
            }
        }
    }
    let document =
        directory.get(&last_edit.data.u32_at(16)).and_then(|offset| records(stream.after(*offset)).next());
    let document = document.filter(|document| document.kind == DOCUMENT).ok_or(Unreadable::Damaged)?;
    let deck = Deck { stream: &stream, directory, document, pictures: &pictures, extras };
    extras.omit(Omission::PptStyles);
    let [slides, masters, notes] = [0, 1, 2].map(|kind| deck.list(kind));
    Ok(slide::parts(slides.iter().map(|slide| deck.slide(slide, &masters, &notes))))
}

/// The strings of a record are told apart by their instances.
fn string(owner: Record<'_>, instance: u16) -> Option<String> {
    owner.all(STRING).find(|string| string.instance == instance).map(|string| utf16(string.data))
}

/// What later versions added to a record.
fn additions(owner: Record<'_>) -> impl Iterator<Item = Record<'_>> {
    const PATH: [u16; 3] = [0x1388, 0x138A, 0x138B];
    owner.all(PATH[0]).flat_map(|tags| tags.all(PATH[1])).flat_map(|tag| records(tag.atom(PATH[2])))
}

impl<'a> Deck<'a> {
    fn numbered(&self, number: u32) -> Option<Record<'a>> {
        records(self.stream.after(*self.directory.get(&number)?)).next()
    }

    fn list(&self, kind: u16) -> Vec<Listed<'a>> {
        let lists = self.document.all(SLIDE_LIST).filter(|list| list.instance == kind);
        let mut listed: Vec<Listed<'a>> = Vec::new();
        for record in lists.flat_map(|list| records(list.data)) {
            if record.kind == SLIDE_ENTRY {
                listed.push(Listed {
                    id: record.data.u32_at(12),
                    record: self.numbered(record.data.u32_at(0)),
                    texts: Vec::new(),
                });
            } else if let Some(last) = listed.last_mut() {
                last.texts.push(record);
            }
        }
        listed
    }

    fn slide(&self, listed: &Listed<'a>, masters: &[Listed<'a>], notes: &[Listed<'a>]) -> Slide {
        let Some(record) = listed.record.filter(|record| record.child(DRAWING).is_some()) else {
            self.extras.omit(Omission::Incomplete);
            return Slide::default();
        };
        let settings = record.atom(SLIDE_ATOM);
        let master_of = |page: Record<'_>| {
            masters.iter().find(|master| master.id == page.atom(SLIDE_ATOM).u32_at(12))?.record
        };
        let master = master_of(record);
        let follows = |flag: u16| master.filter(|_| settings.u16_at(20) & flag != 0);
        let (shown_master, scheme_owner, background_owner) =
            (follows(1), follows(2).unwrap_or(record), follows(4).unwrap_or(record));

        let scheme = scheme_owner
            .all(COLOUR_SCHEME)
            .find(|scheme| scheme.instance == 1)
            .map_or(&[][..], |scheme| scheme.data);
        let scheme =
            Vec::from_iter(scheme.chunks_exact(4).map(|colour| Rgb::new(colour[0], colour[1], colour[2])));
        let background = drawing_of(background_owner)
            .and_then(|drawing| drawing.child(art::SHAPE)?.fill(&scheme).colour());
        let size =
            [0, 4].map(|offset| f64::from(self.document.atom(DOCUMENT_ATOM).i32_at(offset)) / UNITS_A_POINT);
        let canvas = Canvas::new(Surface::Slide(Rect::new(0.0, 0.0, size[0], size[1])), background);
        // A title slide's master has a master of its own, which holds the styles.
        let styles = master.map(|master| master_of(master).unwrap_or(master));
        let usual_styles = self.document.child(ENVIRONMENT);
        let mut page = Page {
            deck: self,
            canvas,
            scheme: &scheme,
            styles: [usual_styles, styles],
            texts: &[],
            is_template: true,
        };
        page.draw(shown_master.and_then(drawing_of));
        let mut margins = vec![Block::flattened(page.canvas.end_template())];
        (page.texts, page.is_template) = (&listed.texts, false);
        page.draw(drawing_of(record));

        let footers = record
            .child(HEADERS_AND_FOOTERS)
            .or(self.document.all(HEADERS_AND_FOOTERS).find(|own| own.instance == 3));
        let has_footer = |footers: &Record<'_>| footers.atom(HEADERS_AND_FOOTERS + 1).u16_at(2) & 0x20 != 0;
        margins.extend(
            footers
                .filter(has_footer)
                .and_then(|footers| string(footers, 2))
                .map(|said| said.as_str().into()),
        );
        let comment = |comment| {
            slide::comment(
                string(comment, 0).as_deref(),
                string(comment, 1).unwrap_or_default().as_str().into(),
            )
        };
        let notes = notes.iter().find(|notes| notes.id == settings.u32_at(16)).and_then(|notes| {
            page.texts = &notes.texts;
            Some(page.notes(drawing_of(notes.record?)?))
        });
        Slide {
            blocks: self.extras.blocks_of(page.canvas),
            margins,
            comments: additions(record).filter(|addition| addition.kind == COMMENT).map(comment).collect(),
            notes: notes.unwrap_or_default(),
            is_hidden: record.atom(SLIDE_SHOW_INFO).u16_at(10) & 0x04 != 0,
        }
    }

    fn picture(&self, number: u32, description: &str) -> Text {
        self.extras.picture(&number.to_string(), description, || {
            art::stored_picture(
                self.document.child(DRAWING_GROUP)?.child(art::DRAWING_GROUP)?,
                number,
                self.pictures,
            )
        })
    }

    fn link(&self, id: u32) -> Option<String> {
        let link =
            self.document.child(OBJECT_LIST)?.all(LINK).find(|link| link.atom(LINK_ATOM).u32_at(0) == id)?;
        string(link, 1)
    }

    fn embedded_file(&self, id: u32) -> Option<Text> {
        self.extras.embedded_file(&id.to_string(), || {
            let mut objects = self
                .document
                .child(OBJECT_LIST)?
                .all(EMBEDDED_OBJECT)
                .map(|object| object.atom(EMBEDDED_OBJECT_ATOM));
            let stored = self.numbered(objects.find(|object| object.u32_at(8) == id)?.u32_at(16))?;
            if stored.instance == 0 {
                return Some(Bytes::copy_from_slice(stored.data));
            }
            self.extras.budget.unpack(ZlibDecoder::new(stored.data.after(4))).ok().map(Bytes::from)
        })
    }
}

fn drawing_of(page: Record<'_>) -> Option<Record<'_>> {
    page.child(DRAWING)?.child(art::DRAWING)
}
