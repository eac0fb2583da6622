//! What Backlog's requests need, and what its answers hold.

use http::StatusCode;
use serde_json::Value;

use super::Finding::{Settled, TooLittleData, Unclear};
use super::Found;
use super::survey::Survey;
use crate::backlog::{Class, Error, PageId, Params};

/// Listing a wiki costs a search, and may bring every page's text.
const MAX_WIKIS: usize = 3;
const MAX_DOWNLOAD: usize = 4 << 20;

pub async fn project_ids(space: &Survey) -> Found {
    match space.paced(Class::Search).await.finds_issues_without_project_ids().await {
        Ok(true) => Ok(Settled("optional")),
        Ok(false) if space.issues.is_empty() => Ok(TooLittleData("an issue")),
        Ok(false) => Ok(Settled("required: without it, nothing is found")),
        // The same search with the ids has just been answered.
        Err(Error::Refused { status: StatusCode::BAD_REQUEST, .. }) => Ok(Settled("required")),
        Err(error) => Err(error),
    }
}

#[derive(Clone, Copy)]
pub enum Bound {
    Min,
    Max,
}

/// With `minId` at an issue's last comment, only that one can come back, or none. Likewise `maxId` at its first.
pub async fn bound(space: &Survey, bound: Bound) -> Found {
    for subject in &space.subjects {
        let [first, .., last] = &subject.comments[..] else {
            continue;
        };
        let (parameter, edge) = match bound {
            Bound::Min => ("minId", last.id()),
            Bound::Max => ("maxId", first.id()),
        };
        space.paced(Class::Read).await;
        let page = subject.issue.handle().comments(&Params::default().with(parameter, edge)).await?;
        // A comment may have been added since the survey.
        let mut known =
            page.rows.iter().filter(|row| subject.comments.iter().any(|old| old.id() == row.id()));
        return Ok(match (known.next(), known.next()) {
            (None, _) => Settled("leaves that id out"),
            (Some(only), None) if only.id() == edge => Settled("includes that id"),
            _ => Settled("is ignored"),
        });
    }
    Ok(TooLittleData("an issue with two comments"))
}

pub async fn wiki_list(space: &Survey) -> Found {
    let has_text = |text: Option<&str>| text.is_some_and(|text| !text.is_empty());
    for project in space.projects.iter().filter(|project| project.may_have_wiki()).take(MAX_WIKIS) {
        space.paced(Class::Search).await;
        let list = match project.wiki_pages(None).await {
            Err(error) if error.is_absence() => continue,
            Err(Error::TooLarge(_)) => return Ok(Unclear("the list is too large to read")),
            list => list?,
        };
        // An empty page looks the same under either reading, so a few are tried.
        for at in 0..list.count().min(3) {
            let listed = list.page(at)?;
            if has_text(listed.text()) {
                return Ok(Settled("carries the pages' text"));
            }
            if let PageId::Wiki(id) = listed.id()
                && has_text(space.paced(Class::Read).await.wiki(*id).await?.text())
            {
                return Ok(Settled("leaves the pages' text out"));
            }
        }
    }
    Ok(TooLittleData("a wiki page with text"))
}

pub async fn document_json(space: &Survey) -> Found {
    let few = Params::default().with("offset", 0).with("count", 5);
    let documents = space.paced(Class::Read).await.documents(&space.projects, &few).await?.rows;
    Ok(match documents.iter().map(|document| &document.raw()["json"]).find(|json| !json.is_null()) {
        Some(Value::String(_)) => Settled("a string"),
        Some(Value::Object(_)) => Settled("an object"),
        Some(_) => Settled("neither a string nor an object"),
        None => TooLittleData("a document with text"),
    })
}

pub async fn download(space: &Survey) -> Found {
    let session = space.paced(Class::Read).await;
    let mut files = Vec::new();
    for issue in &space.issues {
        files.extend(session.allow(issue.clone())?.attached_files());
    }
    let smallest = files.iter().min_by_key(|file| file.size());
    let Some(file) = smallest.filter(|file| file.size() <= MAX_DOWNLOAD as u64) else {
        return Ok(TooLittleData("a recent issue with an attachment of 4 MiB or less"));
    };
    match file.download(MAX_DOWNLOAD).await {
        Ok(_) => Ok(Settled("comes directly")),
        Err(Error::Redirected(_)) => Ok(Settled("redirects, so this server cannot read files")),
        Err(error) => Err(error),
    }
}
