//! Documents, which replace the wiki in new spaces.

use super::prelude::*;
use crate::backlog::{DocumentId, Project, ProjectId, ProjectRef};
use crate::present::AskedOfPage;
use crate::search::ranked_pages;
use crate::tools::arguments::{Count, InProjects, WhichPassage, Words};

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
        Tool::reads(
            "search_docs",
            "Ranked search of documents and wiki pages, with matching passages. Use it to find a specification or a team's conventions.",
            |call, In { which, args }: In<InProjects, Search>| async move {
                let (projects, count) =
                    (which.find(&call, None).await?, args.count.map_or(DEFAULT_MATCHES, |count| count.0));
                let ranked = ranked_pages(&call.backlog, &projects, &args.keyword.0, count).await?;
                if ranked.hits.is_empty() {
                    call.expect_complete(ranked.shortfalls())?;
                }
                let searched = if projects.is_empty() { call.backlog.projects().await? } else { projects };
                Ok(call.present.page_hits(ranked, &searched))
            },
        ),
        Tool::reads(
            "get_document",
            "A document, by id or URL. part picks a section.",
            |call, In { which, args }: In<WhichDocument, WhichPassage>| async move {
                let (document, project) = call.backlog.document(&which.document_id).await?;
                let mut document = document.into_page();
                call.backlog.mark_trashed(vec![&mut document]).await;
                let asked = AskedOfPage {
                    narrowed: args.of(&call.backlog, &document).await,
                    ..AskedOfPage::default()
                };
                Ok(call.present.whole_page(document, Some(project.key()), asked))
            },
        ),
        Tool::reads(
            "get_document_comments",
            "A document's comments and replies.",
            |call, which: WhichDocument| async move {
                let comments = call.backlog.document_handle(&which.document_id).await?.comments().await?;
                Ok(Reply::new(call.present.document_comments(comments)).naming_what_is_cut())
            },
        ),
        Tool::reads("get_documents", "Lists documents, each with an excerpt.", get_documents),
        Tool::reads(
            "get_document_tree",
            "A project's documents as a tree of titles.",
            |call, which: WhichTree| async move {
                let project: ProjectRef = which.project_id_or_key.parse().map_err(Failure::invalid)?;
                call.reply(call.backlog.project(&project).await?.document_tree().await?)
            },
        ),
        Tool::adds(
            "add_document",
            "Adds a document to a project.",
            |call, In { which, args }: In<WhichProject, NewDocument>| async move {
                let project = which.find(&call).await?;
                let document = project.add_document(&call.permit, Params::of(&args)).await?;
                Ok(Reply::new(call.present.page(Shape::Plain, document, Some(project.key()))))
            },
        ),
    ]
}

async fn get_documents(call: Call, In { which, mut args }: In<InProjects, Listing>) -> ToolResult {
    let chosen = which.find(&call, args.project_ids.as_deref()).await?;
    // Backlog requires an offset here.
    args.paging.offset.get_or_insert(0);
    let mut page = call.backlog.documents(&chosen, &Params::of(&args.paging)).await?;
    call.backlog.mark_trashed(page.rows.iter_mut().collect()).await;
    let projects = if chosen.is_empty() { call.backlog.projects().await? } else { chosen };
    Ok(args.paging.reply(page, |document| {
        let project = projects.iter().find(|project| document.project_id() == Some(project.id()));
        let url = call.present.page_url(document.id(), project.map(Project::key));
        call.present.adding(call.present.row(document.into_raw(), "plain"), "url", url)
    }))
}
