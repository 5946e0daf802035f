//! Makes a browser's endpoint out of a host's page channels.
//!
//! Each attached view gets a CDP session of our own naming. `Target.createTarget` gives the host's first view if that
//! is free, and otherwise asks for another. `Target.detachFromTarget` gives a view back.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use std::{fmt, io};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::{CdpCommand, EVENTS, PageChannel};
use crate::BoxFuture;
use crate::cdp::{NO_SUCH_SESSION, Transport};
use crate::task::lock;

/// How long a view that is being given back may take over our last commands.
const FLUSH_LIMIT: Duration = Duration::from_millis(500);
/// How long a host may take to attach to a view. It is less than a browser has to open a tab.
const ATTACH_LIMIT: Duration = Duration::from_secs(25);

pub(crate) struct Adapter {
    shared: Arc<Shared>,
    inbox: tokio::sync::Mutex<mpsc::UnboundedReceiver<String>>,
    /// The commands that take and give back views, which must happen in their order.
    lifecycle: mpsc::UnboundedSender<(u32, Lifecycle)>,
    /// The answer to `Browser.getVersion`.
    version: String,
}

enum Lifecycle {
    Take,
    GiveBack(String),
}

struct Shared {
    first: Arc<dyn PageChannel>,
    outbox: mpsc::UnboundedSender<String>,
    views: Mutex<Views>,
}

#[derive(Default)]
struct Views {
    last_number: u64,
    by_session: HashMap<String, View>,
    /// The session of the view that each session of a frame or a worker belongs to.
    parents: HashMap<String, String>,
    /// The session of the first view, if that was attached at the start and has not been asked for.
    spare: Option<String>,
    /// Why the host has taken a view away, until a call has been told.
    loss: Option<String>,
    has_first_crashed: bool,
}

/// Dropping it detaches it.
struct View {
    channel: Arc<dyn PageChannel>,
    is_first: bool,
    target: String,
}

/// Where a host passes the events of one attachment. It never waits, and may be used from any thread.
#[derive(Clone)]
pub struct CdpEvents {
    shared: Weak<Shared>,
    session: String,
}

impl CdpEvents {
    /// Passes on an event. `params` is a JSON object, and `session_id` is that of a frame or a worker, if the event has
    /// one. Events that are not among [`EVENTS`] are dropped.
    pub fn emit(&self, method: &str, params: &str, session_id: Option<&str>) {
        let Some(shared) = self.shared.upgrade().filter(|_| EVENTS.contains(&method)) else { return };
        let session = session_id.filter(|id| !id.is_empty()).unwrap_or(&self.session);
        let child = || Some(serde_json::from_str::<Value>(params).ok()?["sessionId"].as_str()?.to_owned());
        let mut views = lock(&shared.views);
        let Some(is_first) = views.by_session.get(&self.session).map(|view| view.is_first) else { return };
        match method {
            "Target.attachedToTarget" => {
                views.parents.extend(child().map(|child| (child, self.session.clone())))
            }
            "Target.detachedFromTarget" => drop(child().map(|child| views.parents.remove(&child))),
            "Inspector.targetCrashed" => views.has_first_crashed |= is_first && session == self.session,
            "Page.downloadWillBegin" => return shared.event("Browser.downloadWillBegin", params, ""),
            _ => {}
        }
        shared.event(method, params, session);
    }

    /// Says that the view has been closed, or the debugger detached, other than by pagehand. The call that is under
    /// way, or else the next, fails with this `reason`, which the model reads. The call after that attaches again.
    pub fn detached(&self, reason: &str) {
        let Some(shared) = self.shared.upgrade() else { return };
        {
            let mut views = lock(&shared.views);
            if !views.by_session.contains_key(&self.session) {
                return;
            }
            views.loss = Some(format!("it was taken away ({reason}), and its refs are gone"));
        }
        shared.remove(&self.session);
    }
}

impl fmt::Debug for CdpEvents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CdpEvents").finish_non_exhaustive()
    }
}

