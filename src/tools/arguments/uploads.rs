//! Files that come with a call, to be attached to what it writes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Line;
use crate::backlog::{Params, Upload};
use crate::tools::{Failure, WriteCall};

/// In base64 this much still fits in a request, which may be 1 MiB.
const MAX_BYTES: usize = 700_000;
/// Each is a write, and the free plan allows 15 a minute.
const MAX_FILES: usize = 10;

#[derive(Deserialize, JsonSchema)]
struct NewFile {
    name: Line,
    // `MAX_BYTES` is the limit that counts. These only lift the one on ordinary texts.
    #[schemars(length(max = 10_000_000))]
    text: Option<String>,
    #[schemars(length(max = 10_000_000))]
    base64: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Files {
    /// Files to attach, each with text or base64. At most 10, and 700 KB in all.
    files: Option<Vec<NewFile>>,
}

/// Files that are known to be within the limits.
pub struct Uploads(Vec<Upload>);

impl Files {
    /// Call it first, so that a bad file costs no request.
    pub fn decode(&self) -> Result<Uploads, Failure> {
        let files = self.files.as_deref().unwrap_or_default();
        if files.len() > MAX_FILES {
            return Err(Failure::invalid(format!("files takes at most {MAX_FILES} files")));
        }
        let decoded = (1..).zip(files).map(|(number, file)| {
            file.decode().map_err(|problem| Failure::invalid(format!("file {number} {problem}")))
        });
        let uploads = decoded.collect::<Result<Vec<_>, _>>()?;
        let bytes: usize = uploads.iter().map(|upload| upload.bytes.len()).sum();
        if bytes > MAX_BYTES {
            return Err(Failure::invalid(format!(
                "files hold {bytes} bytes, over the limit of {MAX_BYTES}. A person can attach a larger file in Backlog"
            )));
        }
        Ok(Uploads(uploads))
    }
}

impl NewFile {
    fn decode(&self) -> Result<Upload, &'static str> {
        // A client often gives the path that it read the file from.
        let name = self.name.0.rsplit(['/', '\\']).next().unwrap_or_default().trim();
        if name.is_empty() || name.contains(char::is_control) {
            return Err("needs a name of one line, such as error.log");
        }
        let bytes = match (&self.text, &self.base64) {
            (Some(text), None) => text.clone().into_bytes(),
            (None, Some(base64)) => {
                from_base64(base64).ok_or("is not valid base64. Give plain text as text")?
            }
            _ => return Err("needs either text or base64"),
        };
        Ok(Upload { name: name.to_owned(), bytes: bytes.into() })
    }
}

/// Takes a `data:` URL, wrapped lines, and either alphabet.
fn from_base64(written: &str) -> Option<Vec<u8>> {
    let encoded = written.split_once(";base64,").map_or(written, |(_, encoded)| encoded);
    let standard = encoded.split_whitespace().collect::<String>().replace('-', "+").replace('_', "/");
    STANDARD_NO_PAD.decode(standard.trim_end_matches('=')).ok().filter(|bytes| !bytes.is_empty())
}

impl Uploads {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sends the files and adds their ids. Call it last, so that a refused call uploads nothing.
    pub async fn attach(self, call: &WriteCall, params: &mut Params) -> Result<(), Failure> {
        for upload in &self.0 {
            let id = call.backlog.upload(&call.permit, upload).await;
            let advised =
                |error| Failure::Advised(error, "A file could not be uploaded, so nothing was written.");
            params.push("attachmentId[]", id.map_err(advised)?);
        }
        Ok(())
    }
}
