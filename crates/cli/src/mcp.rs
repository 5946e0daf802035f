//! The toolset as an MCP server on standard input and output.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use pagehand::{Browser, Error, ErrorKind, Event, Question, Reply, Session, Tool};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ElicitResult, ElicitationAction, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::{Notify, OnceCell};

use crate::options::Options;
use crate::person;
use crate::terminal::interrupted;

/// How often a long call tells a client that asked for progress that it still runs.
const HEARTBEAT: std::time::Duration = std::time::Duration::from_secs(2);

struct Server {
    options: Options,
    tools: Vec<Tool>,
    watch: bool,
    /// Made at the first call, since the default policy depends on what the client can do.
    session: Arc<OnceCell<(Browser, Session)>>,
}

pub(crate) async fn serve(options: &Options, browse: bool, watch: bool) -> Result<(), Error> {
    // This finds wrong flags before any client waits on us, and starts no browser.
    let mut tools = options.builder(true)?.build()?.session().await?.toolset().tools();
    if browse && !tools.is_empty() {
        let single = Tool::browse(&tools);
        tools.retain(|tool| !tool.name().starts_with("browser_"));
        tools.insert(0, single);
    }
    let (session, input_ended) = (Arc::new(OnceCell::new()), Arc::new(Notify::new()));
    let server = Server { options: options.clone(), tools, watch, session: Arc::clone(&session) };
    let input = Input { stdin: tokio::io::stdin(), ended: Arc::clone(&input_ended) };
    let serving = async {
        let failed = |error: &dyn std::fmt::Display| {
            Error::new(ErrorKind::InvalidInput, format!("The MCP connection failed: {error}."))
        };
        let running = server.serve((input, tokio::io::stdout())).await.map_err(|error| failed(&error))?;
        running.waiting().await.map(drop).map_err(|error| failed(&error))
    };
    let result = tokio::select! {
        biased;
        () = interrupted() => Ok(()),
        // A script may send its calls and close our input at once. It still gets the answers, if they come soon.
        () = async { input_ended.notified().await; tokio::time::sleep(HEARTBEAT * 2).await } => Ok(()),
        result = serving => result,
    };
    if let Some((browser, _)) = session.get() {
        browser.close().await;
    }
    result
}

impl Server {
    async fn session(&self, context: &RequestContext<RoleServer>) -> Result<&Session, Error> {
        let start = async || {
            let can_ask = context.client_capabilities().is_some_and(|client| client.elicitation.is_some());
            self.options.warn_unless(can_ask);
            let (builder, peer) =
                (self.options.builder(can_ask)?.live_view(person::invite), context.peer.clone());
            let browser =
                if can_ask { builder.approver(move |question| ask(peer.clone(), question)) } else { builder }
                    .build()?;
            let session = browser.session().await?;
            if self.watch {
                person::announce(&session.live_view().await?, true);
            }
            Ok((browser, session))
        };
        self.session.get_or_try_init(start).await.map(|(_, session)| session)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        config.server_info = Implementation::new("pagehand", env!("CARGO_PKG_VERSION"));
        config
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(convert(self.tools.iter().map(Tool::to_mcp).collect())?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let reply = match self.session(&context).await {
            Err(error) => Reply::from(error),
            Ok(session) => {
                let toolset = session.toolset();
                tokio::select! {
                    biased;
                    () = context.ct.cancelled() => return Err(ErrorData::internal_error("The call was cancelled.", None)),
                    never = report_progress(session, &context) => match never {},
                    reply = toolset.call(&request.name, request.arguments.unwrap_or_default().into()) => reply,
                }
            }
        };
        convert::<CallToolResult>(reply.to_mcp()).map(Into::into)
    }
}

async fn report_progress(
    session: &Session,
    context: &RequestContext<RoleServer>,
) -> std::convert::Infallible {
    if let Some(token) = context.meta.get_progress_token() {
        let (mut events, mut doing) = (session.events(), None);
        let (mut count, mut next) = (0.0, tokio::time::Instant::now() + HEARTBEAT);
        loop {
            match tokio::time::timeout_at(next, events.next()).await {
                Ok(Some(Event::Action { name, step: Some(step), .. })) => {
                    doing = Some(format!("{step}: {name}"))
                }
                Ok(Some(_)) => continue,
                Ok(None) => break,
                Err(_) => {}
            }
            (count, next) = (count + 1.0, tokio::time::Instant::now() + HEARTBEAT);
            let mut progress = ProgressNotificationParam::new(token.clone(), count);
            progress.message.clone_from(&doing);
            context.peer.notify_progress(progress).await.ok();
        }
    }
    std::future::pending().await
}

/// Asks by elicitation. The form has no fields: to accept it is to say yes.
async fn ask(peer: Peer<RoleServer>, question: Question) -> bool {
    let form = json!({"mode": "form", "message": question.to_string(), "requestedSchema": {"type": "object", "properties": {}}});
    let Ok(form) = convert(form) else { return false };
    matches!(peer.create_elicitation(form).await, Ok(ElicitResult { action: ElicitationAction::Accept, .. }))
}

fn convert<T: serde::de::DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    serde_json::from_value(value).map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

/// Standard input, which tells when it has ended.
struct Input {
    stdin: tokio::io::Stdin,
    ended: Arc<Notify>,
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        let before = buffer.filled().len();
        let polled = Pin::new(&mut self.stdin).poll_read(context, buffer);
        if polled.is_ready() && buffer.filled().len() == before && buffer.remaining() > 0 {
            self.ended.notify_one();
        }
        polled
    }
}
