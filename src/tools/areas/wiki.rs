//! Wiki pages.

use super::prelude::*;
use crate::backlog::{Error, WikiId};
use crate::tools::arguments::Words;

#[derive(Deserialize, JsonSchema)]
struct Search {
    keyword: Option<Words>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichPage {
    wiki_id: WikiId,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewPage {
    name: Line,
    content: String,
    mail_notify: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EditedPage {
    name: Option<Line>,
    content: Option<String>,
    mail_notify: Option<bool>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("get_wiki", "A wiki page's full text.", |call, which: WhichPage| async move {
            page(&call, call.backlog.wiki(which.wiki_id).await?)
        }),
        Tool::new(
            "get_wiki_pages",
            "Lists a project's wiki pages by name. To search their text, use search_docs.",
            get_wiki_pages,
        ),
        Tool::new(
            "get_wikis_count",
            "Counts a project's wiki pages.",
            |call, which: WhichProject| async move { call.reply(which.find(&call).await?.wiki_count().await?) },
        ),
        Tool::new(
            "add_wiki",
            "Adds a wiki page to a project.",
            |call, In { which, args }: In<WhichProject, NewPage>| async move {
                page(&call, which.find(&call).await?.add_wiki(Params::of(&args)).await?)
            },
        )
        .adds(),
        Tool::new(
            "update_wiki",
            "Replaces a wiki page's name or whole text.",
            |call, In { which, args }: In<WhichPage, EditedPage>| async move {
                let params = changing(Params::of(&args))?;
                page(&call, call.backlog.wiki_resource(which.wiki_id).await?.patch(&params).await?)
            },
        )
        .changes(),
    ]
}

fn page(call: &Call, page: Value) -> Outcome {
    Ok(Reply::new(call.show.with_wiki_url(call.show.thing(page))))
}

/// Backlog sends every page at once, so only the rows that this result could show are parsed.
async fn get_wiki_pages(call: Call, In { which, args }: In<WhichProject, Search>) -> Outcome {
    const CHEAPEST_ROW: usize = 8;
    let pages =
        which.find(&call).await?.wiki_pages(args.keyword.as_ref().map(|words| words.0.as_str())).await?;
    let most_rows = call.max_tokens / CHEAPEST_ROW;
    let rows = pages.iter().enumerate().map(|(at, page)| {
        let is_wanted = match call.cursor.first_row() {
            Some(first) => at >= first && at - first <= most_rows,
            // The cursor points inside a row, which only a long one needs.
            None => page.get().len() > most_rows,
        };
        if !is_wanted {
            return Ok(Value::Null);
        }
        let page = serde_json::from_str(page.get()).map_err(|_| Error::BadJson)?;
        Ok(call.show.with_wiki_url(call.show.thing_with_only(page, &["id", "name", "tags", "updated"])))
    });
    Ok(Reply::new(rows.collect::<Result<Value, Error>>()?))
}
