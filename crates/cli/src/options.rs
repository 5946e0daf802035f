//! The flags that all commands share, as plain data. `setup` turns them into the library's types.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::settings::Settings;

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
    pub(crate) data_dir: Option<PathBuf>,
    /// The browser to launch [default: Chrome, Chromium or Edge, where it is found]
    #[arg(long, global = true, help_heading = BROWSER, env = "PAGEHAND_CHROME", value_name = "PATH")]
    pub(crate) chrome: Option<PathBuf>,
    /// Attach to a running browser (http, https, ws or wss), and touch only our own tabs
    #[arg(long, global = true, help_heading = BROWSER, value_name = "URL", conflicts_with = "grid")]
    pub(crate) cdp: Option<String>,
    /// A header for the --cdp or --grid address, such as "Authorization: Bearer …"
    #[arg(long, global = true, help_heading = BROWSER, value_name = "NAME:VALUE")]
    pub(crate) cdp_header: Vec<String>,
    /// Take the browser from a Selenium Grid, or any WebDriver endpoint that offers CDP
    #[arg(long, global = true, help_heading = BROWSER, value_name = "URL")]
    pub(crate) grid: Option<String>,
    /// Use a throwaway profile, and not the saved one with its sign-ins
    #[arg(long, global = true, help_heading = BROWSER)]
    pub(crate) isolated: bool,
    /// Show the browser's window
    #[arg(long, global = true, help_heading = BROWSER)]
    pub(crate) headed: bool,
    /// The limit for one action
    #[arg(long, global = true, help_heading = BROWSER, value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = seconds)]
    pub(crate) timeout: Duration,
    /// Release a browser that has been unused for this long
    #[arg(long, global = true, help_heading = BROWSER, value_name = "SECONDS", default_value = "600")]
    #[arg(value_parser = seconds)]
    pub(crate) idle: Duration,
    /// When a person is asked [default: standard; where nobody can be and there is no --allow, every page opens]
    #[arg(long, global = true, help_heading = AGENT)]
    pub(crate) policy: Option<PolicyArg>,
    /// Hosts that open without asking, such as example.com,*.example.org
    #[arg(long, global = true, help_heading = AGENT, value_name = "HOSTS")]
    pub(crate) allow: Vec<String>,
    /// A fence: no request reaches any other host
    #[arg(long, global = true, help_heading = AGENT, value_name = "HOSTS")]
    pub(crate) only: Vec<String>,
    /// Secrets that are typed as $name: {"name": {"value": "…", "hosts": ["example.com"]}}
    #[arg(long, global = true, help_heading = AGENT, value_name = "FILE")]
    pub(crate) secrets: Option<PathBuf>,
    /// Treat the fields that this CSS selector matches as password fields
    #[arg(long, global = true, help_heading = AGENT, value_name = "CSS")]
    pub(crate) sensitive_fields: Vec<String>,
    /// Treat the fields that this CSS selector matches as ordinary, whatever their labels say
    #[arg(long, global = true, help_heading = AGENT, value_name = "CSS")]
    pub(crate) ordinary_fields: Vec<String>,
    /// How far into a page the agent sees
    #[arg(long, global = true, help_heading = AGENT, default_value = "page")]
    pub(crate) reach: ReachArg,
    /// Let pop-ups be tabs of their own
    #[arg(long, global = true, help_heading = AGENT)]
    pub(crate) tabs: bool,
    /// Let the agent read the data that pages fetch
    #[arg(long, global = true, help_heading = AGENT)]
    pub(crate) responses: bool,
    /// Allow uploads of the files inside this folder
    #[arg(long, global = true, help_heading = AGENT, value_name = "DIR")]
    pub(crate) upload_root: Option<PathBuf>,
    /// Save downloads in this folder [default: they are cancelled]
    #[arg(long, global = true, help_heading = AGENT, value_name = "DIR")]
    pub(crate) download_dir: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PolicyArg {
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
pub(crate) enum ReachArg {
    /// Cross-origin frames and closed shadow roots are declared unread
    Page,
    /// They are read and operated too
    All,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("give a number of seconds above zero")
}
