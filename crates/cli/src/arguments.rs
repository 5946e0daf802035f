//! The commands and their own flags, as plain data. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::help;
use crate::options::Options;

/// A real Chromium browser for AI agents.
#[derive(Parser)]
#[command(name = "pagehand", version, after_help = help::PROGRAM)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Serve the tools to an MCP client on standard input and output, or to several over HTTP
    #[command(after_help = help::MCP)]
    Mcp(Mcp),
    /// Make one tool call, in a browser session that lasts between commands
    #[command(after_help = help::DO)]
    Do(Do),
    /// List or close the sessions of `pagehand do`
    #[command(subcommand, after_help = help::SESSIONS)]
    Sessions(Sessions),
    /// Print the guide for an agent that uses `pagehand do`
    #[command(after_help = help::SKILL)]
    Skill,
    /// Print a page as Markdown, as it is rendered. A saved file is read with no browser
    #[command(after_help = help::READ)]
    Read(Read),
    /// Print the numbered list of what can be operated on a page
    #[command(after_help = help::SNAPSHOT)]
    Snapshot(Snapshot),
    /// Save a picture of a page
    #[command(after_help = help::SCREENSHOT)]
    Screenshot(Screenshot),
    /// Point at elements of a page, and print a reference to each
    #[command(after_help = help::PICK)]
    Pick(Pick),
    /// Do a task once in your own browser, and store it as a procedure
    #[command(after_help = help::RECORD)]
    Record(Record),
    /// Run a stored procedure, or one in a file
    #[command(after_help = help::RUN)]
    Run(Run),
    /// Manage stored procedures
    #[command(subcommand, after_help = help::PROCEDURES)]
    Procedures(Procedures),
    /// Set up the extension with which --extension works in your own Chrome
    #[command(after_help = help::EXTENSION)]
    Extension,
    /// Check the browser, its sandbox, the data folder and a real launch
    #[command(after_help = help::DOCTOR)]
    Doctor,
    /// Print a shell's completion script
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(crate) struct Mcp {
    /// Offer only these tools, such as open,read,snapshot. The others are denied, in batches too
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub(crate) tools: Vec<String>,
    /// Offer all but these tools
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub(crate) without_tools: Vec<String>,
    /// Offer one `browse` tool with an `action` argument, in place of the browser_* tools
    #[arg(long)]
    pub(crate) browse: bool,
    /// Open the live view at the first call, to watch the agent and take over at any time
    #[arg(long)]
    pub(crate) watch: bool,
    /// Serve at http://ADDRESS/mcp, to requests that bear PAGEHAND_TOKEN. Each client has its own logins
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) http: Option<String>,
    /// The most clients that may have a session at once
    #[arg(long, value_name = "N", default_value_t = 32, requires = "http", value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) max_clients: u16,
}

#[derive(Args)]
pub(crate) struct Do {
    /// The session's name. Its first call starts it, with that call's flags
    #[arg(long, value_name = "NAME", env = "PAGEHAND_SESSION", default_value = "default", value_parser = session_name)]
    pub(crate) session: String,
    /// Open the live view when the session starts, to watch the agent and take over at any time
    #[arg(long)]
    pub(crate) watch: bool,
    /// The tool, such as open or browser_click
    #[arg(value_name = "TOOL")]
    pub(crate) tool: String,
    /// Its arguments. A list or an object is JSON, and a repeated key makes a list
    #[arg(value_name = "KEY=VALUE")]
    pub(crate) arguments: Vec<String>,
}

#[derive(Subcommand)]
pub(crate) enum Sessions {
    /// List those that are running
    List,
    /// End one, or all, with its browser
    Close {
        /// Its name
        #[arg(required_unless_present = "all", conflicts_with = "all", value_parser = session_name)]
        name: Option<String>,
        /// End all of them
        #[arg(long)]
        all: bool,
    },
}

/// The flags that choose a part of a page.
#[derive(Args)]
pub(crate) struct PageFilter {
    /// Only the one element that this selector finds
    #[arg(long, value_name = "CSS")]
    pub(crate) selector: Option<String>,
    /// Only what holds these words
    #[arg(long, value_name = "WORDS")]
    pub(crate) find: Option<String>,
    /// Go on from an earlier next_offset
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) offset: usize,
}

#[derive(Args)]
pub(crate) struct Read {
    /// An address, or a saved HTML file; - is standard input
    #[arg(value_name = "URL|FILE")]
    pub(crate) source: PathBuf,
    #[command(flatten)]
    pub(crate) filter: PageFilter,
    /// At most this many characters [default: the whole page]
    #[arg(long, value_name = "N")]
    pub(crate) limit: Option<usize>,
    /// Print the Markdown alone, without the address and the untrusted-page markers
    #[arg(long)]
    pub(crate) raw: bool,
}

#[derive(Args)]
pub(crate) struct Snapshot {
    /// The page's address
    pub(crate) url: String,
    #[command(flatten)]
    pub(crate) filter: PageFilter,
}

#[derive(Args)]
pub(crate) struct Screenshot {
    /// The page's address
    pub(crate) url: String,
    /// Where to save it; - is standard output [default: the first free screenshot-N.png]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Only the one element that this selector finds
    #[arg(long, value_name = "CSS")]
    pub(crate) selector: Option<String>,
    /// The whole page, and not only the viewport
    #[arg(long)]
    pub(crate) full_page: bool,
    /// Draw the refs on it, and print their entries
    #[arg(long)]
    pub(crate) marks: bool,
}

#[derive(Args)]
pub(crate) struct Pick {
    /// The page's address
    pub(crate) url: String,
    /// The hint that is shown over the page
    #[arg(long, value_name = "WORDS")]
    pub(crate) prompt: Option<String>,
}

#[derive(Args)]
pub(crate) struct Record {
    /// The address of the page on which the task begins
    pub(crate) url: String,
}

#[derive(Args)]
pub(crate) struct Run {
    /// The name of a stored procedure, or a file that holds one; - is standard input
    #[arg(value_name = "NAME|FILE")]
    pub(crate) procedure: PathBuf,
    /// A parameter's value. Give it once for each
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub(crate) params: Vec<(String, String)>,
}

#[derive(Subcommand)]
pub(crate) enum Procedures {
    /// List them, with their site, parameters and runs
    List,
    /// Print one as a procedure file
    Show {
        /// Its name
        name: String,
    },
    /// Store those in some files: all of them, or none
    Import {
        /// Procedure files; - is standard input
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Replace stored procedures of the same name
        #[arg(long)]
        replace: bool,
    },
    /// Print some or all as one file, with their run counts
    Export {
        /// Their names [default: all]
        names: Vec<String>,
        /// Write to this file, and not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Delete one
    Delete {
        /// Its name
        name: String,
    },
}

fn name_and_value(pair: &str) -> Result<(String, String), &'static str> {
    pair.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("write it as NAME=VALUE")
}

/// The name becomes that of a folder.
fn session_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let is_valid = is_plain && (1..=64).contains(&name.len()) && !name.starts_with(['.', '-']);
    is_valid
        .then(|| name.to_owned())
        .ok_or("use 1 to 64 letters, digits, -, _ or ., and begin with a letter or a digit")
}
