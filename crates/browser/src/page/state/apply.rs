//! How each event changes a tab's state.

use pagehand_sanitize::clean_url;
use pagehand_sanitize::internal::{Passage, bare_url, may_load, scrub_line};
use pagehand_snapshot::internal::Signal;

use super::event::{
    AuthRequired, DialogOpening, FrameDetached, FrameNavigated, LoadingEnded, Navigation, RemoteObject,
    RequestEvent, ResponseReceived,
};
use super::{
    Detour, Dialog, Effect, Environment, FileChooser, Load, Observation, PageEvent, PausedResponse, Prompt,
    Reload, State,
};

const MAX_PRIVATE_REQUESTS: usize = 1000;
const MAX_DIALOG_MESSAGE: usize = 300;
const MAX_LOGGED_URL: usize = 4096;
const ABORTED: &str = "net::ERR_ABORTED";
/// The schemes that the browser handles itself, if only by refusing them. `external-schemes.js` has the same list.
const INTERNAL_SCHEMES: &[&str] = &[
    "http",
    "https",
    "data",
    "blob",
    "about",
    "javascript",
    "file",
    "filesystem",
    "chrome",
    "chrome-extension",
];

/// One event being applied.
struct Transition<'a> {
    state: &'a mut State,
    env: &'a Environment<'a>,
    effects: Vec<Effect>,
}

impl State {
    pub(crate) fn apply(&mut self, event: PageEvent, env: &Environment<'_>) -> Vec<Effect> {
        let mut transition = Transition { state: self, env, effects: Vec::new() };
        transition.apply(event);
        transition.effects
    }
}

