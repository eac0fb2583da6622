//! Suggesting sources: a project's folders, wiki pages and documents whose names look like designs or standards.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use tokio::time::Instant;

use super::address::encoded;
use super::piece::Piece;
use crate::backlog::{self, DocumentId, FolderPath, IdOrKey, Params, Project, rows, text};
use crate::config::{Env, SpaceUrl};
use crate::passages::names::{is_outdated_folder, is_reference, is_specification, is_unasked_record};
use crate::service::Service;
use crate::tools::guidance::{Guidance, Locale};

const TIME_FOR_A_PROJECT: Duration = Duration::from_secs(60);
/// Of each kind, in each project.
const MAX_SUGGESTED: usize = 10;
/// Requests for a project's folders.
const MAX_LISTINGS: usize = 40;
const PAGE_ROWS: usize = 100;

/// A folder, a page or a document.
struct Place {
    /// Its own name, after those of the places above it.
    names: Vec<String>,
    url: String,
}

impl Place {
    fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    /// Whether it is among superseded documents, or among records such as test sheets and minutes.
    fn is_set_aside(&self) -> bool {
        self.names.iter().any(|name| is_outdated_folder(name) || is_unasked_record(name, ""))
    }

    fn is_source(&self) -> bool {
        is_specification(self.name()) && !self.is_set_aside()
    }
}

/// The places of one kind, as far as they could be listed.
#[derive(Default)]
struct Listed {
    places: Vec<Place>,
    stopped_by: Option<backlog::Error>,
}

pub async fn sources(env: &Env, organization: Option<&str>, guidance: &Guidance) -> Result<Piece> {
    let (service, locale) = (Service::new(env)?, guidance.locale);
    let caller = match organization.filter(|_| service.callers.are_named()) {
        Some(name) => service.callers.named(name).context("The settings lack the ?organization= of --url")?,
        None => &service.caller,
    };
    let mut lines = Vec::new();
    for key in &guidance.repository.projects {
        let session = caller.session(Instant::now() + TIME_FOR_A_PROJECT);
        let which = IdOrKey::Key(key.clone());
        let project = session.project(&which).await.with_context(|| format!("Project {key}"))?;
        let limited = session.limited_to(MAX_LISTINGS).project(&which).await?;
        let space = session.space_url();
        let [mut in_files, mut in_wiki, mut in_documents]: [Listed; 3] = Default::default();
        in_files.stopped_by = folders(&limited, space, &mut in_files.places).await.err();
        in_wiki.stopped_by = wiki_pages(&project, space, &mut in_wiki.places).await.err();
        in_documents.stopped_by = documents(&project, space, &mut in_documents.places).await.err();
        for (kind, listed) in [
            (locale.pick("folders", "フォルダー"), in_files),
            (locale.pick("wiki pages", "Wiki"), in_wiki),
            (locale.pick("documents", "ドキュメント"), in_documents),
        ] {
            lines.extend(suggestions(&format!("{key}, {kind}"), listed, guidance));
        }
    }
    Ok(piece(locale, &lines))
}

fn piece(locale: Locale, lines: &[String]) -> Piece {
    let note = if lines.is_empty() {
        locale.pick(
            "No other folder, wiki page or document is named like a design or a standard.",
            "設計書や規約らしい名前のフォルダー、Wiki、ドキュメントは、ほかに見つかりませんでした。",
        )
    } else {
        locale.pick(
            "These are named like designs or standards. Run the command again with those that reviews should consult.",
            "名前が設計書や規約らしいものです。レビューで参照させたいものを付けて、コマンドをもう一度実行してください。",
        )
    };
    let place = locale.pick("Suggested sources", "sources の候補");
    Piece { place, note: note.into(), syntax: "text", content: lines.join("\n") }
}

