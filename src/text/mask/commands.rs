//! Passwords on a command line, which have no name before them: `curl -u taro:…` and `mysql -p…`.

use std::ops::Range;

use super::places::Place;
use super::values::place_in;

/// An option is this near to its program's name, in bytes.
const FARTHEST: usize = 200;
/// The options that take a password as the next word, and their programs.
const OPTIONS: [(&str, &str); 5] = [
    (" -a ", "redis-cli"),
    (" -p ", "login mongo mongosh mongodump mongorestore"),
    (" --password ", "login mongo mongosh mongodump mongorestore svn wget"),
    (" -P ", "sqlcmd bcp zip unzip"),
    (" -w ", "ldapsearch ldapadd ldapmodify"),
];
/// These take `login/password@database`.
const ORACLE_PROGRAMS: [&str; 4] = ["sqlplus ", "sqlldr ", "expdp ", "impdp "];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    // Most texts are one word, and preparing the searches below would be all that they cost.
    if !text.contains(' ') {
        return Vec::new();
    }
    let places_of = |words: &'static str| memchr::memmem::find_iter(text.as_bytes(), words);
    let of_options = places_of(" -").filter_map(|at| password_of_option(text, at));
    let of_oracle =
        ORACLE_PROGRAMS.into_iter().flat_map(places_of).filter_map(|at| password_of_oracle(text, at));
    of_options.chain(of_oracle).filter(|at| Place::Setting.holds_a_secret(&text[at.clone()])).collect()
}

fn password_of_option(text: &str, at: usize) -> Option<Range<usize>> {
    let option = &text[at..text.floor_char_boundary(at + FARTHEST)];
    let command = || command_before(text, at);
    let takes_password = |programs: &str| {
        let command = command();
        let mut words = command.rsplit([';', '&']).next().unwrap_or_default().split(|c| !is_in_word(c));
        words.any(|word| programs.split(' ').any(|program| word == program))
    };
    let next_word = OPTIONS
        .iter()
        .find_map(|(name, programs)| option.strip_prefix(name).filter(|_| takes_password(programs)));
    let rest = match option.strip_prefix(" -u ").or_else(|| option.strip_prefix(" --user ")) {
        Some(login) if command().contains("curl") => {
            let login = login.trim_start_matches(['"', '\'']);
            login.trim_start_matches(|c| is_in_word(c) && c != ':').strip_prefix(':')?
        }
        _ => match next_word.filter(|word| !word.starts_with('-')) {
            Some(word) => word.trim_start_matches(['"', '\'']),
            None => joined_to_option(option.strip_prefix(" -p")?, &command())?,
        },
    };
    let value = rest.split(|c| !is_in_word(c)).next()?;
    // Docker's `-p3306:3306` is a port.
    (!value.contains(':')).then(|| place_in(text, value))
}

/// What follows `-p`, where that is a password. After a space, mysql takes the name of a database.
fn joined_to_option<'a>(rest: &'a str, command: &str) -> Option<&'a str> {
    if command.ends_with("sshpass") {
        Some(rest.trim_start_matches([' ', '"', '\'']))
    } else {
        command.contains("mysql").then(|| rest.trim_start_matches(['"', '\'']))
    }
}

fn password_of_oracle(text: &str, at: usize) -> Option<Range<usize>> {
    let command = &text[at..text.floor_char_boundary(at + FARTHEST)];
    let mut words = command.split(' ').skip(1);
    let (login, rest) = words.find(|word| !word.starts_with('-'))?.split_once('/')?;
    let value = rest.trim_start_matches('"').split(|c| !is_in_word(c) || c == '@').next()?;
    // `/nolog` has no login, and `@scripts/init.sql` is a file.
    login.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| place_in(text, value))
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
