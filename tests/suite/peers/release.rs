//! The files that `scripts/package` wrote to `dist/`, unpacked as a user would.

use std::path::{Path, PathBuf};

use tokio::process::Command;

/// The one file of the release whose name ends so.
pub fn file(ending: &str) -> PathBuf {
    let files = std::fs::read_dir("dist").expect("scripts/package has run").map(|file| file.unwrap().path());
    let found: Vec<_> = files.filter(|path| path.to_string_lossy().ends_with(ending)).collect();
    assert_eq!(found.len(), 1, "{ending}: {found:?}");
    found[0].canonicalize().unwrap()
}

pub fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// What a command printed to both streams. It must succeed.
pub async fn printed(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{:?}: {printed}", command.as_std().get_program());
    printed
}

pub struct LambdaBundle {
    pub folder: PathBuf,
}

impl LambdaBundle {
    /// `name` keeps one test's copy apart from another's.
    pub fn unpack(name: &str) -> Self {
        let parent = empty_folder(name);
        unzip(&file("backlog-mcp-lambda.zip"), &parent);
        Self { folder: parent.join("backlog-mcp-lambda") }
    }

    /// Unpacks the function as Lambda does, keeping each file's mode.
    pub fn bootstrap(&self) -> PathBuf {
        let task = self.folder.with_file_name("task");
        unzip(&self.folder.join("function.zip"), &task);
        task.join("bootstrap")
    }
}

/// In a process of its own: Linux will not run a program that another test's fork still holds open for writing.
fn unzip(archive: &Path, folder: &Path) {
    let unzipped = std::process::Command::new("unzip").arg("-q").arg(archive).arg("-d").arg(folder).status();
    assert!(unzipped.expect("unzip is on PATH").success(), "{archive:?}");
}
