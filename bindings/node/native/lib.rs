//! The native module of the npm package: [`pagehand::json::Bridge`], and a page channel whose other end is JavaScript.

mod page;

use std::sync::{Arc, LazyLock};

use napi::bindgen_prelude::Object;
use napi::{Env, Error, Result};
use napi_derive::napi;
use tokio::runtime::{Builder, Runtime};

use self::page::{Line, Page, ToPage};

/// The work is the browser's. A second thread keeps one session's long page from holding up the others.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(2).thread_name("pagehand").enable_all().build()
});

/// A JSON bridge. Its browsers end when it is collected.
#[napi]
pub struct Bridge {
    bridge: pagehand::json::Bridge,
    line: Arc<Line>,
}

#[napi]
impl Bridge {
    /// With `to_page`, its browser is the page that this function leads to.
    #[napi(constructor)]
    pub fn new(to_page: Option<ToPage>) -> Self {
        let (builder, line) = (pagehand::Browser::builder(), Arc::<Line>::default());
        let builder = match to_page {
            Some(to_page) => builder.page(Page { to_page, line: Arc::clone(&line) }),
            None => builder,
        };
        Self { bridge: pagehand::json::Bridge::with(builder), line }
    }

    /// A promise of the response.
    #[napi]
    pub fn call<'env>(&self, env: &'env Env, request: String) -> Result<Object<'env>> {
        let runtime = RUNTIME.as_ref().map_err(|error| Error::from_reason(error.to_string()))?;
        let (deferred, promise) = env.create_deferred()?;
        self.bridge.start(runtime.handle(), request, |response| deferred.resolve(|_| Ok(response)));
        Ok(promise)
    }

    /// Answers a message to the page: with its result as JSON, or with the words of its failure.
    #[napi]
    pub fn answer(&self, id: u32, has_succeeded: bool, text: String) {
        self.line.answer(id, if has_succeeded { Ok(&text) } else { Err(&text) });
    }

    /// Passes on an event of the page.
    #[napi]
    pub fn emit(&self, method: String, params: String, session_id: Option<String>) {
        if let Some(events) = self.line.events() {
            events.emit(&method, &params, session_id.as_deref());
        }
    }

    /// Says that the page's debugger has been detached.
    #[napi]
    pub fn detached(&self, reason: String) {
        if let Some(events) = self.line.events() {
            events.detached(&reason);
        }
    }
}
