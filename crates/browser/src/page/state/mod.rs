//! What a tab's CDP events have said about it, as a pure state machine: [`State::apply`] takes an event
//! and the time, and returns the [`Effect`]s for the caller to carry out.
//!
//! The fuzzer includes this folder, so it uses no other module of this crate.

mod apply;
mod challenge;
mod event;
mod initiators;
mod log;
mod pdf;
mod resubmission;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::Passage;
use pagehand_snapshot::internal::{Settle, Signal};
use serde_json::Value;

pub(crate) use self::challenge::Challenge;
pub(crate) use self::event::PageEvent;
use self::initiators::Initiators;
use self::log::Log;
pub(crate) use self::pdf::PausedResponse;
use self::resubmission::Resubmission;

/// How long after a click that asked for a new tab that tab may appear.
const NEW_TAB_WINDOW: Duration = Duration::from_secs(2);
const RESUBMISSION_QUESTION: &str = "This page is the answer to a form. Reloading sends the form again, and repeats what it did. Send it again?";

pub(crate) struct State {
    pub(crate) status: TabStatus,
    pub(crate) settle: Settle,
    pub(crate) url: String,
    pub(crate) load: Load,
    /// Where the agent last moved the mouse to, from the viewport's left and top.
    pub(crate) mouse: (f64, f64),
    pub(crate) dialog: Option<Dialog>,
    /// The password challenges that wait for a person, the oldest first.
    pub(crate) challenges: Vec<Challenge>,
    challenges_held: u64,
    /// Whether another tab is the current one, so that nobody can answer a dialog here.
    pub(crate) in_background: bool,
    pub(crate) log: Log,
    /// The file chooser that the page last tried to open.
    pub(crate) file_chooser: Option<FileChooser>,
    /// The `DragData` of an HTML5 drag that has been intercepted.
    pub(crate) drag: Option<Value>,
    /// Whether the agent holds the mouse button down. A drag that begins at any other time is cancelled.
    pub(crate) is_button_held: bool,
    resubmission: Resubmission,
    pub(crate) initiators: Initiators,
    /// The last navigation that was stopped for want of approval, until the driver has taken it.
    pub(crate) detour: Option<Detour>,
    /// The names of running downloads, by their ids.
    pub(crate) downloads: HashMap<String, String>,
    /// Whether pop-ups wait to be taken from this tab.
    pub(crate) has_popups: bool,
    pub(crate) is_popup: bool,
    /// The CDP session of each out-of-process frame, by the frame's id.
    pub(crate) remote_frames: HashMap<String, String>,
    main_frame: String,
    /// Whether the document has opened a WebSocket.
    has_socket: bool,
    /// The last request whose answer the page cannot read. Its headers may be told before the request itself.
    last_beacon: String,
    /// The last document request, which turns out to be a download if it is aborted.
    possible_download: Option<String>,
    /// Running requests that began while the page was private. They may end after that.
    private_requests: VecDeque<String>,
    /// When a click last asked for a new tab.
    new_tab_requested: Option<Instant>,
    /// Whether no request may go to the address of that tab.
    pub(crate) is_new_tab_blocked: bool,
    /// For each frame, a number that changes with its document.
    documents: HashMap<String, u64>,
    last_document: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TabStatus {
    Open,
    Closed,
    Crashed,
    Disconnected,
}

/// A JavaScript dialog that blocks the page.
#[derive(Clone, Debug)]
pub(crate) struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub(crate) kind: String,
    /// With secrets masked.
    pub(crate) message: String,
    /// What a prompt offers as its answer.
    pub(crate) default: String,
    /// The address of the frame that asks.
    pub(crate) url: String,
    /// Whether it opened while the page was private.
    pub(crate) is_private: bool,
    /// The reload that waits for the answer, if the dialog is our own and not the page's.
    reload: Option<Reload>,
}

/// A navigation by which a page on a public host would lead the tab to a private address.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Detour {
    pub(crate) url: String,
    /// Whether it sends a form's data, and so cannot be made again by opening its address.
    pub(crate) is_post: bool,
}

/// A reload that would post a form again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reload {
    /// The agent has asked for it, and the browser knows nothing of it yet.
    Unsent,
    /// The page has started it, and its request is paused under this id.
    Paused(String),
}

