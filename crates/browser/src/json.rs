//! The library as one function from JSON to JSON, for bindings to other languages.
//!
//! A request is an object with an `op`. A key that the op does not have is refused, and `null` counts as absent.
//!
//! | `op` | Other keys | `ok` holds |
//! |---|---|---|
//! | `launch` | `options`? | `{"browser": N}` |
//! | `session` | `browser`, `private`?, `only`?, `without`?, `browse`? | `{"session": N}` |
//! | `tools` | `session`, [`shape`](crate::Shape::name) | The [definitions](crate::Toolset::definitions) |
//! | `answer` | `session`, `shape`, `said` | The [messages](crate::Toolset::answer) to append |
//! | `call` | `session`, `name`, `arguments`? | A [reply](crate::Reply): `text`, `images`, and `error`, a code or null |
//! | `run` | `session`, `step` | The result [as data](crate::Output::to_json), with `notices` and `images` |
//! | `decide` | `question`, `allow` | Whatever the request that asked goes on to give |
//! | `live_view` | `session` | `{"url": "…"}`, with the `live-view` feature |
//! | `close` | `session` or `browser` | `null` |
//!
//! The options are named after the methods of [`Builder`](crate::Builder): `chrome`, `chrome_args`, `cdp`,
//! `cdp_headers`, `grid`, `data_dir`, `isolated`, `headed`, `policy`, `allow`, `only`, `secrets`,
//! `sensitive_fields` and `ordinary_fields` (lists of selectors), `reach`, `tabs`,
//! `upload_root`, `download_dir`, `timeout` and `idle` (in seconds), and `store` (an SQLite file).
//!
//! A response has one key:
//!
//! - `ok`.
//! - `error`, with a [`code`](crate::ErrorKind::code) and a `message`.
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

mod fields;
mod options;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use pagehand_procedures::Action;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Image;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use self::fields::{Fields, invalid};
use crate::asking::{self, Asked, Running, Turn};
use crate::task::lock;
use crate::toolset::base64;
use crate::{Browser, Notice, Output, Question, Session, Shape, Toolset};

/// Browsers and sessions, known by their numbers. The [module](self) describes the requests.
///
/// Clones share them, and requests may come from several threads at once. Dropping the last clone ends them.
#[derive(Clone, Default)]
pub struct Bridge(Arc<Mutex<Handles>>);

#[derive(Default)]
struct Handles {
    /// One count for all kinds, so that a number of the wrong kind names nothing.
    last: u64,
    browsers: HashMap<u64, Browser>,
    sessions: HashMap<u64, Opened>,
    questions: HashMap<u64, Waiting>,
}

type Work = Running<Result<Value, Error>>;

struct Waiting {
    session: u64,
    work: Work,
    answer: oneshot::Sender<bool>,
}

#[derive(Clone)]
struct Opened {
    browser: u64,
    session: Session,
    toolset: Toolset,
}

impl Bridge {
    /// One with no browser yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers one request. A failure is a response too.
    ///
    /// It may be cancelled, as any call of a [`Session`] may.
    pub async fn call(&self, request: &str) -> String {
        self.respond(request).await.unwrap_or_else(failure).to_string()
    }

    /// The same with no async runtime, which needs the `blocking` feature. Keep to one of the two for a bridge,
    /// since a browser lives on the runtime that launched it.
    #[cfg(feature = "blocking")]
    pub fn call_blocking(&self, request: &str) -> String {
        crate::blocking::block_on(self.call(request)).unwrap_or_else(|error| failure(error).to_string())
    }

