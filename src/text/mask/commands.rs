//! Passwords on a command line, which have no name before them: `curl -u taro:…` and `mysql -p…`.

use std::ops::Range;

use super::places::Place;

/// An option is this near to its program's name, in bytes.
const FARTHEST: usize = 200;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let options = memchr::memmem::find_iter(text.as_bytes(), " -");
    options.filter_map(|at| password_of_option(text, at)).collect()
}

fn password_of_option(text: &str, at: usize) -> Option<Range<usize>> {
    let lead = &text[text.ceil_char_boundary(at.saturating_sub(FARTHEST))..at];
    // A backslash carries a command on to the next line.
    let lead = lead.replace("\\\r\n", "").replace("\\\n", "");
    let command = lead.rsplit(['\n', '|', '。']).next().unwrap_or_default();
    let is_given_to = |program: &str| command.contains(program);
    let option = &text[at..text.floor_char_boundary(at + FARTHEST)];
    let is_in_word = |c: char| c.is_ascii_graphic() && !"\"'`".contains(c);
    let rest = match option.strip_prefix(" -u ").or_else(|| option.strip_prefix(" --user ")) {
        Some(login) if is_given_to("curl") => {
            let login = login.trim_start_matches(['"', '\'']);
            login.trim_start_matches(|c| is_in_word(c) && c != ':').strip_prefix(':')?
        }
        _ if command.ends_with("sshpass") => option.strip_prefix(" -p")?.trim_start_matches([' ', '"', '\'']),
        _ => option.strip_prefix(" -p").filter(|_| is_given_to("mysql"))?.trim_start_matches(['"', '\'']),
    };
    let (start, value) = (at + option.len() - rest.len(), rest.split(|c| !is_in_word(c)).next()?);
    // Docker's `-p3306:3306` is a port.
    (!value.contains(':') && Place::Setting.holds_a_secret(value)).then_some(start..start + value.len())
}
