//! A page's drawing instructions, unpacked for as long as that page is read.

use std::collections::HashMap;

use hayro_interpret::hayro_syntax::object::dict::keys::{ANNOTS, CONTENTS};
use hayro_interpret::hayro_syntax::object::{Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::Page;

use super::artwork;
use super::damage::{self, Checker};

/// A stream of this size that pages share is a letterhead or a watermark.
const ARTWORK_BYTES: usize = 128 << 10;
const MAX_REMEMBERED: usize = 8;
/// What a page draws beyond this is given up, so that the other pages can still be read.
const MAX_BYTES: usize = 24 << 20;

#[derive(Default)]
pub(super) struct Instructions {
    pub bytes: Vec<u8>,
    pub is_damaged: bool,
    /// Shared artwork is drawn in full only on its first page.
    pub lacks_small_paths: bool,
}

#[derive(Default)]
pub(super) struct Unpacker {
    checker: Checker,
    /// The large streams met lately. One that was met twice is here without its small paths.
    artwork: HashMap<ObjectIdentifier, Option<Vec<u8>>>,
}

impl Unpacker {
    pub fn of_page(&mut self, page: &Page<'_>) -> Instructions {
        let (mut instructions, resources) = (Instructions::default(), page.resources());
        let streams = match page.raw().get::<Object<'_>>(CONTENTS) {
            Some(Object::Array(streams)) => {
                instructions.is_damaged =
                    streams.filter_iter::<Stream<'_>>().count() < streams.raw_iter().count();
                streams.filter_iter().collect()
            }
            Some(Object::Stream(stream)) => vec![stream],
            _ => {
                // A blank page has no instructions either, but nothing for them to draw with.
                let is_equipped = !resources.fonts.is_empty() || !resources.x_objects.is_empty();
                instructions.is_damaged = page.raw().get_ref(CONTENTS).is_some()
                    || (is_equipped && !page.raw().contains_key(ANNOTS));
                Vec::new()
            }
        };
        streams.iter().for_each(|stream| self.append(stream, &mut instructions));
        instructions.is_damaged |= !self.checker.are_sound(&instructions.bytes, resources);
        instructions
    }

    fn append(&mut self, stream: &Stream<'_>, to: &mut Instructions) {
        if let Some(shared) = self.artwork.get_mut(&stream.obj_id()) {
            let thin = || artwork::without_small_paths(&stream.decoded_data().unwrap_or_default());
            to.bytes.extend_from_slice(shared.get_or_insert_with(thin));
            to.lacks_small_paths = true;
        } else {
            let room = MAX_BYTES.saturating_sub(to.bytes.len()) as u64;
            let size = damage::unpacked_size(stream, room);
            if size.is_some_and(|size| size >= room) {
                to.is_damaged = true;
                return;
            }
            let unpacked = stream.decoded_data();
            let is_intact = unpacked.is_ok() && size.is_some();
            let unpacked = unpacked.unwrap_or_default();
            if is_intact && unpacked.len() >= ARTWORK_BYTES {
                if self.artwork.len() == MAX_REMEMBERED {
                    self.artwork.clear();
                }
                self.artwork.insert(stream.obj_id(), None);
            }
            to.bytes.extend_from_slice(&unpacked);
            to.is_damaged |= !is_intact;
        }
        to.bytes.push(b'\n');
    }
}
