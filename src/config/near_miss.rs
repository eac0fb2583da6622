//! Variables that look like a fence or a level of access, and are neither. Ignoring one would start the server
//! with more reach than was meant, so it stops start-up.
//!
//! | Name | Read as |
//! |---|---|
//! | `BACKLOG_PROJECT`, `backlog_projects`, `BacklogAccess` | A slip, and always refused |
//! | `BACKLOG_PROJECT_KEY`, `BACKLOG_ALLOWED_PROJECTS` | Perhaps another program's. Refused unless ours is set too. |
//! | `BACKLOG_ACCESS_TOKEN`, `BACKLOG_DEFAULT_PROJECT` | None of ours |

use strsim::osa_distance;
use unicode_normalization::UnicodeNormalization;

use super::spaces::{FENCE, is_fence_variable};
use super::{BadSetting, Env};

pub(super) const ACCESS: &str = "BACKLOG_ACCESS";
/// Words that people add to a name without changing what they mean by it.
const PADDING: [&str; 7] = ["KEY", "KEYS", "ID", "IDS", "LIST", "LEVEL", "MODE"];
/// Words that give a name another meaning, as in the key of a tool's description.
const OTHER_MEANING: [&str; 2] = ["TOOL", "DEFAULT"];
/// What stands before one of these only says whose it is, as in `BACKLOG_ORG_PROJECT_API_KEY`.
const OTHER_SETTINGS: [&str; 5] = ["API", "TOKEN", "SECRET", "DOMAIN", "URL"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NearMiss {
    /// The variable, with up to two letters wrong.
    Slip(&'static str),
    /// Other words for the variable.
    Paraphrase(&'static str),
}

impl NearMiss {
    fn of(name: &str) -> Option<Self> {
        if name == ACCESS || is_fence_variable(name) {
            return None;
        }
        let plain = name.nfkc().collect::<String>().to_uppercase();
        let words: Vec<_> =
            plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let is_padded = words.last().is_some_and(|last| PADDING.contains(last));
        let is_slip = |meant: &&str| osa_distance(&words.concat(), &meant.replace('_', "")) <= 2;
        if let Some(meant) = [FENCE, ACCESS].into_iter().find(is_slip).filter(|_| !is_padded) {
            return Some(Self::Slip(meant));
        }
        if osa_distance(words.first()?, "BACKLOG") > 1
            || words.iter().any(|word| OTHER_MEANING.contains(word))
        {
            return None;
        }
        words.iter().rev().take_while(|word| !OTHER_SETTINGS.contains(word)).find_map(|word| match *word {
            "ACCESS" => Some(Self::Paraphrase(ACCESS)),
            "PROJ" | "PROJS" | "PRJ" => Some(Self::Paraphrase(FENCE)),
            word => (osa_distance(word, "PROJECTS") <= 2).then_some(Self::Paraphrase(FENCE)),
        })
    }
}

pub fn is_near_miss(name: &str) -> bool {
    NearMiss::of(name).is_some()
}

pub(super) fn refuse_any(env: &Env) -> Result<(), BadSetting> {
    let is_set = |meant| env.names().any(|name| name == meant || (meant == FENCE && is_fence_variable(name)));
    for name in env.names() {
        let (meant, cure) = match NearMiss::of(name) {
            Some(NearMiss::Slip(meant)) => (meant, "Rename or remove it"),
            Some(NearMiss::Paraphrase(meant)) if !is_set(meant) => {
                (meant, "Rename it, or if it is another program's, set ours as well")
            }
            _ => continue,
        };
        return Err(BadSetting {
            name: name.to_owned(),
            problem: format!("is no setting, but resembles {meant}. {cure}"),
            example: format!("{meant}={}", if meant == FENCE { "WEB,API (or * for all)" } else { "read" }),
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::NearMiss::{self, Paraphrase, Slip};
    use super::{ACCESS, FENCE};

    #[test]
    fn a_name_is_a_slip_a_paraphrase_or_none_of_ours() {
        for (names, wanted) in [
            (
                "BACKLOG_PROJECT BACKLOG_PORJECTS BAKLOG_PROJECTS backlog_projects BacklogProjects",
                Some(Slip(FENCE)),
            ),
            ("BACKLOG-PROJECTS BACKLOG__PROJECTS ＢＡＣＫＬＯＧ＿ＰＲＯＪＥＣＴＳ", Some(Slip(FENCE))),
            ("BACKLOG_ACESS BACKLOG_ACCES BacklogAccess", Some(Slip(ACCESS))),
            ("BACKLOG_PROJECT_KEYS BACKLOG_PROJECT_ID BACKLOG_ALLOWED_PROJECTS", Some(Paraphrase(FENCE))),
            ("BACKLOG_MCP_PROJECTS BACKLOG_ACME_PROJECTS BACKLOG_ORG_ACME_PROJECT", Some(Paraphrase(FENCE))),
            ("BACKLOG_PROJECTS_ALLOWED BACKLOG_PROJECT_FILTER BACKLOG_PROJECT_NAME", Some(Paraphrase(FENCE))),
            ("BACKLOG_ACCESS_LEVEL BACKLOG_MCP_ACCESS", Some(Paraphrase(ACCESS))),
            ("BACKLOG_PROJECTS BACKLOG_ORG_A_PROJECTS BACKLOG_ACCESS BACKLOG_ORG_PROJECT_API_KEY", None),
            ("BACKLOG_ACCESS_TOKEN BACKLOG_DEFAULT_PROJECT BACKLOG_MCP_TOOL_GET_ISSUES_PROJECT_ID", None),
            ("PROJECTS GOOGLE_CLOUD_PROJECT AWS_ACCESS_KEY_ID _", None),
        ] {
            for name in names.split(' ') {
                assert_eq!(NearMiss::of(name), wanted, "{name}");
            }
        }
    }
}
