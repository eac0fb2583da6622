//! The MCP side of a call: find the tool, run it within the deadline, and render its result.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
    CustomResult, ErrorCode, GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListToolsResult, MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::fields::Fields;
use super::guidance::{FIRST_TOOL, Guidance};
use super::rewrite::refuse_masks;
use super::spaces::{Chosen, ORGANIZATION};
use super::turns::Turns;
use super::{Call, Callers, Catalogue, Exchange, Failure, Report, Tool, pasted, prompt};
use crate::backlog::{Error, Session};
use crate::budget::Cursor;
use crate::config::{Config, Format};
use crate::present::{Presenter, RenderOptions, Rendered, ToolCall};
use crate::reader;
use crate::text::tokens::prefix_within;

/// Requests to Backlog end this much before the call must, which leaves time to return what was read.
const WRAP_UP: Duration = Duration::from_millis(300);
/// The key in a partial result's `_meta` that names the kind of fault.
pub const FAULT: &str = "backlog-mcp/fault";
/// The method by which `check --url` has a live function start its reader process.
pub const CHECK_READER: &str = "backlog-mcp/checkReader";
const LISTING_TTL_MS: u64 = 300_000;

/// What the transport knows of one request. It travels in the HTTP request's extensions.
pub struct Scope {
    pub callers: Callers,
    pub deadline: Instant,
    pub report: OnceLock<Report>,
}

impl Scope {
    /// API Gateway gives up at 29 s.
    pub const LONGEST: Duration = Duration::from_secs(25);

    fn of(context: &RequestContext<RoleServer>) -> Option<Arc<Self>> {
        context.extensions.get::<http::request::Parts>()?.extensions.get().cloned()
    }
}

/// A call whose space is known, with the arguments that are the tool's own.
struct Prepared<'a> {
    space: Chosen<'a>,
    session: Session,
    arguments: Map<String, Value>,
    fields: Option<Fields>,
}

#[derive(Clone)]
pub struct Server {
    catalogue: Arc<Catalogue>,
    format: Format,
    max_tokens: usize,
    turns: Turns,
    /// Over HTTP, each request names its caller instead.
    stdio_callers: Option<Callers>,
}

impl Server {
    pub fn new(config: &Config, catalogue: Catalogue) -> Self {
        Self {
            catalogue: catalogue.into(),
            format: config.format,
            max_tokens: config.max_tokens,
            turns: Turns::default(),
            stdio_callers: None,
        }
    }

    /// The same server for standard input, where every request is from one of `callers`.
    pub fn for_stdio(self, callers: Callers) -> Self {
        Self { stdio_callers: Some(callers), ..self }
    }

    /// A request that names no caller is refused, and never taken for one without a fence.
    fn scope(&self, context: &RequestContext<RoleServer>) -> Result<Arc<Scope>, ErrorData> {
        let own = self.stdio_callers.clone().map(|callers| {
            Arc::new(Scope { callers, deadline: Instant::now() + Scope::LONGEST, report: OnceLock::new() })
        });
        own.or_else(|| Scope::of(context))
            .ok_or_else(|| ErrorData::internal_error("The request has no caller.", None))
    }

    /// Whether this connection has the tool that the prompt starts with.
    fn offers_reviews(&self, context: &RequestContext<RoleServer>) -> Result<bool, ErrorData> {
        let (scope, name) = (self.scope(context)?, format!("{}{FIRST_TOOL}", self.catalogue.prefix()));
        Ok(self.catalogue.listing(&scope.callers).iter().any(|tool| tool.name == name))
    }

