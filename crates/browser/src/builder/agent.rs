//! The options that say what the agent may do, and for how long.

use std::path::PathBuf;
use std::time::Duration;

use pagehand_procedures::Store;
use pagehand_sanitize::{Error, Hosts, Policy, Secrets};

use super::Builder;
use super::setting::{Json, Setting, Takes, invalid, named, options};
use crate::config::{Budget, Reach};
use crate::files::read_file;

/// No limit is longer, so that a deadline can always be computed.
const MAX_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);
/// The parser of secrets has a lower limit of its own.
const MAX_SECRETS_MEBIBYTES: u64 = 128;

const POLICIES: &[(&str, &str)] = &[
    ("trusted", "Never"),
    ("standard", "Before a URL is opened"),
    ("strict", "Before that, and before each action in a page"),
    ("unattended", "Nobody is there, so the browser is not offered at all"),
];
const REACHES: &[(&str, &str)] = &[
    ("page", "Cross-origin frames and closed shadow roots are declared unread"),
    ("all", "They are read and operated too"),
];

options! {
    /// What needs a person's approval, and which hosts may be reached.
    ///
    /// Default: [`Policy::standard`], under which nothing opens without an [approver](Self::approver).
    policy policy fn(builder, policy: Policy) {
        builder.config.context.policy = policy;
    } => named(
        Takes::Choice(POLICIES, |builder, name| Ok(amend(builder, Some(name.parse()?), None, None))),
        "POLICY",
        "When a person is asked [default: standard; where nobody can be and there is no --allow, every page opens]",
    );

    policy allow => named(
        Takes::Texts(|builder, hosts| Ok(amend(builder, None, Some(Hosts::parse(hosts)?), None))),
        "HOSTS",
        "Hosts that open without asking, such as example.com,*.example.org",
    );

    policy only => named(
        Takes::Texts(|builder, hosts| Ok(amend(builder, None, None, Some(Hosts::parse(hosts)?)))),
        "HOSTS",
        "A fence: no request reaches any other host",
    );

    /// Values that are typed by their `$name` and masked wherever a page repeats them.
    ///
    /// Default: none, and so no password can be typed.
    context secrets fn(builder, secrets: Secrets) {
        builder.config.context.secrets = secrets.into();
    } => named(
        Takes::Json(|builder, json| Ok(builder.secrets(read_secrets(json)?))),
        "FILE",
        "Secrets that are typed as $name: {\"name\": {\"value\": \"…\", \"hosts\": [\"example.com\"]}}",
    );

    /// Declares the fields that a CSS selector matches sensitive, on every site: only a secret's placeholder
    /// gets into one, and its value is never shown. Each call adds a selector.
    ///
    /// Default: none, so fields are judged by their type and their words. While a selector is not valid CSS, each
    /// call that meets a field fails.
    context sensitive_fields fn(builder, selector: impl Into<String>) {
        builder.config.context.sensitive_fields.push(selector.into());
    } => named(
        Takes::Texts(|builder, texts| Ok(texts.into_iter().fold(builder, Builder::sensitive_fields))),
        "CSS",
        "Treat the fields that this CSS selector matches as password fields",
    );

    /// Declares the fields that a CSS selector matches ordinary, whatever their words say. A password field, and
    /// one that is [declared sensitive](Self::sensitive_fields), stays sensitive. Each call adds a selector.
    ///
    /// Default: none.
    context ordinary_fields fn(builder, selector: impl Into<String>) {
        builder.config.context.ordinary_fields.push(selector.into());
    } => named(
        Takes::Texts(|builder, texts| Ok(texts.into_iter().fold(builder, Builder::ordinary_fields))),
        "CSS",
        "Treat the fields that this CSS selector matches as ordinary, whatever their labels say",
    );

    /// Whether cross-origin frames and closed shadow roots are entered.
    ///
    /// Default: [`Reach::Page`].
    context reach fn(builder, reach: Reach) {
        builder.config.context.reach = reach;
    } => named(Takes::Choice(REACHES, reach), "REACH", "How far into a page the agent sees").default("page");

    /// Makes pop-ups tabs of their own, and offers `browser_tabs`.
    ///
    /// Default: a pop-up takes the page's place, and going back returns to its opener.
    context tabs fn(builder, tabs: bool) {
        builder.config.context.tabs = tabs;
    } => named(Takes::Switch(Builder::tabs), "", "Let pop-ups be tabs of their own");

    /// Keeps the data that pages fetch, and offers `browser_responses`. It may hold more than a page shows.
    ///
    /// Default: off.
    context responses fn(builder, responses: bool) {
        builder.config.context.responses = responses;
    } => named(Takes::Switch(Builder::responses), "", "Let the agent read the data that pages fetch");

    /// Offers `browser_upload`, for the files inside this folder.
    ///
    /// Default: no uploads.
    context upload_root fn(builder, path: impl Into<PathBuf>) {
        builder.config.context.upload_root = Some(path.into());
    } => named(Takes::Path(Builder::upload_root), "DIR", "Allow uploads of the files inside this folder");

    /// Saves downloads in this folder, under safe names and never over another file.
    ///
    /// Default: downloads are cancelled.
    context download_dir fn(builder, path: impl Into<PathBuf>) {
        builder.config.context.download_dir = Some(path.into());
    } => named(
        Takes::Path(Builder::download_dir),
        "DIR",
        "Save downloads in this folder [default: they are cancelled]",
    );

    /// The limit for one action. Launching and waiting for a person do not count.
    ///
    /// Default: 30 seconds.
    context timeout fn(builder, limit: Duration) {
        builder.config.context.timeout = limit.min(MAX_LIMIT);
    } => named(Takes::Seconds(Builder::timeout), "SECONDS", "The limit for one action").default("30");

    /// How long a session may go unused before its pages are closed, and with the last of them the
    /// browser. The next call starts again, and says so. A running download, or input that has not been sent, puts
    /// that off for up to a day.
    ///
    /// Default: 10 minutes.
    context idle fn(builder, limit: Duration) {
        builder.config.context.idle = limit.min(MAX_LIMIT);
    } => named(
        Takes::Seconds(Builder::idle),
        "SECONDS",
        "Release a browser that has been unused for this long",
    ).default("600");

    /// The most characters in a reply to a model, from 4,000 to 20,000, for a client that cuts longer ones. Chunks of
    /// text and pages of lists shrink with it. Only a `read` with a `limit` of its own can be longer.
    ///
    /// Default: 20,000.
    context reply_limit fn(builder, characters: usize) {
        builder.config.context.budget = Budget(characters);
    } => named(
        Takes::Number(|builder, characters| builder.reply_limit(characters as usize)),
        "CHARACTERS",
        "The most characters in a reply, for a client that cuts longer ones",
    ).default("20000");

    /// Where procedures are kept.
    ///
    /// Default: in memory.
    context store fn(builder, store: impl Store + 'static) {
        builder.hooks.store = std::sync::Arc::new(store);
    } => named(STORE, "FILE", "Keep procedures in this SQLite file");
}

