//! `pagehand doctor`.

use pagehand::doctor::Health;
use pagehand::{Error, ErrorKind};
use serde_json::json;

use crate::options::Options;
use crate::setup::{self, Asking};
use crate::signals::until_interrupted;
use crate::terminal::Terminal;

pub(crate) async fn run(options: &Options) -> Result<(), Error> {
    let checks = until_interrupted(setup::builder(options, Asking::Needless)?.diagnose()).await?;
    let failed: Vec<_> =
        checks.iter().filter(|check| check.health() == Health::Failed).map(|check| check.name()).collect();
    let lines: Vec<_> = checks.iter().map(ToString::to_string).collect();
    Terminal::new(options)
        .print_either(lines.join("\n"), json!({"ok": failed.is_empty(), "checks": checks}))?;
    if failed.is_empty() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::BrowserUnavailable, format!("These checks failed: {}.", failed.join(", "))))
}
