//! A mail's tree of parts, sorted into what is shown, what the shown pages use, and what is attached.

use std::collections::BTreeSet;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};
use unicode_normalization::UnicodeNormalization;

use crate::document::Omission;
use crate::formats::html::Resources;
use crate::formats::text::{self, TextEncoding};

/// A piece of what a mail program shows, in its order.
pub(super) enum Body<'a> {
    Headers(&'a Message<'a>),
    Plain(String),
    /// `location` is the address that the page was saved from.
    Page {
        html: String,
        location: &'a str,
    },
    Attachment(String),
}

pub(super) struct Attachment {
    /// No other attachment has it.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Contents<'a> {
    pub bodies: Vec<Body<'a>>,
    pub attachments: Vec<Attachment>,
    /// In the order of `resources.pictures`.
    pub pictures: Vec<Vec<u8>>,
    pub resources: Resources,
    pub omissions: BTreeSet<Omission>,
    /// The caller's, which counts for more than the one that a part names.
    encoding: Option<TextEncoding>,
}

impl<'a> Contents<'a> {
    pub fn new(encoding: Option<TextEncoding>) -> Self {
        Self { encoding, ..Self::default() }
    }

    pub fn add_message(&mut self, message: &'a Message<'a>) {
        self.bodies.push(Body::Headers(message));
        if let Some(root) = message.parts.first() {
            self.add_part(message, root);
        }
    }

    fn add_part(&mut self, message: &'a Message<'a>, part: &'a MessagePart<'a>) {
        self.omissions.extend(part.is_encoding_problem.then_some(Omission::Incomplete));
        let media_type = media_type(part);
        let is_attached = part.content_disposition().is_some_and(|disposition| disposition.is_attachment());
        let location = part.content_location();
        let is_shown = !is_attached && (part.attachment_name().is_none() || location.is_some());
        match (&part.body, media_type.as_str()) {
            (PartType::Multipart(ids), _) => {
                let inner = Vec::from_iter(ids.iter().filter_map(|id| message.parts.get(*id as usize)));
                // Of the same text in several forms, HTML keeps the colours and strike-outs.
                let has_page =
                    inner.iter().any(|form| matches!(form.body, PartType::Html(_) | PartType::Multipart(_)));
                let is_repeated = |form: &MessagePart<'_>| {
                    media_type == "multipart/alternative"
                        && has_page
                        && self::media_type(form) == "text/plain"
                };
                inner
                    .into_iter()
                    .filter(|form| !is_repeated(form))
                    .for_each(|form| self.add_part(message, form));
            }
            // A forwarded mail is often the request itself.
            (PartType::Message(forwarded), _) => {
                self.bodies.push(Body::Plain("(A forwarded mail follows.)\n".into()));
                self.add_message(forwarded);
                self.bodies.push(Body::Plain("(The forwarded mail ends here.)\n".into()));
            }
            (_, "text/html") if is_shown => {
                let html = self.text(message, part);
                self.bodies.push(Body::Page { html, location: location.unwrap_or_default() });
            }
            (_, "text/plain") if is_shown => {
                let text = self.text(message, part);
                self.bodies.push(Body::Plain(lines(&text, part)));
            }
            (_, "text/css") if is_shown => {
                let css = self.text(message, part);
                self.resources.style_sheets += &css;
            }
            (
                _,
                "application/pkcs7-signature" | "application/x-pkcs7-signature" | "application/pgp-signature",
            ) => {}
            _ if media_type.starts_with("image/") && (location.is_some() || self.is_in_a_page(part)) => {
                let id = part.content_id().map(|id| format!("cid:{id}"));
                self.resources.pictures.push(id.into_iter().chain(location.map(str::to_owned)).collect());
                self.pictures.push(bytes(message, part));
            }
            // A saved page's fonts, scripts and themes. Office keeps embedded objects in `oledata.mso`.
            _ if is_shown && location.is_some_and(|location| !location.ends_with("oledata.mso")) => {}
            _ => self.attach(part, bytes(message, part)),
        }
    }

    fn is_in_a_page(&self, part: &MessagePart<'_>) -> bool {
        let Some(id) = part.content_id() else { return false };
        let address = format!("cid:{id}");
        self.bodies.iter().any(|body| matches!(body, Body::Page { html, .. } if html.contains(&address)))
    }

    fn attach(&mut self, part: &MessagePart<'_>, bytes: Vec<u8>) {
        let given = part.attachment_name().or(part.content_location()).unwrap_or("attachment");
        let given: String = given.rsplit(['/', '\\']).next().unwrap_or_default().trim().nfc().collect();
        let is_taken = given.is_empty() || self.attachments.iter().any(|earlier| earlier.name == given);
        let name = if is_taken { format!("({}) {given}", self.attachments.len() + 1) } else { given };
        self.bodies.push(Body::Attachment(name.clone()));
        self.attachments.push(Attachment { name, bytes });
    }

    fn text(&mut self, message: &Message<'_>, part: &MessagePart<'_>) -> String {
        let bytes = bytes(message, part);
        let declared = part.content_type().and_then(|media_type| media_type.attribute("charset"));
        let encoding =
            self.encoding.or_else(|| declared.and_then(|label| TextEncoding::if_fitting(label, &bytes)));
        let decoded = text::decode(&bytes, encoding);
        self.omissions.extend(decoded.has_invalid_bytes.then_some(Omission::InvalidBytes));
        decoded.text.into_owned()
    }
}

/// In lower case, as in `text/html`.
fn media_type(part: &MessagePart<'_>) -> String {
    let named =
        part.content_type().map(|named| format!("{}/{}", named.ctype(), named.subtype().unwrap_or_default()));
    named.map_or_else(|| "text/plain".into(), |named| named.to_ascii_lowercase())
}

/// A part as it was before it was sent. The crate's own text will not do: it takes a CSV file that names no
/// charset for UTF-8.
fn bytes(message: &Message<'_>, part: &MessagePart<'_>) -> Vec<u8> {
    let sent = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let original = sent.filter(|_| part.is_text()).and_then(|sent| match part.encoding {
        Encoding::None => Some(sent.to_vec()),
        Encoding::QuotedPrintable => quoted_printable_decode(sent),
        Encoding::Base64 => base64_decode(sent),
    });
    original.unwrap_or_else(|| part.contents().to_vec())
}

/// With `format=flowed`, a line that ends in a space goes on in the next, and with `delsp=yes` that space was added.
fn lines(text: &str, part: &MessagePart<'_>) -> String {
    let says = |name, value: &str| {
        part.content_type()
            .and_then(|named| named.attribute(name))
            .is_some_and(|said| said.eq_ignore_ascii_case(value))
    };
    let (is_flowed, has_added_spaces) = (says("format", "flowed"), says("delsp", "yes"));
    let (mut joined, mut goes_on) = (String::new(), false);
    for line in text.trim_end().lines() {
        let line = if goes_on { line.trim_start_matches('>') } else { line };
        let line = line.strip_prefix(' ').filter(|_| is_flowed).unwrap_or(line);
        goes_on =
            is_flowed && line.ends_with(' ') && line != "-- " && line.contains(|c| c != '>' && c != ' ');
        joined.push_str(if goes_on && has_added_spaces { &line[..line.len() - 1] } else { line });
        joined.extend((!goes_on).then_some('\n'));
    }
    joined
}
