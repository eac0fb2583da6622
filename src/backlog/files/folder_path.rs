//! The path of a folder among a project's shared files.

use std::fmt;

/// The names from a project's top folder down. None of them can lead out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FolderPath(pub(super) Vec<String>);

impl FolderPath {
    /// `None` if a name is `..` or holds a control character, which a URL would drop.
    pub fn parse(path: &str) -> Option<Self> {
        let names: Vec<_> =
            path.split(['/', '\\']).filter(|name| !["", "."].contains(&name.trim())).collect();
        let is_safe = |name: &&str| name.trim() != ".." && !name.contains(char::is_control);
        names.iter().all(is_safe).then(|| Self(names.into_iter().map(str::to_owned).collect()))
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub(super) fn child(&self, name: &str) -> Option<Self> {
        Self::parse(&format!("{self}{name}")).filter(|child| child != self)
    }
}

/// As Backlog writes a file's `dir`: `/設計/画面/`.
impl fmt::Display for FolderPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("/")?;
        self.0.iter().try_for_each(|name| write!(f, "{name}/"))
    }
}