impl Adapter {
    /// Attaches to the first view. The error says why that failed.
    pub(crate) async fn connect(first: Arc<dyn PageChannel>) -> Result<Self, String> {
        let ((outbox, inbox), (lifecycle, mut queue)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let shared = Arc::new(Shared { first, outbox, views: Mutex::default() });
        let session = shared.take_view().await?;
        // An extension has no `Browser` domain.
        let version =
            tokio::time::timeout(ATTACH_LIMIT, shared.ask(&session, "Browser.getVersion", json!({}))).await;
        let version = version.ok().and_then(Result::ok).unwrap_or(json!({"product": "Chromium"})).to_string();
        lock(&shared.views).spare = Some(session);

        let weak = Arc::downgrade(&shared);
        tokio::spawn(async move {
            while let Some((id, step)) = queue.recv().await
                && let Some(shared) = weak.upgrade()
            {
                let answer = match step {
                    Lifecycle::Take => shared.take_view().await.map(|session| {
                        json!({"targetId": lock(&shared.views).by_session.get(&session).map(|view| &view.target)})
                    }),
                    Lifecycle::GiveBack(session) => shared.give_back(&session).await,
                };
                answer_to(
                    &shared.outbox,
                    id,
                    answer.map(|value| value.to_string()).as_deref().map_err(String::as_str),
                );
            }
        });
        Ok(Self { shared, inbox: inbox.into(), lifecycle, version })
    }

    fn answer_for_browser(&self, id: u32, method: &str, params: &Value) {
        let shared = &self.shared;
        let session = || {
            let views = lock(&shared.views);
            let named = views.by_session.iter().find(|(_, view)| params["targetId"] == view.target);
            named.map(|(session, _)| session.clone()).unwrap_or_default()
        };
        let answer = match method {
            "Target.createTarget" => return drop(self.lifecycle.send((id, Lifecycle::Take))),
            "Target.detachFromTarget" => {
                let session = params["sessionId"].as_str().unwrap_or_default().to_owned();
                return drop(self.lifecycle.send((id, Lifecycle::GiveBack(session))));
            }
            "Target.getTargetInfo" => return shared.forward(id, &session(), method, "{}"),
            "Target.attachToTarget" => Ok(json!({"sessionId": session()}).to_string()),
            "Target.setAutoAttach" => Ok("{}".to_owned()),
            "Browser.getVersion" => Ok(self.version.clone()),
            _ => Err("it needs a whole browser, and the host has given only a page"),
        };
        answer_to(&shared.outbox, id, answer.as_deref().map_err(|reason| *reason));
    }
}

impl Transport for Adapter {
    fn send(&self, message: String) -> BoxFuture<'_, io::Result<()>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Outgoing<'a> {
            id: u32,
            method: String,
            session_id: Option<String>,
            #[serde(borrow)]
            params: &'a RawValue,
        }

        Box::pin(async move {
            let Outgoing { id, method, session_id, params } = serde_json::from_str(&message)?;
            match session_id {
                Some(session) => self.shared.forward(id, &session, &method, params.get()),
                None => self.answer_for_browser(id, &method, &serde_json::from_str(params.get())?),
            }
            Ok(())
        })
    }

    fn receive(&self) -> BoxFuture<'_, io::Result<Option<String>>> {
        Box::pin(async { Ok(self.inbox.lock().await.recv().await) })
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        let views = std::mem::take(&mut lock(&self.shared.views).by_session);
        Box::pin(async { drop(views) })
    }
}

impl Shared {
    /// Attaches to a view that no session has, and gives the id of its session.
    async fn take_view(self: &Arc<Self>) -> Result<String, String> {
        let (session, is_first) = {
            let mut views = lock(&self.views);
            match (views.loss.take(), views.spare.take()) {
                (Some(loss), _) => return Err(loss),
                (None, Some(spare)) => return Ok(spare),
                (None, None) => views.last_number += 1,
            }
            (format!("view-{}", views.last_number), !views.by_session.values().any(|view| view.is_first))
        };
        let attached = tokio::time::timeout(ATTACH_LIMIT, self.attach(&session, is_first)).await;
        let silent = || Err(format!("there was no answer within {} s", ATTACH_LIMIT.as_secs()));
        match attached.unwrap_or_else(|_| silent()) {
            Ok(()) => Ok(session),
            Err(reason) => {
                self.remove(&session);
                Err(lock(&self.views).loss.take().unwrap_or(reason))
            }
        }
    }

