//! Turns the shared flags into the library's builder, policy, store and secrets.

use std::path::{Path, PathBuf};

use pagehand::internal::{Json, read_secrets};
use pagehand::procedures::SqliteStore;
use pagehand::{Browser, Builder, Error, Policy, Secrets};

use crate::options::Options;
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
    let asks = asking == Asking::Possible || (asking == Asking::Impossible && options.settings.has("allow"));
    let policy = if asks { Policy::standard() } else { Policy::unasked() };
    options
        .settings
        .apply(Browser::builder().data_dir(data_dir(options)?).store(store(options)?).policy(policy))
}

/// Whether every page opens only because nobody can be asked.
pub(crate) fn policy_falls_back(options: &Options, asking: Asking) -> bool {
    asking == Asking::Impossible && !options.settings.has("policy") && !options.settings.has("allow")
}

pub(crate) fn warn_if_policy_falls_back(options: &Options, asking: Asking) {
    if policy_falls_back(options, asking) {
        Terminal::new(options).warn(
            "nobody can be asked, so every page opens without approval. Limit that with --allow or --only.",
        );
    }
}

/// The store of procedures, which is in the data folder unless it is named. Its file is not opened until it is used.
pub(crate) fn store(options: &Options) -> Result<SqliteStore, Error> {
    match options.settings.path("store") {
        Some(file) => Ok(SqliteStore::lazy(file)),
        None => Ok(SqliteStore::lazy(data_dir(options)?.join("procedures.sqlite"))),
    }
}

pub(crate) fn secrets(options: &Options) -> Result<Secrets, Error> {
    options.settings.path("secrets").map_or(Ok(Secrets::none()), |path| read_secrets(Json::File(path)))
}

pub(crate) fn data_dir(options: &Options) -> Result<PathBuf, Error> {
    options.settings.path("data_dir").map(Path::to_owned).map_or_else(pagehand::default_data_dir, Ok)
}
