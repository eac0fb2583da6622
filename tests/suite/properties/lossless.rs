//! The pages of a result that was cut, joined by their cursors, are the whole result.

use backlog_mcp::internal::{RenderOptions, Reply, estimate};
use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::{check, text};

fn any_json() -> impl Strategy<Value = Value> {
    let long_text = (text(), 1..200usize).prop_map(|(text, times)| json!(text.repeat(times)));
    let name = prop_oneof![
        prop::sample::select(vec!["id", "description", "comments", "mailAddress"]).prop_map(str::to_owned),
        text()
    ];
    prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        text().prop_map(Value::from),
        long_text
    ]
    .prop_recursive(4, 120, 12, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..12).prop_map(Value::from),
            prop::collection::vec((name.clone(), inner), 0..12).prop_map(Value::from_iter)
        ]
    })
}

fn without_addresses(value: &Value) -> Value {
    match value {
        Value::Array(rows) => rows.iter().map(without_addresses).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(name, _)| *name != "mailAddress");
            kept.map(|(name, field)| (name, without_addresses(field))).collect()
        }
        other => other.clone(),
    }
}

/// Follows a cursor's path in `whole`, which says what its steps mean, and returns that place in `joined`.
fn place<'w, 'j>(whole: &'w Value, joined: &'j mut Value, path: &str) -> (&'w Value, &'j mut Value) {
    let steps = path.split('/').filter(|step| !step.is_empty());
    steps.fold((whole, joined), |(whole, joined), step| match whole {
        Value::Array(rows) => {
            let has_id = |row: &Value| step == format!("#{}", row["id"]).replace('"', "");
            let at = step.parse().unwrap_or_else(|_| rows.iter().position(has_id).unwrap());
            (&rows[at], row_of(joined, at))
        }
        _ => {
            let name = step.parse().map_or(step, |at| whole.as_object().unwrap().keys().nth(at).unwrap());
            (&whole[name], &mut joined[name])
        }
    })
}

fn row_of(list: &mut Value, at: usize) -> &mut Value {
    let mut rows = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    rows.resize(rows.len().max(at + 1), Value::Null);
    *list = rows.into();
    &mut list[at]
}

/// Adds a page that starts at `offset` to what has been read of the same value.
fn join(joined: &mut Value, page: &Value, offset: usize) {
    match page {
        Value::String(more) => {
            let read = joined.as_str().unwrap_or_default();
            assert!(read.len() >= offset, "the text has a hole before byte {offset}");
            if offset + more.len() >= read.len() {
                *joined = format!("{}{more}", &read[..offset]).into();
            }
        }
        Value::Array(rows) if rows.is_empty() && joined.is_null() => *joined = json!([]),
        Value::Array(rows) => (offset..).zip(rows).for_each(|(at, row)| join(row_of(joined, at), row, 0)),
        Value::Object(fields) if fields.is_empty() && joined.is_null() => *joined = Map::new().into(),
        Value::Object(fields) => fields.iter().for_each(|(name, field)| join(&mut joined[name], field, 0)),
        atom => *joined = atom.clone(),
    }
}

#[test]
fn the_pages_of_any_result_are_within_budget_and_join_to_the_whole() {
    check(60, (prop::collection::vec(any_json(), 0..4), 500..3000usize), |(rows, max_tokens)| {
        let (whole, mut joined) = (without_addresses(&json!(rows)), Value::Null);
        let (mut cursors, mut next) = (vec!["@0".to_owned()], 0);
        while let Some(cursor) = cursors.get(next).cloned() {
            next += 1;
            let options = RenderOptions {
                max_tokens,
                cursor: Some(&cursor.parse().unwrap()),
                ..RenderOptions::default()
            };
            let shown = Reply::new(rows.clone()).render(&options).unwrap();
            let note = shown.note.unwrap_or_default();
            assert!(estimate(&shown.json) + estimate(&note) <= max_tokens);

            let (path, offset) = cursor.split('~').next().unwrap().split_once('@').unwrap();
            let (original, read) = place(&whole, &mut joined, path);
            let mut page: Value = serde_json::from_str(&shown.json).unwrap();
            // The rest of a text, or of a list of texts, comes under the name of its field.
            if page.is_object() && !original.is_object() {
                page = page[path.rsplit('/').next().unwrap()].take();
            }
            join(read, &page, offset.parse().unwrap());

            for offered in note.split('"').skip(1).step_by(2) {
                if !cursors.iter().any(|known| known == offered) {
                    cursors.push(offered.to_owned());
                }
            }
        }
        assert!(joined == whole, "{cursors:?} read {joined} of {whole}");
    });
}
