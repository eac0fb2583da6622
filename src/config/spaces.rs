//! The settings of each space: one that `BACKLOG_DOMAIN` gives, or several that `BACKLOG_ORG_<NAME>_DOMAIN` give.

use std::collections::BTreeSet;

use super::{BadSetting, Env, Fence, SecretSource, SpaceUrl};

/// How the variables of a named space start.
pub const NAMED_SPACE: &str = "BACKLOG_ORG_";
/// How they end. Those of the only space are `BACKLOG` with the same endings.
const ENDINGS: [&str; 5] = ["_DOMAIN", "_API_KEY", "_API_KEY_SECRET_ID", "_API_KEY_IN", "_PROJECTS"];
const DEFAULT_SPACE: &str = "BACKLOG_DEFAULT_ORG";
pub(super) const FENCE: &str = "BACKLOG_PROJECTS";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPlacement {
    Header,
    Query,
}

#[derive(Debug)]
pub struct SpaceSettings {
    /// The `<NAME>` in its variables, where it has one.
    pub name: Option<String>,
    pub url: SpaceUrl,
    pub api_key: SecretSource,
    pub key_placement: KeyPlacement,
    pub fence: Fence,
}

impl SpaceSettings {
    /// The variable that holds its key as plain text.
    pub fn key_variable(&self) -> String {
        variable(self.name.as_deref(), "_API_KEY")
    }
}

/// At least one space, and the default one first. Named spaces replace the one of `BACKLOG_DOMAIN`.
pub(super) fn read(env: &Env) -> Result<Vec<SpaceSettings>, BadSetting> {
    let mut names = names(env)?;
    if names.is_empty() {
        return Ok(vec![space(env, None)?]);
    }
    let default = default_name(env, &names)?;
    names.sort_by_key(|name| *name != default);
    let mut spaces: Vec<_> = names.iter().map(|name| space(env, Some(name))).collect::<Result<_, _>>()?;
    settle_fences(env, &mut spaces)?;
    Ok(spaces)
}

fn variable(space: Option<&str>, ending: &str) -> String {
    match space {
        Some(name) => format!("{NAMED_SPACE}{name}{ending}"),
        None => format!("BACKLOG{ending}"),
    }
}

fn names(env: &Env) -> Result<Vec<&str>, BadSetting> {
    let (mut names, mut stray) = (BTreeSet::new(), None);
    for variable in env.names() {
        let Some(rest) = variable.strip_prefix(NAMED_SPACE) else { continue };
        match ENDINGS.iter().find_map(|ending| rest.strip_suffix(ending)) {
            Some(name) if !name.is_empty() => drop(names.insert(name)),
            _ => stray = Some(variable),
        }
    }
    match stray {
        // A misspelt `_PROJECTS` would leave its space open.
        Some(stray) if !names.is_empty() => {
            let problem = format!("is no setting of a space, whose names end in {}", ENDINGS.join(", "));
            Err(BadSetting::new(stray, problem, ""))
        }
        _ => Ok(names.into_iter().collect()),
    }
}

fn default_name<'a>(env: &Env, names: &[&'a str]) -> Result<&'a str, BadSetting> {
    let wanted = env.get(DEFAULT_SPACE).unwrap_or_default();
    names.iter().copied().find(|name| *name == wanted).ok_or_else(|| {
        let problem = format!("must name the space of a call that names none: one of {}", names.join(", "));
        BadSetting::new(DEFAULT_SPACE, problem, "ACME")
    })
}

fn space(env: &Env, name: Option<&str>) -> Result<SpaceSettings, BadSetting> {
    const EXAMPLE_DOMAIN: &str = "acme.backlog.com";
    let [domain, key, stored_key, key_in, projects] = ENDINGS.map(|ending| variable(name, ending));
    let url = env.parse(&domain, EXAMPLE_DOMAIN, str::parse)?;
    let url = url.ok_or_else(|| BadSetting::new(&domain, "is not set", EXAMPLE_DOMAIN))?;
    let api_key = SecretSource::read(env, &key)?.ok_or_else(|| {
        let problem = format!("is not set, and neither is {stored_key}");
        BadSetting::new(&key, problem, "<the key from Backlog's Personal Settings, API>")
    })?;
    Ok(SpaceSettings {
        name: name.map(str::to_owned),
        url,
        api_key,
        key_placement: env
            .choice(&key_in, &[("header", KeyPlacement::Header), ("query", KeyPlacement::Query)])?,
        fence: fence(env, &projects)?.unwrap_or(Fence::Open),
    })
}

fn fence(env: &Env, variable: &str) -> Result<Option<Fence>, BadSetting> {
    env.parse(variable, "WEB,API", str::parse)
}

/// Whether this is the name of a space's fence.
pub fn is_fence_variable(name: &str) -> bool {
    name == FENCE || space_fenced_by(name).is_some()
}

fn space_fenced_by(variable: &str) -> Option<&str> {
    variable.strip_prefix(NAMED_SPACE)?.strip_suffix("_PROJECTS")
}

/// `env` with a second fence around the space that the variable `name` is for. Only what both allow is left.
pub fn narrowed(env: Env, name: &str, keys: &str) -> Result<Env, BadSetting> {
    let refusal = |problem: &str| BadSetting::new(name, problem, "WEB,API");
    let added: Fence = keys.parse().map_err(|problem: String| refusal(&problem))?;
    if space_fenced_by(name).is_some_and(|space| env.get(&variable(Some(space), "_DOMAIN")).is_none()) {
        return Err(refusal("fences a space that is not set up"));
    }
    // The default space's fence has two names.
    let of_default = [FENCE.to_owned(), variable(env.get(DEFAULT_SPACE).as_deref(), "_PROJECTS")];
    let in_use = of_default.iter().find(|variable| env.get(variable).is_some());
    let target = in_use.filter(|_| of_default.iter().any(|own| own == name)).map_or(name, String::as_str);
    match fence(&env, target)?.unwrap_or(Fence::Open).narrowed(&added) {
        Fence::Only(keys) if keys.is_empty() => Err(refusal(&format!(
            "can only narrow, and has no project that the environment's {target} allows"
        ))),
        both => Ok(env.with(target, &both.to_string())),
    }
}

/// `BACKLOG_PROJECTS` fences the default space. Once any space has a fence, each must say what its own is.
fn settle_fences(env: &Env, spaces: &mut [SpaceSettings]) -> Result<(), BadSetting> {
    let mut variables: Vec<_> =
        spaces.iter().map(|space| variable(space.name.as_deref(), "_PROJECTS")).collect();
    if let Some(fence) = fence(env, FENCE)? {
        if env.get(&variables[0]).is_some() {
            let problem = format!("and {FENCE} both fence the default space; keep one");
            return Err(BadSetting::new(&variables[0], problem, "WEB,API"));
        }
        spaces[0].fence = fence;
        variables[0] = FENCE.to_owned();
    }
    let any_is_fenced = spaces.iter().any(|space| !space.fence.is_open());
    match variables.iter().find(|variable| env.get(variable).is_none()) {
        Some(unset) if any_is_fenced => {
            let problem =
                "is not set, though another space has a fence. List its projects, or give * for all";
            Err(BadSetting::new(unset, problem, "WEB,API"))
        }
        _ => Ok(()),
    }
}
