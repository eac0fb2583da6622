//! An argument of a write that gives by name what Backlog takes by id.

use super::Line;
use super::names::{self, Kind};
use crate::backlog::{Params, Project};
use crate::tools::{Call, Failure};

pub struct Named<'a> {
    /// Where the ids go, such as `assigneeId` or `categoryId[]`.
    parameter: &'static str,
    kind: Kind,
    given: &'a [Line],
}

impl<'a> Named<'a> {
    pub fn one(parameter: &'static str, kind: Kind, given: &'a Option<Line>) -> Self {
        Self { parameter, kind, given: given.as_slice() }
    }

    pub fn list(parameter: &'static str, kind: Kind, given: &'a Option<Vec<Line>>) -> Self {
        Self { parameter, kind, given: given.as_deref().unwrap_or_default() }
    }

    pub fn notified(given: &'a Option<Vec<Line>>) -> Self {
        Self::list("notifiedUserId[]", Kind::Person, given)
    }

    pub fn is_given(&self) -> bool {
        !self.given.is_empty()
    }

    /// Adds the ids to those that were given as ids.
    pub async fn add_to(&self, call: &Call, project: &Project, params: &mut Params) -> Result<(), Failure> {
        let parameter = self.parameter;
        let argument = parameter.trim_end_matches("[]").trim_end_matches("Id");
        for id in
            names::ids_of_all(call, std::slice::from_ref(project), self.kind, argument, self.given).await?
        {
            let id = id.to_string();
            if params.values(parameter).any(|known| known == id) {
                continue;
            }
            if params.has(parameter) && !parameter.ends_with("[]") {
                return Err(Failure::invalid(format!(
                    "{parameter} and {argument} disagree: that name has the id {id}. Give one of them"
                )));
            }
            params.push(parameter, id);
        }
        Ok(())
    }
}
