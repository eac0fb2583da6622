//! Passwords on a command line, which have no name before them: `curl -u taro:…` and `mysql -p…`.

use std::cell::LazyCell;
use std::ops::Range;

use super::names::ends_with_name;
use super::places::Place;
use super::surroundings::is_hiragana;
use super::values::{place_in, runs};

/// An option is this near to its program's name, in bytes.
const FARTHEST: usize = 200;
const SPACES: [char; 2] = [' ', '　'];
const QUOTES: [char; 2] = ['"', '\''];
/// The options that take a password, and their programs.
const OPTIONS: [(&str, &str); 5] = [
    ("-a", "redis-cli"),
    ("-p", "login mongo mongosh mongodump mongorestore"),
    ("--password", "login mongo mongosh mongodump mongorestore svn wget"),
    ("-P", "sqlcmd bcp zip unzip"),
    ("-w", "ldapsearch ldapadd ldapmodify"),
];
/// `login` is a command only after one of these.
const BEFORE_LOGIN: [&str; 7] = ["docker", "podman", "registry", "az", "cf", "oc", "oras"];
/// After an option, these show that a sentence speaks of it.
const WORDS_FOR_AN_OPTION: [&str; 5] = ["flag", "option", "argument", "parameter", "switch"];
/// These take `login/password@database`.
const ORACLE_PROGRAMS: [&str; 4] = ["sqlplus", "sqlldr", "expdp", "impdp"];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let options = memchr::memchr_iter(b'-', text.as_bytes()).filter(|at| text[..*at].ends_with(SPACES));
    let mut values = Vec::from_iter(options.filter_map(|at| password_of_option(text, at)));
    if text.contains('/') {
        let words = runs(text, "expdp".len(), |byte| byte.is_ascii_alphabetic());
        let programs =
            words.filter(|word| ORACLE_PROGRAMS.iter().any(|name| ends_with_name(&text[word.clone()], name)));
        values.extend(programs.filter_map(|program| password_of_oracle(text, program.start)));
    }
    let secrets = values.into_iter().filter(|value| Place::Setting.holds_a_secret(value));
    secrets.map(|value| place_in(text, value)).collect()
}

fn password_of_option(text: &str, at: usize) -> Option<&str> {
    let option = &text[at..text.floor_char_boundary(at + FARTHEST)];
    let command = LazyCell::new(|| command_before(text, at));
    let of_a_listed_program = OPTIONS
        .iter()
        .find_map(|(name, programs)| option.strip_prefix(name).filter(|_| runs_any(&command, programs)));
    let login = option.strip_prefix("-u ").or_else(|| option.strip_prefix("--user "));
    let rest = match (login, of_a_listed_program) {
        (Some(login), _) if command.contains("curl") => {
            let login = login.trim_start_matches(SPACES).trim_start_matches(QUOTES);
            login.trim_start_matches(|c| is_in_word(c) && c != ':').strip_prefix(':')?
        }
        (_, Some(rest)) => rest.strip_prefix('=').unwrap_or(rest).trim_start_matches(SPACES),
        // A later `-p` belongs to the program that sshpass runs.
        _ if option.starts_with("-p") && command.trim_end().ends_with("sshpass") => {
            option[2..].trim_start_matches(SPACES)
        }
        // After a space, mysql takes the name of a database.
        _ => option.strip_prefix("-p").filter(|_| command.contains("mysql"))?,
    };
    let value = rest.trim_start_matches(QUOTES).split(|c| !is_in_word(c)).next()?;
    // Docker's `-p 3306:3306`.
    let is_port =
        value.rsplit_once(':').is_some_and(|(_, port)| port.starts_with(|c: char| c.is_ascii_digit()));
    let is_next_option = login.is_none() && rest.starts_with('-');
    (!is_port && !is_next_option && !WORDS_FOR_AN_OPTION.contains(&value)).then_some(value)
}

/// Whether the last command in `line` runs one of `programs`, however its path is written.
fn runs_any(line: &str, programs: &str) -> bool {
    let command = line.rsplit("&&").next().and_then(|rest| rest.rsplit("; ").next()).unwrap_or_default();
    // In 「zip を wget -P …」, the name after the particle starts another command.
    let mut after_particles =
        command.rmatch_indices(is_hiragana).map(|(at, kana)| &command[at + kana.len()..]);
    let last = after_particles.find(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()));
    let command = last.unwrap_or(command).to_ascii_lowercase();
    let words = Vec::from_iter(command.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()));
    words.iter().enumerate().any(|(at, word)| {
        let name =
            word.rsplit(['/', '\\', '(', '>', '}']).next().unwrap_or_default().trim_end_matches(".exe");
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        let is_run = if name == "login" { BEFORE_LOGIN.contains(&before) } else { before != "--name" };
        is_run && programs.split(' ').any(|program| program == name)
    })
}

fn password_of_oracle(text: &str, at: usize) -> Option<&str> {
    let near = &text[at..text.floor_char_boundary(at + FARTHEST)];
    let is_end = |at: &usize| !near[..*at].trim_end_matches('\r').ends_with('\\');
    let end = near.match_indices('\n').map(|(at, _)| at).find(is_end).unwrap_or(near.len());
    let words = near[..end].split_whitespace().skip(1).map(|word| word.trim_start_matches(['\\', '"', '\'']));
    // Other settings, such as `parfile=conf/import.par`, name files.
    let mut operands = words.filter_map(|word| match word.split('/').next()?.split_once('=') {
        Some((name, _)) => name.eq_ignore_ascii_case("userid").then(|| &word[name.len() + 1..]),
        None => Some(word).filter(|word| !word.is_empty() && !word.starts_with('-')),
    });
    let (login, rest) = operands.next()?.trim_start_matches(QUOTES).split_once('/')?;
    let mut parts = rest.trim_start_matches(['\\', '"', '\'']).split(|c| !is_in_word(c) || "@\\".contains(c));
    let value = parts.next()?;
    // `sqlplus input/output must be…` and 「expdp export/import の手順」 are sentences.
    let goes_on =
        |word: &str| word.starts_with('の') || (word != "as" && word.bytes().all(|b| b.is_ascii_lowercase()));
    let is_in_prose =
        value == rest && !Place::InText.holds_a_secret(value) && operands.next().is_some_and(goes_on);
    // `/nolog` has no login, and `@scripts/init.sql` is a file.
    let is_login = login.starts_with(|c: char| c.is_ascii_alphabetic()) && !value.ends_with(".sql");
    (is_login && !is_in_prose).then_some(value)
}

/// From the start of a command up to `at`. A backslash carries it on to the next line.
fn command_before(text: &str, at: usize) -> String {
    let lead = &text[text.ceil_char_boundary(at.saturating_sub(FARTHEST))..at];
    let lead = lead.replace("\\\r\n", "").replace("\\\n", "");
    lead.rsplit(['\n', '|', '。']).next().unwrap_or_default().to_owned()
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_graphic() && !"\"'`".contains(c)
}
