//! Checks a set-up, and says how to mend it.
//!
//! ```no_run
//! use pagehand::doctor::Health;
//!
//! # async fn check() {
//! for check in pagehand::Browser::builder().diagnose().await {
//!     if check.health() != Health::Ok {
//!         eprintln!("{check}");
//!     }
//! }
//! # }
//! ```

use std::fmt;
use std::path::Path;
use std::time::Instant;

use pagehand_sanitize::{Error, ErrorKind, Policy};
use serde::Serialize;

use crate::builder::Builder;
use crate::config::Config;
use crate::launch::{
    ProfileObstacle, create_private_dir, default_data_dir, find_browser, is_private_dir, is_root,
    sandbox_obstacle,
};

const PROOF: &str = "pagehand works";

/// One finding of [`Builder::diagnose`].
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    name: &'static str,
    health: Health,
    finding: String,
    remedy: Option<String>,
}

/// How a [`Check`] came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Health {
    /// Nothing to do.
    Ok,
    /// It works, but less safely than it could.
    Warning,
    /// It does not work.
    Failed,
}

impl Builder {
    /// Checks the browser, its sandbox and the data folder, then starts the browser and reads a page
    /// in it. For a browser that is not launched here, the first two are left out.
    ///
    /// The launch is with the saved profile, unless the browser is isolated. Nobody is asked, and the page needs no
    /// network. Cancel safe.
    pub async fn diagnose(self) -> Vec<Check> {
        let (is_launched, folder) = (self.config.browser.is_launched(), data_folder(&self.config));
        let browser = is_launched.then(|| browser(&self.config));
        let is_switched_off = self.config.browser.arguments.iter().any(|flag| flag == "--no-sandbox");
        let launch = self.trial().await;
        let sandbox = is_launched.then(|| sandbox(is_root(), is_switched_off, &launch));
        [browser, sandbox, Some(folder), Some(launch)].into_iter().flatten().collect()
    }

    async fn trial(self) -> Check {
        let (started, is_launched) = (Instant::now(), self.config.browser.is_launched());
        let trial = async {
            let is_page = self.config.browser.is_page();
            let is_isolated = self.config.browser.isolated || !(is_launched || is_page);
            let browser = self.isolated(is_isolated).policy(Policy::trusted()).launch().await?;
            let read = async {
                let session = browser.session().await?;
                // A page that is lent is read as it is, since its owner may be using it.
                if !is_page {
                    session.open(format!("data:text/html,<p>{PROOF}")).await?;
                }
                if session.read().await?.markdown() != PROOF && !is_page {
                    return Err(Error::new(ErrorKind::BrowserUnavailable, "A test page came out wrong."));
                }
                let chromium = browser.supervisor().ensure_running().await?;
                Ok((chromium.product().await?, chromium.profile_obstacle().cloned()))
            };
            let product = read.await;
            let closed = browser.close().await;
            product.and_then(|product| closed.map(|()| product))
        };
        match trial.await {
            Ok((product, Some(ProfileObstacle::InUse))) => Check::bad(
                "launch",
                Health::Warning,
                format!("{product} showed a page, but with a throwaway profile: the saved one is in use."),
                "To try the saved profile, close the other pagehand and check again.",
            ),
            Ok((product, Some(ProfileObstacle::Unwritable(folder)))) => Check::bad(
                "launch",
                Health::Failed,
                format!("{product} cannot write its profile in {}, so no login is kept.", folder.display()),
                "A confined browser needs a --data-dir that it may write in, such as ~/pagehand.",
            ),
            Ok((product, None)) => Check::ok(
                "launch",
                format!("{product} showed a page in {:.1} s.", started.elapsed().as_secs_f64()),
            ),
            Err(error) => {
                let remedy = match error.message() {
                    _ if error.kind() == ErrorKind::InvalidInput => "Mend the options.",
                    said if said.contains("or later") => "Use a newer browser.",
                    _ if !is_launched => {
                        "Check that the browser runs there, and that the address and any headers are right."
                    }
                    said if said.contains("shared libraries") => {
                        "Install the library that it names, or the system's own Chromium."
                    }
                    said if said.contains("$DISPLAY") => {
                        "Leave out --headed, or give it a display, as xvfb-run does."
                    }
                    _ => "Mend what failed above, and check that the browser starts by hand.",
                };
                Check::bad("launch", Health::Failed, error.message(), remedy)
            }
        }
    }
}

