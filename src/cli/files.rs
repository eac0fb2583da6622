//! Files of settings, which only the local program reads, and the one that overrides descriptions.

use std::io::ErrorKind;
use std::path::Path;

use serde_json::{Map, Value};

use crate::config::{DESCRIPTION, Env, Warning};

/// In the home directory. The first that exists is the one that counts.
const DESCRIPTION_FILES: [&str; 4] = [
    ".backlog-mcp-serverrc",
    ".backlog-mcp-serverrc.json",
    ".backlog-mcp-serverrc.yaml",
    ".backlog-mcp-serverrc.yml",
];

pub struct File {
    pub text: String,
    /// Whether some bytes were not UTF-8, or UTF-16 after its mark.
    pub is_garbled: bool,
}

/// `None` where there is no such file. Python's users often have a directory named `.env`.
pub fn read(path: &Path, warnings: &mut Vec<Warning>) -> Option<File> {
    match std::fs::read(path) {
        Ok(bytes) => {
            let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
            Some(File { text: text.into_owned(), is_garbled })
        }
        Err(error) if error.kind() == ErrorKind::NotFound || path.is_dir() => None,
        Err(error) => {
            warnings.push(Warning::UnusableFile { path: path.into(), problem: error.to_string() });
            None
        }
    }
}

/// `env` with the description file's texts, as the variables that they stand for, where it has none of its own.
pub fn descriptions_beneath(mut env: Env, warnings: &mut Vec<Warning>) -> Env {
    let Some(home) = std::env::home_dir() else { return env };
    let Some(path) = DESCRIPTION_FILES.iter().map(|name| home.join(name)).find(|path| path.is_file()) else {
        return env;
    };
    let Some(file) = read(&path, warnings) else { return env };
    match parse(&file) {
        Ok(texts) => {
            for (key, text) in texts {
                env = env.with_default(&format!("{DESCRIPTION}{key}"), text.as_str().unwrap_or_default());
            }
        }
        Err(problem) => warnings.push(Warning::UnusableFile { path, problem }),
    }
    env
}

/// Whatever its name. YAML alone would refuse a repeated key, which JSON allows.
fn parse(file: &File) -> Result<Map<String, Value>, String> {
    if file.is_garbled {
        return Err("it is not UTF-8".into());
    }
    match serde_json::from_str(&file.text).or_else(|_| serde_saphyr::from_str(&file.text)) {
        Ok(Value::Object(texts)) => Ok(texts),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(_) => Err("it must map keys to texts".into()),
        Err(error) => Err(match error.location() {
            Some(place) => format!("it is not valid JSON or YAML at line {}", place.line()),
            None => "it is not valid JSON or YAML".into(),
        }),
    }
}
