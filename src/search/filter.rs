//! The conditions of a search for issues, apart from its words.

use crate::backlog::{Issue, Params, rows};

/// Everything but the words that an issue must match.
#[derive(Default)]
pub struct Filter {
    pub params: Params,
    /// List custom fields, each with the items of which an issue must have one.
    pub list_fields: Vec<(u64, Vec<u64>)>,
    /// Fields that must be unset, or else hold one of these ids. Backlog has no such filter.
    pub unset_or: Vec<(&'static str, Vec<u64>)>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.params.is_empty() && self.list_fields.is_empty() && self.unset_or.is_empty()
    }

    /// Backlog is reported to ignore a list filter that it does not understand, so those are checked again.
    pub fn admits(&self, issue: &Issue) -> bool {
        let is_unset_or_among = |(field, wanted): &(&str, Vec<u64>)| {
            let value = &issue.raw()[field];
            let ids =
                Vec::from_iter(rows(value).iter().chain([value]).filter_map(|item| item["id"].as_u64()));
            ids.is_empty() || ids.iter().any(|id| wanted.contains(id))
        };
        self.unset_or.iter().all(is_unset_or_among)
            && self.list_fields.iter().all(|(id, wanted)| {
                let field = issue.custom_fields().find(|field| field.id() == Some(*id));
                field.is_some_and(|field| field.item_ids().any(|item| wanted.contains(&item)))
            })
    }
}
