//! A custom field as its project defines it, which says what a text means for it.

use serde_json::Value;

use super::value::{FieldValue, as_date, as_number, as_text};
use crate::backlog::{Id, rows, text};
use crate::tools::Failure;
use crate::tools::arguments::names::{self, Kind};
use crate::tools::arguments::spelling::{number, plain};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Text,
    Number,
    Date,
    OneItem,
    ManyItems,
}

pub(super) struct Definition<'a> {
    id: Id,
    r#type: Type,
    items: &'a [Value],
}

impl<'a> Definition<'a> {
    /// The field with this id in any of these projects' lists.
    pub fn with_id(lists: &'a [Vec<Value>], id: Id) -> Result<Self, Failure> {
        let fields = || lists.iter().flatten();
        let field = fields().find(|field| Id::of(&field["id"]) == Some(id)).ok_or_else(|| {
            Failure::invalid(format!(
                "no custom field has the id {id}. Choices: {}",
                names::choices(fields())
            ))
        })?;
        let r#type = match field["typeId"].as_u64() {
            Some(3) => Type::Number,
            Some(4) => Type::Date,
            Some(5 | 8) => Type::OneItem,
            Some(6 | 7) => Type::ManyItems,
            _ => Type::Text,
        };
        Ok(Self { id, r#type, items: rows(&field["items"]) })
    }

    /// The value as Backlog wants it: a text, a number, a date, or items' ids.
    pub fn typed(&self, value: &FieldValue) -> Result<FieldValue, Failure> {
        let value = self.spread(value);
        let mut items =
            value.items()?.into_iter().map(|item| self.typed_item(item)).collect::<Result<Vec<_>, _>>()?;
        let is_list = items.len() > 1 || (value.0.is_array() && self.r#type == Type::ManyItems);
        Ok(FieldValue(if is_list { items.into() } else { items.pop().unwrap_or_default() }))
    }

    /// Several items that came as one text, as a list: `["A", "B"]` or `A, B`.
    fn spread(&self, value: &FieldValue) -> FieldValue {
        let Some(written) = value.0.as_str() else { return value.clone() };
        if self.r#type == Type::Text || self.named(written).next().is_some() {
            return value.clone();
        }
        let (unpacked, parts) = (value.unpacked(), written.split([',', '、', '，']));
        if self.r#type == Type::ManyItems && unpacked.0.is_string() && parts.clone().count() > 1 {
            return FieldValue(parts.collect());
        }
        unpacked
    }

    fn typed_item(&self, given: &Value) -> Result<Value, Failure> {
        match self.r#type {
            Type::Text => Ok(as_text(given).into()),
            Type::Number => as_number(self.id, &as_text(given)),
            Type::Date => as_date(self.id, &as_text(given)),
            Type::OneItem | Type::ManyItems => self.item_id(given),
        }
    }

    /// A number is an id. A text is a name or an id, and is refused where those are different items.
    ///
    /// With story points named 1, 2, 3, 5, 8 and ids 1 to 5, `"3"` and `"8"` have one reading, and `"5"` two.
    fn item_id(&self, given: &Value) -> Result<Value, Failure> {
        let what = format!("item of custom field {}", self.id);
        let Some(written) = given.as_str() else {
            let item = self.items.iter().find(|item| item["id"].as_f64() == given.as_f64());
            return item.map(|item| item["id"].clone()).ok_or_else(|| {
                Failure::invalid(format!(
                    "no {what} has the id {given}. Choices: {}",
                    names::choices(self.items.iter())
                ))
            });
        };
        let id = number(written).map(Value::from);
        let Some(by_id) = self.items.iter().find(|item| Some(&item["id"]) == id.as_ref()) else {
            return Ok(names::choose(&[self.items.to_vec()], Kind::Item, &what, written)?
                .pop()
                .unwrap_or_default());
        };
        match self.named(written).find(|item| item["id"] != by_id["id"]) {
            None => Ok(by_id["id"].clone()),
            Some(by_name) => Err(Failure::invalid(format!(
                "{given} is ambiguous as an {what}: it is the name of the item with the id {named}, and the id of the \
                 item named {other}. Give the id as a number, or in brackets as \"[{named}]\"",
                named = by_name["id"],
                other = by_id["name"],
            ))),
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'a Value> {
        let name = plain(name);
        self.items.iter().filter(move |item| plain(text(item, "name")) == name)
    }
}
