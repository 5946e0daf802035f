//! A real Chromium browser for AI agents.
//!
//! A [`Browser`] hands out [`Session`]s. A session reads a page as it is rendered, lists what can be
//! operated, and acts on it with real input. Its [`Toolset`] offers the same to a model, as JSON tools.
//!
//! ```
//! use pagehand::serde_json::json;
//! use pagehand::{Browser, Policy, Target};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), pagehand::Error> {
//! let browser = Browser::builder().policy(Policy::trusted()).isolated(true).launch().await?;
//! let session = browser.session().await?;
//! session.open("data:text/html,<input aria-label=Party oninput='o.textContent=value'><p id=o>").await?;
//! session.fill(Target::text("Party"), "Acme Holdings").await?;
//! assert_eq!(session.read().selector("#o").await?.markdown(), "Acme Holdings");
//!
//! let reply = session.toolset().call("browser_snapshot", json!({})).await;
//! assert!(reply.text().contains(r#"[1] textbox "Party" value="Acme Holdings""#));
//! browser.close().await?;
//! # Ok(())
//! # }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Give the tools to a model, in the shape of its API | [`Toolset`], [`Shape`] |
//! | Set any argument of an action | [`action`], [`Session::run`] |
//! | Say what needs approval, and keep secrets | [`Policy`], [`Approver`], [`Secrets`] |
//! | Give each user a session with its own logins and settings | [`Browser::context`], [`StorageState`] |
//! | Run scripts, take data, and keep a trace or a HAR | [`host`], [`Builder::trace`], [`Builder::har`] |
//! | Record and replay | [`Session::history`], [`Procedure`], [`procedures`] |
//! | Let a person pick, watch or take over | [`person`] |
//! | Drive a web view of your own application | [`channel`] |
//! | Bind another language | [`json`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `blocking` | The `blocking` module, for programs that are not async |
//! | `extension` | `Builder::extension`, which works in the person's own Chrome |
//! | `html` | `read_html`, which reads a saved page with no browser |
//! | `live-view` | A web page in which a person watches and takes over a hidden browser |
//! | `pdf` | The text of a PDF that a tab shows, and `read_pdf` for a saved one |
//! | `remote` | `Builder::cdp` and `Builder::grid`, for a browser that runs elsewhere |
//! | `tls` | The same over https and wss |
//! | `sqlite` | `procedures::SqliteStore` |

pub mod action;
mod approval;
mod asking;
#[cfg(feature = "blocking")]
pub mod blocking;
mod browser;
mod builder;
mod cdp;
pub mod channel;
mod chromium;
mod config;
pub mod doctor;
mod driver;
mod event;
#[cfg(feature = "extension")]
pub mod extension;
mod failures;
mod fault;
mod files;
pub mod host;
pub mod json;
mod launch;
mod output;
mod page;
pub mod person;
mod record;
#[cfg(feature = "remote")]
mod remote;
#[cfg(any(feature = "html", feature = "pdf"))]
mod saved;
mod session;
mod storage_state;
mod task;
mod toolset;
mod trace;

pub use pagehand_dom_reader as dom_reader;
pub use pagehand_dom_reader::{Gap, Link, Rect};
pub use pagehand_procedures as procedures;
pub use pagehand_procedures::{Action, Condition, Procedure, Step, StepReport, StepStatus, Target, Tool};
pub use pagehand_sanitize as sanitize;
pub use pagehand_sanitize::{Error, ErrorKind, Hosts, Policy, SecretFields, Secrets};
pub use pagehand_snapshot as snapshot;
pub use pagehand_snapshot::{Changes, Entry, Image};
/// Tool calls and their results are values of this crate.
pub use serde_json;

pub use self::approval::{Approver, Question};
pub use self::browser::Browser;
pub use self::builder::{Builder, ContextBuilder};
pub use self::cdp::Transport;
pub use self::config::{ColorScheme, Reach};
pub use self::event::{Actor, Download, Event, EventMeta, Events};
pub use self::launch::{default_data_dir, find_browser};
pub use self::output::{
    Links, Notice, Outcome, Output, Reading, Report, Rows, Run, Screenshot, Snapshot, TabInfo, Tabs,
};
#[cfg(feature = "html")]
pub use self::saved::read_html;
#[cfg(feature = "pdf")]
pub use self::saved::read_pdf;
pub use self::session::{Request, Session};
pub use self::storage_state::StorageState;
pub use self::toolset::{Reply, Shape, ToolCall, Toolset};

/// What the `pagehand` program shares with this crate. It is no part of the public API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::asking::{Running, Turn, raise};
    pub use crate::builder::{Json, Setting, Takes, read_secrets, settings};
    pub use crate::launch::expand_home;
}

/// The future that the methods of this crate's traits return.
pub type BoxFuture<'a, T> = std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>>;
