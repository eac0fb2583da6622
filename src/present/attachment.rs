//! An attachment as something that a model can read.

use base64::prelude::*;
use serde_json::{Value, json};

use super::Reply;
use crate::files::{self, Budget, Extracted, image_type};

pub struct Attachment {
    pub id: u64,
    pub name: String,
    pub size: u64,
    /// The page on which a person finds the file.
    pub url: String,
}

impl Attachment {
    /// A third more as base64, this still fits Lambda's response of 6 MB.
    pub const MAX_BYTES: usize = 4 << 20;

    /// The name, size and link, and why there is no more.
    pub fn unread(&self, reason: &str) -> Reply {
        Reply::new(self.described())
            .noting([format!("The content is not shown: {reason}. A person can open it from the url.")])
    }

    pub fn read(&self, bytes: &[u8]) -> Reply {
        let mut body = self.described();
        match files::read(&self.name, bytes, &mut Budget::default()) {
            Ok(Extracted::Image(media_type)) => {
                Reply::new(body).with_image(BASE64_STANDARD.encode(bytes), media_type)
            }
            Ok(Extracted::Workbook(book)) => {
                body["sheets"] = json!(book.sheets);
                Reply::new(body).noting(book.omissions.iter().map(ToString::to_string))
            }
            Ok(Extracted::Text(text)) => {
                body["text"] = text.into();
                Reply::new(body)
            }
            Err(reason) => self.unread(&reason.to_string()),
        }
    }

    /// The bytes themselves, in the shape that callers of Nulab's server expect.
    pub fn encoded(&self, bytes: &[u8]) -> Reply {
        let media_type = image_type(bytes).unwrap_or("application/octet-stream");
        Reply::new(
            json!({"filename": self.name, "contentType": media_type, "size": bytes.len(), "content": BASE64_STANDARD.encode(bytes)}),
        )
    }

    fn described(&self) -> Value {
        json!({"id": self.id, "name": self.name, "size": self.size, "url": self.url})
    }
}
