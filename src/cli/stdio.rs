//! `stdio`: one JSON-RPC message a line.
//!
//! `rmcp`'s own transport passes over a line that is not JSON in silence, and gives calls five seconds once the
//! input has closed. A write may take longer, and its answer is the only word on whether it was applied.

use std::io;

use rmcp::model::{ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc::{Receiver, Sender, UnboundedReceiver, UnboundedSender, channel, unbounded_channel};

use crate::config::Env;
use crate::service::Service;

const MAX_LINE: u64 = 16 << 20;

pub async fn run(env: &Env) -> anyhow::Result<()> {
    let service = Service::new(env)?;
    let (to_server, incoming) = channel(1);
    let (outgoing, to_write) = unbounded_channel();
    let reading = tokio::spawn(read_lines(to_server, outgoing.clone()));
    let writing = tokio::spawn(write_lines(to_write));
    match service.server.for_stdio(service.callers).serve(Lines { incoming, outgoing }).await {
        Ok(running) => drop(running.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    reading.abort();
    Ok(writing.await??)
}

struct Lines {
    /// Ends once the input has closed and every call has finished.
    incoming: Receiver<ClientJsonRpcMessage>,
    outgoing: UnboundedSender<String>,
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let line = serde_json::to_string(&message).map_err(io::Error::from);
        std::future::ready(
            line.and_then(|line| self.outgoing.send(line).map_err(|_| io::ErrorKind::BrokenPipe.into())),
        )
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

async fn read_lines(to_server: Sender<ClientJsonRpcMessage>, outgoing: UnboundedSender<String>) {
    let mut input = BufReader::new(tokio::io::stdin());
    let mut is_in_long_line = false;
    loop {
        let mut line = Vec::new();
        let Ok(length @ 1..) = (&mut input).take(MAX_LINE).read_until(b'\n', &mut line).await else { return };
        let goes_on = length as u64 == MAX_LINE && !line.ends_with(b"\n");
        if std::mem::replace(&mut is_in_long_line, goes_on) {
            continue;
        }
        match if goes_on { Line::too_long() } else { Line::parse(&line) } {
            Line::Message(mut message) => {
                if let JsonRpcMessage::Request(call) = &mut *message {
                    // The channel stays open for as long as the request's handler holds this.
                    call.request.extensions_mut().insert(to_server.clone());
                }
                if to_server.send(*message).await.is_err() {
                    return;
                }
            }
            Line::Refused { id, error } => {
                let _ = outgoing.send(json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string());
            }
            Line::Ignored => {}
        }
    }
}

async fn write_lines(mut lines: UnboundedReceiver<String>) -> io::Result<()> {
    let mut output = tokio::io::stdout();
    while let Some(line) = lines.recv().await {
        output.write_all((line + "\n").as_bytes()).await?;
        output.flush().await?;
    }
    Ok(())
}

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused { id: Value, error: ErrorData },
    Ignored,
}

impl Line {
    fn parse(line: &[u8]) -> Self {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() {
            return Self::Ignored;
        }
        if let Ok(message) = serde_json::from_slice(line) {
            return Self::Message(message);
        }
        let Ok(sent) = serde_json::from_slice::<Value>(line) else {
            let error = ErrorData::parse_error("The line is not valid JSON in UTF-8.", None);
            return Self::Refused { id: Value::Null, error };
        };
        let has = |field| sent.get(field).is_some();
        // JSON-RPC never answers a notification or an answer, however malformed.
        if (has("method") && !has("id")) || has("result") || has("error") {
            return Self::Ignored;
        }
        let error = ErrorData::invalid_request("This is no valid MCP message. Send one a line.", None);
        Self::Refused { id: sent["id"].clone(), error }
    }

    fn too_long() -> Self {
        let error = ErrorData::invalid_request("The line is over the limit of 16 MiB.", None);
        Self::Refused { id: Value::Null, error }
    }
}