fn browser(config: &Config) -> Check {
    const CHOOSE: &str = "Give the path of Chrome, Chromium or Edge with --chrome or PAGEHAND_CHROME.";
    let is_on_path = |name: &Path| {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        name.components().count() == 1
            && std::env::split_paths(&folders).any(|folder| folder.join(name).is_file())
    };
    match config.browser.chrome.clone().map_or_else(find_browser, Ok) {
        Ok(path) if path.is_file() || is_on_path(&path) => Check::ok("browser", path.display().to_string()),
        Ok(path) => Check::bad("browser", Health::Failed, format!("{} is no file.", path.display()), CHOOSE),
        Err(error) => Check::bad("browser", Health::Failed, error.message(), CHOOSE),
    }
}

/// Chromium refuses to start without its sandbox unless told to, so a launch proves it.
fn sandbox(is_root: bool, is_switched_off: bool, launch: &Check) -> Check {
    let bad = |health, finding: &str, remedy: &str| Check::bad("sandbox", health, finding, remedy);
    if is_root {
        bad(Health::Warning, "Off, since Chromium has none for root.", "Run pagehand as an ordinary user.")
    } else if is_switched_off {
        bad(Health::Warning, "Off, by --no-sandbox.", "Leave out that flag.")
    } else if launch.health != Health::Failed {
        Check::ok("sandbox", "The browser started without --no-sandbox.")
    } else if launch.finding.to_lowercase().contains("sandbox") || launch.finding.contains("namespace") {
        let allow = sandbox_obstacle().map_or_else(
            || "in a container, by its seccomp profile".to_owned(),
            |(name, value)| format!("sudo sysctl {name}={value}"),
        );
        let remedy = format!(
            "Install the browser's sandbox helper (chromium-sandbox on Debian), or allow user namespaces ({allow})."
        );
        bad(Health::Failed, "The browser could not make its sandbox.", &remedy)
    } else {
        bad(Health::Warning, "Not checked, since the browser did not start.", "Mend the launch first.")
    }
}

fn data_folder(config: &Config) -> Check {
    const NAME: &str = "data folder";
    const CHOOSE: &str = "Choose a folder that you can write to, with --data-dir or PAGEHAND_DATA_DIR.";
    let folder = match config.browser.data_dir.clone().map_or_else(default_data_dir, Ok) {
        Ok(folder) => folder,
        Err(error) => return Check::bad(NAME, Health::Failed, error.message(), CHOOSE),
    };
    let probe = folder.join(format!("probe-{:x}", getrandom::u64().unwrap_or_default()));
    let tried = create_private_dir(&folder)
        .and_then(|()| std::fs::write(&probe, PROOF))
        .and_then(|()| std::fs::remove_file(&probe))
        .and_then(|()| folder.metadata());
    let folder = folder.display();
    match tried {
        Ok(metadata) if is_private_dir(&metadata) => Check::ok(NAME, folder.to_string()),
        Ok(_) => Check::bad(
            NAME,
            Health::Warning,
            format!("Other users can enter {folder}."),
            format!("Run: chmod 700 '{folder}'"),
        ),
        Err(error) => Check::bad(NAME, Health::Failed, format!("Cannot write in {folder}: {error}."), CHOOSE),
    }
}

impl Check {
    /// What was checked: `browser`, `sandbox`, `data folder` or `launch`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// How it stands.
    pub fn health(&self) -> Health {
        self.health
    }

    /// What was found.
    pub fn finding(&self) -> &str {
        &self.finding
    }

    /// How to mend it, unless it is well.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }

    fn ok(name: &'static str, finding: impl Into<String>) -> Self {
        Self { name, health: Health::Ok, finding: finding.into(), remedy: None }
    }

    fn bad(
        name: &'static str,
        health: Health,
        finding: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { name, health, finding: finding.into(), remedy: Some(remedy.into()) }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let health = match self.health {
            Health::Ok => "ok",
            Health::Warning => "warning",
            Health::Failed => "failed",
        };
        write!(f, "{health:8} {:12} ", self.name)?;
        let lines: Vec<_> = self.finding.lines().chain(self.remedy.as_deref()).collect();
        f.write_str(&lines.join(&format!("\n{:22}", "")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sandbox_is_judged_by_the_launch() {
        let failed = |said| Check::bad("launch", Health::Failed, said, "");
        assert_eq!(sandbox(false, false, &Check::ok("launch", "")).health, Health::Ok);
        assert_eq!(sandbox(true, false, &Check::ok("launch", "")).health, Health::Warning);
        assert_eq!(sandbox(false, false, &failed("No usable sandbox!")).health, Health::Failed);
        assert_eq!(sandbox(false, false, &failed("Missing X server")).health, Health::Warning);
    }
}