/// One of the browser's own prompts, which would drop all input to its tab.
#[derive(Debug, PartialEq)]
pub(crate) enum Prompt {
    Passkey,
    ScreenCapture,
    /// A server has answered 401 with a challenge.
    ServerPassword,
    /// A proxy has answered 407.
    ProxyPassword,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FileChooser {
    /// The CDP session of the frame that holds the file input.
    pub(crate) session: String,
    /// None for `showOpenFilePicker` and its like, which have no input that could be given files.
    pub(crate) backend_node_id: Option<i64>,
    pub(crate) multiple: bool,
}

/// How the last navigation of the main frame went.
#[derive(Clone, Debug, Default)]
pub(crate) struct Load {
    /// The request that has yet to commit or fail.
    request: Option<String>,
    /// Whether the document has committed, and is still arriving.
    pub(crate) is_parsing: bool,
    pub(crate) status: Option<u16>,
    /// Chromium's name for the reason, such as `net::ERR_NAME_NOT_RESOLVED`.
    pub(crate) failure: Option<String>,
    pub(crate) is_error_page: bool,
    /// Whether a server or a proxy has asked for a password meanwhile.
    was_challenged: bool,
    /// The address that the fence, or a refusal, kept the main frame from.
    pub(crate) blocked: Option<String>,
    /// The scheme of another program, with its colon, to which the server redirected.
    pub(crate) external_scheme: Option<String>,
}

/// All that [`State::apply`] needs to know besides the event.
pub(crate) struct Environment<'a> {
    pub(crate) now: Instant,
    /// The CDP session that sent the event.
    pub(crate) session: &'a str,
    /// Whether that is the tab's own session, and not an out-of-process frame's.
    pub(crate) is_main_session: bool,
    /// Whether the page is operated by hand, so that nothing about it may be logged.
    pub(crate) is_private: bool,
    /// Whether the browser may have a window, in which a person could answer its prompts.
    pub(crate) has_window: bool,
    /// Whether the browser's viewer for PDFs must not open, since that would end our debugging of the tab.
    pub(crate) is_pdf_viewer_barred: bool,
    /// Whether out-of-process frames are read, and so waited for.
    pub(crate) reads_remote_frames: bool,
    pub(crate) secrets: &'a Secrets,
    /// Whether the fence lets a request go to an address.
    pub(crate) allows: &'a dyn Fn(&str) -> bool,
    /// What the person's answers mean for a request to an address, given who has led to it if it loads a document.
    pub(crate) passage: &'a dyn Fn(&str, &[String]) -> Passage,
}

/// What has to be done about an event. Commands go to the session that sent it.
#[derive(Debug, PartialEq)]
pub(crate) enum Effect {
    Observe(Observation),
    HandleDialog {
        accept: bool,
    },
    /// Lets a request go out, which one of these origins has started. With none, the agent has.
    SendRequest {
        id: String,
        initiators: Vec<String>,
    },
    /// Lets a response through.
    ContinueRequest(String),
    /// Fails a request as aborted. A navigation that is aborted leaves the page as it was.
    AbortRequest(String),
    BlockRequest(String),
    /// Keeps a copy of a PDF that cannot be asked for again, and then lets it through.
    CopyPdf(PausedResponse),
    /// Leaves a request's password challenge to the browser's prompt, or cancels it.
    AnswerChallenge {
        request: String,
        shows_prompt: bool,
    },
    /// Answers the page's calls that would open a prompt, in this execution context.
    AnswerPrompt {
        context: i64,
        is_allowed: bool,
    },
    CancelDrag,
    CloseTab,
    /// Sets up the new session of an out-of-process frame.
    SetUpFrame(String),
    /// Lets the paused worker of this new session run, and detaches from it.
    ReleaseWorker(String),
    /// Fails the calls that wait on this session of a frame.
    DetachFrame(String),
    /// The main frame has a new document.
    DocumentReplaced,
    Crashed,
}

/// What a tab tells its observer. Text from the page is raw, with secrets in it.
#[derive(Debug, PartialEq)]
pub(crate) enum Observation {
    /// The main frame has this new address.
    Navigated(String),
    /// A dialog has opened or closed, or the tab has ended.
    StatusChanged,
    AlertDismissed(String),
    /// A dialog was declined, since the tab is not the current one.
    DialogDeclined,
    /// The owner of an adopted tab has answered a dialog with this text.
    DialogAnsweredByOwner {
        message: String,
        accepted: bool,
    },
    /// The server or the proxy behind this prompt has refused the host's user and password.
    LoginRefused(Prompt),
    /// The page led to this scheme, with its colon, which is not the web's.
    SchemeNotFollowed(String),
    /// The page asked for this prompt, and was refused.
    PromptDeclined(Prompt),
    /// A request to this address was stopped.
    Blocked(String),
    /// A request that the action sent has failed, with a status or with Chromium's name for the cause.
    RequestFailed {
        reason: String,
        url: String,
    },
    /// The page has copied this: JSON of a text for each media type.
    Copied(String),
    /// The same while a person has the page. It is theirs, and the agent cannot paste it.
    CopiedByPerson(String),
    /// A download with this safe file name was cancelled.
    DownloadCancelled(String),
    /// A download with this safe file name is being saved.
    DownloadBegan(String),
    /// An adopted tab has begun a download, of which its owner has charge.
    DownloadLeftToOwner,
    DownloadSaved(PathBuf),
    /// A download could not be saved, for this reason.
    DownloadFailed(String),
    /// A download that a person began has ended, with its file or with the reason why there is none.
    DownloadedByPerson(Result<PathBuf, String>),
}