#[cfg(feature = "sqlite")]
const STORE: Takes = Takes::Path(|builder, path| builder.store(pagehand_procedures::SqliteStore::lazy(path)));
#[cfg(not(feature = "sqlite"))]
const STORE: Takes = Takes::Feature("sqlite");

/// The secrets in a file or a text.
pub fn read_secrets(json: Json<'_>) -> Result<Secrets, Error> {
    match json {
        Json::Text(text) => Secrets::from_json(text.as_bytes()),
        Json::File(path) => Secrets::from_json(&read_file(path, MAX_SECRETS_MEBIBYTES)?)
            .map_err(|error| error.context(format!("{}: ", path.display()))),
    }
}

/// Replaces those parts of the policy that are given.
fn amend(builder: Builder, level: Option<Policy>, allowed: Option<Hosts>, fence: Option<Hosts>) -> Builder {
    let policy = builder.config.context.policy.clone().amended(level, allowed, fence);
    builder.policy(policy)
}

fn reach(builder: Builder, name: &str) -> Result<Builder, Error> {
    match name {
        "page" => Ok(builder.reach(Reach::Page)),
        "all" => Ok(builder.reach(Reach::All)),
        _ => Err(invalid("Choose page or all.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_that_the_help_shows_are_the_builder_s() {
        let defaults = Builder::default().config.context;
        let shown = |name| SETTINGS.iter().find(|setting| setting.name == name).unwrap().default.unwrap();
        assert_eq!(shown("timeout"), defaults.timeout.as_secs().to_string());
        assert_eq!(shown("reply_limit"), defaults.budget.0.to_string());
        assert_eq!(shown("idle"), defaults.idle.as_secs().to_string());
        assert_eq!(reach(Builder::default(), shown("reach")).unwrap().config.context.reach, defaults.reach);
    }
}
