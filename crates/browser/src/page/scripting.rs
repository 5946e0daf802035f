//! What the host does in a tab with no policy: its own scripts and commands, pictures and PDFs.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::{Error, ErrorKind, Untrusted};
use serde_json::{Value, json};

use super::Tab;
use crate::cdp::RawCommand;
use crate::fault::{Fault, Result};

/// A script's value is called if it is a function, so that `() => 1` gives what `1` does. The argument travels as
/// text, since an extension's debugger would drop each `null` in it.
const FINISH: &str = "function (...given) { return typeof this === 'function' ? this(...given.map(json => JSON.parse(json))) : this; }";
/// How long a page may take to show that no script holds it up.
const RESPONSE_LIMIT: Duration = Duration::from_secs(1);
const MAX_ERROR_CHARS: usize = 1000;

impl Tab {
    /// The value of a script in the page's own world, as JSON. A promise is awaited.
    pub(crate) async fn evaluate(&self, script: &str, argument: Option<Value>) -> Result<Value> {
        let evaluate = json!({"expression": script, "awaitPromise": true});
        let mut value = self.run_script(RawCommand::new("Runtime.evaluate", evaluate)).await?;
        if let Some(object) = value.get("objectId").cloned() {
            let arguments: Vec<_> =
                argument.into_iter().map(|value| json!({"value": value.to_string()})).collect();
            let finish = json!({
                "objectId": object, "functionDeclaration": FINISH, "arguments": arguments,
                "awaitPromise": true, "returnByValue": true,
            });
            let finished = self.run_script(RawCommand::new("Runtime.callFunctionOn", finish)).await;
            self.cdp().send(RawCommand::new("Runtime.releaseObject", json!({"objectId": object})));
            value = finished?;
        }
        Ok(match value["unserializableValue"].as_str() {
            // A `BigInt` or `-0`. JSON has no `NaN` and no `Infinity`.
            Some("-0") => json!(0),
            Some(number) => number.trim_end_matches('n').parse().unwrap_or_default(),
            None => value["value"].take(),
        })
    }

    /// Ends a script that does not give the page back.
    pub(crate) async fn stop_endless_script(&self) {
        if tokio::time::timeout(RESPONSE_LIMIT, self.ready()).await.is_err() {
            self.cdp().send(RawCommand::new("Runtime.terminateExecution", Value::Null));
        }
    }

    /// Has each new document of this tab run a script, in the page's own world.
    pub(crate) fn add_init_script(&self, script: &str) {
        for cdp in self.sessions() {
            cdp.send(RawCommand::new("Page.addScriptToEvaluateOnNewDocument", json!({"source": script})));
        }
    }

    /// Any command. An open dialog does not end the wait, since the command may be its answer.
    pub(crate) async fn command(&self, method: &str, params: Value) -> Result<Value> {
        self.cdp()
            .call(RawCommand::new(method.to_owned(), params))
            .await
            .map_err(|fault| self.blame_caller(fault))
    }

    /// A PNG of the viewport or of the whole page, with nothing blanked.
    pub(crate) async fn plain_screenshot(&self, full_page: bool) -> Result<Vec<u8>> {
        let mut clip = None;
        if full_page {
            let metrics = self.call(RawCommand::new("Page.getLayoutMetrics", Value::Null)).await?;
            let size = &metrics["cssContentSize"];
            clip =
                Some(json!({"x": 0, "y": 0, "width": size["width"], "height": size["height"], "scale": 1}));
        }
        self.file("Page.captureScreenshot", json!({"clip": clip, "captureBeyondViewport": full_page})).await
    }

    pub(crate) async fn print(&self) -> Result<Vec<u8>> {
        self.file("Page.printToPDF", json!({"printBackground": true, "preferCSSPageSize": true})).await
    }

    /// The bytes that a command answers with.
    pub(crate) async fn file(&self, method: &'static str, params: Value) -> Result<Vec<u8>> {
        let answer = self.call(RawCommand::new(method, params)).await?;
        let data = answer["data"].as_str().unwrap_or_default();
        BASE64_STANDARD.decode(data).map_err(|error| Fault::Refused(error.to_string()))
    }

    /// The `RemoteObject` that a command of `Runtime` gives.
    async fn run_script(&self, command: RawCommand) -> Result<Value> {
        let mut answer = self.call(command).await.map_err(|fault| self.blame_caller(fault))?;
        let Some(details) = answer.get("exceptionDetails") else { return Ok(answer["result"].take()) };
        let thrown = &details["exception"];
        let said = thrown["description"].as_str().map_or_else(|| thrown["value"].to_string(), str::to_owned);
        Err(self.refusal("The script threw:", &said))
    }

    fn blame_caller(&self, fault: Fault) -> Fault {
        if let Fault::Refused(reason) = fault {
            self.refusal("The browser refused it:", &reason)
        } else {
            fault
        }
    }

    fn refusal(&self, message: &str, said: &str) -> Fault {
        let said = Untrusted::line(said, MAX_ERROR_CHARS, &self.setup().config.context.secrets);
        Error::new(ErrorKind::InvalidInput, message).quoting(said).into()
    }
}
