//! The child's side: one thread parses a file, while another ends the process at its limits.

use std::io::{self, BufWriter, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::exit;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use bytes::Bytes;
use memory_stats::memory_stats;

use super::message::{ARGUMENTS, BAD_REQUEST, GRACE, OUT_OF_MEMORY, OUT_OF_TIME, Request, Summary};
use super::weight;
use crate::formats::{self, Budget, Unreadable};

/// The parsers recurse into nested tables and forms. Only the pages that are touched take memory.
const STACK_BYTES: usize = 32 << 20;
/// A thread can fill only a few megabytes in this time.
const WATCH_EVERY: Duration = Duration::from_millis(2);

static PANICKED_AT: OnceLock<String> = OnceLock::new();

/// If this process was started as a reader, does that work and exits. Each program calls it before anything else.
pub fn run_if_asked() {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    if arguments.first().is_none_or(|first| first != ARGUMENTS[0]) {
        return;
    }
    let Some((request, file)) = (arguments == ARGUMENTS).then(input).flatten() else {
        exit(BAD_REQUEST.into())
    };
    // A stack that overflows must not leave the file's content on the disk.
    #[cfg(unix)]
    let _ = rlimit::Resource::CORE.set(0, 0);
    // A panic's message may quote the file, so only its place is passed on.
    std::panic::set_hook(Box::new(|panic| {
        PANICKED_AT.get_or_init(|| panic.location().map(ToString::to_string).unwrap_or_default());
    }));
    let (deadline, max_memory) = (Instant::now() + request.time, request.share.bytes());
    let work = move || exit(answer(&request, file, deadline).is_err().into());
    if thread::Builder::new().stack_size(STACK_BYTES).spawn(work).is_err() {
        exit(1);
    }
    exit(watch(max_memory, deadline + GRACE).into())
}

fn input() -> Option<(Request, Bytes)> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).ok()?;
    let input = Bytes::from(input);
    let (request, file) = postcard::take_from_bytes(&input).ok()?;
    Some((request, input.slice_ref(file)))
}

/// Returns the exit code once a limit is passed. The parent keeps the deadline too, unless it has itself died.
///
/// It is resident memory that Lambda counts. `setrlimit` would count what is only reserved, works on Linux alone,
/// and makes allocations fail, which a parser may take for the end of its data.
fn watch(max_memory: usize, deadline: Instant) -> u8 {
    while Instant::now() < deadline {
        if memory_stats().is_some_and(|used| used.physical_mem > max_memory) {
            return OUT_OF_MEMORY;
        }
        thread::sleep(WATCH_EVERY);
    }
    OUT_OF_TIME
}

fn answer(request: &Request, file: Bytes, deadline: Instant) -> anyhow::Result<()> {
    let read = || {
        let mut document = formats::read(&request.name, file, &request.wanted, &Budget::until(deadline))?;
        let weight = weight::cut_to_fit(&mut document)?;
        Ok((document, weight))
    };
    let outcome = catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(Unreadable::ReaderFailed));
    let summary = Summary {
        unreadable: outcome.as_ref().err().copied(),
        panicked_at: PANICKED_AT.get().cloned(),
        weight: outcome.as_ref().map_or(0, |(_, weight)| *weight),
        ran_out_of_time: Instant::now() >= deadline,
        was_memory_watched: memory_stats().is_some(),
    };
    if summary.weight > request.share.max_weight() {
        exit(OUT_OF_MEMORY.into());
    }
    let mut output = postcard::to_io(&summary, BufWriter::with_capacity(64 << 10, io::stdout().lock()))?;
    if let Ok((document, _)) = &outcome {
        output = postcard::to_io(document, output)?;
    }
    // The process is about to end, which frees a large document faster.
    std::mem::forget(outcome);
    Ok(output.flush()?)
}
