//! Turns the shared flags into the library's builder, policy, store and secrets.

use std::path::PathBuf;

use pagehand::procedures::SqliteStore;
use pagehand::{Browser, Builder, Error, ErrorKind, Hosts, Policy, Reach, Secrets};

use crate::files::read_file;
use crate::options::{Options, PolicyArg, ReachArg};
use crate::terminal::Terminal;

/// Whether a person can be asked before a URL is opened. It chooses the default policy.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Asking {
    Possible,
    Impossible,
    /// The user typed the only URL that will be opened.
    Needless,
}

impl Asking {
    pub(crate) fn possible_if(can_ask: bool) -> Self {
        if can_ask { Self::Possible } else { Self::Impossible }
    }
}

/// The builder that the flags describe.
pub(crate) fn builder(options: &Options, asking: Asking) -> Result<Builder, Error> {
    let mut builder = Browser::builder()
        .data_dir(data_dir(options)?)
        .store(store(options)?)
        .isolated(options.isolated)
        .headed(options.headed)
        .policy(policy(options, asking)?)
        .secrets(secrets(options)?)
        .reach(match options.reach {
            ReachArg::Page => Reach::Page,
            ReachArg::All => Reach::All,
        })
        .tabs(options.tabs)
        .responses(options.responses)
        .timeout(options.timeout)
        .idle(options.idle);
    builder = options.sensitive_fields.iter().fold(builder, Builder::sensitive_fields);
    builder = options.ordinary_fields.iter().fold(builder, Builder::ordinary_fields);
    if let Some(path) = &options.chrome {
        builder = builder.chrome(path);
    }
    if let Some(url) = &options.cdp {
        builder = builder.cdp(url);
    }
    if let Some(url) = &options.grid {
        builder = builder.grid(url);
    }
    let is_remote = options.cdp.is_some() || options.grid.is_some();
    for header in &options.cdp_header {
        // A header may hold a token, and an error from clap would print it. So the format is checked here.
        let Some((name, value)) = header.split_once(':').filter(|_| is_remote) else {
            let message = "--cdp-header takes NAME:VALUE, and goes with --cdp or --grid.";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        };
        builder = builder.cdp_header(name.trim(), value.trim());
    }
    if let Some(folder) = &options.upload_root {
        builder = builder.upload_root(folder);
    }
    if let Some(folder) = &options.download_dir {
        builder = builder.download_dir(folder);
    }
    options.settings.apply(builder)
}

/// Warns if every page opens only because nobody can be asked.
pub(crate) fn warn_if_policy_falls_back(options: &Options, asking: Asking) {
    if options.policy.is_none() && asking == Asking::Impossible && options.allow.is_empty() {
        Terminal::new(options).warn(
            "nobody can be asked, so every page opens without approval. Limit that with --allow or --only.",
        );
    }
}

/// The store of procedures in the data folder. Its file is not opened until it is used.
pub(crate) fn store(options: &Options) -> Result<SqliteStore, Error> {
    Ok(SqliteStore::lazy(data_dir(options)?.join("procedures.sqlite")))
}

pub(crate) fn secrets(options: &Options) -> Result<Secrets, Error> {
    let Some(path) = &options.secrets else { return Ok(Secrets::none()) };
    Secrets::from_json(&read_file(path)?).map_err(|error| error.context(format!("{}: ", path.display())))
}

pub(crate) fn data_dir(options: &Options) -> Result<PathBuf, Error> {
    options.data_dir.clone().map_or_else(pagehand::default_data_dir, Ok)
}

fn policy(options: &Options, asking: Asking) -> Result<Policy, Error> {
    let policy = match (options.policy, asking) {
        (Some(PolicyArg::Trusted), _) => Policy::trusted(),
        (Some(PolicyArg::Strict), _) => Policy::strict(),
        (Some(PolicyArg::Unattended), _) => Policy::unattended(),
        (Some(PolicyArg::Standard), _) | (None, Asking::Possible) => Policy::standard(),
        (None, Asking::Impossible) if !options.allow.is_empty() => Policy::standard(),
        (None, Asking::Impossible | Asking::Needless) => Policy::unasked(),
    };
    let policy = policy.allow(Hosts::parse(&options.allow).map_err(|error| error.context("--allow: "))?);
    if options.only.is_empty() {
        return Ok(policy);
    }
    Ok(policy.only(Hosts::parse(&options.only).map_err(|error| error.context("--only: "))?))
}
