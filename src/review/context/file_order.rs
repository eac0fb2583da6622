//! The files around an issue, in the order in which they are worth reading.

use std::cmp::Reverse;

use super::pages::Pages;
use super::thread::Thread;
use crate::backlog::{AllowedFile, File};
use crate::formats::Kind;
use crate::review::citations::points_elsewhere;
use crate::text::caseless;

/// Ways of referring to an attached image without its name.
const IMAGE_WORDS: [&str; 14] = [
    "画像",
    "図",
    "スクリーンショット",
    "スクショ",
    "キャプチャ",
    "イメージ",
    "デザイン",
    "モック",
    "ワイヤー",
    "image",
    "screenshot",
    "mockup",
    "picture",
    "diagram",
];

pub(super) struct Candidate {
    pub file: AllowedFile,
    /// Whether a text names it or links to it.
    pub is_named: bool,
}

pub(super) fn is_same(a: &File, b: &File) -> bool {
    a.id() == b.id() && a.name() == b.name()
}

/// Whether `text` names the file, with or without its extension, or refers to attached images where it is one.
fn refers_to(text: &str, file: &File) -> bool {
    let name = caseless(file.name());
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    // A short English stem such as `image` or `log` is an everyday word.
    let is_distinctive = stem.chars().count() >= if stem.is_ascii() { 12 } else { 3 };
    let is_about_images = |line: &str| {
        let is_attached = line.contains("添付") || line.contains("attached");
        points_elsewhere(line) && is_attached && IMAGE_WORDS.iter().any(|word| line.contains(word))
    };
    text.contains(if is_distinctive { stem } else { &name })
        || text.contains(&format!("/file/{}", file.id()))
        || (Kind::of(&name) == Kind::Image && text.lines().any(is_about_images))
}

/// Every file of these issues and pages, the named ones first, then the nearest owner's, then the newest.
pub(super) fn candidates(threads: &[Thread], pages: &Pages, linked: Vec<AllowedFile>) -> Vec<Candidate> {
    let of_issues = threads
        .iter()
        .map(|thread| [thread.issue().attached_files(), thread.issue().linked_files()].concat());
    let owners: Vec<_> = of_issues.chain(pages.all().map(|linked| linked.files.clone())).collect();
    let mut all: Vec<_> = linked.into_iter().map(|file| Candidate { file, is_named: true }).collect();
    if owners.iter().all(Vec::is_empty) {
        return all;
    }
    let page_texts =
        pages.all().filter(|linked| !linked.files.is_empty()).filter_map(|linked| linked.page.text());
    let text = caseless(&Vec::from_iter(threads.iter().flat_map(Thread::texts).chain(page_texts)).join("\n"));
    for mut files in owners {
        files.sort_by_key(|file| Reverse((file.date().to_owned(), file.id())));
        files.retain(|file| !all.iter().any(|known| is_same(&known.file, file)));
        // "As attached" can only mean the images where there is nothing else.
        let has_only_images = files.iter().all(|file| Kind::of(file.name()) == Kind::Image);
        let is_all_meant = has_only_images
            && ["添付のとおり", "添付の通り", "添付参照", "添付を参照"]
                .iter()
                .any(|words| text.contains(words));
        all.extend(
            files
                .into_iter()
                .map(|file| Candidate { is_named: is_all_meant || refers_to(&text, &file), file }),
        );
    }
    all.sort_by_key(|candidate| !candidate.is_named);
    all
}