/// The highest places first, and of those the standards. What is left out or was not listed is said too.
fn suggestions(kind: &str, Listed { mut places, stopped_by }: Listed, guidance: &Guidance) -> Vec<String> {
    let is_given = |place: &Place| {
        let given = &guidance.repository.sources;
        given.iter().any(|source| source.trim_end_matches('/') == place.url.trim_end_matches('/'))
    };
    places.retain(|place| place.is_source() && !is_given(place));
    places.sort_by_key(|place| (place.names.len(), !is_reference(place.name())));
    let line = |place: &Place| {
        format!("--source {}  # {}", place.url, place.names.join("/").replace(char::is_control, " "))
    };
    let mut lines: Vec<_> = places.iter().take(MAX_SUGGESTED).map(line).collect();
    if places.len() > MAX_SUGGESTED {
        let more = places.len() - MAX_SUGGESTED;
        lines.push(
            guidance.locale.pick(format!("# {kind}: {more} more"), format!("# {kind}: ほか {more} 件")),
        );
    }
    // A project may have its files, wiki or documents turned off.
    if let Some(error) = stopped_by.filter(|error| !error.is_absence()) {
        let not_all = guidance.locale.pick("not all could be listed", "一部を取得できませんでした");
        lines.push(format!("# {kind}: {not_all} ({})", error.cause()));
    }
    lines
}

/// The top two levels. A source's own folders are not listed, since a review walks them.
async fn folders(project: &Project, space: &SpaceUrl, found: &mut Vec<Place>) -> backlog::Result<()> {
    add_folders_in(&[], project, space, found).await?;
    let others = found.iter().filter(|folder| !folder.is_source() && !folder.is_set_aside());
    let others: Vec<_> = others.map(|folder| folder.names.clone()).collect();
    for names in others {
        add_folders_in(&names, project, space, found).await?;
    }
    Ok(())
}

async fn add_folders_in(
    above: &[String],
    project: &Project,
    space: &SpaceUrl,
    found: &mut Vec<Place>,
) -> backlog::Result<()> {
    let Some(folder) = FolderPath::parse(&above.join("/")) else { return Ok(()) };
    for page in 0..MAX_LISTINGS {
        let params = Params::default().with("offset", page * PAGE_ROWS).with("count", PAGE_ROWS);
        let listing = match project.shared_folder(&folder, &params).await {
            // One folder's absence is no reason to leave out the others.
            Err(error) if error.is_absence() => break,
            listing => listing?,
        };
        for row in listing.rows.iter().filter(|row| text(row, "type").starts_with("dir")) {
            let names = [above, &[text(row, "name").to_owned()]].concat();
            let path: String = names.iter().map(|name| encoded(name) + "/").collect();
            found.push(Place { url: format!("{space}/file/{}/{path}", project.key()), names });
        }
        if listing.received < PAGE_ROWS {
            break;
        }
    }
    Ok(())
}

async fn wiki_pages(project: &Project, space: &SpaceUrl, found: &mut Vec<Place>) -> backlog::Result<()> {
    if project.may_have_wiki() {
        for page in project.wiki_pages(None).await?.names()? {
            let names = page.name.split('/').map(str::to_owned).collect();
            // By its id, which outlasts a new name.
            found.push(Place { names, url: format!("{space}/alias/wiki/{}", page.id) });
        }
    }
    Ok(())
}

async fn documents(project: &Project, space: &SpaceUrl, found: &mut Vec<Place>) -> backlog::Result<()> {
    let tree = project.document_tree().await?;
    add_documents_below(&tree["activeTree"], &[], &format!("{space}/document/{}", project.key()), found);
    Ok(())
}

fn add_documents_below(node: &Value, above: &[String], base_url: &str, found: &mut Vec<Place>) {
    for child in rows(&node["children"]) {
        let names = [above, &[text(child, "name").to_owned()]].concat();
        if let Ok(id) = text(child, "id").parse::<DocumentId>() {
            found.push(Place { names: names.clone(), url: format!("{base_url}/{id}") });
        }
        add_documents_below(child, &names, base_url, found);
    }
}