impl Transition<'_> {
    fn apply(&mut self, event: PageEvent) {
        match event {
            PageEvent::AttachedToTarget { session_id, target_info } if target_info.r#type == "iframe" => {
                self.new_document(target_info.target_id.clone());
                self.state.remote_frames.insert(target_info.target_id, session_id.clone());
                self.effects.push(Effect::SetUpFrame(session_id));
            }
            PageEvent::AttachedToTarget { session_id, .. } => {
                self.effects.push(Effect::ReleaseWorker(session_id));
            }
            PageEvent::DetachedFromTarget { session_id } => self.remote_frame_left(session_id),
            PageEvent::TargetCrashed {} if self.env.is_main_session => self.effects.push(Effect::Crashed),
            PageEvent::TargetCrashed {} => {
                self.effects.push(Effect::DetachFrame(self.env.session.to_owned()))
            }
            PageEvent::DomContentEventFired {} if self.env.is_main_session => self.parsed(),
            PageEvent::DomContentEventFired {} => {}
            PageEvent::WindowOpen {} => self.signal(Signal::Expected),
            PageEvent::DialogOpening(dialog) => self.dialog_opening(dialog),
            PageEvent::DialogClosed {} => {
                self.state.dialog = None;
                self.observe(Observation::StatusChanged);
            }
            PageEvent::FrameRequestedNavigation(navigation) => self.navigation_requested(navigation),
            PageEvent::FrameStartedNavigating(navigation) => self.navigation_started(navigation),
            PageEvent::FrameNavigated(navigated) => self.committed(navigated),
            PageEvent::NavigatedWithinDocument(navigation) => self.navigated_within(navigation),
            PageEvent::FrameAttached { frame_id, parent_frame_id } => {
                self.state.initiators.frame_attached(&frame_id, &parent_frame_id, self.env.session);
                self.new_document(frame_id);
            }
            PageEvent::FrameStoppedLoading { frame_id } => self.stopped_loading(&frame_id),
            PageEvent::FrameDetached(detached) => self.frame_detached(detached),
            PageEvent::FileChooserOpened(chooser) => {
                self.state.file_chooser = Some(FileChooser {
                    session: self.env.session.to_owned(),
                    backend_node_id: chooser.backend_node_id,
                    multiple: chooser.mode == "selectMultiple",
                });
            }
            PageEvent::DragIntercepted { data } if self.state.is_button_held => self.state.drag = Some(data),
            PageEvent::DragIntercepted { .. } => self.effects.push(Effect::CancelDrag),
            PageEvent::RequestWillBeSent(request) => self.request_started(request),
            PageEvent::RequestHeadersSent { request_id, headers } if headers.is_beacon() => {
                self.signal(Signal::Unawaited(&request_id));
                self.state.last_beacon = request_id;
            }
            PageEvent::RequestHeadersSent { .. } => {}
            PageEvent::ResponseReceived(response) => self.responded(response),
            PageEvent::DataReceived { request_id } => self.signal(Signal::RequestProgressed(&request_id)),
            PageEvent::LoadingEnded(ended) => self.request_ended(ended),
            PageEvent::WebSocketCreated { request_id, url } => self.socket_created(&request_id, url),
            PageEvent::WebSocketHandshakeEnded { request_id } => {
                self.signal(Signal::RequestEnded(&request_id))
            }
            PageEvent::RequestPaused(paused)
                if paused.response_status_code.is_some() || paused.response_error_reason.is_some() =>
            {
                self.response_paused(paused)
            }
            PageEvent::RequestPaused(request) => self.request_paused(request),
            PageEvent::AuthRequired(challenge) => self.challenged(challenge),
            PageEvent::BindingCalled { payload, execution_context_id } => {
                self.reported(payload, execution_context_id)
            }
            PageEvent::ConsoleApiCalled(call) if matches!(call.r#type.as_str(), "error" | "assert") => {
                let words: Vec<_> = call.args.into_iter().map(RemoteObject::into_text).collect();
                self.log(&format!("console.error {}", words.join(" ")));
            }
            PageEvent::ConsoleApiCalled(_) => {}
            PageEvent::ExceptionThrown { exception_details: thrown } => {
                self.log(&format!("{} {}", thrown.text, thrown.exception.into_text()));
            }
        }
    }

    fn remote_frame_left(&mut self, session: String) {
        let left: Vec<_> = self.state.remote_frames.extract_if(|_, known| *known == session).collect();
        for (frame, _) in left {
            self.signal(Signal::RequestEnded(&frame));
            self.new_document(frame);
        }
        self.effects.push(Effect::DetachFrame(session));
    }

    fn dialog_opening(
        &mut self,
        DialogOpening { r#type: kind, message, default_prompt, url }: DialogOpening,
    ) {
        let is_private = self.env.is_private;
        let is_question = matches!(kind.as_str(), "confirm" | "prompt" | "beforeunload");
        if is_private || (is_question && !self.state.in_background) {
            let message = scrub_line(&message, MAX_DIALOG_MESSAGE, self.env.secrets);
            self.state.dialog =
                Some(Dialog { kind, message, default: default_prompt, url, is_private, reload: None });
            return self.observe(Observation::StatusChanged);
        }
        self.observe(if is_question {
            Observation::DialogDeclined
        } else {
            Observation::AlertDismissed(message)
        });
        self.effects.push(Effect::HandleDialog { accept: !is_question });
    }

    fn navigation_requested(&mut self, Navigation { frame_id, disposition, url, .. }: Navigation) {
        let is_new_tab = matches!(disposition.as_str(), "newTab" | "newWindow");
        if !is_new_tab {
            self.state.initiators.navigation_requested(&frame_id, self.env.session);
        }
        // `window.open()` asks for no address at all.
        let is_own = url.is_empty()
            || ["about:", "blob:", "chrome-extension:", "javascript:"].iter().any(|own| url.starts_with(own));
        if !is_own && !may_load(&url) {
            let scheme = url.split_inclusive(':').next().unwrap_or_default();
            self.observe(Observation::SchemeNotFollowed(scheme.to_owned()));
        } else if self.is_main(&frame_id) || is_new_tab {
            self.state.new_tab_requested = is_new_tab.then_some(self.env.now);
            // A tab that a Control-click opens sends its first request before that can be paused. The fence's proxy
            // stops it, and the tab may have its page before we hear of it. So it is closed as it appears.
            self.state.is_new_tab_blocked =
                is_new_tab && self.is_blocked(&url, &self.state.initiators.of_unannounced());
            if self.state.is_new_tab_blocked {
                self.observe(Observation::Blocked(url));
            }
            self.signal(Signal::Expected);
        }
    }

    fn navigation_started(&mut self, Navigation { frame_id, url, navigation_type, .. }: Navigation) {
        if let Some(scheme) = external_scheme(&url) {
            self.observe(Observation::SchemeNotFollowed(scheme));
        } else if self.is_main(&frame_id) {
            let is_reload = navigation_type.starts_with("reload");
            self.state.resubmission.navigation_started(is_reload);
            self.state
                .initiators
                .main_navigation_started(is_reload || navigation_type.starts_with("history"));
        }
    }

    fn committed(&mut self, FrameNavigated { r#type: kind, frame }: FrameNavigated) {
        let (is_main, led_by) = (self.is_main(&frame.id), self.state.initiators.of_unannounced());
        self.state.initiators.committed(&frame.id, &frame.url, self.env.session, is_main);
        if !is_main {
            return self.new_document(frame.id);
        }
        let is_error_page = frame.unreachable_url.is_some();
        // A new tab whose first request could not be paused, and should not have been made, counts as still blank.
        let url = frame.unreachable_url.clone().unwrap_or_else(|| frame.url.clone());
        if self.state.is_popup && self.state.url == "about:blank" && self.is_blocked(&url, &led_by) {
            self.observe(Observation::Blocked(url.clone()));
            (self.state.load.request, self.state.load.blocked) = (None, Some(url));
            self.effects.push(Effect::CloseTab);
            self.signal(Signal::Committed);
            return self.parsed();
        }
        self.state.url = frame.unreachable_url.unwrap_or(frame.url + &frame.url_fragment);
        self.state.resubmission.committed();
        self.state.challenges.clear();
        self.state.dialog.take_if(|dialog| dialog.reload.is_some());
        self.state.documents.clear();
        self.state.has_socket = false;
        self.new_document(frame.id);
        let load = &mut self.state.load;
        (load.request, load.is_parsing, load.is_error_page) = (None, true, is_error_page);
        self.signal(Signal::Committed);
        if kind == "BackForwardCacheRestore" {
            self.parsed();
        }
        self.effects.push(Effect::DocumentReplaced);
        self.observe(Observation::Navigated(self.state.url.clone()));
    }

    fn navigated_within(&mut self, Navigation { frame_id, url, .. }: Navigation) {
        if self.is_main(&frame_id) {
            self.state.url.clone_from(&url);
            self.signal(Signal::ExpectationMet);
            self.observe(Observation::Navigated(url));
        }
    }

    fn stopped_loading(&mut self, frame: &str) {
        if !self.is_main(frame) {
            self.signal(Signal::RequestEnded(frame));
        } else if self.state.load.is_parsing {
            self.parsed();
        }
    }

    fn frame_detached(&mut self, FrameDetached { frame_id, reason }: FrameDetached) {
        // A frame that is swapped lives on in another process, and is waited for only if it will be read.
        let is_swapped = reason == "swap";
        if !is_swapped {
            self.state.documents.remove(&frame_id);
            self.state.initiators.frame_removed(&frame_id);
        }
        if !(is_swapped && self.env.reads_remote_frames) {
            self.signal(Signal::RequestEnded(&frame_id));
        }
    }

    fn request_started(&mut self, event: RequestEvent) {
        let RequestEvent { r#type: kind, frame_id, request_id, loader_id, request, .. } = event;
        let is_read = self.is_read();
        match kind.as_str() {
            "Document" if self.is_main(&frame_id) => {
                let is_parsing = self.state.load.is_parsing;
                self.state.load = Load { request: Some(request_id.clone()), is_parsing, ..Load::default() };
                self.state.resubmission.requested(&request.method);
                if !std::mem::take(&mut self.state.challenges).is_empty() {
                    self.observe(Observation::StatusChanged);
                }
                self.signal(Signal::NavigationStarted);
            }
            // A frame's request may end in another process, so the frame itself is what we wait for.
            "Document" if is_read => self.signal(Signal::RequestStarted { id: &frame_id, what: &frame_id }),
            _ if request_id == self.state.last_beacon => {}
            // A worker's script has no loader, and its request may end in the worker's session.
            "XHR" | "Fetch" | "Script" | "Stylesheet" if is_read && !loader_id.is_empty() => {
                let what = if self.env.is_private {
                    format!("{} {}", request.method, bare_url(&request.url))
                } else {
                    format!("{} {} {}", request.method, request.url, request.post_data)
                };
                self.signal(Signal::RequestStarted { id: &request_id, what: &what });
            }
            _ => {}
        }
        let private_requests = &mut self.state.private_requests;
        if self.env.is_private {
            private_requests.push_back(request_id);
            private_requests.drain(..private_requests.len().saturating_sub(MAX_PRIVATE_REQUESTS));
        } else if request.url.len() < MAX_LOGGED_URL && !private_requests.contains(&request_id) {
            self.state.log.request_started(&request_id, request.url);
        }
    }

    /// A socket is a request until its handshake is over, since the page can send nothing before that.
    fn socket_created(&mut self, id: &str, url: String) {
        self.state.has_socket = true;
        // `Fetch` cannot pause a WebSocket. The fence's proxy stops it, and this only reports it.
        if !(self.env.allows)(&url) {
            self.observe(Observation::Blocked(url));
        } else if self.is_read() {
            self.signal(Signal::RequestStarted { id, what: &url });
        }
    }

    fn responded(
        &mut self,
        ResponseReceived { r#type: kind, frame_id, request_id, response }: ResponseReceived,
    ) {
        if response.status >= 400 && !self.state.private_requests.contains(&request_id) {
            let is_data = matches!(kind.as_str(), "XHR" | "Fetch");
            self.failed(
                Some(&request_id).filter(|_| is_data),
                &format!("HTTP {}", response.status),
                &response.url,
            );
        }
        let is_main = self.is_main(&frame_id);
        // When a frame's HTML is aborted, that is more often because the frame has been removed.
        let may_be_file = is_main || response.mime_type != "text/html";
        if kind == "Document" && may_be_file && !matches!(response.status, 204 | 205) {
            self.state.possible_download = Some(request_id.clone());
        }
        match kind.as_str() {
            "Document" if is_main => self.state.load.status = Some(response.status),
            "Document" => self.signal(Signal::RequestProgressed(&frame_id)),
            _ if response.mime_type == "text/event-stream" => self.signal(Signal::StreamOpened(&request_id)),
            _ => self.signal(Signal::RequestProgressed(&request_id)),
        }
    }

    fn request_ended(&mut self, LoadingEnded { request_id, error_text, canceled }: LoadingEnded) {
        let has_failed = !error_text.is_empty();
        if has_failed {
            self.state.initiators.navigation_failed(&request_id);
        }
        if has_failed && self.state.load.request.as_ref() == Some(&request_id) {
            self.state.load.failure = Some(error_text.clone());
            // Any other failure commits an error page.
            if canceled || error_text == ABORTED {
                self.state.load.request = None;
                self.signal(Signal::NavigationEnded);
            }
        }
        if self.state.possible_download.take_if(|id| *id == request_id).is_some() && error_text == ABORTED {
            self.signal(Signal::DownloadExpected);
        }
        self.state.private_requests.retain(|id| *id != request_id);
        if let Some(url) = self.state.log.request_ended(&request_id)
            && has_failed
            && !canceled
        {
            // A request that the fence stopped has its own notice.
            self.failed(Some(&request_id).filter(|_| !error_text.contains("BLOCKED")), &error_text, &url);
        }
        self.signal(Signal::RequestEnded(&request_id));
    }

    fn request_paused(&mut self, paused: RequestEvent) {
        let (is_document, is_main) = (paused.r#type == "Document", self.is_main(&paused.frame_id));
        let initiators = self.state.initiators.of(&paused, self.env.session, is_main);
        let RequestEvent { request_id: id, request, .. } = paused;
        let is_page = is_document && is_main;
        match self.passage(&request.url, if is_document { &initiators } else { &[] }) {
            Passage::Free
                if is_page && self.state.resubmission.must_ask(&request.method) && !self.env.is_private =>
            {
                self.reload_paused(id)
            }
            Passage::Free => self.effects.push(Effect::SendRequest { id, initiators }),
            Passage::Private if is_page => {
                self.state.detour =
                    Some(Detour { is_post: request.method != "GET", url: request.url.clone() });
                self.state.load.blocked = Some(request.url);
                self.effects.push(Effect::AbortRequest(id));
            }
            Passage::Private | Passage::Refused => {
                self.observe(Observation::Blocked(request.url.clone()));
                if is_page {
                    self.state.load.blocked = Some(request.url);
                }
                self.effects.push(if is_page { Effect::AbortRequest(id) } else { Effect::BlockRequest(id) });
            }
        }
    }

    /// The fence holds for everyone. A person who has the page needs nobody's consent.
    fn passage(&self, url: &str, initiators: &[String]) -> Passage {
        match (self.env.allows)(url) {
            false => Passage::Refused,
            true if self.env.is_private => Passage::Free,
            true => (self.env.passage)(url, initiators),
        }
    }

    fn is_blocked(&self, url: &str, initiators: &[String]) -> bool {
        self.passage(url, initiators) != Passage::Free
    }

    fn reload_paused(&mut self, request: String) {
        if self.state.in_background {
            self.observe(Observation::DialogDeclined);
            self.effects.push(Effect::AbortRequest(request));
        } else {
            self.state.open_resubmission_dialog(Reload::Paused(request));
            self.observe(Observation::StatusChanged);
        }
    }

    fn response_paused(&mut self, event: RequestEvent) {
        if (self.is_main(&event.frame_id) || self.env.is_pdf_viewer_barred)
            && let Some(response) = PausedResponse::of_pdf_to_copy(&event, self.env.is_pdf_viewer_barred)
        {
            return self.effects.push(Effect::CopyPdf(response));
        }
        let is_redirect = matches!(event.response_status_code, Some(301..=303 | 307 | 308));
        let mut locations =
            event.response_headers.iter().filter(|header| header.name.eq_ignore_ascii_case("location"));
        let Some(scheme) =
            locations.find_map(|header| external_scheme(&header.value)).filter(|_| is_redirect)
        else {
            return self.effects.push(Effect::ContinueRequest(event.request_id));
        };
        if self.is_main(&event.frame_id) {
            self.state.load.external_scheme = Some(scheme.clone());
        }
        self.observe(Observation::SchemeNotFollowed(scheme));
        self.effects.push(Effect::AbortRequest(event.request_id));
    }

    fn challenged(&mut self, AuthRequired { request_id, auth_challenge: challenge }: AuthRequired) {
        self.state.load.was_challenged = true;
        if self.env.is_private
            && !self.env.has_window
            && self.state.hold_challenge(self.env.session, &request_id, &challenge)
        {
            return self.observe(Observation::StatusChanged);
        }
        let prompt = if challenge.source == "Proxy" { Prompt::ProxyPassword } else { Prompt::ServerPassword };
        let shows_prompt = self.may_show(prompt);
        self.effects.push(Effect::AnswerChallenge { request: request_id, shows_prompt });
    }

    /// `external-schemes.js` reports a scheme that it has cancelled, a prompt that waits for an answer, or a request
    /// that a policy has stopped, and `clipboard.js` what the page has copied.
    fn reported(&mut self, payload: String, context: i64) {
        if let Some(url) = payload.strip_prefix("blocked ") {
            // The page's own policy stops requests too.
            if url.contains("://") && !(self.env.allows)(url) {
                self.observe(Observation::Blocked(url.to_owned()));
            }
            return;
        }
        let prompt = match payload.as_str() {
            copied if copied.starts_with('{') && self.env.is_private => {
                return self.observe(Observation::CopiedByPerson(payload));
            }
            copied if copied.starts_with('{') => return self.observe(Observation::Copied(payload)),
            "passkey" => Prompt::Passkey,
            "screen" => Prompt::ScreenCapture,
            _ => return self.observe(Observation::SchemeNotFollowed(payload)),
        };
        let is_allowed = self.may_show(prompt);
        self.effects.push(Effect::AnswerPrompt { context, is_allowed });
    }

    /// A prompt opens only for a person who can see it. Any other is reported.
    fn may_show(&mut self, prompt: Prompt) -> bool {
        let may_show = self.env.is_private && self.env.has_window;
        if !may_show {
            self.observe(Observation::PromptDeclined(prompt));
        }
        may_show
    }

    /// Logs a failure, and tells of it if the action sent `request`.
    fn failed(&mut self, request: Option<&String>, reason: &str, url: &str) {
        if !url.ends_with("/favicon.ico") {
            self.log(&format!("{reason} {}", clean_url(url, self.env.secrets)));
        }
        if request.is_some_and(|id| self.state.settle.is_own_request(id)) && !self.env.is_private {
            self.observe(Observation::RequestFailed { reason: reason.to_owned(), url: url.to_owned() });
        }
    }

    fn log(&mut self, raw: &str) {
        if !self.env.is_private {
            self.state.log.add(raw, self.env.secrets);
        }
    }

    fn new_document(&mut self, frame: String) {
        self.state.last_document += 1;
        self.state.documents.insert(frame, self.state.last_document);
    }

    fn parsed(&mut self) {
        self.state.load.is_parsing = false;
        self.signal(Signal::Parsed);
    }

    fn is_main(&self, frame: &str) -> bool {
        frame == self.state.main_frame
    }

    /// Whether the event is from a document whose text the agent gets.
    fn is_read(&self) -> bool {
        self.env.is_main_session || self.env.reads_remote_frames
    }

    fn signal(&mut self, signal: Signal<'_>) {
        self.state.settle.handle(signal, self.env.now);
    }

    fn observe(&mut self, observation: Observation) {
        self.effects.push(Effect::Observe(observation));
    }
}

/// The scheme of an address, with its colon, if the browser would hand it to another program.
fn external_scheme(address: &str) -> Option<String> {
    // URL parsers skip leading control characters, and tabs and line breaks anywhere.
    let (scheme, _) = address.trim_start_matches(|c| c <= ' ').split_once(':')?;
    let scheme = scheme.replace(['\t', '\n', '\r'], "").to_ascii_lowercase();
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    (is_scheme && !INTERNAL_SCHEMES.contains(&scheme.as_str())).then(|| scheme + ":")
}
