//! Which tools a deployment offers. One rule decides both what is listed and what can be called.

use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::areas::{TOOLSETS, place_in_listing};
use super::spaces::{ORGANIZATION, organization_schema};
use super::{Callers, Descriptions, Failure, Tool, fields};
use crate::backlog::{Caller, Error};
use crate::config::{BadSetting, Config, Warning};

/// Every tool, whatever the settings.
pub fn all() -> Vec<Tool> {
    let mut all = Vec::new();
    for (toolset, areas) in TOOLSETS {
        for mut tool in areas.iter().flat_map(|area| area()) {
            tool.toolset = toolset;
            all.push(tool);
        }
    }
    all
}

pub fn list_organizations() -> Tool {
    Tool::about_spaces(
        "list_organizations",
        "The Backlog spaces. A call goes to the one that its organization or a pasted URL names, or else to the default.",
        |callers| {
            let row = |(at, caller): (usize, &Caller)| {
                let domain = caller.account().space_url().domain();
                json!({"name": caller.space_name(), "domain": domain, "isDefault": at == 0})
            };
            callers.all().iter().enumerate().map(row).collect()
        },
    )
}

pub struct Catalogue {
    tools: Vec<Tool>,
    toolsets: Vec<String>,
    disabled: Vec<&'static str>,
    prefix: String,
    descriptions: Descriptions,
    /// By level of access, by whether any space is without a fence, and by whether spaces have names.
    listings: [[[OnceLock<Vec<rmcp::model::Tool>>; 2]; 2]; 4],
}

impl Catalogue {
    pub fn new(mut tools: Vec<Tool>, config: &Config) -> Result<Self, BadSetting> {
        tools.push(list_organizations());
        if config.offers_fields {
            tools.iter_mut().for_each(|tool| tool.row_fields = fields::offered_by(tool.name));
        }
        let known = TOOLSETS.map(|toolset| toolset.0);
        if !config.toolsets.iter().all(|name| name == "all" || known.contains(&name.as_str())) {
            let problem = format!("must be all, or some of {}", known.join(", "));
            return Err(BadSetting::new("ENABLE_TOOLSETS", problem, "issue,document"));
        }
        // A misspelt name would leave on the very tool that was meant to be off.
        let prefix = config.prefix.to_ascii_lowercase();
        let named = |name: &String| {
            tools
                .iter()
                .map(|tool| tool.name)
                .find(|tool| tool == name || name.strip_prefix(&prefix) == Some(tool))
        };
        let disabled = config.disabled_tools.iter().map(named).collect::<Option<_>>().ok_or_else(|| {
            let problem = "names a tool that does not exist; docs/tools.md lists them";
            BadSetting::new("DISABLE_TOOLS", problem, "get_users,get_space_activities")
        })?;
        let toolsets = if config.toolsets.iter().any(|name| name == "all") {
            Vec::new()
        } else {
            config.toolsets.clone()
        };
        Ok(Self {
            tools,
            toolsets,
            disabled,
            prefix: config.prefix.clone(),
            descriptions: Descriptions::new(config.descriptions.clone()),
            listings: Default::default(),
        })
    }

    pub fn warning(&self) -> Option<Warning> {
        self.descriptions.check(&self.tools)
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The tool of this name, offered or not.
    pub fn find(&self, name: &str, callers: &Callers) -> Option<&Tool> {
        let name = name.strip_prefix(&self.prefix)?;
        self.known_to(callers).find(|tool| tool.name == name)
    }

    fn known_to(&self, callers: &Callers) -> impl Iterator<Item = &Tool> {
        let are_named = callers.are_named();
        self.tools.iter().filter(move |tool| are_named || !tool.is_about_spaces)
    }

    pub fn offers(&self, tool: &Tool, caller: &Caller) -> Result<(), Failure> {
        let is_in_toolsets =
            self.toolsets.is_empty() || self.toolsets.iter().any(|name| name == tool.toolset);
        if tool.access > caller.access() {
            Err(Failure::Withheld(format!(
                "it needs BACKLOG_ACCESS={}, and this server has {}",
                tool.access,
                caller.access()
            )))
        } else if !is_in_toolsets && !tool.is_about_spaces {
            Err(Failure::Withheld(format!("ENABLE_TOOLSETS leaves out {}", tool.toolset)))
        } else if self.disabled.contains(&tool.name) {
            Err(Failure::Withheld("DISABLE_TOOLS names it".into()))
        } else if tool.is_unfenced && !caller.fence().is_open() {
            Err(Error::Fenced.into())
        } else {
            Ok(())
        }
    }

    /// The tools that are offered in at least one of the connection's spaces.
    pub fn listing(&self, callers: &Callers) -> &[rmcp::model::Tool] {
        let open = callers.all().iter().find(|caller| caller.fence().is_open());
        let widest = open.unwrap_or(callers.default());
        let by_access = &self.listings[widest.access() as usize];
        by_access[usize::from(open.is_some())][usize::from(callers.are_named())].get_or_init(|| {
            let mut offered: Vec<_> =
                self.known_to(callers).filter(|tool| self.offers(tool, widest).is_ok()).collect();
            offered.sort_by_key(|tool| place_in_listing(tool));
            offered.into_iter().map(|tool| self.entry(tool, callers)).collect()
        })
    }

    fn entry(&self, tool: &Tool, callers: &Callers) -> rmcp::model::Tool {
        let mut entry = tool.listing(&self.prefix);
        self.descriptions.apply(tool.name, &mut entry);
        if callers.are_named() && !tool.is_about_spaces {
            let schema = Arc::make_mut(&mut entry.input_schema);
            schema["properties"][ORGANIZATION] = organization_schema(&self.prefix);
        }
        entry
    }
}
