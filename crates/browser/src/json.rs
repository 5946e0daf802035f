//! The library as one function from JSON to JSON, for bindings to other languages.
//!
//! A request is an object with an `op`. A key that the op does not have is refused, and `null` counts as absent.
//!
//! | `op` | Other keys | `ok` holds |
//! |---|---|---|
//! | `launch` | `options`? | `{"browser": N}` |
//! | `session` | `browser`, `private`?, `options`?, `only`?, `without`?, `browse`? | `{"session": N, "id": N}` |
//! | `tools` | `session`, [`shape`](crate::Shape::name) | The [definitions](crate::Toolset::definitions) |
//! | `answer` | `session`, `shape`, `said` | The [messages](crate::Toolset::answer) to append |
//! | `call` | `session`, `name`, `arguments`? | A [reply](crate::Reply): `text`, `images`, and `error`, a code or null |
//! | `run` | `session`, `step` | The result [as data](crate::Output::to_json), with `notices`, `images`, and the `reply` for a model |
//! | `decide` | `question`, `allow` | Whatever the request that asked goes on to give |
//! | `forget` | `session` | `null`, once the model's refs are [forgotten](crate::Toolset::forget) |
//! | `live_view` | `session` | `{"url": "…"}`, with the `live-view` feature |
//! | `host` | `session`, `method`, and that method's keys | What the method of [`Host`](crate::host::Host) gives |
//! | `events` | `session`, `wait`? (seconds) | The [events](crate::Event) since it was last asked |
//! | `cancel` | `request` or `session` | `{"cancelled": N}` |
//! | `close` | `session` or `browser` | `null` |
//!
//! The options are the methods of [`Builder`], with `chrome_args` and `cdp_headers` (an object) in the plural. A method
//! that adds to a list takes the list, and a limit is in seconds. `policy` is a name, and `allow` and `only` are lists
//! of hosts. `secrets` and `state` are objects or paths, and `store` is an SQLite file. `viewport` is written
//! `"390x844@3"`, `http_auth` `["user:$secret"]`, and `header` `["Name: $secret"]`. A session with `options` is a
//! [context](crate::Browser::context). With `"ask": false` there is no approver: what needs one is `denied` at once.
//!
//! A context inherits `policy`, `allow` and `only` one by one. An option whose feature is not built in is refused.
//! Questions and events have the bridge's number as their `session`, and records have the `id`.
//!
//! | `method` of `host` | Other keys | `ok` holds |
//! |---|---|---|
//! | `evaluate` | `script`, `argument`? | The value |
//! | `add_init_script` | `script` | `null` |
//! | `cdp` | `command`, `params`? | The result |
//! | `url` | | The address |
//! | `screenshot`, `pdf` | `full_page`? for the first | `media_type`, and `data` in base64 |
//! | `add_secret` | `name`, `value`, `hosts` | `null` |
//! | `table` | `selector` | `headers`, `rows` and `footer` as objects by header, and `unread` |
//! | `matches` | `selector`, `attributes`? | A list of `text`, `links`, `attributes` and `shown` |
//! | `download` | `timeout`? | The path |
//! | `state` | | `state` and `skipped` |
//! | `adopt` | `target` | `null` |
//!
//! Any request may have an `id`, a number or a string, by which a `cancel` can name it as `request`. It then
//! responds with the code `cancelled`.
//!
//! A response has one key:
//!
//! - `ok`.
//! - `error`, with a [`code`](crate::ErrorKind::code) and a `message`. A failed run has `readings` too.
//!   Where they apply it has the page's HTTP `status`, and `input_sent`.
//! - `question`, with an `id`, a `message` for a person, and the fields of the [`Question`]. The
//!   request waits, for ten minutes at most, until a `decide` names that id. So approval needs no callback and
//!   no second thread. Meanwhile the session's other actions are `paused`.
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() {
//! let bridge = pagehand::json::Bridge::new();
//! let response = bridge.call(r#"{"op": "launch", "options": {"headless": true}}"#).await;
//! assert!(response.starts_with(r#"{"error":{"code":"invalid_input""#));
//! # }
//! ```

mod cancelling;
mod events;
mod fields;
mod host;
mod options;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::task::{Context, Waker};

use pagehand_procedures::Action;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Image;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use self::cancelling::{Tags, UnderWay, cancelled};
use self::fields::{Fields, invalid};
use crate::asking::{Asked, Running, Turn};
use crate::task::{lock, unblock};
use crate::toolset::base64;
use crate::{Browser, Builder, Events, Notice, Output, Question, Session, Shape, Toolset};

/// Browsers and sessions, known by their numbers. The [module](self) describes the requests.
///
/// Clones share them, and requests may come from several threads at once. Dropping the last clone ends them.
#[derive(Clone, Default)]
pub struct Bridge(Arc<Mutex<Handles>>);

#[derive(Default)]
struct Handles {
    /// One count for all kinds, so that a number of the wrong kind names nothing.
    last: u64,
    /// What the options of each `launch` are added to.
    start: Builder,
    browsers: HashMap<u64, Browser>,
    sessions: HashMap<u64, Opened>,
    questions: HashMap<u64, Waiting>,
    /// Questions whose requests were cancelled. A `decide` may still come for them.
    cancelled: HashSet<u64>,
    under_way: Arc<UnderWay>,
}

type Work = Running<Result<Value, Error>>;

struct Waiting {
    session: u64,
    /// The `id` of the request that asks.
    request: Option<Value>,
    work: Work,
    answer: oneshot::Sender<bool>,
}

#[derive(Clone)]
struct Opened {
    browser: u64,
    session: Session,
    toolset: Toolset,
    events: Arc<tokio::sync::Mutex<Events>>,
}

impl Bridge {
    /// One with no browser yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One whose browsers start from `builder`, for what JSON cannot carry, such as a [page](Builder::page).
    pub fn with(builder: Builder) -> Self {
        Self(Arc::new(Mutex::new(Handles { start: builder, ..Handles::default() })))
    }

    /// Answers one request. A failure is a response too.
    ///
    /// It may be cancelled, as any call of a [`Session`] may.
    pub async fn call(&self, request: &str) -> String {
        crate::task::boxed(self.respond(request)).await.unwrap_or_else(failure).to_string()
    }

    /// Starts a request on `runtime` from any thread, and gives its response to `respond`. A `cancel` that is sent after
    /// this has returned finds the request.
    pub fn start(&self, runtime: &Handle, request: String, respond: impl FnOnce(String) + Send + 'static) {
        let (bridge, _entered) = (self.clone(), runtime.enter());
        let mut work = Box::pin(async move { respond(bridge.call(&request).await) });
        // The first poll lists the request.
        if work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            runtime.spawn(work);
        }
    }

    /// The same as [`call`](Self::call) with no async runtime, which needs the `blocking` feature. Keep to one of the two for a bridge,
    /// since a browser lives on the runtime that launched it.
    #[cfg(feature = "blocking")]
    pub fn call_blocking(&self, request: &str) -> String {
        crate::blocking::block_on(self.call(request)).unwrap_or_else(|error| failure(error).to_string())
    }

    async fn respond(&self, request: &str) -> Result<Value, Error> {
        let mut fields = Fields::parse("the request", request)?;
        let (op, id) = (fields.need::<String>("op")?, fields.take::<Value>("id")?);
        match op.as_str() {
            "cancel" => self.cancel(fields).map(|result| json!({"ok": result})),
            "close" => self.close(fields).await.map(|result| json!({"ok": result})),
            _ => {
                let (under_way, asker) = {
                    let handles = lock(&self.0);
                    let asker = fields.peek("question").and_then(|question| handles.questions.get(&question));
                    (
                        Arc::clone(&handles.under_way),
                        asker.map(|asker| (asker.session, asker.request.clone())),
                    )
                };
                // A `decide` goes on with the request that asked, and takes that one's id unless it has its own.
                let (session, asking) = asker.unzip();
                let id = id.or(asking.flatten());
                // A wait for events outlasts the cancelling of its session's work.
                let session = session.or(fields.peek("session")).filter(|_| op != "events");
                let tags = Tags { id: id.clone(), session };
                under_way.run(tags, self.dispatch(&op, fields, id), |response| self.withdraw(response)).await
            }
        }
    }

    /// Takes back a question that a request raised just as it was cancelled, since nobody would decide it.
    fn withdraw(&self, response: Value) -> Result<Value, Error> {
        let Some(question) = response["question"]["id"].as_u64() else { return Ok(response) };
        lock(&self.0).questions.remove(&question);
        Err(cancelled())
    }

    async fn dispatch(&self, op: &str, mut fields: Fields, request: Option<Value>) -> Result<Value, Error> {
        let result = match op {
            "launch" => self.launch(fields).await,
            "session" => self.open(fields).await,
            "tools" => {
                let (id, shape) = (fields.need("session")?, shape(&mut fields)?);
                fields.finish()?;
                Ok(self.opened(id)?.toolset.definitions(shape).into())
            }
            "answer" => {
                let (shape, said) = (shape(&mut fields)?, fields.need::<Value>("said")?);
                return self.begin(fields, request, |opened| answer(opened.toolset, shape, said)).await;
            }
            "call" => {
                let (name, arguments) = (fields.need("name")?, fields.take("arguments")?.unwrap_or_default());
                return self.begin(fields, request, |opened| call(opened.toolset, name, arguments)).await;
            }
            "run" => {
                let action = Action::parse("browse", fields.need("step")?)?;
                return self.begin(fields, request, |opened| run(opened.session, action)).await;
            }
            "decide" => return self.decide(fields, request).await,
            "forget" => {
                self.opened(fields.last("session")?)?.toolset.forget();
                Ok(Value::Null)
            }
            "live_view" => self.live_view(fields).await,
            "host" => host::respond(self.opened(fields.need("session")?)?.session, fields).await,
            "events" => {
                let (id, wait) = (fields.need("session")?, options::seconds(&mut fields, "wait")?);
                fields.finish()?;
                let events = self.opened(id)?.events;
                Ok(events::take(&events, id, wait.unwrap_or_default()).await)
            }
            _ => Err(invalid(
                "op must be launch, session, tools, answer, call, run, decide, forget, live_view, host, events, cancel or close.",
            )),
        };
        result.map(|result| json!({"ok": result}))
    }

    async fn launch(&self, mut fields: Fields) -> Result<Value, Error> {
        let start = lock(&self.0).start.clone();
        let builder = options::for_browser(start, fields.object("options")?)?;
        fields.finish()?;
        let browser = builder.launch().await?;
        Ok(json!({"browser": self.keep(|handles| &mut handles.browsers, browser)}))
    }

    async fn open(&self, mut fields: Fields) -> Result<Value, Error> {
        let (id, is_private) = (fields.need("browser")?, fields.take::<bool>("private")?);
        let options = fields.take::<Box<RawValue>>("options")?;
        let (only, without) = (fields.take::<Vec<String>>("only")?, fields.take::<Vec<String>>("without")?);
        let browse = fields.take("browse")?.unwrap_or(false);
        fields.finish()?;
        let browser = lock(&self.0).browsers.get(&id).cloned().ok_or_else(|| unknown("browser", id))?;
        let session = match (options, is_private) {
            (Some(_), Some(false)) => return Err(invalid("A session with options is always private.")),
            (Some(options), _) => {
                let (mut context, options) = (browser.context(), Fields::parse("options", options.get())?);
                context.settings = unblock(move || options::for_context(context.settings, options)).await?;
                context.session().await
            }
            (None, Some(true)) => browser.private_session().await,
            (None, _) => browser.session().await,
        }?;
        let toolset = session.toolset().browse(browse).without(without.unwrap_or_default())?;
        let toolset = match only {
            Some(only) => toolset.only(only)?,
            None => toolset,
        };
        let (own_id, events) = (session.id(), Arc::new(session.events().into()));
        let number =
            self.keep(|handles| &mut handles.sessions, Opened { browser: id, session, toolset, events });
        Ok(json!({"session": number, "id": own_id}))
    }

    /// Begins work in a session, which may stop to ask.
    async fn begin<F>(
        &self,
        mut fields: Fields,
        request: Option<Value>,
        work: impl FnOnce(Opened) -> F,
    ) -> Result<Value, Error>
    where
        F: Future<Output = Result<Value, Error>> + Send + 'static,
    {
        let id = fields.need("session")?;
        fields.finish()?;
        let opened = self.opened(id)?;
        // It would wait for its turn, and a binding with one thread could never give the answer.
        let is_open = |(_, waiting): &(&u64, &Waiting)| waiting.session == id && !waiting.answer.is_closed();
        let open = lock(&self.0).questions.iter().find(is_open).map(|(&question, _)| question);
        match open {
            Some(question) => {
                Err(Error::new(ErrorKind::Paused, format!("Decide question {question} first.")))
            }
            None => self.follow(id, request, Running::start(work(opened))).await,
        }
    }

    async fn decide(&self, mut fields: Fields, request: Option<Value>) -> Result<Value, Error> {
        let (id, allow) = (fields.need("question")?, fields.need("allow")?);
        fields.finish()?;
        if lock(&self.0).cancelled.remove(&id) {
            return Err(cancelled());
        }
        let Waiting { session, work, answer, .. } =
            lock(&self.0).questions.remove(&id).ok_or_else(|| unknown("question", id))?;
        answer.send(allow).ok();
        self.follow(session, request, work).await
    }

    async fn follow(&self, session: u64, request: Option<Value>, mut work: Work) -> Result<Value, Error> {
        match work.advance().await? {
            Turn::Done(result) => result.map(|result| json!({"ok": result})),
            Turn::Asks(Asked { question, answer }) => {
                self.opened(session)?;
                let id =
                    self.keep(|handles| &mut handles.questions, Waiting { session, request, work, answer });
                let mut data = question_data(&question, session);
                data["id"] = id.into();
                Ok(json!({"question": data}))
            }
        }
    }

    async fn live_view(&self, mut fields: Fields) -> Result<Value, Error> {
        let id = fields.need("session")?;
        fields.finish()?;
        #[cfg(feature = "live-view")]
        return Ok(json!({"url": self.opened(id)?.session.live_view().await?}));
        #[cfg(not(feature = "live-view"))]
        self.opened(id).and(Err(fields::needs_feature("live_view", "live-view")))
    }

    /// Ends the requests under way, and those that wait for a `decide`.
    fn cancel(&self, mut fields: Fields) -> Result<Value, Error> {
        let wanted = Tags { id: fields.take("request")?, session: fields.take("session")? };
        fields.finish()?;
        if wanted.id.is_some() == wanted.session.is_some() {
            return Err(invalid("Give either request or session."));
        }
        let mut handles = lock(&self.0);
        let is_wanted = |waiting: &Waiting| {
            Tags { id: waiting.request.clone(), session: Some(waiting.session) }.is_among(&wanted)
        };
        let asking: Vec<_> =
            handles.questions.extract_if(|_, waiting| is_wanted(waiting)).map(|(id, _)| id).collect();
        handles.cancelled.extend(&asking);
        Ok(json!({"cancelled": asking.len() + handles.under_way.cancel(&wanted)}))
    }

    async fn close(&self, mut fields: Fields) -> Result<Value, Error> {
        let ids = (fields.take::<u64>("session")?, fields.take::<u64>("browser")?);
        fields.finish()?;
        // They are dropped after the lock, since that may wait for a browser to end.
        let (browser, ended, questions) = {
            let Handles { browsers, sessions, questions, under_way, .. } = &mut *lock(&self.0);
            let (browser, ended) = match ids {
                (Some(id), None) => (None, vec![sessions.remove(&id).ok_or_else(|| unknown("session", id))?]),
                (None, Some(id)) => {
                    let browser = browsers.remove(&id).ok_or_else(|| unknown("browser", id))?;
                    (
                        Some(browser),
                        sessions.extract_if(|_, own| own.browser == id).map(|(_, own)| own).collect(),
                    )
                }
                _ => return Err(invalid("Give either session or browser.")),
            };
            let unasked: Vec<_> =
                questions.extract_if(|_, waiting| !sessions.contains_key(&waiting.session)).collect();
            under_way.cancel(&Tags { id: None, session: ids.0 });
            (browser, ended, unasked)
        };
        drop(questions);
        match browser {
            Some(browser) => browser.close().await?,
            None => {
                for opened in ended {
                    opened.session.host().finish().await?;
                }
            }
        }
        Ok(Value::Null)
    }

    fn opened(&self, id: u64) -> Result<Opened, Error> {
        lock(&self.0).sessions.get(&id).cloned().ok_or_else(|| unknown("session", id))
    }

    fn keep<T>(&self, table: impl FnOnce(&mut Handles) -> &mut HashMap<u64, T>, handle: T) -> u64 {
        let mut handles = lock(&self.0);
        handles.last += 1;
        let id = handles.last;
        table(&mut handles).insert(id, handle);
        id
    }
}

