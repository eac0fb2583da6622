//! Sending a file, which a later write attaches to something.

use http::Method;

use super::transport::{Request, Upload};
use super::{Error, Id, Params, Result, Session, WritePermit};

impl Session {
    /// The id to pass as `attachmentId[]`. Until then the file belongs to no project, and it lapses in an hour.
    pub async fn upload(&self, _: &WritePermit, file: &Upload) -> Result<Id> {
        let path = ["space".to_owned(), "attachment".to_owned()];
        let request = Request { file: Some(file), ..Request::new(Method::POST, &path, Params::NONE) };
        match self.write(&request).await {
            Ok(answer) => Id::of(&answer["id"]).ok_or(Error::BadJson),
            // Nobody sees a file that was never attached, so there is no outcome to be unsure of.
            Err(Error::MayHaveApplied(cause)) => Err(*cause),
            Err(error) => Err(error),
        }
    }
}
