//! The passage of a text that shows why it matched.

use super::fold::unfolded_offset;
use super::matcher::Field;
use super::passage::passage;
use super::scorer::Scorer;

impl Scorer<'_> {
    /// The passage of `body` that holds the most of the query, or else its start.
    pub fn excerpt(&self, body: &str, chars: usize) -> String {
        let field = Field::new(body);
        let has_headline = self.terms.iter().any(|term| term.is_headline() && !term.weak);
        let mut hits = Vec::new();
        for (at, term) in self.terms.iter().enumerate() {
            if !term.weak && (term.is_headline() || !has_headline) {
                let found = self
                    .matchers_for(at, field.language)
                    .flat_map(|(_, matcher)| matcher.hits(&field, usize::MAX));
                hits.extend(found.map(|hit| (hit.place.start, at)));
            }
        }
        hits.sort_unstable();
        let terms_near = |first: &usize| {
            let end = hits[*first].0 + chars * 3 / 4;
            let near = hits[*first..].iter().take_while(|(place, _)| *place < end);
            let mut terms: Vec<_> = near.map(|(_, term)| term).collect();
            terms.sort_unstable();
            terms.dedup();
            terms.len()
        };
        let best = (0..hits.len()).rev().max_by_key(terms_near);
        let at = best.map_or(0, |first| unfolded_offset(body, hits[first].0));
        passage(body, start_before(body, at, chars / 4), chars)
    }
}

/// The start of the sentence, or failing that of a word, at most `bytes` before `at`.
fn start_before(text: &str, at: usize, bytes: usize) -> usize {
    let earliest = text.floor_char_boundary(at.saturating_sub(bytes));
    if earliest == 0 {
        return 0;
    }
    let lead = &text[earliest..at];
    let mark = lead.rmatch_indices(['\n', '。']).next().or_else(|| lead.match_indices(' ').next());
    mark.map_or(earliest, |(at, mark)| earliest + at + mark.len())
}
