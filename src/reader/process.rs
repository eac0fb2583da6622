//! Starting a child, and ending it.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::message::{ARGUMENTS, Answer, BAD_REQUEST, GRACE, OUT_OF_MEMORY, OUT_OF_TIME, Request};
use crate::formats::Unreadable;

/// All of the environment that a child gets: what a program may need in order to be loaded.
const INHERITED: [&str; 2] = ["LD_LIBRARY_PATH", "SystemRoot"];

/// The child has ended when this returns, and is killed if this is dropped.
pub(super) async fn run(program: &Path, request: &Request, file: &[u8]) -> Result<Answer, Unreadable> {
    let failed = |error: io::Error| {
        tracing::error!(error = error.to_string(), "the reader process cannot be run");
        Unreadable::ReaderFailed
    };
    let mut child = command(program).spawn().map_err(failed)?;
    let ended = tokio::time::timeout(request.time + GRACE, exchange(&mut child, request, file)).await;
    // This fails only if the child has ended already.
    let _ = child.kill().await;
    let (status, output) = ended.map_err(|_| Unreadable::TooSlow)?.map_err(failed)?;
    match status.code().and_then(|code| u8::try_from(code).ok()) {
        Some(0) => {}
        Some(OUT_OF_TIME) => return Err(Unreadable::TooSlow),
        Some(BAD_REQUEST) => return Err(failed(io::Error::other("the program was replaced; restart it"))),
        // It passed its limit, its stack overflowed, or the system refused it memory or killed it.
        Some(OUT_OF_MEMORY) | None => return Err(Unreadable::TooMuchContent),
        Some(_) => return Err(failed(io::Error::other(status.to_string()))),
    }
    let answer = Answer::parse(output.into()).ok_or_else(|| failed(io::ErrorKind::InvalidData.into()))?;
    if let Some(at) = &answer.summary.panicked_at {
        tracing::error!(at, "panic");
    }
    match answer.summary.unreadable {
        Some(Unreadable::ReaderFailed) => Err(Unreadable::ReaderFailed),
        _ => Ok(answer),
    }
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .args(ARGUMENTS)
        .env_clear()
        .envs(INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // A parser's messages may quote the file.
        .stderr(Stdio::null())
        .kill_on_drop(true);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);
    }
    command
}

/// The child reads all of its input before it writes anything.
async fn exchange(child: &mut Child, request: &Request, file: &[u8]) -> io::Result<(ExitStatus, Vec<u8>)> {
    let (mut input, mut pipe) =
        child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let request = postcard::to_stdvec(request).map_err(io::Error::other)?;
    // If the child has died, its status says why.
    let _ = input.write_all_buf(&mut bytes::Buf::chain(&request[..], file)).await;
    drop(input);
    let mut output = Vec::new();
    pipe.read_to_end(&mut output).await?;
    Ok((child.wait().await?, output))
}
