//! The flags that all commands share. Each is an option of the library's builder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use pagehand::procedures::SqliteStore;
use pagehand::{Browser, Builder, Error, ErrorKind, Hosts, Policy, Reach, Secrets};

use crate::files::read_file;

const ALL: &str = "Options of every command";
const BROWSER: &str = "The browser";
const AGENT: &str = "What the agent may do";

#[derive(Args, Clone)]
pub(crate) struct Options {
    /// Print the result as JSON, and each error or warning as a line of JSON
    #[arg(long, global = true, help_heading = ALL)]
    pub(crate) json: bool,
    /// Where the profile and the procedures are kept [default: the system's data folder]
    #[arg(long, global = true, help_heading = ALL, env = "PAGEHAND_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The browser to launch [default: Chrome, Chromium or Edge, where it is found]
    #[arg(long, global = true, help_heading = BROWSER, env = "PAGEHAND_CHROME", value_name = "PATH")]
    chrome: Option<PathBuf>,
    /// Attach to a running browser (http, https, ws or wss), and touch only our own tabs
    #[arg(long, global = true, help_heading = BROWSER, value_name = "URL", conflicts_with = "grid")]
    cdp: Option<String>,
    /// A header for the --cdp or --grid address, such as "Authorization: Bearer …"
    #[arg(long, global = true, help_heading = BROWSER, value_name = "NAME:VALUE")]
    cdp_header: Vec<String>,
    /// Take the browser from a Selenium Grid, or any WebDriver endpoint that offers CDP
    #[arg(long, global = true, help_heading = BROWSER, value_name = "URL")]
    grid: Option<String>,
    /// Use a throwaway profile, and not the saved one with its sign-ins
    #[arg(long, global = true, help_heading = BROWSER)]
    isolated: bool,
    /// Show the browser's window
    #[arg(long, global = true, help_heading = BROWSER)]
    headed: bool,
    /// The limit for one action
    #[arg(long, global = true, help_heading = BROWSER, value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = seconds)]
    pub(crate) timeout: Duration,
    /// Release a browser that has been unused for this long
    #[arg(long, global = true, help_heading = BROWSER, value_name = "SECONDS", default_value = "600")]
    #[arg(value_parser = seconds)]
    idle: Duration,
    /// When a person is asked [default: standard; trusted where nobody can be asked]
    #[arg(long, global = true, help_heading = AGENT)]
    policy: Option<PolicyArg>,
    /// Hosts that open without asking, such as example.com,*.example.org
    #[arg(long, global = true, help_heading = AGENT, value_name = "HOSTS")]
    allow: Vec<String>,
    /// A fence: no request reaches any other host
    #[arg(long, global = true, help_heading = AGENT, value_name = "HOSTS")]
    only: Vec<String>,
    /// Secrets that are typed as $name: {"name": {"value": "…", "hosts": ["example.com"]}}
    #[arg(long, global = true, help_heading = AGENT, value_name = "FILE")]
    secrets: Option<PathBuf>,
    /// How far into a page the agent sees
    #[arg(long, global = true, help_heading = AGENT, default_value = "page")]
    reach: ReachArg,
    /// Let pop-ups be tabs of their own
    #[arg(long, global = true, help_heading = AGENT)]
    tabs: bool,
    /// Allow uploads of the files inside this folder
    #[arg(long, global = true, help_heading = AGENT, value_name = "DIR")]
    upload_root: Option<PathBuf>,
    /// Save downloads in this folder [default: they are cancelled]
    #[arg(long, global = true, help_heading = AGENT, value_name = "DIR")]
    download_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum PolicyArg {
    /// Never
    Trusted,
    /// Before a URL is opened
    Standard,
    /// Before that, and before each action in a page
    Strict,
    /// Nobody is there, so the browser is not offered at all
    Unattended,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReachArg {
    /// Cross-origin frames and closed shadow roots are declared unread
    Page,
    /// They are read and operated too
    All,
}

impl Options {
    /// `asks` says whether the default is to ask: not where nobody can answer, or the person chose the URL.
    pub(crate) fn builder(&self, can_ask: bool) -> Result<Builder, Error> {
        let mut builder = Browser::builder()
            .data_dir(self.data_dir()?)
            .store(self.store()?)
            .isolated(self.isolated)
            .headed(self.headed)
            .policy(self.policy(can_ask)?)
            .secrets(self.secrets()?)
            .reach(if matches!(self.reach, ReachArg::All) { Reach::All } else { Reach::Page })
            .tabs(self.tabs)
            .timeout(self.timeout)
            .idle(self.idle);
        builder = self.chrome.iter().fold(builder, Builder::chrome);
        builder = self.cdp.iter().fold(builder, Builder::cdp);
        builder = self.grid.iter().fold(builder, Builder::grid);
        for header in &self.cdp_header {
            // Checked here, since clap's own complaint would repeat the value.
            let parts = header.split_once(':').filter(|_| self.cdp.is_some() || self.grid.is_some());
            let (name, value) = parts.ok_or_else(|| {
                Error::new(
                    ErrorKind::InvalidInput,
                    "--cdp-header takes NAME:VALUE, and goes with --cdp or --grid.",
                )
            })?;
            builder = builder.cdp_header(name.trim(), value.trim());
        }
        builder = self.upload_root.iter().fold(builder, Builder::upload_root);
        Ok(self.download_dir.iter().fold(builder, Builder::download_dir))
    }

    /// Says so where the policy falls back to `trusted`.
    pub(crate) fn warn_if_policy_falls_back(&self, can_ask: bool) {
        if self.policy.is_none() && !can_ask {
            crate::terminal::warn(
                "nobody can be asked, so every page opens without approval. Choose with --policy, --allow or --only.",
            );
        }
    }

    pub(crate) fn store(&self) -> Result<SqliteStore, Error> {
        Ok(SqliteStore::lazy(self.data_dir()?.join("procedures.sqlite")))
    }

    pub(crate) fn secrets(&self) -> Result<Secrets, Error> {
        let load = |path: &Path| {
            Secrets::from_json(&read_file(path)?)
                .map_err(|error| error.context(format!("{}: ", path.display())))
        };
        self.secrets.as_deref().map_or_else(|| Ok(Secrets::none()), load)
    }

    pub(crate) fn data_dir(&self) -> Result<PathBuf, Error> {
        self.data_dir.clone().map_or_else(pagehand::default_data_dir, Ok)
    }

    fn policy(&self, can_ask: bool) -> Result<Policy, Error> {
        let policy =
            match self.policy.unwrap_or(if can_ask { PolicyArg::Standard } else { PolicyArg::Trusted }) {
                PolicyArg::Trusted => Policy::trusted(),
                PolicyArg::Standard => Policy::standard(),
                PolicyArg::Strict => Policy::strict(),
                PolicyArg::Unattended => Policy::unattended(),
            };
        let policy = policy.allow(Hosts::parse(&self.allow).map_err(|error| error.context("--allow: "))?);
        if self.only.is_empty() {
            return Ok(policy);
        }
        Ok(policy.only(Hosts::parse(&self.only).map_err(|error| error.context("--only: "))?))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("give a number of seconds above zero")
}
