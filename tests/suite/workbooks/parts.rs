//! An `.xlsx` file taken apart, to add what `rust_xlsxwriter` cannot write.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub const SHEET: &str = "xl/worksheets/sheet1.xml";

#[derive(Clone)]
pub struct Parts(pub BTreeMap<String, Vec<u8>>);

impl Parts {
    pub fn of(bytes: Vec<u8>) -> Self {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
        let indexes = 0..archive.len();
        let part = |index| {
            let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            entry.read_to_end(&mut bytes).unwrap();
            (String::from_utf8(entry.name_raw().to_vec()).unwrap(), bytes)
        };
        Self(indexes.map(part).collect())
    }

    pub fn with(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(name.into(), content.into());
        self
    }

    pub fn replacing(self, name: &str, old: &str, new: &str) -> Self {
        let text = String::from_utf8(self.0[name].clone()).unwrap();
        assert!(text.contains(old), "{name} lacks {old}: {text}");
        self.with(name, text.replace(old, new))
    }

    /// Adds a part that another names. The relation's id is its kind.
    pub fn related(mut self, from: &str, kind: &str, name: &str, content: impl Into<Vec<u8>>) -> Self {
        let (folder, file) = from.rsplit_once('/').unwrap();
        let relations = format!("{folder}/_rels/{file}.rels");
        self.0.entry(relations.clone()).or_insert(b"<Relationships></Relationships>".into());
        let relation =
            format!(r#"<Relationship Id="{kind}" Type="urn:x/{kind}" Target="/{name}"/></Relationships>"#);
        self.replacing(&relations, "</Relationships>", &relation).with(name, content)
    }

    pub fn zipped(&self) -> Vec<u8> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
            archive.write_all(bytes).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }
}
