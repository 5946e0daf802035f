//! A builder from JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use pagehand_sanitize::{Error, Hosts, Policy, Secrets};
use serde_json::value::RawValue;

use super::fields::{Fields, invalid};
use crate::{Builder, Reach};

pub(super) fn builder(mut options: Fields) -> Result<Builder, Error> {
    let mut builder = Builder::default().policy(policy(&mut options)?);
    builder = set(builder, options.take::<String>("chrome")?, Builder::chrome);
    builder =
        options.take::<Vec<String>>("chrome_args")?.into_iter().flatten().fold(builder, Builder::chrome_arg);
    builder = remote(builder, &mut options)?;
    builder = set(builder, options.take::<String>("data_dir")?, Builder::data_dir);
    builder = set(builder, options.take("isolated")?, Builder::isolated);
    builder = set(builder, options.take("headed")?, Builder::headed);
    builder = set(builder, secrets(&mut options)?, Builder::secrets);
    let mut selectors = |key| options.take::<Vec<String>>(key).map(|list| list.into_iter().flatten());
    builder = selectors("sensitive_fields")?.fold(builder, Builder::sensitive_fields);
    builder = selectors("ordinary_fields")?.fold(builder, Builder::ordinary_fields);
    builder = set(builder, reach(&mut options)?, Builder::reach);
    builder = set(builder, options.take("tabs")?, Builder::tabs);
    builder = set(builder, options.take::<String>("upload_root")?, Builder::upload_root);
    builder = set(builder, options.take::<String>("download_dir")?, Builder::download_dir);
    builder = set(builder, seconds(&mut options, "timeout")?, Builder::timeout);
    builder = set(builder, seconds(&mut options, "idle")?, Builder::idle);
    if let Some(path) = options.take("store")? {
        builder = store(builder, path)?;
    }
    options.finish().map(|()| builder)
}

/// Calls a setter, if its option was given.
fn set<B, T>(builder: B, option: Option<T>, setter: impl FnOnce(B, T) -> B) -> B {
    match option {
        Some(value) => setter(builder, value),
        None => builder,
    }
}

fn policy(options: &mut Fields) -> Result<Policy, Error> {
    let policy = options.take::<String>("policy")?.map_or(Ok(Policy::standard()), |name| name.parse())?;
    let mut hosts = |key| {
        let parsed = options.take::<Vec<String>>(key)?.map(Hosts::parse).transpose();
        parsed.map_err(|error| error.context(format!("{key}: ")))
    };
    let policy = set(policy, hosts("allow")?, Policy::allow);
    Ok(set(policy, hosts("only")?, Policy::only))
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

fn seconds(options: &mut Fields, key: &'static str) -> Result<Option<Duration>, Error> {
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
