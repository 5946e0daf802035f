//! A page channel whose messages go to a JavaScript function.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use napi::Status;
use napi::bindgen_prelude::FnArgs;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use pagehand::BoxFuture;
use pagehand::channel::{CdpCommand, CdpEvents, PageChannel};
use tokio::sync::oneshot;

/// An id, a method, its parameters and its CDP session. Besides CDP's methods there are `attach` and `detach`.
type Message = FnArgs<(u32, String, String, Option<String>)>;
/// It does not keep Node running.
pub type ToPage = ThreadsafeFunction<Message, (), Message, Status, false, true>;

type Waiter = Box<dyn FnOnce(Result<&str, &str>) + Send>;

pub struct Page {
    pub to_page: ToPage,
    pub line: Arc<Line>,
}

/// What JavaScript answers to.
#[derive(Default)]
pub struct Line(Mutex<State>);

#[derive(Default)]
struct State {
    last_id: u32,
    waiting: HashMap<u32, Waiter>,
    events: Option<CdpEvents>,
}

impl Line {
    pub fn answer(&self, id: u32, answer: Result<&str, &str>) {
        let waiter = self.lock().waiting.remove(&id);
        if let Some(waiter) = waiter {
            waiter(answer);
        }
    }

    pub fn events(&self) -> Option<CdpEvents> {
        self.lock().events.clone()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Page {
    fn post(&self, method: String, params: String, session_id: Option<String>, waiter: Option<Waiter>) {
        let mut state = self.line.lock();
        let id = state.last_id.wrapping_add(1);
        state.last_id = id;
        state.waiting.extend(waiter.map(|waiter| (id, waiter)));
        self.to_page.call((id, method, params, session_id).into(), ThreadsafeFunctionCallMode::NonBlocking);
    }
}

impl PageChannel for Page {
    fn attach(&self, events: CdpEvents) -> BoxFuture<'_, io::Result<()>> {
        let (attached, outcome) = oneshot::channel();
        self.line.lock().events = Some(events);
        let waiter =
            |answer: Result<&str, &str>| drop(attached.send(answer.map(drop).map_err(io::Error::other)));
        self.post("attach".to_owned(), String::new(), None, Some(Box::new(waiter)));
        Box::pin(async { outcome.await.map_err(io::Error::other)? })
    }

    fn send(&self, command: CdpCommand) {
        let (method, params) = (command.method().to_owned(), command.params().to_owned());
        let session_id = command.session_id().map(str::to_owned);
        self.post(method, params, session_id, Some(Box::new(|answer| command.answer(answer))));
    }

    fn detach(&self) {
        self.line.lock().waiting.clear();
        self.post("detach".to_owned(), String::new(), None, None);
    }
}
