//! A second browser with a bare CDP line, for asking Chromium itself what a page holds.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::process::{Child, Command, Stdio};

use command_fds::{CommandFdExt, FdMapping};
use serde_json::{Value, json};

/// A browser with one tab of pagehand's size. Its methods block, and panic if it fails.
#[derive(Debug)]
pub struct Raw {
    child: Child,
    writer: PipeWriter,
    reader: BufReader<PipeReader>,
    session: Option<String>,
    last_id: u32,
    pub(crate) profile: tempfile::TempDir,
}

impl Raw {
    /// Launches it.
    pub fn launch() -> Self {
        let mut raw = Self::launch_with(&[]);
        let target = raw.call("Target.createTarget", json!({"url": "about:blank"}));
        raw.switch_to(target["targetId"].as_str().expect("a tab has opened"));
        raw.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": false}),
        );
        raw
    }

    /// Launches it with no tab.
    pub(crate) fn launch_with(flags: &[&str]) -> Self {
        let ((their_input, writer), (reader, their_output)) =
            (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let ends = [(their_input.into(), 3), (their_output.into(), 4)]
            .map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new(crate::chrome());
        command.args(crate::CONFINEMENT).args(flags).args([
            "--headless",
            "--remote-debugging-pipe",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let child = command.fd_mappings(ends.into()).unwrap().spawn().unwrap();
        Self { child, writer, reader: BufReader::new(reader), session: None, last_id: 0, profile }
    }

    /// Goes on in a blank tab with a window of its own, and gives its target id.
    pub(crate) fn new_window(&mut self) -> String {
        let target =
            self.call_browser("Target.createTarget", json!({"url": "about:blank", "newWindow": true}));
        let window = self.call_browser("Browser.getWindowForTarget", target.clone())["windowId"].take();
        self.call_browser(
            "Browser.setContentsSize",
            json!({"windowId": window, "width": 1280, "height": 800}),
        );
        let target = target["targetId"].as_str().expect("a tab has opened").to_owned();
        self.switch_to(&target);
        target
    }

    /// Goes on in the tab with this target id.
    pub(crate) fn switch_to(&mut self, target: &str) {
        self.session = None;
        let attached = self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        self.session = attached["sessionId"].as_str().map(str::to_owned);
    }

    /// Opens a page, and waits until it has loaded and the JavaScript expression `ready` holds.
    pub fn open(&mut self, url: &str, ready: &str) {
        self.call("Page.navigate", json!({"url": url}));
        self.wait_until(ready);
    }

    /// Waits until the page has loaded and the JavaScript expression `ready` holds.
    pub fn wait_until(&mut self, ready: &str) {
        for _ in 0..1200 {
            if self.evaluate(&format!("document.readyState == 'complete' && Boolean({ready})")) == true {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        panic!("{} did not come to {ready}", self.evaluate("location.href"));
    }

    /// The value of an expression in the page. A promise is awaited.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.call(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true}),
        )["result"]["value"]
            .take()
    }

    /// The result of a command.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let answer = String::from_utf8(self.send(method, params)).unwrap();
        serde_json::from_str::<Value>(&pagehand::dom_reader::internal::repair_surrogates(&answer)).unwrap()["result"]
            .take()
    }

    /// The result of a command for the browser itself.
    pub fn call_browser(&mut self, method: &str, params: Value) -> Value {
        let session = self.session.take();
        let result = self.call(method, params);
        self.session = session;
        result
    }

    /// The answer to a command, undecoded.
    pub fn send(&mut self, method: &str, params: Value) -> Vec<u8> {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        self.session.iter().for_each(|session| message["sessionId"] = json!(session));
        write!(self.writer, "{message}\0").unwrap();
        loop {
            let mut answer = Vec::new();
            self.reader.read_until(0, &mut answer).unwrap();
            assert_eq!(answer.pop(), Some(0), "the browser has gone");
            if answer.starts_with(format!("{{\"id\":{},", self.last_id).as_bytes()) {
                return answer;
            }
        }
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        write!(self.writer, "{{\"id\":0,\"method\":\"Browser.close\"}}\0").ok();
        std::io::copy(&mut self.reader, &mut std::io::sink()).ok();
        self.child.wait().ok();
    }
}
