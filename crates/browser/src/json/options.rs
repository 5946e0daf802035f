//! A builder from JSON.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pagehand_sanitize::Error;
use serde_json::value::RawValue;

use super::fields::{Fields, invalid, needs_feature};
use crate::builder::{Json, Setting, Takes, settings};
use crate::{Builder, asking};

/// The options of `launch`.
pub(super) fn for_browser(mut builder: Builder, mut options: Fields) -> Result<Builder, Error> {
    for (_, setting) in settings().filter(|(_, setting)| !setting.is_per_context) {
        builder = apply(builder, &mut options, setting)?;
    }
    for_context(builder.approver(asking::ask), options)
}

/// The options that a context may have too. Each replaces what `builder` has, or adds to its list.
pub(super) fn for_context(mut builder: Builder, mut options: Fields) -> Result<Builder, Error> {
    match options.take("ask")? {
        Some(true) => builder = builder.approver(asking::ask),
        Some(false) => builder.hooks.approver = None,
        None => {}
    }
    for (_, setting) in settings().filter(|(_, setting)| setting.is_per_context) {
        builder = apply(builder, &mut options, setting)?;
    }
    options.finish().map(|()| builder)
}

fn apply(builder: Builder, options: &mut Fields, setting: &Setting) -> Result<Builder, Error> {
    let key = setting.key();
    if options.skip_if_absent(key) {
        return Ok(builder);
    }
    let applied = match setting.takes {
        Takes::Switch(set) => Ok(set(builder, options.need(key)?)),
        Takes::Seconds(set) => Ok(set(builder, seconds(options, key)?.unwrap_or_default())),
        Takes::Number(set) => Ok(set(builder, options.need(key)?)),
        Takes::Text(set) | Takes::Choice(_, set) => set(builder, &options.need::<String>(key)?),
        Takes::Texts(set) => set(builder, options.need(key)?),
        Takes::Pairs(add) => {
            let pairs = options.need::<BTreeMap<String, String>>(key)?;
            pairs.iter().try_fold(builder, |builder, (name, value)| add(builder, name, value))
        }
        Takes::Path(set) => Ok(set(builder, options.need::<String>(key)?.into())),
        Takes::Paths(add) => {
            Ok(options.need::<Vec<String>>(key)?.into_iter().map(PathBuf::from).fold(builder, add))
        }
        Takes::Json(set) => {
            let json = options.need::<Box<RawValue>>(key)?;
            match serde_json::from_str::<String>(json.get()) {
                Ok(path) => set(builder, Json::File(Path::new(&path))),
                Err(_) => set(builder, Json::Text(json.get())),
            }
        }
        Takes::Feature(feature) => Err(needs_feature("It", feature)),
    };
    applied.map_err(|error| error.context(format!("{key}: ")))
}

pub(super) fn seconds(options: &mut Fields, key: &'static str) -> Result<Option<Duration>, Error> {
    let limit = options.take(key)?.map(Duration::try_from_secs_f64).transpose();
    limit.map_err(|_| invalid(format!("{key} must be a number of seconds above zero.")))
}
