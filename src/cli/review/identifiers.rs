//! The names that a diff uses, by which a review finds their definitions in design documents.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::passages::code_words;

const MAX_IDENTIFIERS: usize = 60;
const MAX_LINES: usize = 20_000;
/// A longer line is generated or minified.
const MAX_LINE_BYTES: usize = 500;
const MAX_NAME_BYTES: usize = 100;

/// Those in string literals come first, since a message's id or a table's name stands there, and then the most used.
pub fn in_diff(diff: &str) -> Vec<String> {
    let is_changed =
        |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("+++ ") && !line.starts_with("--- ");
    let is_import = |line: &str| {
        ["import ", "use ", "package ", "using ", "from ", "#include"]
            .iter()
            .any(|word| line.trim_start().starts_with(word))
    };
    let lines = diff.lines().filter(is_changed).map(|line| &line[1..]);
    let mut uses: HashMap<String, (bool, usize)> = HashMap::new();
    for line in lines.filter(|line| line.len() <= MAX_LINE_BYTES && !is_import(line)).take(MAX_LINES) {
        for (index, piece) in line.split(['"', '\'']).enumerate() {
            let is_literal = index % 2 == 1;
            // In code a full stop joins two names, and in a literal it is part of one.
            for word in if is_literal { code_words(piece) } else { code_words(&piece.replace('.', " ")) } {
                let (in_literal, count) = uses.entry(word).or_default();
                (*in_literal, *count) = (*in_literal || is_literal, *count + 1);
            }
        }
    }
    // What looks like a secret must not travel, even to our own server.
    uses.retain(|word, _| word.len() <= MAX_NAME_BYTES && crate::text::mask::hidden_parts(word).is_empty());
    let mut names = Vec::from_iter(uses);
    names.sort_by(|(a, a_uses), (b, b_uses)| (Reverse(a_uses), a).cmp(&(Reverse(b_uses), b)));
    names.into_iter().take(MAX_IDENTIFIERS).map(|(name, _)| name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_changed_lines_give_their_names_with_literals_first() {
        let diff = "+++ b/order_form.rs\n+use crate::old_name;\n unchangedName\n+if form.shipTo == ship_date { fail(\"errors.stock\") }\n-shipTo\n";
        assert_eq!(super::in_diff(diff), ["errors.stock", "shipTo", "ship_date"]);
    }
}
