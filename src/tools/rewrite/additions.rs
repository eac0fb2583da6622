//! What each writer of a race added, so that an addition is put back once however many writers owe it.
//!
//! ```text
//! three writers add x, y and z to A     we owe A → A+x+z, and someone has already made A+y+x
//! line by line, that gives A+y+x+x+z    knowing that x and z are two additions, it gives A+y+x+z
//! ```
//!
//! Single lines would not do, since two additions may share one, such as `- 必須`.

/// Runs of whole lines, each line with its LF. None is made of others.
#[derive(Clone, Default)]
pub struct Additions(Vec<String>);

impl Additions {
    /// With these runs too, the earliest first. One that only joins known ones came from putting them back.
    pub fn and(&self, runs: impl IntoIterator<Item = String>) -> Self {
        let mut all = self.clone();
        for run in runs {
            if !all.pieces(&run).all(|piece| all.0.iter().any(|known| known == piece)) {
                all.0.push(run);
            }
        }
        all
    }

    /// `new` without the additions to `old` that `now` has too.
    pub fn without_those_in(&self, old: &str, now: &str, new: &str) -> String {
        let [old, now, mut new] = [old, now, new].map(|text| Vec::from_iter(self.pieces(text)));
        for addition in &self.0 {
            let count = |pieces: &[&str]| pieces.iter().filter(|piece| *piece == addition).count();
            for _ in count(&old)..count(&now).min(count(&new)) {
                new.iter().rposition(|piece| piece == addition).map(|at| new.remove(at));
            }
        }
        new.concat()
    }

    /// A text as its additions, the longest that fits at each line, and its other lines.
    fn pieces<'a>(&self, mut text: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || {
            let addition = self.0.iter().filter(|run| text.starts_with(*run)).map(String::len).max();
            let (piece, rest) = text.split_at(addition.or(text.split_inclusive('\n').next().map(str::len))?);
            text = rest;
            Some(piece)
        })
    }
}
