//! Wiki pages.

use super::prelude::*;
use crate::backlog::WikiId;
use crate::present::AskedOfPage;
use crate::review::page_edits;
use crate::tools::arguments::{Since, WhichPassage, Words};

#[derive(Deserialize, JsonSchema)]
struct Search {
    keyword: Option<Words>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichPage {
    wiki_id: WikiId,
    since: Option<Line>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_wiki",
            "A wiki page, by id or URL. part picks a section; since (a date) adds its edits.",
            get_wiki,
        ),
        Tool::reads(
            "get_wiki_pages",
            "Lists a project's wiki pages by name. To search their text, use search_docs.",
            get_wiki_pages,
        ),
        Tool::reads(
            "get_wikis_count",
            "Counts a project's wiki pages.",
            |call, which: WhichProject| async move { call.reply(which.find(&call).await?.wiki_count().await?) },
        ),
    ]
}

async fn get_wiki(call: Call, In { which, args }: In<WhichPage, WhichPassage>) -> ToolResult {
    let since = match &which.since {
        Some(since) => {
            Some(Since::resolve(&call, &since.0).await?.moment.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
        }
        None => None,
    };
    let page = call.backlog.wiki(which.wiki_id).await?;
    let mut asked = AskedOfPage { narrowed: args.of(&call.backlog, &page).await, ..AskedOfPage::default() };
    if let Some(since) = since {
        asked.edits = page_edits(page.handle(), &since).await?;
    }
    Ok(call.present.whole_page(page.into_page(), None, asked))
}

/// Backlog sends every page at once, so only the rows that this result could show are parsed.
async fn get_wiki_pages(call: Call, In { which, args }: In<WhichProject, Search>) -> ToolResult {
    const CHEAPEST_ROW: usize = 8;
    let pages =
        which.find(&call).await?.wiki_pages(args.keyword.as_ref().map(|words| words.0.as_str())).await?;
    let (names, mut rows) = (pages.names()?, Vec::new());
    let first = call.cursor.first_row(names.iter().map(|page| page.id.0.get()));
    for (at, listed) in names.iter().enumerate() {
        rows.push(if at >= first && at - first <= call.max_tokens / CHEAPEST_ROW {
            call.present.page(Shape::WikiRow, pages.page(at)?, None)
        } else {
            serde_json::json!({"id": listed.id})
        });
    }
    Ok(Reply::new(rows))
}