    async fn prepare<'a>(
        &self,
        tool: &Tool,
        mut arguments: Map<String, Value>,
        scope: &'a Scope,
    ) -> Result<Prepared<'a>, Failure> {
        let space = scope.callers.choose(tool.only_reads(), &mut arguments, scope.deadline - WRAP_UP).await?;
        self.catalogue.offers(tool, space.caller)?;
        let fields = Fields::take(tool.row_fields, &mut arguments)?;
        let caller = space.caller.with_raw_fields(fields.as_ref().map_or(&[], |fields| &fields.0));
        Ok(Prepared { space, session: caller.session(scope.deadline - WRAP_UP), arguments, fields })
    }

    async fn run(&self, tool: &Tool, prepared: Prepared<'_>, callers: &Callers) -> Result<Rendered, Failure> {
        let Prepared { space, session, mut arguments, fields } = prepared;
        let pasted_url = pasted::resolve(tool, &mut arguments, &session).await?;
        let not_written = tool.remove_blanks(&mut arguments);
        let mut arguments = tool.clean(arguments)?;
        if !tool.only_reads() {
            refuse_masks(&arguments)?;
        }
        let cursor = arguments.shift_remove("cursor");
        let cursor: Cursor =
            cursor.as_ref().and_then(Value::as_str).map(str::parse).transpose()?.unwrap_or_default();
        let presenter = |format| Presenter::new(session.space_url().clone(), format);
        let call = Call {
            backlog: session.clone(),
            // Fields are picked from Backlog's own rows, before the compact format drops any.
            present: presenter(if fields.is_some() { Format::Full } else { self.format }),
            max_tokens: self.max_tokens,
            cursor: cursor.clone(),
            pasted_url,
            turns: self.turns.clone(),
        };
        let mut extra_arguments = Map::new();
        if callers.are_named() {
            extra_arguments.insert(ORGANIZATION.into(), space.caller.space_name().into());
        }
        let options = RenderOptions {
            max_tokens: self.max_tokens,
            cursor: tool.only_reads().then_some(&cursor),
            call: (tool.only_reads() && call.present.is_compact())
                .then(|| ToolCall { tool: tool.name, arguments: arguments.clone() }),
            prefix: self.catalogue.prefix(),
            extra_arguments,
        };
        let mut reply = not_written.add_note_to(tool.run(call, space.caller, callers, arguments).await)?;
        if let Some(fields) = fields {
            reply = reply.map_body(|rows| fields.pick(rows, &presenter(self.format)));
        }
        Ok(reply.noting(space.note()).render(&options)?)
    }

    /// `rmcp` runs a handler in a task of its own and catches nothing, so both guards belong here.
    async fn answer(
        &self,
        tool: &Tool,
        arguments: Map<String, Value>,
        scope: &Scope,
    ) -> (CallToolResult, Report) {
        let mut started = None;
        let work = async {
            let prepared = self.prepare(tool, arguments, scope).await?;
            started = Some(prepared.session.clone());
            self.run(tool, prepared, &scope.callers).await
        };
        let result = match timeout_at(scope.deadline, AssertUnwindSafe(work).catch_unwind()).await {
            Ok(result) => result.unwrap_or(Err(Failure::Panicked)),
            Err(_) if tool.only_reads() => Err(Error::TimedOut.into()),
            Err(_) => Err(Error::MayHaveApplied(Error::TimedOut.into()).into()),
        };
        let report = Report {
            tool: Some(tool.name),
            organization: started.as_ref().and_then(Session::space_name).map(str::to_owned),
            usage: started.as_ref().map(Session::usage).unwrap_or_default(),
            ..Report::default()
        };
        match result {
            Ok(Rendered { json, note, images, issues }) => {
                let images =
                    images.into_iter().map(|(base64, media_type)| ContentBlock::image(base64, media_type));
                let content = [Some(ContentBlock::text(json)), note.map(ContentBlock::text)];
                let (mut result, fault) = (
                    CallToolResult::success(content.into_iter().flatten().chain(images).collect()),
                    report.usage.fault,
                );
                result.meta =
                    fault.map(|fault| MetaObject(Map::from_iter([(FAULT.into(), fault.as_str().into())])));
                (
                    result,
                    Report { outcome: fault.unwrap_or_default(), partial: fault.is_some(), issues, ..report },
                )
            }
            Err(failure) => {
                // An issue that is not found may only have been sought in the wrong space.
                let message = match report.organization.as_ref().filter(|_| scope.callers.are_named()) {
                    Some(name) => format!("In organization {name}: {failure}"),
                    None => failure.to_string(),
                };
                let message = ContentBlock::text(prefix_within(&message, self.max_tokens));
                (CallToolResult::error(vec![message]), Report { outcome: failure.outcome(), ..report })
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let prefix = self.catalogue.prefix();
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(Guidance::instructions(prefix))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let prompts = self.offers_reviews(&context)?.then(prompt::listing);
        let mut listing = ListPromptsResult::with_all_items(prompts.into_iter().collect());
        listing.ttl_ms = Some(LISTING_TTL_MS);
        listing.cache_scope = Some(CacheScope::Private);
        Ok(listing)
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        if !self.offers_reviews(&context)? {
            return Err(prompt::unknown());
        }
        Ok(prompt::get(request, self.catalogue.prefix())?.into())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let scope = self.scope(&context)?;
        let mut listing = ListToolsResult::with_all_items(self.catalogue.listing(&scope.callers).to_vec());
        listing.ttl_ms = Some(LISTING_TTL_MS);
        listing.cache_scope = Some(CacheScope::Private);
        Ok(listing)
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let scope = self.scope(&context)?;
        let Some(caller) = scope.callers.all().first().filter(|_| request.method == CHECK_READER) else {
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None));
        };
        match reader::check(&caller.session(scope.deadline)).await {
            Ok(limits_memory) => Ok(CustomResult(json!({"limitsMemory": limits_memory}))),
            Err(reason) => {
                Err(ErrorData::internal_error(format!("A small file was not read: {reason}."), None))
            }
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (scope, started) = (self.scope(&context)?, Instant::now());
        let tool = self.catalogue.find(&request.name, &scope.callers);
        let tool = tool.ok_or_else(|| {
            ErrorData::invalid_params("No tool has this name. tools/list shows the tools.", None)
        })?;
        let arguments = request.arguments.unwrap_or_default();
        let answered = self.answer(tool, arguments, &scope);
        // A read stops once nobody waits for it, and its reader process with it. A write is seen through.
        let answered = if tool.only_reads() {
            context.ct.run_until_cancelled(answered).await
        } else {
            Some(answered.await)
        };
        let (result, report) =
            answered.ok_or_else(|| ErrorData::internal_error("The call was cancelled.", None))?;
        if self.stdio_callers.is_some() {
            // Over stdio there is no gateway to write the log line.
            let client = context.client_info().map(|client| client.name.clone());
            report.log(&Exchange {
                request_id: &context.id.to_string(),
                client: client.as_deref(),
                method: "tools/call",
                status: None,
                started,
                result_bytes: serde_json::to_vec(&result).map_or(0, |json| json.len()),
            });
        }
        scope.report.get_or_init(|| report);
        Ok(result.into())
    }
}
