//! All that a solver can do: call a tool with a ref or a text, and read the reply.

use pagehand::Toolset;
use serde_json::{Value, json};

use crate::Result;
use crate::view::{Entry, View};

/// Ends a solver that goes round in circles.
const MOST_CALLS: usize = 60;

pub struct Agent {
    tools: Toolset,
    transcript: bool,
    calls: usize,
    bytes: usize,
}

/// An entry, which is named by its ref, or a text. There is no way to give a selector.
pub trait Target {
    fn arguments(&self) -> Value;
}

impl Target for &Entry {
    fn arguments(&self) -> Value {
        json!({"ref": self.reference})
    }
}

impl Target for &str {
    fn arguments(&self) -> Value {
        json!({"text": self})
    }
}

/// A role and a text.
impl Target for (&str, &str) {
    fn arguments(&self) -> Value {
        json!({"role": self.0, "text": self.1})
    }
}

impl Agent {
    pub fn new(tools: Toolset, transcript: bool) -> Self {
        Self { tools, transcript, calls: 0, bytes: 0 }
    }

    pub fn calls(&self) -> usize {
        self.calls
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub async fn open(&mut self, url: &str) -> Result<View> {
        self.call("browser_open", json!({"url": url})).await
    }

    pub async fn snapshot(&mut self) -> Result<View> {
        self.call("browser_snapshot", json!({})).await
    }

    pub async fn read(&mut self) -> Result<View> {
        self.call("browser_read", json!({})).await
    }

    pub async fn click(&mut self, target: impl Target) -> Result<View> {
        self.call("browser_click", target.arguments()).await
    }

    /// The click that ends an episode.
    pub async fn finish(&mut self, target: impl Target) -> Result {
        self.click(target).await.map(drop)
    }

    pub async fn hover(&mut self, target: impl Target) -> Result<View> {
        self.call("browser_hover", target.arguments()).await
    }

    pub async fn fill(&mut self, target: impl Target, value: &str) -> Result<View> {
        self.call("browser_fill", with(target, [("value", json!(value))])).await
    }

    pub async fn select(&mut self, target: impl Target, options: &[&str]) -> Result<View> {
        self.call("browser_select", with(target, [("options", json!(options))])).await
    }

    pub async fn press(&mut self, target: impl Target, key: &str, times: u32) -> Result<View> {
        self.call("browser_press", with(target, [("key", json!(key)), ("times", json!(times))])).await
    }

    pub async fn drag(&mut self, target: impl Target, to: impl Target) -> Result<View> {
        self.call("browser_drag", with(target, [("to", to.arguments())])).await
    }

    async fn call(&mut self, tool: &str, arguments: Value) -> Result<View> {
        if self.calls == MOST_CALLS {
            return Err(format!("{MOST_CALLS} calls were not enough").into());
        }
        let asked = format!("{tool} {arguments}");
        let reply = self.tools.call(tool, arguments).await;
        self.calls += 1;
        self.bytes += reply.text().len();
        if self.transcript {
            eprintln!("> {asked}\n{reply}\n");
        }
        if reply.text().starts_with("error[") {
            return Err(format!("{asked}\n{reply}").into());
        }
        Ok(View::of(reply.text()))
    }
}

fn with<const N: usize>(target: impl Target, more: [(&str, Value); N]) -> Value {
    let mut arguments = target.arguments();
    for (name, value) in more {
        arguments[name] = value;
    }
    arguments
}
