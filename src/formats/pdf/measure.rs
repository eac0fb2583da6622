//! Whether a PDF fits in memory. Its parser inflates a stream whole, however large, so each is first
//! streamed through the budget.

use std::io;

use flate2::read::DeflateDecoder;
use hayro_interpret::hayro_syntax::content::UntypedIter;
use hayro_interpret::hayro_syntax::object::dict::keys::{SUBTYPE, TYPE};
use hayro_interpret::hayro_syntax::object::{Name, Object, Stream};
use hayro_interpret::hayro_syntax::{Filter, Pdf};
use memchr::memmem;

use crate::formats::{Budget, Unreadable};

const MAX_OBJECTS: usize = 1_000_000;
/// A stream that cannot be metered may still grow a thousandfold.
const MAX_UNMETERED_BYTES: usize = 256 << 10;
/// Drawing instructions up to this size cannot outgrow memory, whatever they say.
const HARMLESS_BYTES: usize = 256 << 10;
const MAX_DRAWING_BYTES: usize = 24 << 20;
const MAX_STRING_BYTES: usize = 64 << 10;
const MAX_SAVED_STATES: usize = 10_000;

/// The streams that the parser inflates as it opens the file, found without it.
pub(super) fn object_streams(bytes: &[u8], budget: &Budget) -> Result<(), Unreadable> {
    for kind in ["/ObjStm", "/XRef"] {
        let mut rest = bytes;
        while let Some(data) = after(rest, kind).and_then(|dictionary| after(dictionary, "stream")) {
            inflate(data.trim_ascii_start(), budget)?;
            rest = data;
        }
    }
    Ok(())
}

fn after<'a>(bytes: &'a [u8], word: &str) -> Option<&'a [u8]> {
    Some(&bytes[memmem::find(bytes, word.as_bytes())? + word.len()..])
}

/// The other streams that reading the text may inflate: all but pictures and attached files.
pub(super) fn streams(pdf: &Pdf, budget: &Budget) -> Result<(), Unreadable> {
    if pdf.len() > MAX_OBJECTS {
        return Err(Unreadable::TooMuchContent);
    }
    for object in pdf.objects() {
        budget.check_time()?;
        let Object::Stream(stream) = object else { continue };
        let is = |key: &[u8], value: &str| {
            stream.dict().get::<Name<'_>>(key).is_some_and(|name| name.as_str() == value)
        };
        if is(SUBTYPE, "Image") || is(TYPE, "EmbeddedFile") || is(TYPE, "ObjStm") || is(TYPE, "XRef") {
            continue;
        }
        meter(&stream, budget)?;
        if is(SUBTYPE, "Form") {
            drawing(&stream.decoded_data().unwrap_or_default())?;
        }
    }
    Ok(())
}

fn meter(stream: &Stream<'_>, budget: &Budget) -> Result<(), Unreadable> {
    let filters = stream.filters();
    let compresses = |filter: &&Filter| {
        matches!(filter, Filter::FlateDecode | Filter::LzwDecode | Filter::RunLengthDecode)
    };
    match (&filters[..], filters.iter().filter(compresses).count()) {
        (_, 0) => Ok(()),
        ([Filter::FlateDecode], _) => inflate(&stream.raw_data(), budget),
        (_, 1) if stream.raw_data().len() <= MAX_UNMETERED_BYTES => {
            spend(&stream.decoded_data().unwrap_or_default()[..], budget)
        }
        _ => Err(Unreadable::TooMuchContent),
    }
}

fn inflate(zlib: &[u8], budget: &Budget) -> Result<(), Unreadable> {
    const HEADER_BYTES: usize = 2;
    spend(DeflateDecoder::new(zlib.get(HEADER_BYTES..).unwrap_or_default()), budget)
}

/// A damaged stream is left to the parser, which reads what it can of it.
fn spend(stream: impl io::Read, budget: &Budget) -> Result<(), Unreadable> {
    let _ = io::copy(&mut budget.reader(stream), &mut io::sink());
    budget.check()
}

/// The interpreter builds a whole string's glyphs, and keeps every saved state, before we see any of them.
pub(super) fn drawing(instructions: &[u8]) -> Result<(), Unreadable> {
    if instructions.len() <= HARMLESS_BYTES {
        return Ok(());
    }
    if instructions.len() > MAX_DRAWING_BYTES {
        return Err(Unreadable::TooMuchContent);
    }
    let (mut instructions, mut saved_states) = (UntypedIter::new(instructions), 0_usize);
    while let Some(instruction) = instructions.next() {
        match &instruction.operator[..] {
            b"q" => saved_states += 1,
            b"Q" => saved_states = saved_states.saturating_sub(1),
            _ => {}
        }
        let has_long_string = instruction.operands().any(|operand| match operand {
            Object::String(string) => string.as_bytes().len() > MAX_STRING_BYTES,
            Object::Array(strings) => strings.data().len() > MAX_STRING_BYTES,
            _ => false,
        });
        if has_long_string || saved_states > MAX_SAVED_STATES {
            return Err(Unreadable::TooMuchContent);
        }
    }
    Ok(())
}