    async fn respond(&self, request: &str) -> Result<Value, Error> {
        let mut fields = Fields::parse("the request", request)?;
        let result = match fields.need::<String>("op")?.as_str() {
            "launch" => self.launch(fields).await,
            "session" => self.open(fields).await,
            "tools" => {
                let (id, shape) = (fields.need("session")?, shape(&mut fields)?);
                fields.finish()?;
                Ok(self.opened(id)?.toolset.definitions(shape).into())
            }
            "answer" => {
                let (shape, said) = (shape(&mut fields)?, fields.need::<Value>("said")?);
                return self.start(fields, |opened| answer(opened.toolset, shape, said)).await;
            }
            "call" => {
                let (name, arguments) = (fields.need("name")?, fields.take("arguments")?.unwrap_or_default());
                return self.start(fields, |opened| call(opened.toolset, name, arguments)).await;
            }
            "run" => {
                let action = Action::parse("browse", fields.need("step")?)?;
                return self.start(fields, |opened| run(opened.session, action)).await;
            }
            "decide" => return self.decide(fields).await,
            "live_view" => self.live_view(fields).await,
            "close" => self.close(fields).await,
            _ => Err(invalid(
                "op must be launch, session, tools, answer, call, run, decide, live_view or close.",
            )),
        };
        result.map(|result| json!({"ok": result}))
    }

    async fn launch(&self, mut fields: Fields) -> Result<Value, Error> {
        let builder = options::builder(fields.object("options")?)?;
        fields.finish()?;
        let browser = builder.approver(asking::ask).launch().await?;
        Ok(json!({"browser": self.keep(|handles| &mut handles.browsers, browser)}))
    }

    async fn open(&self, mut fields: Fields) -> Result<Value, Error> {
        let (id, is_private) = (fields.need("browser")?, fields.take("private")?.unwrap_or(false));
        let (only, without) = (fields.take::<Vec<String>>("only")?, fields.take::<Vec<String>>("without")?);
        let browse = fields.take("browse")?.unwrap_or(false);
        fields.finish()?;
        let browser = lock(&self.0).browsers.get(&id).cloned().ok_or_else(|| unknown("browser", id))?;
        let session = if is_private { browser.private_session().await } else { browser.session().await }?;
        let toolset = session.toolset().browse(browse).without(without.unwrap_or_default())?;
        let toolset = match only {
            Some(only) => toolset.only(only)?,
            None => toolset,
        };
        Ok(
            json!({"session": self.keep(|handles| &mut handles.sessions, Opened { browser: id, session, toolset })}),
        )
    }

    /// Begins work in a session, which may stop to ask.
    async fn start<F>(&self, mut fields: Fields, work: impl FnOnce(Opened) -> F) -> Result<Value, Error>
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
            None => self.follow(id, Running::start(work(opened))).await,
        }
    }

    async fn decide(&self, mut fields: Fields) -> Result<Value, Error> {
        let (id, allow) = (fields.need("question")?, fields.need("allow")?);
        fields.finish()?;
        let Waiting { session, work, answer } =
            lock(&self.0).questions.remove(&id).ok_or_else(|| unknown("question", id))?;
        answer.send(allow).ok();
        self.follow(session, work).await
    }

    async fn follow(&self, session: u64, mut work: Work) -> Result<Value, Error> {
        match work.advance().await? {
            Turn::Done(result) => result.map(|result| json!({"ok": result})),
            Turn::Asks(Asked { question, answer }) => {
                self.opened(session)?;
                let id = self.keep(|handles| &mut handles.questions, Waiting { session, work, answer });
                Ok(json!({"question": asked(id, &question)}))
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

    async fn close(&self, mut fields: Fields) -> Result<Value, Error> {
        let ids = (fields.take::<u64>("session")?, fields.take::<u64>("browser")?);
        fields.finish()?;
        // They are dropped after the lock, since that may wait for a browser to end.
        let (browser, _sessions, _questions) = {
            let Handles { browsers, sessions, questions, .. } = &mut *lock(&self.0);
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
            (browser, ended, unasked)
        };
        if let Some(browser) = browser {
            browser.close().await;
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
    let notices = [output.notices(), &session.take_notices()].concat();
    let mut data = output.to_json();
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

fn asked(id: u64, question: &Question) -> Value {
    let mut data = json!(question);
    (data["id"], data["message"]) = (id.into(), question.to_string().into());
    data
}

fn shape(fields: &mut Fields) -> Result<Shape, Error> {
    fields.need::<String>("shape")?.parse()
}

fn failure(error: Error) -> Value {
    json!({"error": {"code": error.kind().code(), "message": error.to_string()}})
}

fn unknown(kind: &str, id: u64) -> Error {
    invalid(format!("There is no {kind} {id}, or no longer."))
}

impl fmt::Debug for Bridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").finish_non_exhaustive()
    }
}
