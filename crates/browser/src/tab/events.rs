//! Turns a tab's CDP events into its state. Only the fields that we need are decoded, so that a newer
//! Chromium's additions do no harm.

use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::fetch::{ContinueRequestParams, FailRequestParams};
use chromiumoxide_cdp::cdp::browser_protocol::network::ErrorReason;
use chromiumoxide_cdp::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use pagehand_sanitize::clean_url;
use pagehand_sanitize::internal::{bare_url, host_of, may_load, scrub_line};
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::log::MAX_LINE;
use super::{Dialog, Load, State, Tab, TabStatus};
use crate::cdp::{CdpSession, Listener, decode};
use crate::event::Event;
use crate::fault::Fault;
use crate::notice::Notice;

const MAX_PRIVATE_REQUESTS: usize = 1000;
const ABORTED: &str = "net::ERR_ABORTED";

/// The fields of all the events that we read. Each event has a few of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields {
    #[serde(rename = "type")]
    kind: String,
    frame_id: String,
    request_id: String,
    loader_id: String,
    url: String,
    message: String,
    default_prompt: String,
    disposition: String,
    reason: String,
    resource_type: String,
    error_text: String,
    canceled: bool,
    mode: String,
    backend_node_id: i64,
    frame: Frame,
    request: Request,
    response: Response,
    args: Vec<Remote>,
    exception_details: Thrown,
    data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frame {
    id: String,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    url: String,
    method: String,
    post_data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    url: String,
    status: u16,
    mime_type: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Remote {
    value: Value,
    description: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thrown {
    text: String,
    exception: Remote,
}

impl Listener for Tab {
    fn event(&self, cdp: &CdpSession, method: &str, params: &RawValue) {
        let handle: fn(&Self, &CdpSession, Fields) = match method {
            "Target.attachedToTarget" => return self.child_attached(cdp, params),
            "Target.detachedFromTarget" => {
                return decode(params)
                    .into_iter()
                    .for_each(|detached| self.remote_frame_left(cdp, &detached));
            }
            "Inspector.targetCrashed" if cdp.id() == self.cdp.id() => {
                return self.end(TabStatus::Crashed);
            }
            "Inspector.targetCrashed" => return cdp.detach(&Fault::Navigated),
            "Page.domContentEventFired" if cdp.id() == self.cdp.id() => {
                return self.state.change(State::parsed);
            }
            "Page.windowOpen" => return self.signal(Signal::Announced),
            "Page.javascriptDialogClosed" => {
                self.state.change(|state| state.dialog = None);
                return self.mailbox.desk.follow_page();
            }
            "Page.screencastFrame" => return decode(params).into_iter().for_each(|shot| self.shown(shot)),
            "Page.javascriptDialogOpening" => Self::dialog_opened,
            "Page.frameRequestedNavigation" => Self::navigation_requested,
            "Page.frameNavigated" => Self::committed,
            "Page.navigatedWithinDocument" => Self::moved_within,
            "Page.frameAttached" => {
                |tab, _, event| tab.state.quietly(|state| state.new_document(event.frame_id))
            }
            "Page.frameStoppedLoading" => Self::stopped_loading,
            "Page.frameDetached" => Self::frame_detached,
            "Page.fileChooserOpened" => |tab, cdp, event| {
                tab.state.change(|state| {
                    state.chooser = Some((cdp.clone(), event.backend_node_id, event.mode == "selectMultiple"))
                });
            },
            "Input.dragIntercepted" => {
                |tab, _, event| tab.state.change(|state| state.drag = Some(event.data))
            }
            "Network.requestWillBeSent" => Self::request_started,
            "Network.responseReceived" => Self::responded,
            "Network.dataReceived" => {
                |tab, _, event| tab.signal(Signal::RequestProgressed(&event.request_id))
            }
            "Network.loadingFinished" | "Network.loadingFailed" => Self::request_ended,
            "Network.webSocketCreated" => |tab, _, event| _ = tab.is_fenced_off(&event.url),
            "Fetch.requestPaused" => Self::request_paused,
            "Runtime.consoleAPICalled" => Self::logged,
            "Runtime.exceptionThrown" => |tab, _, event| {
                let Thrown { text, exception } = event.exception_details;
                tab.log(&format!("{text} {}", exception.into_text()));
            },
            _ => return,
        };
        decode(params).into_iter().for_each(|fields| handle(self, cdp, fields));
    }

    fn disconnected(&self) {
        self.end(TabStatus::Disconnected);
    }
}

impl Tab {
    pub(crate) fn signal(&self, signal: Signal<'_>) {
        self.state.change(|state| state.settle.handle(signal, Instant::now()));
    }

    fn dialog_opened(
        &self,
        _: &CdpSession,
        Fields { kind, message, default_prompt: default, url, .. }: Fields,
    ) {
        let message = self.mailbox.scrub(&message);
        let known = ["confirm", "prompt", "beforeunload"].contains(&kind.as_str());
        let is_private = self.mailbox.desk.is_private();
        if is_private || (known && !self.state.read(|state| state.in_background)) {
            self.state
                .change(|state| state.dialog = Some(Dialog { kind, message, default, url, is_private }));
            return self.mailbox.desk.follow_page();
        }
        self.cdp.send(HandleJavaScriptDialogParams::new(!known));
        self.mailbox.leave(if known {
            Notice::Remark("A dialog in another tab was declined.".to_owned())
        } else {
            Notice::Alert(message)
        });
    }

    fn navigation_requested(&self, _: &CdpSession, Fields { frame_id, disposition, url, .. }: Fields) {
        let is_new_tab = matches!(disposition.as_str(), "newTab" | "newWindow");
        if !may_load(&url)
            && !url.starts_with("about:")
            && !url.starts_with("blob:")
            && !url.starts_with("javascript:")
        {
            self.mailbox.leave(Notice::NotFollowed(
                self.mailbox.scrub(url.split_inclusive(':').next().unwrap_or_default()),
            ));
        } else if frame_id == self.target || is_new_tab {
            self.state.change(|state| state.announced_tab = is_new_tab.then(Instant::now));
            self.signal(Signal::Announced);
        }
    }

    fn committed(&self, _: &CdpSession, Fields { kind, frame, .. }: Fields) {
        if frame.id != self.target {
            return self.state.change(|state| state.new_document(frame.id));
        }
        let is_error_page = frame.unreachable_url.is_some();
        let url = frame.unreachable_url.unwrap_or(frame.url + &frame.url_fragment);
        self.mailbox.events.publish(|| Event::Navigation { url: self.reported(&url) });
        self.state.change(|state| {
            state.documents.clear();
            state.new_document(frame.id);
            state.url = url;
            state.load =
                Load { request: None, parsing: true, is_error_page, ..std::mem::take(&mut state.load) };
            state.settle.handle(Signal::Committed, Instant::now());
            if kind == "BackForwardCacheRestore" {
                state.parsed();
            }
        });
        self.keep_screencast();
        self.mailbox.desk.follow_page();
    }

    fn moved_within(&self, _: &CdpSession, Fields { frame_id, url, .. }: Fields) {
        if frame_id == self.target {
            self.mailbox.events.publish(|| Event::Navigation { url: self.reported(&url) });
            self.state.change(|state| state.url = url);
            self.signal(Signal::Fulfilled);
            self.mailbox.desk.follow_page();
        }
    }

    fn stopped_loading(&self, _: &CdpSession, Fields { frame_id, .. }: Fields) {
        if frame_id != self.target {
            self.signal(Signal::RequestEnded(&frame_id));
        } else if self.state.read(|state| state.load.parsing) {
            self.state.change(State::parsed);
        }
    }

    fn frame_detached(&self, _: &CdpSession, Fields { frame_id, reason, .. }: Fields) {
        if reason != "swap" {
            self.state.change(|state| state.documents.remove(&frame_id));
        }
        // A frame in another process is waited for only if we are going to read it.
        if reason != "swap" || self.config.reach == crate::Reach::Page {
            self.signal(Signal::RequestEnded(&frame_id));
        }
    }

    fn request_started(
        &self,
        cdp: &CdpSession,
        Fields { kind, frame_id, request_id, loader_id, request, .. }: Fields,
    ) {
        let is_private = self.mailbox.desk.is_private();
        let what = match is_private {
            true => format!("{} {}", request.method, bare_url(&request.url)),
            false => format!("{} {} {}", request.method, request.url, request.post_data),
        };
        let is_read = cdp.id() == self.cdp.id() || self.config.reach == crate::Reach::All;
        self.state.change(|state| {
            let signal = match kind.as_str() {
                "Document" if frame_id == self.target => {
                    state.load = Load {
                        request: Some(request_id.clone()),
                        parsing: state.load.parsing,
                        ..Load::default()
                    };
                    Some(Signal::NavigationStarted)
                }
                // A frame's request may end in another process, so the frame itself is what we wait for.
                "Document" if is_read => Some(Signal::RequestStarted { id: &frame_id, what: &frame_id }),
                // So may a worker's script, which has no loader.
                "XHR" | "Fetch" | "Script" | "Stylesheet" if is_read && !loader_id.is_empty() => {
                    Some(Signal::RequestStarted { id: &request_id, what: &what })
                }
                _ => None,
            };
            signal.into_iter().for_each(|signal| state.settle.handle(signal, Instant::now()));
            if is_private {
                state.private_requests.push_back(request_id);
                state
                    .private_requests
                    .drain(..state.private_requests.len().saturating_sub(MAX_PRIVATE_REQUESTS));
            } else if request.url.len() < 4096 && !state.private_requests.contains(&request_id) {
                state.log.request_started(&request_id, request.url);
            }
        });
    }

    fn responded(&self, _: &CdpSession, Fields { kind, frame_id, request_id, response, .. }: Fields) {
        let is_private = || self.state.read(|state| state.private_requests.contains(&request_id));
        if response.status >= 400 && !response.url.ends_with("/favicon.ico") && !is_private() {
            self.log(&format!(
                "HTTP {} {}",
                response.status,
                clean_url(&response.url, &self.mailbox.secrets)
            ));
        }
        // A frame's page is more often aborted because the frame has been removed.
        let may_be_file = frame_id == self.target || response.mime_type != "text/html";
        if kind == "Document" && may_be_file && !matches!(response.status, 204 | 205) {
            self.state.quietly(|state| state.possible_download = Some(request_id.clone()));
        }
        if kind == "Document" && frame_id == self.target {
            self.state.change(|state| state.load.status = Some(response.status));
        } else if kind == "Document" {
            self.signal(Signal::RequestProgressed(&frame_id));
        } else if response.mime_type == "text/event-stream" {
            self.signal(Signal::RequestEnded(&request_id));
        } else {
            self.signal(Signal::RequestProgressed(&request_id));
        }
    }

    fn request_ended(&self, _: &CdpSession, Fields { request_id, error_text, canceled, .. }: Fields) {
        let url = self.state.change(|state| {
            if !error_text.is_empty() && state.load.request.as_ref() == Some(&request_id) {
                state.load.failure = Some(error_text.clone());
                // Any other failure commits an error page.
                if canceled || error_text == ABORTED {
                    state.load.request = None;
                    state.settle.handle(Signal::NavigationEnded, Instant::now());
                }
            }
            if state.possible_download.take_if(|id| *id == request_id).is_some() && error_text == ABORTED {
                state.settle.handle(Signal::DownloadAnnounced, Instant::now());
            }
            state.settle.handle(Signal::RequestEnded(&request_id), Instant::now());
            state.private_requests.retain(|id| *id != request_id);
            state.log.request_ended(&request_id)
        });
        if let Some(url) =
            url.filter(|url| !error_text.is_empty() && !canceled && !url.ends_with("/favicon.ico"))
        {
            self.log(&format!("{error_text} {}", clean_url(&url, &self.mailbox.secrets)));
        }
    }

    fn request_paused(
        &self,
        cdp: &CdpSession,
        Fields { request_id, frame_id, resource_type, request, .. }: Fields,
    ) {
        if !self.is_fenced_off(&request.url) {
            return cdp.send(ContinueRequestParams::new(request_id));
        }
        let is_page = resource_type == "Document" && frame_id == self.target;
        if is_page {
            self.state.change(|state| state.load.blocked = Some(request.url));
        }
        // An aborted navigation leaves the page as it was, where any other failure would replace it.
        cdp.send(FailRequestParams::new(
            request_id,
            if is_page { ErrorReason::Aborted } else { ErrorReason::BlockedByClient },
        ));
    }

    /// Whether the fence stops a request, which is then reported.
    fn is_fenced_off(&self, url: &str) -> bool {
        let is_stopped = !self.config.policy.lets_through(url) || self.config.person.barrier.bars(url);
        if is_stopped {
            self.mailbox.events.publish(|| Event::Blocked { url: self.reported(url) });
            self.mailbox.leave(Notice::Blocked(self.mailbox.scrub(&host_of(url).unwrap_or_default())));
        }
        is_stopped
    }

    fn logged(&self, _: &CdpSession, Fields { kind, args, .. }: Fields) {
        if matches!(kind.as_str(), "error" | "assert") {
            self.log(&format!(
                "console.error {}",
                args.into_iter().map(Remote::into_text).collect::<Vec<_>>().join(" ")
            ));
        }
    }

    /// An address for the host's events. A form may have put what a person typed into its query.
    fn reported(&self, url: &str) -> String {
        let url = clean_url(url, &self.mailbox.secrets);
        if self.mailbox.desk.is_private() { bare_url(&url) } else { url }
    }

    fn log(&self, raw: &str) {
        if self.mailbox.desk.is_private() {
            return;
        }
        let secrets = &self.mailbox.secrets;
        // Past this, a secret that the cut goes through would not be shown anyway.
        let raw = secrets.mask(&raw[..raw.floor_char_boundary(100_000)]);
        let words = raw.split_whitespace().take(MAX_LINE).map(|word| {
            match word.find("http").filter(|_| word.contains("://")) {
                Some(start) => format!("{}{}", &word[..start], clean_url(&word[start..], secrets)),
                None => word.to_owned(),
            }
        });
        let cdp = scrub_line(&words.collect::<Vec<_>>().join(" "), MAX_LINE, secrets);
        self.state.quietly(|state| state.log.add(cdp));
    }
}

impl State {
    pub(super) fn new_document(&mut self, frame: String) {
        self.last_document += 1;
        self.documents.insert(frame, self.last_document);
    }

    fn parsed(&mut self) {
        self.load.parsing = false;
        self.settle.handle(Signal::Parsed, Instant::now());
    }
}

impl Remote {
    fn into_text(self) -> String {
        match self.value {
            Value::String(text) => text,
            other => self.description.unwrap_or_else(|| other.to_string()),
        }
    }
}