async fn answer(toolset: Toolset, shape: Shape, said: Value) -> Result<Value, Error> {
    toolset.answer(shape, &said).await.map(Value::from)
}

async fn call(toolset: Toolset, name: String, arguments: Value) -> Result<Value, Error> {
    let reply = toolset.call(&name, arguments).await;
    Ok(
        json!({"text": reply.text(), "images": images(reply.images()), "error": reply.error().map(ErrorKind::code)}),
    )
}

async fn run(session: Session, action: Action) -> Result<Value, Error> {
    let output: Output = session.run(action).await?;
    let later = session.take_notices();
    let notices = [output.notices(), &later].concat();
    let mut data = output.to_json();
    data["reply"] = output.seal(&later, session.config().budget).into();
    data["notices"] = notices.iter().map(Notice::to_json).collect();
    data["images"] = images(output.images().iter().chain(notices.iter().flat_map(Notice::images)));
    Ok(data)
}

fn images<'a>(images: impl IntoIterator<Item = &'a Image>) -> Value {
    let whole = |image| {
        let mut facts = crate::output::json::image(image);
        facts["data"] = base64(image).into();
        facts
    };
    images.into_iter().map(whole).collect()
}

/// With its wording for a person, and the bridge's own number for its session.
fn question_data(question: &Question, session: u64) -> Value {
    let mut data = json!(question);
    (data["session"], data["message"]) = (session.into(), question.to_string().into());
    data
}

fn shape(fields: &mut Fields) -> Result<Shape, Error> {
    fields.need::<String>("shape")?.parse()
}

fn failure(error: Error) -> Value {
    let mut failure = json!({"code": error.kind().code(), "message": error.to_string()});
    if !error.readings().is_empty() {
        failure["readings"] = error.readings().into();
    }
    if let Some(status) = error.status() {
        failure["status"] = status.into();
    }
    if error.was_input_sent() {
        failure["input_sent"] = true.into();
    }
    json!({"error": failure})
}

fn unknown(kind: &str, id: u64) -> Error {
    invalid(format!("There is no {kind} {id}, or no longer."))
}

impl fmt::Debug for Bridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").finish_non_exhaustive()
    }
}
