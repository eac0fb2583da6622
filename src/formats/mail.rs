//! A mail, or a web page that was saved as one file (`.mht`), which has the same form.

mod contents;
mod sheets;

use std::collections::BTreeSet;

use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Addr, Address, Message, MessageParser};

use super::markup::{self, Notation};
use super::{Budget, Unreadable, Wanted, archive, html, part};
use crate::document::{Block, Document, Layout, Omission, Part};
use contents::{Body, Contents};

/// What stands before each mail in a mailbox, and before the one mail that some programs save.
const MAILBOX_LINE: &[u8] = b"From ";

/// The names of the headers that the bytes start with.
fn header_names(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.split(|byte| *byte == b'\n').skip(bytes.starts_with(MAILBOX_LINE).into());
    lines.filter(|line| !line.starts_with(b" ") && !line.starts_with(b"\t")).map_while(|line| {
        let name = &line[..memchr::memchr(b':', line)?];
        name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).then_some(name)
    })
}

pub(super) fn has_headers(bytes: &[u8]) -> bool {
    header_names(bytes).next().is_some()
}

/// Whether the bytes are a mail whatever their name. A git patch may have the same headers, and is read as it is.
pub(super) fn is_mime(bytes: &[u8]) -> bool {
    !bytes.starts_with(MAILBOX_LINE)
        && header_names(bytes).any(|name| name.eq_ignore_ascii_case(b"MIME-Version"))
}

pub(super) fn read(bytes: &[u8], wanted: &Wanted, budget: &Budget) -> Result<Document, Unreadable> {
    let mailbox = match bytes.starts_with(MAILBOX_LINE) {
        true => {
            MessageIterator::new(bytes).collect::<Result<Vec<_>, _>>().map_err(|_| Unreadable::Damaged)?
        }
        false => Vec::new(),
    };
    let raw =
        if mailbox.is_empty() { vec![bytes] } else { mailbox.iter().map(|mail| mail.contents()).collect() };
    let messages: Option<Vec<_>> = raw.into_iter().map(|raw| MessageParser::new().parse(raw)).collect();
    let messages = messages.ok_or(Unreadable::Damaged)?;
    let mut contents = Contents::new(wanted.encoding);
    messages.iter().for_each(|message| contents.add_message(message));

    let wanted_part = wanted.part.as_deref();
    if let Some(picture) = part::wanted_picture(wanted_part, contents.pictures.len()) {
        return picture.read(std::mem::take(&mut contents.pictures[picture.index]).into(), budget);
    }
    let names = Vec::from_iter(contents.attachments.iter().map(|attachment| attachment.name.as_str()));
    if let Some((index, inner_part)) = wanted_part.and_then(|path| archive::find(&names, path)) {
        let inner = Wanted { part: inner_part, ..wanted.clone() };
        return archive::read_entry(
            names[index],
            contents.attachments[index].bytes.clone().into(),
            &inner,
            budget,
        );
    }
    let mut omissions = std::mem::take(&mut contents.omissions);
    omissions.extend((!contents.pictures.is_empty()).then_some(Omission::Pictures));
    omissions.extend((!names.is_empty()).then_some(Omission::Attachments));
    let mut document = match sheets::of_workbook(&contents, &mut omissions) {
        Some(sheets) => Document::new(Layout::Sheets, sheets),
        None => Document::new(Layout::Prose, vec![Part::new("", blocks(&contents, &mut omissions))]),
    };
    document.part_names.extend(names.into_iter().map(str::to_owned));
    Ok(part::narrowed(document.omitting(omissions), wanted_part))
}

fn blocks(contents: &Contents<'_>, omissions: &mut BTreeSet<Omission>) -> Vec<Block> {
    let line = |line: &str| Block::paragraph(line.into());
    let each = contents.bodies.iter().flat_map(|body| match body {
        Body::Headers(message) => headers(message).map(|header| line(&header)).collect(),
        Body::Plain(text) => markup::blocks(text, Notation::Markdown),
        Body::Page { html, .. } => html::blocks(html, &contents.resources, omissions),
        Body::Attachment(name) => vec![line(&format!("Attachment: {name}"))],
    });
    each.collect()
}

/// Who asked whom, when, and about what.
fn headers(message: &Message<'_>) -> impl Iterator<Item = String> {
    let person = |person: &Addr<'_>| match (person.name(), person.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    };
    let people =
        |list: Option<&Address<'_>>| list.map(|list| Vec::from_iter(list.iter().map(person)).join(", "));
    let headers = [
        ("Subject", message.subject().map(str::to_owned)),
        ("From", people(message.from())),
        ("To", people(message.to())),
        ("Cc", people(message.cc())),
        ("Date", message.date().map(|date| date.to_rfc3339())),
    ];
    headers.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
}