    async fn attach(self: &Arc<Self>, session: &str, is_first: bool) -> Result<(), String> {
        let channel = match is_first {
            true => Arc::clone(&self.first),
            false => self.first.open_view().await.map_err(|error| error.to_string())?.into(),
        };
        let view = View { channel: Arc::clone(&channel), is_first, target: String::new() };
        lock(&self.views).by_session.insert(session.to_owned(), view);
        let events = CdpEvents { shared: Arc::downgrade(self), session: session.to_owned() };
        channel.attach(events).await.map_err(|error| error.to_string())?;
        // Only a navigation gives a view that has crashed a new renderer.
        if is_first && std::mem::take(&mut lock(&self.views).has_first_crashed) {
            self.ask(session, "Page.navigate", json!({"url": "about:blank"})).await?;
        }
        let described = self.ask(session, "Target.getTargetInfo", json!({})).await?;
        let target = described["targetInfo"]["targetId"].as_str().ok_or("the channel leads to no page")?;
        if let Some(view) = lock(&self.views).by_session.get_mut(session) {
            target.clone_into(&mut view.target);
        }
        Ok(())
    }

    async fn give_back(&self, session: &str) -> Result<Value, String> {
        let flushed = self.ask(session, "Runtime.evaluate", json!({"expression": "0"}));
        tokio::time::timeout(FLUSH_LIMIT, flushed).await.ok();
        self.remove(session);
        Ok(json!({}))
    }

    fn remove(&self, session: &str) {
        let mut views = lock(&self.views);
        views.parents.retain(|_, parent| parent != session);
        views.spare.take_if(|spare| spare == session);
        let Some(view) = views.by_session.remove(session) else { return };
        // Under the lock, so that no command is refused for lack of the view before this event.
        self.event("Target.detachedFromTarget", &json!({"sessionId": session}).to_string(), "");
        // The host's `detach` runs with no lock held.
        drop(views);
        drop(view);
    }

    /// Sends a command of our own to a view.
    async fn ask(&self, session: &str, method: &str, params: Value) -> Result<Value, String> {
        let (caller, answer) = oneshot::channel();
        self.send(session, method, &params.to_string(), move |answer| {
            let parse = |json| serde_json::from_str(json).unwrap_or_default();
            caller.send(answer.map(parse).map_err(str::to_owned)).ok();
        });
        answer
            .await
            .unwrap_or_else(|_| Err(NO_SUCH_SESSION.to_owned()))
            .map_err(|reason| format!("{method}: {reason}"))
    }

    fn forward(&self, id: u32, session: &str, method: &str, params: &str) {
        let outbox = self.outbox.clone();
        self.send(session, method, params, move |answer| answer_to(&outbox, id, answer));
    }

    fn send(
        &self,
        session: &str,
        method: &str,
        params: &str,
        reply: impl FnOnce(Result<&str, &str>) + Send + Sync + 'static,
    ) {
        let views = lock(&self.views);
        let parent = views.parents.get(session);
        let command = CdpCommand::new(method, params, parent.map(|_| session), reply);
        let channel = views
            .by_session
            .get(parent.map_or(session, String::as_str))
            .map(|view| Arc::clone(&view.channel));
        drop(views);
        if let Some(channel) = channel {
            channel.send(command);
        }
    }

    fn event(&self, method: &str, params: &str, session: &str) {
        let session = Value::from(session);
        self.outbox.send(format!(r#"{{"method":"{method}","params":{params},"sessionId":{session}}}"#)).ok();
    }
}

fn answer_to(outbox: &mpsc::UnboundedSender<String>, id: u32, answer: Result<&str, &str>) {
    let message = match answer {
        Ok(result) => format!(r#"{{"id":{id},"result":{result}}}"#),
        Err(message) => json!({"id": id, "error": {"message": message}}).to_string(),
    };
    outbox.send(message).ok();
}

impl Drop for View {
    fn drop(&mut self) {
        self.channel.detach();
    }
}
