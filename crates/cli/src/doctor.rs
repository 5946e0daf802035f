//! `pagehand doctor`.

use pagehand::{Error, ErrorKind, Health};
use serde_json::json;

use crate::options::Options;
use crate::terminal::{interrupted, print};

pub(crate) async fn run(options: &Options) -> Result<(), Error> {
    let checks = tokio::select! {
        checks = options.builder(false)?.diagnose() => checks,
        () = interrupted() => return Err(Error::new(ErrorKind::Timeout, "Interrupted.")),
    };
    let failed: Vec<_> =
        checks.iter().filter(|check| check.health == Health::Failed).map(|check| check.name).collect();
    if options.json {
        print(json!({"ok": failed.is_empty(), "checks": checks}))?;
    } else {
        checks.iter().try_for_each(print)?;
    }
    if failed.is_empty() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::BrowserUnavailable, format!("These checks failed: {}.", failed.join(", "))))
}
