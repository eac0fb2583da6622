//! Which tools a deployment offers. One rule decides both what is listed and what can be called.

use std::sync::OnceLock;

use super::areas::{TOOLSETS, place_in_listing};
use super::{Failure, Tool};
use crate::backlog::{Caller, Error};
use crate::config::{BadSetting, Config};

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

pub struct Catalogue {
    tools: Vec<Tool>,
    toolsets: Vec<String>,
    disabled: Vec<&'static str>,
    prefix: String,
    /// For each level of access, the listing behind a fence and the one without.
    listings: [[OnceLock<Vec<rmcp::model::Tool>>; 2]; 3],
}

impl Catalogue {
    pub fn new(tools: Vec<Tool>, config: &Config) -> Result<Self, BadSetting> {
        let known = TOOLSETS.map(|toolset| toolset.0);
        if !config.toolsets.iter().all(|name| name == "all" || known.contains(&name.as_str())) {
            let problem = format!("must be all, or some of {}", known.join(", "));
            return Err(BadSetting { name: "ENABLE_TOOLSETS", problem, example: "issue,document" });
        }
        // A misspelt name would leave on the very tool that was meant to be off.
        let prefix = config.prefix.to_ascii_lowercase();
        let named = |name: &String| {
            tools
                .iter()
                .map(|tool| tool.name)
                .find(|tool| tool == name || name.strip_prefix(&prefix) == Some(tool))
        };
        let disabled =
            config.disabled_tools.iter().map(named).collect::<Option<_>>().ok_or_else(|| BadSetting {
                name: "DISABLE_TOOLS",
                problem: "names a tool that does not exist; docs/tools.md lists them".into(),
                example: "get_users,get_space_activities",
            })?;
        let toolsets = if config.toolsets.iter().any(|name| name == "all") {
            Vec::new()
        } else {
            config.toolsets.clone()
        };
        Ok(Self { tools, toolsets, disabled, prefix: config.prefix.clone(), listings: Default::default() })
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The tool of this name, offered or not.
    pub fn find(&self, name: &str) -> Option<&Tool> {
        let name = name.strip_prefix(&self.prefix)?;
        self.tools.iter().find(|tool| tool.name == name)
    }

    pub fn offers(&self, tool: &Tool, caller: &Caller) -> Result<(), Failure> {
        if tool.access > caller.access() {
            Err(Failure::Withheld(format!(
                "it needs BACKLOG_ACCESS={}, and this server has {}",
                tool.access,
                caller.access()
            )))
        } else if !self.toolsets.is_empty() && !self.toolsets.iter().any(|name| name == tool.toolset) {
            Err(Failure::Withheld(format!("ENABLE_TOOLSETS leaves out {}", tool.toolset)))
        } else if self.disabled.contains(&tool.name) {
            Err(Failure::Withheld("DISABLE_TOOLS names it".into()))
        } else if tool.is_unfenced && !caller.fence().is_open() {
            Err(Error::Fenced.into())
        } else {
            Ok(())
        }
    }

    pub fn listing(&self, caller: &Caller) -> &[rmcp::model::Tool] {
        self.listings[caller.access() as usize][usize::from(caller.fence().is_open())].get_or_init(|| {
            let mut offered: Vec<_> =
                self.tools.iter().filter(|tool| self.offers(tool, caller).is_ok()).collect();
            offered.sort_by_key(|tool| place_in_listing(tool));
            offered.into_iter().map(|tool| tool.listing(&self.prefix)).collect()
        })
    }
}
