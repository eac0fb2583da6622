//! A file of Backlog as a [`Document`]. It is parsed in a child process, which can be stopped whatever the file
//! makes it do, and what the child answers is cached.

mod cache;
pub mod child;
mod memory;
mod message;
mod process;
mod share;
mod weight;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use crate::backlog::{self, Account, AllowedFile, Session};
use crate::document::Document;
use crate::formats::{self, Kind, Unreadable, Wanted};
use crate::logging::Outcome;
use cache::{Cache, Key};
use memory::Memory;
use message::{Answer, GRACE, Request};
use share::Share;

/// A third of the function's time-out, less the grace.
const MAX_TIME: Duration = Duration::from_secs(9);

#[derive(Debug)]
pub enum ReadError {
    /// The file could not be downloaded.
    Backlog(backlog::Error),
    Unreadable(Unreadable),
}

impl From<backlog::Error> for ReadError {
    fn from(error: backlog::Error) -> Self {
        match error {
            backlog::Error::TooLarge(limit) => Self::Unreadable(Unreadable::TooLarge(limit)),
            error => Self::Backlog(error),
        }
    }
}

impl From<Unreadable> for ReadError {
    fn from(reason: Unreadable) -> Self {
        Self::Unreadable(reason)
    }
}

/// What all the calls of a process share.
pub struct Reader {
    program: PathBuf,
    memory: Memory,
    cache: Cache,
    /// How many it serves.
    accounts: AtomicUsize,
}

/// An account's way to the reader. Its number keeps its documents apart from those of other accounts.
#[derive(Clone)]
struct AccountReader {
    reader: Arc<Reader>,
    account: usize,
}

/// Downloads and reads a file, unless it is cached, within the time and the allowance of the file's session.
///
/// Any number may be awaited together: they take turns for memory. A document counts against that memory until
/// it is dropped.
pub async fn read(file: &AllowedFile, wanted: Wanted, max_bytes: usize) -> Result<Arc<Document>, ReadError> {
    if Kind::of(file.name()) == Kind::Unreadable {
        return Err(Unreadable::UnknownKind.into());
    }
    if file.size() > max_bytes as u64 {
        return Err(Unreadable::TooLarge(max_bytes).into());
    }
    let AccountReader { reader, account } = AccountReader::of(file.session())?;
    let key = Key { account: *account, file: file.version().await?, wanted };
    if let Some(answer) = reader.cache.get(&key) {
        return Ok(reader.memory.hold(&answer)?);
    }
    if let Some(part) = reader.part_of_cached_whole(&key) {
        return Ok(part);
    }

    let deadline = file.session().deadline();
    let room = reader.memory.for_download(if file.size() > 0 { file.size() as usize } else { max_bytes });
    let _room = timeout_at(deadline, room).await.map_err(|_| Unreadable::Busy)?;
    let bytes = file.download(max_bytes).await?;
    let parsed = reader.parse(file.name(), &bytes, &key.wanted, deadline).await;
    drop(bytes);
    let Parsed { answer, is_final } = parsed.inspect_err(|reason| {
        if *reason == Unreadable::ReaderFailed {
            file.session().record_shortfall(Outcome::Panic);
        }
    })?;
    // Without a date, a file that was replaced would look the same.
    if is_final && !file.date().is_empty() {
        reader.cache.put(key, &answer);
    }
    Ok(reader.memory.hold(&answer)?)
}

/// Reads a few bytes in a child process, and tells whether the child could keep to a limit of memory.
pub async fn check(session: &Session) -> Result<bool, Unreadable> {
    let reader = &AccountReader::of(session)?.reader;
    let Parsed { answer, .. } =
        reader.parse("a.txt", b"text", &Wanted::default(), session.deadline()).await?;
    reader.memory.hold(&answer)?;
    Ok(answer.summary.was_memory_watched)
}

impl AccountReader {
    fn of(session: &Session) -> Result<&Self, Unreadable> {
        session.extension().ok_or(Unreadable::ReaderFailed)
    }
}

struct Parsed {
    answer: Answer,
    /// Another try would give no more, as it might if the call's deadline had cut this one short.
    is_final: bool,
}

impl Reader {
    /// `program` must call [`child::run_if_asked`] as it starts.
    pub fn new(program: PathBuf) -> Arc<Self> {
        Arc::new(Self { program, memory: Memory::new(), cache: Cache::new(), accounts: 0.into() })
    }

    /// The same account, whose files this reads.
    pub fn serving(self: &Arc<Self>, account: Account) -> Account {
        let number = self.accounts.fetch_add(1, Relaxed);
        account.with_extension(AccountReader { reader: self.clone(), account: number })
    }

    fn part_of_cached_whole(&self, key: &Key) -> Option<Arc<Document>> {
        let part = key.wanted.part.as_deref()?;
        let whole = self.cache.get(&Key { wanted: Wanted { part: None, ..key.wanted }, ..key.clone() })?;
        let document = self.memory.hold(&whole).ok()?;
        Some(self.memory.hold_instead(&document, formats::part_of(&document, part)?))
    }

    /// Most files need little memory, and are read side by side. One that outgrows its share is read again, alone.
    async fn parse(
        &self,
        name: &str,
        bytes: &[u8],
        wanted: &Wanted,
        deadline: Instant,
    ) -> Result<Parsed, Unreadable> {
        let (mut share, mut time_left) = (Share::for_file(bytes.len()), MAX_TIME);
        let latest_end = deadline - GRACE;
        loop {
            let turn = timeout_at(latest_end, self.memory.for_child(share));
            let _turn = turn.await.map_err(|_| Unreadable::Busy)?;
            let started = Instant::now();
            let time = latest_end.saturating_duration_since(started).min(time_left);
            let request = Request { name: name.to_owned(), wanted: wanted.clone(), time, share };
            match process::run(&self.program, &request, bytes).await {
                Ok(answer) => {
                    let had_all_its_time = time == time_left;
                    let is_final = !answer.summary.ran_out_of_time
                        || (had_all_its_time && answer.summary.unreadable.is_none());
                    return Ok(Parsed { answer, is_final });
                }
                Err(Unreadable::TooMuchContent) if share == Share::Small => {
                    (share, time_left) = (Share::Whole, time_left.saturating_sub(started.elapsed()));
                }
                Err(Unreadable::TooMuchContent) => {
                    return Ok(Parsed { answer: Answer::too_much_content(), is_final: true });
                }
                Err(reason) => return Err(reason),
            }
        }
    }
}
