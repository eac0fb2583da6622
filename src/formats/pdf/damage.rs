//! Finds the damage that the parser passes over in silence: it reads what it can of a stream, and skips what is
//! missing.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_interpret::CacheKey;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::dict::keys::{BBOX, RESOURCES, SUBTYPE, TYPE};
use hayro_interpret::hayro_syntax::object::{Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::Resources;
use hayro_interpret::hayro_syntax::{Filter, Pdf};
use memchr::memmem;

/// The interpreter draws no form that lies deeper.
const MAX_FORM_DEPTH: usize = 50;

/// Whether the file is cut short, or a stream that holds other objects is corrupt. Any page may then be affected.
pub(super) fn is_file_damaged(pdf: &Pdf) -> bool {
    let bytes: &[u8] = pdf.data().as_ref();
    let after_end = memmem::rfind(bytes, b"%%EOF").map(|end| &bytes[end..]);
    after_end.is_none_or(|rest| memmem::find(rest, b" obj").is_some())
        || pdf.objects().into_iter().filter_map(Object::into_stream).any(|stream| {
            stream.dict().get::<Name<'_>>(TYPE).is_some_and(|name| name.as_str() == "ObjStm")
                && !is_intact(&stream)
        })
}

/// Whether a stream unpacks to its end, and to the checksum that it was packed with.
pub(super) fn is_intact(stream: &Stream<'_>) -> bool {
    unpacked_size(stream, u64::MAX).is_some()
}

/// Counts no further than `limit`, and keeps nothing in memory. Nothing for a stream that is corrupt.
pub(super) fn unpacked_size(stream: &Stream<'_>, limit: u64) -> Option<u64> {
    let packed = match stream.filters()[..] {
        [Filter::FlateDecode, ..] if !stream.raw_data().is_empty() => stream.raw_data(),
        [Filter::Ascii85Decode, Filter::FlateDecode] => Cow::Owned(from_ascii85(&stream.raw_data())),
        _ => return Some(stream.raw_data().len() as u64),
    };
    io::copy(&mut ZlibDecoder::new(&packed[..]).take(limit), &mut io::sink()).ok()
}

/// Whether all that says which characters a font draws, and how wide, is there and intact.
fn has_all_its_parts(font: &Dict<'_>, depth: usize) -> bool {
    const PARTS: [&str; 10] = [
        "ToUnicode",
        "Encoding",
        "Widths",
        "W",
        "CIDToGIDMap",
        "DescendantFonts",
        "FontDescriptor",
        "FontFile",
        "FontFile2",
        "FontFile3",
    ];
    let is_whole = |part: &Dict<'_>| depth > 2 || has_all_its_parts(part, depth + 1);
    PARTS.iter().all(|&key| match font.get::<Object<'_>>(key) {
        Some(Object::Stream(stream)) => is_intact(&stream),
        Some(Object::Dict(part)) => is_whole(&part),
        Some(Object::Array(fonts)) if key == "DescendantFonts" => {
            fonts.iter::<Dict<'_>>().next().is_some_and(|font| is_whole(&font))
        }
        Some(_) => true,
        None => font.get_ref(key).is_none(),
    })
}

/// The parser undoes all of a stream's filters or none.
fn from_ascii85(text: &[u8]) -> Vec<u8> {
    let digits = text.iter().take_while(|byte| **byte != b'~').flat_map(|byte| match byte {
        b'z' => &b"!!!!!"[..],
        b'!'..=b'u' => std::slice::from_ref(byte),
        _ => &[],
    });
    let bytes = |group: &[u8]| {
        let padded = group.iter().copied().chain([b'u'; 4]).take(5);
        let value =
            padded.fold(0_u32, |value, digit| value.wrapping_mul(85).wrapping_add((digit - b'!').into()));
        value.to_be_bytes().into_iter().take(group.len() - 1)
    };
    Vec::from_iter(digits.copied()).chunks(5).flat_map(bytes).collect()
}

/// Checks drawing instructions, with the fonts and forms that they name. Pages share those, so each is checked once.
#[derive(Default)]
pub(super) struct Checker {
    fonts: HashMap<u128, bool>,
    forms: HashMap<ObjectIdentifier, bool>,
    depth: usize,
}

impl Checker {
    pub fn are_sound(&mut self, instructions: &[u8], resources: &Resources<'_>) -> bool {
        // The parser stops at what it cannot read as it does at the end, so a last instruction tells the two apart.
        let instructions = [instructions, b"\n/End MP"].concat();
        let mut instructions = TypedIter::new(&instructions);
        let (mut may_be_unknown, mut is_at_end) = (false, false);
        while let Some(instruction) = instructions.next() {
            is_at_end = matches!(instruction, TypedInstruction::MarkedContentPoint(_));
            let is_sound = match instruction {
                TypedInstruction::BeginCompatibility(_) | TypedInstruction::EndCompatibility(_) => {
                    may_be_unknown = matches!(instruction, TypedInstruction::BeginCompatibility(_));
                    true
                }
                TypedInstruction::Fallback(_) => may_be_unknown,
                TypedInstruction::TextFont(font) => {
                    resources.get_font(font.0).is_some_and(|font| self.is_font_sound(&font))
                }
                TypedInstruction::XObject(name) => resources
                    .get_x_object(name.0)
                    .is_some_and(|object| self.is_object_sound(&object, resources)),
                _ => true,
            };
            if !is_sound {
                return false;
            }
        }
        is_at_end
    }

    fn is_font_sound(&mut self, font: &Dict<'_>) -> bool {
        *self.fonts.entry(font.cache_key()).or_insert_with(|| has_all_its_parts(font, 0))
    }

    fn is_object_sound(&mut self, object: &Stream<'_>, outer: &Resources<'_>) -> bool {
        match object.dict().get::<Name<'_>>(SUBTYPE).as_ref().map(Name::as_str) {
            Some("Form") => {}
            kind => return matches!(kind, Some("Image" | "PS")),
        }
        if let Some(verdict) = self.forms.get(&object.obj_id()) {
            return *verdict;
        }
        // A form may draw itself.
        self.forms.insert(object.obj_id(), true);
        let own = object.dict().get(RESOURCES).map(Resources::new);
        self.depth += 1;
        let verdict = self.depth <= MAX_FORM_DEPTH
            && object.dict().contains_key(BBOX)
            && is_intact(object)
            && object
                .decoded_data()
                .is_ok_and(|drawing| self.are_sound(&drawing, own.as_ref().unwrap_or(outer)));
        self.depth -= 1;
        self.forms.insert(object.obj_id(), verdict);
        verdict
    }
}