impl State {
    /// A blank tab. The id of its main frame is that of its target.
    pub(crate) fn new(main_frame: &str, now: Instant) -> Self {
        Self {
            status: TabStatus::Open,
            settle: Settle::new(now),
            url: "about:blank".to_owned(),
            load: Load::default(),
            dialog: None,
            challenges: Vec::new(),
            challenges_held: 0,
            mouse: (0.0, 0.0),
            in_background: false,
            log: Log::default(),
            file_chooser: None,
            drag: None,
            is_button_held: false,
            resubmission: Resubmission::default(),
            initiators: Initiators::default(),
            detour: None,
            downloads: HashMap::new(),
            has_popups: false,
            is_popup: false,
            remote_frames: HashMap::new(),
            main_frame: main_frame.to_owned(),
            has_socket: false,
            last_beacon: String::new(),
            possible_download: None,
            private_requests: VecDeque::new(),
            new_tab_requested: None,
            is_new_tab_blocked: false,
            documents: HashMap::new(),
            last_document: 0,
        }
    }

    /// A number that changes whenever a frame's document is replaced.
    pub(crate) fn document_of(&self, frame: &str) -> u64 {
        self.documents.get(frame).copied().unwrap_or(0)
    }

    /// Whether the main frame waits for another document. Calls into the page are held back until it has come.
    pub(crate) fn is_navigating(&self) -> bool {
        self.load.request.is_some()
    }

    /// Whether a server may yet send the page something, or a frame of another process may act on it.
    pub(crate) fn awaits_network(&self) -> bool {
        self.is_navigating()
            || self.has_socket
            || self.settle.has_open_requests()
            || !self.remote_frames.is_empty()
    }

    pub(crate) fn has_frame(&self, frame: &str) -> bool {
        frame == self.main_frame || self.documents.contains_key(frame)
    }

    /// Whether a click has just asked for a new tab, which has yet to appear.
    pub(crate) fn expects_new_tab(&self, now: Instant) -> bool {
        self.new_tab_requested.is_some_and(|when| now < when + NEW_TAB_WINDOW)
    }

    /// Opens the confirm that a person gets before a reload that posts a form again. Says whether there is need.
    pub(crate) fn ask_before_reload(&mut self) -> bool {
        let must_ask = self.resubmission.shows_post();
        if must_ask {
            self.open_resubmission_dialog(Reload::Unsent);
        }
        must_ask
    }

    fn open_resubmission_dialog(&mut self, reload: Reload) {
        self.dialog = Some(Dialog {
            kind: "confirm".to_owned(),
            message: RESUBMISSION_QUESTION.to_owned(),
            default: String::new(),
            url: self.url.clone(),
            is_private: false,
            reload: Some(reload),
        });
    }

    /// Closes that confirm, if it is open, and returns the reload that waited for it.
    pub(crate) fn answer_resubmission(&mut self, accept: bool, now: Instant) -> Option<Reload> {
        let reload = self.dialog.take_if(|dialog| dialog.reload.is_some())?.reload?;
        if accept && reload == Reload::Unsent {
            self.resubmission.confirm();
            self.settle.handle(Signal::Expected, now);
        }
        Some(reload)
    }

    pub(crate) fn popup_opened(&mut self) {
        (self.has_popups, self.new_tab_requested) = (true, None);
    }

    /// A download that is being saved holds a reply, as a request does.
    pub(crate) fn download_began(&mut self, id: &str, name: &str, now: Instant) {
        self.downloads.insert(id.to_owned(), name.to_owned());
        self.settle.handle(Signal::RequestStarted { id, what: id }, now);
    }

    pub(crate) fn download_ended(&mut self, id: &str, now: Instant) {
        self.downloads.remove(id);
        self.settle.handle(Signal::RequestEnded(id), now);
    }
}
