//! A file as something that a model can read.

use base64::prelude::*;
use serde_json::{Map, Value, json};

use super::follow_up::FollowUp;
use super::unread::{Source, Why};
use super::{Presenter, Reply};
use crate::backlog::{AllowedFile, FileOwner};
use crate::document::{Document, Image, ImageType, Layout, Legend, WrittenPart};
use crate::formats::{Unreadable, image_type};
use crate::text::tokens::cost;

/// What was read of a file.
pub struct FileContent {
    /// The fields that the file's entry gains.
    pub fields: Map<String, Value>,
    /// What they leave out, in sentences that hold nothing of the file's own text.
    pub left_out: Option<String>,
    /// The `part` that shows some of what is left out.
    pub part_left_out: Option<String>,
    pub legend: Legend,
    images: Vec<Image>,
    notes: Vec<String>,
}

impl FileContent {
    /// Content that costs more than `max_tokens` will be cut, so it then comes with the names of all its parts.
    pub fn new(document: &Document, max_tokens: usize) -> Self {
        let (written, part_left_out) = (document.write(), document.part_for_omissions());
        let Document { layout, entry, part_names, is_selection, pictures, omissions, .. } = document;
        let legend = written.legend;
        let losses = Vec::from_iter(omissions.iter().map(ToString::to_string));
        let mut fields = Map::new();
        fields.extend(entry.clone().map(|entry| ("entry".into(), entry.into())));
        let mut images = Vec::new();
        let mut set = |name: &str, value: Value| drop(fields.insert(name.into(), value));
        match layout {
            Layout::Text { encoding } => {
                set("encoding", encoding.as_str().into());
                set("text", as_one_text(written.parts));
            }
            Layout::Prose => set("text", as_one_text(written.parts)),
            Layout::Sheets => set("sheets", as_rows(written.parts)),
            Layout::Slides => set("slides", as_rows(written.parts)),
            Layout::Pages => set("pages", as_rows(written.parts)),
            Layout::Diagrams => set("diagrams", as_rows(written.parts)),
            Layout::Archive(entries) => {
                let rows = entries.iter().map(|entry| json!({"name": entry.name, "size": entry.size}));
                set("entries", rows.collect());
            }
            Layout::Images(shown) => images.clone_from(shown),
        }
        if !pictures.is_empty() {
            let places = pictures.iter().map(|picture| (picture.name.clone(), Value::from(&*picture.place)));
            fields.insert("pictures".into(), places.collect());
        }
        if !part_names.is_empty() && (*is_selection || cost(&fields, max_tokens) > max_tokens) {
            fields.insert("parts".into(), part_names.clone().into());
        }
        let left_out = (!losses.is_empty()).then(|| losses.join(" "));
        Self {
            fields,
            left_out,
            part_left_out,
            legend,
            images,
            notes: legend.sentence().into_iter().chain(losses).collect(),
        }
    }
}

fn as_one_text(parts: Vec<WrittenPart>) -> Value {
    parts.into_iter().map(|part| part.text).collect::<String>().into()
}

fn as_rows(parts: Vec<WrittenPart>) -> Value {
    let row = |part: WrittenPart| {
        let mut row = json!({"name": part.name});
        if part.hidden {
            row["hidden"] = true.into();
        }
        row["text"] = part.text.into();
        row
    };
    parts.into_iter().map(row).collect()
}

impl Presenter {
    /// A file with its content, as the whole of an answer.
    pub fn file(&self, file: &AllowedFile, document: Document, max_tokens: usize) -> Reply {
        // The file's name, its notes and a cursor also take room.
        let content = FileContent::new(&document, max_tokens * 3 / 4);
        let mut body = self.file_entry(file);
        let call = FollowUp::File { owner: file.owner().clone(), id: file.id() };
        let source = match &content.part_left_out {
            Some(part) => Source::new("some of this file", call).part(part),
            None => Source::new("some of this file", None),
        };
        let unread = content.left_out.map(|why| source.unread(Why::Omitted(why)));
        body.extend(content.legend.sentence().map(|marks| ("marks".into(), marks.into())));
        body.extend(content.fields);
        let images = content
            .images
            .iter()
            .map(|image| (BASE64_STANDARD.encode(&image.bytes), image.format.media_type()));
        Reply::new(body)
            .noting(content.notes)
            .with_images(images.collect())
            .with_unread(unread)
            .in_own_shape()
    }

    /// The name, size and link, and why there is no more.
    pub fn unread_file(&self, file: &AllowedFile, reason: Unreadable) -> Reply {
        let why = format!("The content is not shown: {reason}. A person can open it from the url.");
        let unread = Source::new("this file", None).unread(Why::Omitted(why.clone()));
        Reply::new(self.file_entry(file)).noting([why]).with_unread([unread]).in_own_shape()
    }

    /// The bytes themselves, in the shape that callers of Nulab's server expect.
    pub fn encoded_file(&self, file: &AllowedFile, bytes: &[u8]) -> Reply {
        let media_type = image_type(bytes).map_or("application/octet-stream", ImageType::media_type);
        let content = BASE64_STANDARD.encode(bytes);
        let file = json!({"filename": file.name(), "contentType": media_type, "size": bytes.len(), "content": content});
        Reply { is_never_cut: true, ..Reply::new(file) }
    }

    /// The page on which a person finds the file.
    pub fn file_url(&self, file: &AllowedFile) -> String {
        match file.owner() {
            FileOwner::Issue(key) => self.url(&["view", &key.to_string()]),
            FileOwner::Wiki(id) => self.url(&["alias", "wiki", &id.to_string()]),
            FileOwner::Document(id) => self.url(&["alias", "document", &id.to_string()]),
            FileOwner::PullRequest { project, repo, number } => {
                self.url(&["git", project.as_str(), &repo.to_string(), "pullRequests", &number.to_string()])
            }
            FileOwner::Folder(..) => self.url(&["alias", "file", &file.id().to_string()]),
        }
    }

    fn file_entry(&self, file: &AllowedFile) -> Map<String, Value> {
        let fields = [
            ("id", json!(file.id())),
            ("name", file.name().into()),
            ("size", file.size().into()),
            ("url", self.file_url(file).into()),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
