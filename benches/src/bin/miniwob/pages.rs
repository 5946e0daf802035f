//! The benchmark's pages: fetched once, served on loopback, and asked for the reward.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use pagehand_testing::{Response, Site};

use crate::Result;

pub const VERSION: &str = "1.1.0";
const EPISODE_SCRIPT: &str = include_str!("episode.js");
/// How long a task may take to end its episode after the last action.
const REWARD_PATIENCE: Duration = Duration::from_secs(2);

pub struct Pages {
    site: Site,
    folder: PathBuf,
}

impl Pages {
    pub fn serve() -> Result<Self> {
        let program = std::env::current_exe()?;
        let package = program.with_file_name(format!("miniwob-{VERSION}"));
        if !package.is_dir() {
            fetch(&package)?;
        }
        let (site, folder) = (Site::start(), package.join("miniwob/html"));
        site.folder("/", &folder);
        Ok(Self { site, folder })
    }

    /// The address at which a new episode starts.
    pub fn episode(&self, task: &str, seed: u32) -> Result<String> {
        let path = format!("miniwob/{task}.html");
        let html = std::fs::read_to_string(self.folder.join(&path))?;
        let page =
            Response::of("text/html; charset=utf-8", format!("{html}<script>{EPISODE_SCRIPT}</script>"));
        self.site.take_hits();
        Ok(format!("{}?seed={seed}", self.site.route(&format!("/{path}"), move |_| page.clone())))
    }

    /// The raw reward that the task gave, unless the episode has not ended.
    pub async fn reward(&self) -> Option<f64> {
        let reported = async {
            loop {
                match self.site.take_hits().first() {
                    Some(reward) => return reward.parse().ok(),
                    None => tokio::time::sleep(Duration::from_millis(20)).await,
                }
            }
        };
        tokio::time::timeout(REWARD_PATIENCE, reported).await.ok()?
    }
}

/// Unpacks the wheel beside its place first, so that an interrupted download is never taken for whole.
fn fetch(package: &Path) -> Result {
    let staging = tempfile::tempdir_in(package.parent().ok_or("the program is in no folder")?)?;
    let unpacked = staging.path().join("package");
    let pip = Command::new(if cfg!(windows) { "python" } else { "python3" })
        .args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--no-compile",
            "--only-binary=:all:",
            "--target",
        ])
        .arg(&unpacked)
        .arg(format!("miniwob=={VERSION}"))
        .output()
        .map_err(|error| format!("Python 3 with pip is needed to fetch the pages: {error}"))?;
    if !pip.status.success() {
        return Err(format!("pip could not fetch miniwob:\n{}", String::from_utf8_lossy(&pip.stderr)).into());
    }
    Ok(std::fs::rename(unpacked, package)?)
}
