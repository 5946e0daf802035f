//! A browser that somebody else has started, as it likes, and that lends its pages.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::{SinkExt, StreamExt};
use pagehand::channel::{CdpCommand, CdpEvents, PageChannel};
use pagehand::dom_reader::internal::repair_surrogates;
use pagehand::{BoxFuture, Builder};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::sync::mpsc;

use crate::Raw;

/// The public name that some tests give their site, and the mouse and the screen that they expect. The last two only save
/// the work of drawing windows.
const FLAGS: [&str; 5] = [
    "--host-resolver-rules=MAP shop.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--screen-info={1280x800}",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--no-startup-window",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
];

/// An application with web views, or a person's Chrome. Its methods block, and panic if it fails.
#[derive(Clone, Debug)]
pub struct Lender {
    raw: Arc<Mutex<Raw>>,
    data_dir: Arc<TempDir>,
}

impl Lender {
    /// An application, whose views have sockets on loopback.
    pub fn application() -> Self {
        let raw = Raw::launch_with(&[&FLAGS[..], &["--remote-debugging-port=0"]].concat());
        Self { raw: Arc::new(raw.into()), data_dir: Arc::new(tempfile::tempdir().unwrap()) }
    }

    /// A person's Chrome, with the extension loaded and paired. Its [`raw`](Self::raw) tab shows the extension's popup.
    pub fn chrome() -> Self {
        let data_dir = tempfile::tempdir().unwrap();
        let installed = pagehand::extension::install(&data_dir).unwrap();
        let mut raw = Raw::launch_with(&[&FLAGS[..], &["--enable-unsafe-extension-debugging"]].concat());
        raw.new_window();
        raw.call_browser("Extensions.loadUnpacked", json!({"path": installed.folder()}));
        raw.open(
            &format!("chrome-extension://{}/popup.html", pagehand::extension::ID),
            "self.pairing?.hidden === false",
        );
        raw.evaluate(&format!("code.value = '{}'; pairing.requestSubmit()", installed.code()));
        raw.wait_until("pairing.hidden");
        Self { raw: Arc::new(raw.into()), data_dir: Arc::new(data_dir) }
    }

    /// The owner's own line to the browser.
    pub fn raw(&self) -> MutexGuard<'_, Raw> {
        self.raw.lock().unwrap()
    }

    /// Opens a blank view in an application.
    pub fn view(&self) -> WebView {
        let mut raw = self.raw();
        let target = raw.new_window();
        let ports = std::fs::read_to_string(raw.profile.path().join("DevToolsActivePort")).unwrap();
        let address = format!("127.0.0.1:{}", ports.lines().next().unwrap());
        WebView { lender: self.clone(), address, target, commands: Mutex::default(), is_ours: false }
    }

    /// Opens a blank tab in a person's Chrome and gives it to the agent, as the popup would. Returns its target id.
    pub fn give_tab(&self) -> String {
        let mut raw = self.raw();
        let popup = raw.call("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
        let target = raw.new_window();
        raw.switch_to(popup.as_str().unwrap());
        raw.evaluate(&format!(
            "Promise.all([import('./store.js'), chrome.debugger.getTargets()])
                .then(([store, all]) => store.give(all.find(({{id}}) => id == '{target}').tabId))"
        ));
        target
    }

    /// Has a builder work through the extension of a person's Chrome.
    pub fn through_extension(&self, builder: Builder) -> Builder {
        builder.isolated(false).data_dir(self.data_dir.path()).extension(true)
    }

    /// The address of each tab, sorted.
    pub fn tabs(&self) -> Vec<String> {
        let targets = self.raw().call_browser("Target.getTargets", json!({}));
        let pages =
            targets["targetInfos"].as_array().unwrap().iter().filter(|target| target["type"] == "page");
        let mut urls: Vec<_> = pages.map(|page| page["url"].as_str().unwrap().to_owned()).collect();
        urls.sort();
        urls
    }
}

/// A view of an application, as a [`PageChannel`]. Like CEF, it numbers the messages itself.
#[derive(Debug)]
pub struct WebView {
    lender: Lender,
    address: String,
    target: String,
    commands: Mutex<Option<mpsc::UnboundedSender<CdpCommand>>>,
    /// Whether pagehand has opened it.
    is_ours: bool,
}

impl WebView {
    /// The address of its page's socket.
    pub fn socket(&self) -> String {
        format!("ws://{}/devtools/page/{}", self.address, self.target)
    }

    /// Its CDP target id.
    pub fn target(&self) -> &str {
        &self.target
    }
}

impl PageChannel for WebView {
    fn attach(&self, events: CdpEvents) -> BoxFuture<'_, io::Result<()>> {
        Box::pin(async move {
            let stream = TcpStream::connect(&self.address).await?;
            stream.set_nodelay(true)?;
            let opened = tokio_tungstenite::client_async(self.socket(), stream).await;
            let ((mut socket, _), (commands, mut queue)) =
                (opened.map_err(|_| io::Error::other("the window is closed"))?, mpsc::unbounded_channel());
            *self.commands.lock().unwrap() = Some(commands);
            tokio::spawn(async move {
                let (mut waiting, mut id) = (HashMap::<u64, CdpCommand>::new(), 5000);
                loop {
                    tokio::select! {
                        command = queue.recv() => {
                            let Some(command) = command else { return };
                            id += 7;
                            socket.send(message_of(id, &command).to_string().into()).await.ok();
                            waiting.insert(id, command);
                        }
                        message = socket.next() => match message {
                            Some(Ok(message)) => deliver(&message.to_string(), &mut waiting, &events),
                            _ => return events.detached("the window was closed"),
                        },
                    }
                }
            });
            Ok(())
        })
    }

    fn send(&self, command: CdpCommand) {
        if let Some(commands) = &*self.commands.lock().unwrap() {
            commands.send(command).ok();
        }
    }

    fn detach(&self) {
        self.commands.lock().unwrap().take();
    }

    fn open_view(&self) -> BoxFuture<'_, io::Result<Box<dyn PageChannel>>> {
        let mut view = self.lender.view();
        view.is_ours = true;
        Box::pin(async { Ok(Box::new(view) as _) })
    }
}

impl Drop for WebView {
    fn drop(&mut self) {
        if self.is_ours {
            self.lender.raw().call_browser("Target.closeTarget", json!({"targetId": self.target}));
        }
    }
}

fn message_of(id: u64, command: &CdpCommand) -> Value {
    let params: Value = serde_json::from_str(command.params()).expect("the parameters are JSON");
    let mut message = json!({"id": id, "method": command.method(), "params": params});
    if let Some(session) = command.session_id() {
        message["sessionId"] = session.into();
    }
    message
}

fn deliver(message: &str, waiting: &mut HashMap<u64, CdpCommand>, events: &CdpEvents) {
    let message: Value = serde_json::from_str(&repair_surrogates(message)).unwrap_or_default();
    if let Some(method) = message["method"].as_str() {
        events.emit(method, &message["params"].to_string(), message["sessionId"].as_str());
    } else if let Some(command) = message["id"].as_u64().and_then(|id| waiting.remove(&id)) {
        command.answer(message["error"]["message"].as_str().map_or(Ok(&message["result"].to_string()), Err));
    }
}
