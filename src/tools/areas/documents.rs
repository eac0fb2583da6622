//! Documents, which replace the wiki in new spaces.

use super::prelude::*;
use crate::backlog::{DocumentId, ProjectId, ProjectRef};
use crate::review;
use crate::tools::arguments::{Count, InProjects, Words};

const DEFAULT_MATCHES: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Search {
    keyword: Words,
    count: Option<Count>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Listing {
    project_ids: Option<Vec<ProjectId>>,
    #[serde(flatten)]
    paging: ByOffset,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichTree {
    project_id_or_key: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichDocument {
    document_id: DocumentId,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewDocument {
    title: Option<Line>,
    /// Markdown.
    content: Option<String>,
    emoji: Option<Line>,
    /// The document to put it under.
    parent_id: Option<DocumentId>,
    add_last: Option<bool>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "search_docs",
            "Ranked search of documents and wiki pages, with matching passages. Use it to find a specification or a team's conventions.",
            |call, In { which, args }: In<InProjects, Search>| async move {
                let (projects, count) =
                    (which.find(&call, None).await?, args.count.map_or(DEFAULT_MATCHES, |count| count.0));
                let rows =
                    review::search_docs(&call.backlog, &call.show, &projects, &args.keyword.0, count).await?;
                Ok(Reply::new(rows.found).noting(rows.notes))
            },
        ),
        Tool::new("get_document", "A document's full text.", |call, which: WhichDocument| async move {
            let document = call.backlog.document(&which.document_id).await?;
            Ok(Reply::new(
                call.show.with_document_url(call.show.thing(document.data), document.project.key.as_str()),
            ))
        }),
        Tool::new("get_documents", "Lists documents, each with an excerpt.", get_documents),
        Tool::new(
            "get_document_tree",
            "A project's documents as a tree of titles.",
            |call, which: WhichTree| async move {
                let project: ProjectRef = which.project_id_or_key.parse().map_err(Failure::invalid)?;
                call.reply(call.backlog.project(&project).await?.document_tree().await?)
            },
        ),
        Tool::new(
            "add_document",
            "Adds a document to a project.",
            |call, In { which, args }: In<WhichProject, NewDocument>| async move {
                let project = which.find(&call).await?;
                let document = call.show.thing(project.add_document(Params::of(&args)).await?);
                Ok(Reply::new(call.show.with_document_url(document, project.key.as_str())))
            },
        )
        .adds(),
    ]
}

async fn get_documents(call: Call, In { which, mut args }: In<InProjects, Listing>) -> Outcome {
    let chosen = which.find(&call, args.project_ids.as_deref()).await?;
    // Backlog requires an offset here.
    args.paging.offset.get_or_insert(0);
    let page = call.backlog.documents(&chosen, &Params::of(&args.paging)).await?;
    let projects = if chosen.is_empty() { call.backlog.projects().await? } else { chosen };
    Ok(args.paging.reply(page, |document| {
        let project =
            projects.iter().find(|project| ProjectId::of(&document["projectId"]) == Some(project.id));
        project.into_iter().fold(call.show.row(document, "plain"), |row, project| {
            call.show.with_document_url(row, project.key.as_str())
        })
    }))
}
