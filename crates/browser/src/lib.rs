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
//! | `vendors` | The `vendors` module, which serves the browser and computer tools of Anthropic, OpenAI and Google |

#![cfg_attr(docsrs, feature(doc_cfg))]

// # A map of this crate
//
// A module uses only those above it in this table. `node .ci/modules.js` prints the graph, and fails on a cycle.
//
// | Module | Holds |
// |---|---|
// | `files`, `storage_state` | Owner-only files; cookies and local storage as data |
// | `config`, `fault`, `task`, `approval`, `event` | The settings as plain data; internal errors; moving blocking work off async threads; what a host is asked and told |
// | `cdp` | Messages, transports and `CdpSession`. It knows nothing of pages. |
// | `channel` | A host's page channels. Its `Adapter` makes them look like a browser to all that follows. |
// | `launch`, `remote`, `extension` | Getting a browser: a process and its profile, a connection, or the link to the extension in `crates/browser/extension` |
// | `page` | One `Tab`. It knows nothing of sessions or people, and reports to an `Observer`. |
// | `page/state` | `State::apply(event, environment) -> effects`: pure, unit-tested and fuzzed |
// | `page/calls` | One typed method for each call into the page scripts. Verdicts are enums. |
// | `page/input` | `Input`: the agent's mouse, keyboard, navigation, dialogs and files |
// | `chromium` | One running browser with its contexts, their logins and their routes to the network, and the `Supervisor` that starts and replaces it |
// | `record` | The trace and the HAR. `network` and `redact` are pure. |
// | `output`, `trace`, `action`, `saved` | What calls return, notices and reply budgets; spans; the type of each action's result; saved HTML |
// | `driver` | `Tabs`, the `Inspector` (captures and refs), `resolve`, `policy`, `Interaction`, and `actions/` as free functions |
// | `driver/rules` | Pure decisions: the tab stack, options, formats, read-back, keys, the caret, sliders, the wheel |
// | `person` | The `Handoff`, picking, the `Seat` and the live view. The driver knows it only as the trait `Person`. |
// | `session`, `browser`, `builder`, `host`, `doctor` | The typed API. Each option is declared once under `builder/`, which makes the builders' methods, the bridge's keys, the flags and the bindings' types. |
// | `toolset`, `asking`, `blocking`, `json` | The other ways in |
//
// # Tasks and locks
//
// | Task or thread | One for each | Does |
// |---|---|---|
// | CDP writer and reader | Connection | The reader applies events to a tab's state and calls its observer, before any later answer is delivered. It never waits. |
// | The caller's task | Call | Runs the driver. Dropping the future cancels the action. |
// | Idle timer | Session | Closes the tabs of a session that nobody uses |
// | Password watcher | Handoff | Installs the scripts in each page that the person comes to, and closes a native list at the end |
// | Screencast refresher | Tab that is watched | Restarts a quiet screencast, so that no last frame is lost |
// | Relay | Context with a proxy and a fence | Passes on the connections to allowed hosts |
// | Live view server | Session that has one | Accepts its connections |
// | Tokio's blocking pool | | Files, the procedure store, pictures, and waiting for a process to end |
// | Threads | Browser | The tail of its stderr; a remote browser's connection; the wait for a saved profile to be written |
//
// | Lock | Held |
// |---|---|
// | A session's `Driver` (async) | For a whole call, so that calls take turns |
// | The `Supervisor`'s running browser (async) | While a browser starts or closes. It is taken after the driver, or alone. |
// | A tab's `State` and a session's `HandoffState` (`watch` channels) | For one closure, which must not touch either again |
// | All others (`std::sync::Mutex`) | For a few lines, never across an `await` |
//
// A person's calls never take the driver, which is why they can interrupt it.
//
// # Terms
//
// | Word | Means |
// |---|---|
// | Realm | Our scripts in one document and the frames of its origin, in an isolated world |
// | Key | A number for one DOM element, given by its realm. It never leaves the library. |
// | Ref | The number by which a model names an element. It stands for a key and a fingerprint. |
// | Collector, survey | The script that captures a page; its pass over the page that finds the controls |
// | Scope | The part of a page that one capture holds |
// | Description, entry | An element as a capture found it; its line in the numbered list |
// | View, record | The page in reading order, with entries in place; what it tells as a whole, such as a row or a card |
// | Overview | What a reply shows of a new page |
// | Baseline | How the page stood just before an action |
// | Settling | Waiting until the work that an action started is over |
// | Guard | Listeners that check each input as it arrives, and stop it if it would reach another element |
// | Proxy input | A hidden element that takes the input for an editor or a terminal that draws the text elsewhere |
// | Redacted field | One whose value never leaves the page |
// | Fence | The only hosts that any request may reach |
// | Context | A set of cookies and storage in a browser, with its own route to the network |
// | Notice | Something that a reply mentions whatever was asked, such as a download |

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
#[cfg(feature = "vendors")]
pub mod vendors;

pub use pagehand_dom_reader as dom_reader;
pub use pagehand_dom_reader::{Gap, Link, Rect};
pub use pagehand_procedures as procedures;
pub use pagehand_procedures::{Action, Condition, Procedure, Step, StepReport, StepStatus, Target, Tool};
pub use pagehand_sanitize as sanitize;
pub use pagehand_sanitize::{Error, ErrorKind, Hosts, Policy, SecretFields, Secrets};
pub use pagehand_snapshot as snapshot;
pub use pagehand_snapshot::{Changes, Entry, EntryState, Image};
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
