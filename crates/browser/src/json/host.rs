//! The `host` request: a method of [`Host`](crate::host::Host) by its name.

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::Error;
use serde_json::{Value, json};

use super::fields::{Fields, invalid};
use super::options::seconds;
use crate::Session;
use crate::output::json::table;

/// Each arm takes its keys, and has `fields` refuse any other, before it does anything.
pub(super) async fn respond(session: Session, mut fields: Fields) -> Result<Value, Error> {
    let host = session.host();
    Ok(match fields.need::<String>("method")?.as_str() {
        "evaluate" => {
            let (script, argument) = (fields.need::<String>("script")?, fields.take::<Value>("argument")?);
            fields.finish()?;
            match argument {
                Some(argument) => host.evaluate_with(script, argument).await?,
                None => host.evaluate(script).await?,
            }
        }
        "add_init_script" => {
            host.add_init_script(fields.last::<String>("script")?);
            Value::Null
        }
        "cdp" => {
            let params = fields.take("params")?.unwrap_or_default();
            host.cdp(fields.last::<String>("command")?, params).await?
        }
        "url" => fields.finish().map(|()| host.url())?.await?.into(),
        "screenshot" => {
            let full_page = fields.take("full_page")?.unwrap_or(false);
            file("image/png", &fields.finish().map(|()| host.png(full_page))?.await?)
        }
        "pdf" => file("application/pdf", &fields.finish().map(|()| host.pdf())?.await?),
        "add_secret" => {
            let (name, value) = (fields.need::<String>("name")?, fields.need::<String>("value")?);
            host.add_secret(name, value, fields.last::<Vec<String>>("hosts")?)?;
            Value::Null
        }
        "state" => {
            let state = fields.finish().map(|()| host.state())?.await?;
            json!({"state": state, "skipped": state.skipped()})
        }
        "table" => table(&host.table(fields.last::<String>("selector")?).await?),
        "matches" => {
            let names = fields.take::<Vec<String>>("attributes")?.unwrap_or_default();
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            json!(host.matches(fields.last::<String>("selector")?, &names).await?)
        }
        "download" => {
            let limit = seconds(&mut fields, "timeout")?.unwrap_or(session.config().timeout);
            fields.finish().map(|()| host.download(limit))?.await?.to_string_lossy().into()
        }
        "adopt" => {
            host.adopt(fields.last::<String>("target")?).await?;
            Value::Null
        }
        _ => {
            return Err(invalid(
                "method must be evaluate, add_init_script, cdp, url, screenshot, pdf, add_secret, state, table, \
                 matches, download or adopt.",
            ));
        }
    })
}

fn file(media_type: &str, bytes: &[u8]) -> Value {
    json!({"media_type": media_type, "data": BASE64_STANDARD.encode(bytes)})
}
