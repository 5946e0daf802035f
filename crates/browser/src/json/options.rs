//! A builder from JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use pagehand_sanitize::{Error, Hosts, Policy, Secrets};
use serde_json::Value;
use serde_json::value::RawValue;

use super::fields::{Fields, invalid};
use crate::builder::named::{SETTINGS, Setting, Takes};
use crate::{Builder, Reach, asking};

/// The options of `launch`.
pub(super) fn builder(mut options: Fields) -> Result<Builder, Error> {
    let mut builder =
        set(Builder::default().approver(asking::ask), options.take::<String>("chrome")?, Builder::chrome);
    builder =
        options.take::<Vec<String>>("chrome_args")?.into_iter().flatten().fold(builder, Builder::chrome_arg);
    builder = remote(builder, &mut options)?;
    builder = set(builder, options.take::<String>("data_dir")?, Builder::data_dir);
    builder = set(builder, options.take("isolated")?, Builder::isolated);
    builder = set(builder, options.take("headed")?, Builder::headed);
    // `chrome_args` is its name here.
    for setting in SETTINGS.iter().filter(|setting| !setting.is_per_context && setting.name != "chrome_arg") {
        builder = named(builder, &mut options, setting)?;
    }
    for_context(builder, options)
}

/// The options that a context may have too. Each replaces what `builder` has, or adds to its list.
pub(super) fn for_context(mut builder: Builder, mut options: Fields) -> Result<Builder, Error> {
    let policy = policy(builder.config.context.policy.clone(), &mut options)?;
    builder = set(builder.policy(policy), secrets(&mut options)?, Builder::secrets);
    match options.take("ask")? {
        Some(true) => builder = builder.approver(asking::ask),
        Some(false) => builder.hooks.approver = None,
        None => {}
    }
    let mut selectors = |key| options.take::<Vec<String>>(key).map(|list| list.into_iter().flatten());
    builder = selectors("sensitive_fields")?.fold(builder, Builder::sensitive_fields);
    builder = selectors("ordinary_fields")?.fold(builder, Builder::ordinary_fields);
    builder = set(builder, reach(&mut options)?, Builder::reach);
    builder = set(builder, options.take("tabs")?, Builder::tabs);
    builder = set(builder, options.take("responses")?, Builder::responses);
    builder = set(builder, options.take::<String>("upload_root")?, Builder::upload_root);
    builder = set(builder, options.take::<String>("download_dir")?, Builder::download_dir);
    builder = set(builder, seconds(&mut options, "timeout")?, Builder::timeout);
    builder = set(builder, seconds(&mut options, "idle")?, Builder::idle);
    if let Some(path) = options.take("store")? {
        builder = store(builder, path)?;
    }
    for setting in SETTINGS.iter().filter(|setting| setting.is_per_context) {
        builder = named(builder, &mut options, setting)?;
    }
    options.finish().map(|()| builder)
}

fn named(builder: Builder, options: &mut Fields, setting: &Setting) -> Result<Builder, Error> {
    let name = setting.name;
    let texts: Vec<String> = match setting.takes {
        Takes::Switch => options.take::<bool>(name)?.iter().map(bool::to_string).collect(),
        Takes::Many => options.take(name)?.unwrap_or_default(),
        Takes::One => match (name, options.take::<Value>(name)?) {
            (_, None) => Vec::new(),
            (_, Some(Value::String(text))) => vec![text],
            ("scale", Some(value @ Value::Number(_))) | ("state", Some(value @ Value::Object(_))) => {
                vec![value.to_string()]
            }
            _ => return Err(invalid(format!("{name} must be a string."))),
        },
    };
    let applied = texts.iter().try_fold(builder, |builder, text| setting.apply(builder, text));
    applied.map_err(|error| error.context(format!("{name}: ")))
}

/// Calls a setter, if its option was given.
fn set<B, T>(builder: B, option: Option<T>, setter: impl FnOnce(B, T) -> B) -> B {
    match option {
        Some(value) => setter(builder, value),
        None => builder,
    }
}

fn policy(inherited: Policy, options: &mut Fields) -> Result<Policy, Error> {
    let level = options.take::<String>("policy")?.map(|name| name.parse()).transpose()?;
    let mut hosts = |key| {
        let parsed = options.take::<Vec<String>>(key)?.map(Hosts::parse).transpose();
        parsed.map_err(|error| error.context(format!("{key}: ")))
    };
    Ok(inherited.amended(level, hosts("allow")?, hosts("only")?))
}

fn secrets(options: &mut Fields) -> Result<Option<Secrets>, Error> {
    options.take::<Box<RawValue>>("secrets")?.map(|raw| Secrets::from_json(raw.get().as_bytes())).transpose()
}

fn reach(options: &mut Fields) -> Result<Option<Reach>, Error> {
    match options.take::<String>("reach")?.as_deref() {
        None => Ok(None),
        Some("page") => Ok(Some(Reach::Page)),
        Some("all") => Ok(Some(Reach::All)),
        Some(_) => Err(invalid("reach must be page or all.")),
    }
}

pub(super) fn seconds(options: &mut Fields, key: &'static str) -> Result<Option<Duration>, Error> {
    let limit = options.take(key)?.map(Duration::try_from_secs_f64).transpose();
    limit.map_err(|_| invalid(format!("{key} must be a number of seconds above zero.")))
}

fn remote(builder: Builder, options: &mut Fields) -> Result<Builder, Error> {
    let (cdp, grid) = (options.take::<String>("cdp")?, options.take::<String>("grid")?);
    let headers = options.take::<BTreeMap<String, String>>("cdp_headers")?.unwrap_or_default();
    match (cdp, grid) {
        (None, None) if headers.is_empty() => Ok(builder),
        (None, None) => Err(invalid("cdp_headers goes with cdp or grid.")),
        (Some(_), Some(_)) => Err(invalid("Give cdp or grid, not both.")),
        #[cfg(feature = "remote")]
        (cdp, grid) => {
            let builder = set(set(builder, cdp, Builder::cdp), grid, Builder::grid);
            Ok(headers.into_iter().fold(builder, |builder, (name, value)| builder.cdp_header(name, value)))
        }
        #[cfg(not(feature = "remote"))]
        _ => Err(super::fields::needs_feature("A browser that runs elsewhere", "remote")),
    }
}

#[cfg(feature = "sqlite")]
fn store(builder: Builder, path: String) -> Result<Builder, Error> {
    Ok(builder.store(pagehand_procedures::SqliteStore::lazy(path)))
}

#[cfg(not(feature = "sqlite"))]
fn store(_: Builder, _: String) -> Result<Builder, Error> {
    Err(super::fields::needs_feature("store", "sqlite"))
}
