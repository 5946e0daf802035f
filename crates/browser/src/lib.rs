//! A real Chromium browser for AI agents.
//!
//! A [`Browser`] hands out [`Session`]s. A session reads a page as it is rendered, lists what can be
//! operated, and acts on it with real input. Its [`Toolset`] offers the same to a model, as JSON tools.
//!
//! ```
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
//! let reply = session.toolset().call("browser_snapshot", serde_json::json!({})).await;
//! assert!(reply.text().contains(r#"[1] textbox "Party" value="Acme Holdings""#));
//! browser.close().await;
//! # Ok(())
//! # }
//! ```

mod approval;
mod browser;
mod builder;
mod cdp;
mod chromium;
mod doctor;
mod driver;
mod event;
mod fault;
mod launch;
mod notice;
mod output;
mod person;
#[cfg(feature = "remote")]
mod remote;
#[cfg(feature = "html")]
mod saved;
mod session;
mod tab;
mod toolset;

pub use pagehand_dom_reader as dom_reader;
pub use pagehand_dom_reader::{Gap, Link};
pub use pagehand_procedures as procedures;
pub use pagehand_procedures::{Action, Direction, Procedure, Step, Target, Tool};
pub use pagehand_sanitize as sanitize;
pub use pagehand_sanitize::{Error, ErrorKind, Hosts, Policy, Secrets};
pub use pagehand_snapshot as snapshot;
pub use pagehand_snapshot::{Changes, Entry, Image, Listing};

pub use self::approval::{Approver, Question};
pub use self::browser::Browser;
pub use self::builder::{Builder, Reach};
pub use self::cdp::Transport;
pub use self::doctor::*;
pub use self::event::{Event, Events};
pub use self::launch::{default_data_dir, find_browser};
pub use self::notice::Notice;
pub use self::output::{Links, Outcome, Output, Reading, Report, Run, Screenshot, Snapshot};
pub use self::person::*;
#[cfg(feature = "html")]
pub use self::saved::read_html;
pub use self::session::{ReadRequest, Session, SnapshotRequest};
pub use self::toolset::{Reply, Toolset};

/// The future that the methods of this crate's traits return.
pub type BoxFuture<'a, T> = std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Locks a mutex whose data stays sound whatever a panicking holder was doing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
