//! The browser of an MCP server, and each client's session in it. Over HTTP, each has a context of its own.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use pagehand::person::Invitation;
use pagehand::{Browser, Error, ErrorKind, Policy, Session, Tool, Toolset};
use tokio::sync::{Mutex, OnceCell, OwnedSemaphorePermit, Semaphore};

use super::elicitation::PendingSlot;
use super::long_pick::LongPick;
use crate::arguments::Mcp;
use crate::options::Options;
use crate::prompts::{Answer, Prompt, Prompter, ask};
use crate::setup::Asking;
use crate::terminal::Terminal;
use crate::{live_view, setup};

pub(super) struct Clients {
    pub(super) tools: Vec<Tool>,
    options: Options,
    arguments: Mcp,
    /// Made at the first call, since the default policy depends on whether the client supports elicitation.
    browser: OnceCell<Browser>,
    places: Arc<Semaphore>,
    /// The clients that outlast their connections, each with the time of its last call.
    named: Mutex<HashMap<String, (Arc<Client>, Instant)>>,
}

/// Its session ends when it is dropped.
pub(super) struct Client {
    pub(super) pending: PendingSlot,
    pub(super) long_pick: Arc<LongPick>,
    started: OnceCell<(Session, Toolset, OwnedSemaphorePermit)>,
}

impl Clients {
    pub(super) async fn new(options: &Options, arguments: Mcp) -> Result<Self, Error> {
        // A throwaway session validates the flags before a client connects. It launches no browser.
        let browser = setup::builder(options, Asking::Possible)?.build()?;
        let session = match arguments.http {
            Some(_) => browser.private_session().await.map_err(|error| error.context("--http: "))?,
            None => browser.session().await?,
        };
        Ok(Self {
            tools: select_tools(&session, &arguments)?.tools(),
            places: Arc::new(Semaphore::new(arguments.max_clients.into())),
            options: options.clone(),
            browser: OnceCell::new(),
            named: Mutex::default(),
            arguments,
        })
    }

    pub(super) fn newcomer(&self) -> Arc<Client> {
        let pending = PendingSlot::new(self.options.settings.seconds("timeout"));
        Arc::new(Client { pending, long_pick: Arc::default(), started: OnceCell::new() })
    }

    pub(super) async fn named(&self, name: String) -> Arc<Client> {
        let mut named = self.named.lock().await;
        // One that was refused a place has nothing to keep.
        named.retain(|_, (client, _)| client.started.initialized() || Arc::strong_count(client) > 1);
        let (client, last_call) = named.entry(name).or_insert_with(|| (self.newcomer(), Instant::now()));
        *last_call = Instant::now();
        Arc::clone(client)
    }

    /// A client's session, which is made at its first call.
    pub(super) async fn session<'a>(
        &self,
        client: &'a Client,
        can_ask: bool,
    ) -> Result<(&'a Session, &'a Toolset), Error> {
        let start = async || {
            let (place, asking) = (self.place().await?, Asking::possible_if(can_ask));
            let session = match self.arguments.http {
                Some(_) if setup::policy_falls_back(&self.options, asking) => {
                    self.browser(Asking::Possible)
                        .await?
                        .context()
                        .policy(Policy::unasked())
                        .session()
                        .await?
                }
                Some(_) => self.browser(Asking::Possible).await?.private_session().await?,
                None => self.browser(asking).await?.session().await?,
            };
            setup::warn_if_policy_falls_back(&self.options, asking);
            if self.arguments.watch {
                live_view::show(Terminal::new(&self.options), &session.live_view().await?, true);
            }
            let toolset = select_tools(&session, &self.arguments)?;
            Ok::<_, Error>((session, toolset, place))
        };
        let (session, toolset, _) = client.started.get_or_try_init(start).await?;
        Ok((session, toolset))
    }

    pub(super) async fn close(&self) -> Result<(), Error> {
        match self.browser.get() {
            Some(browser) => browser.close().await,
            None => Ok(()),
        }
    }

    async fn browser(&self, asking: Asking) -> Result<&Browser, Error> {
        let build = async || {
            let (builder, terminal) = (setup::builder(&self.options, asking)?, Terminal::new(&self.options));
            // Contexts do not use the saved profile, so it stays free for another pagehand.
            let builder = if self.arguments.http.is_some() { builder.isolated(true) } else { builder };
            builder.try_live_view(move |invitation| invite(terminal, invitation)).approver(Prompter).build()
        };
        self.browser.get_or_try_init(build).await
    }

    /// A place for one more session. If none is free, a named client that has long been idle gives up its own.
    async fn place(&self) -> Result<OwnedSemaphorePermit, Error> {
        if self.places.available_permits() == 0 {
            let (mut named, idle) = (self.named.lock().await, self.options.settings.seconds("idle"));
            let mut leaving = None;
            for (name, (client, last_call)) in named.iter() {
                if let Some((session, ..)) = client.started.get()
                    && Arc::strong_count(client) == 1
                    && last_call.elapsed() >= idle
                    && !session.would_lose_work().await
                {
                    leaving = Some(name.clone());
                    break;
                }
            }
            if let Some(name) = leaving {
                named.remove(&name);
            }
        }
        Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            let most = self.arguments.max_clients;
            let message = format!(
                "The server has {most} clients, which is its limit (--max-clients). Try again later."
            );
            Error::new(ErrorKind::BrowserUnavailable, message)
        })
    }
}

/// Brings the person to the page: by the client if it takes URLs, and otherwise by opening their browser.
async fn invite(terminal: Terminal, invitation: Invitation) -> Result<(), Error> {
    let message = live_view::request(&invitation);
    terminal.info(&message);
    live_view::show(terminal, invitation.url(), false);
    if live_view::can_see_page(&invitation) {
        return Ok(());
    }
    match ask(Prompt::Visit { message, url: invitation.ticket_url()? }).await {
        Answer::Yes => Ok(()),
        Answer::No => Err(Error::new(
            ErrorKind::Denied,
            "The person declined to come to the page, so you still have it.",
        )),
        Answer::Unanswered(_) if invitation.is_watched() => Ok(()),
        Answer::Unanswered(_) => live_view::bring_person(&invitation).await.map_err(live_view::unreached),
    }
}

/// The tools that `--tools`, `--without-tools` and `--browse` leave.
fn select_tools(session: &Session, arguments: &Mcp) -> Result<Toolset, Error> {
    let mut toolset = session.toolset().browse(arguments.browse);
    if !arguments.tools.is_empty() {
        toolset = toolset.only(&arguments.tools).map_err(|error| error.context("--tools: "))?;
    }
    toolset.without(&arguments.without_tools).map_err(|error| error.context("--without-tools: "))
}
