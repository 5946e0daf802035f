//! The JavaScript that is put into pages.

use std::sync::LazyLock;

/// The name of the isolated world in which our scripts run.
pub(in crate::page) const WORLD: &str = "pagehand";

/// The name of the event by which our world asks the page's for its timers and messages. No page can guess it.
pub(in crate::page) static TIMER_CHANNEL: LazyLock<String> =
    LazyLock::new(|| format!("e{:x}", getrandom::u64().unwrap_or_default()));

/// The name of the binding by which our world reports schemes and prompts, and of the events by which the page's
/// world reports them to ours.
pub(in crate::page) static PROMPT_CHANNEL: LazyLock<String> =
    LazyLock::new(|| format!("e{:x}", getrandom::u64().unwrap_or_default()));

/// The name of the event by which our world asks a custom element for what its `ElementInternals` holds.
pub(in crate::page) static INTERNALS_CHANNEL: LazyLock<String> =
    LazyLock::new(|| format!("e{:x}", getrandom::u64().unwrap_or_default()));

/// The name of the binding by which our world reports what is entered in fields.
pub(in crate::page) const VALUES_BINDING: &str = "pagehandEnteredValue";

/// Takes peer connections from the page's own world. Their UDP would pass any proxy.
pub(in crate::page) const WITHOUT_WEBRTC: &str =
    "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection";

/// Takes from a worker what no interception sees, where there is no proxy to be its fence.
pub(in crate::page) const WORKER_WITHOUT_SOCKETS: &str =
    "for (const name of ['WebSocket', 'WebSocketStream', 'WebTransport', 'Worker']) delete globalThis[name]";

/// The collector and the scripts that act, as one function that a [`Realm`](crate::page::Realm) calls once.
pub(in crate::page) const REALM: &str = include_str!("../../../generated/realm.js");

/// Runs in our world before any script of the page.
pub(in crate::page) fn early_listeners() -> String {
    let modules = [
        include_str!("../../../script/input-counter.js"),
        include_str!("../../../script/early-listeners.js"),
    ];
    modules.map(|module| invocation(module, "")).join(";\n")
}

/// Runs in the page's own world before any script of the page.
pub(in crate::page) fn timers_and_messages() -> String {
    let modules = [
        include_str!("../../../script/timers.js"),
        include_str!("../../../script/messages.js"),
        include_str!("../../../script/pdf-blobs.js"),
    ];
    modules.map(|module| invocation(module, &format!("{:?}", *TIMER_CHANNEL))).join(";\n")
}

/// Runs in our world of every frame before any script of the page.
pub(in crate::page) fn external_schemes() -> String {
    invocation(include_str!("../../../script/external-schemes.js"), &format!("{:?}", *PROMPT_CHANNEL))
}

/// Runs in our world of every frame before any script of the page.
pub(in crate::page) fn clipboard_and_edits() -> String {
    let modules =
        [include_str!("../../../script/clipboard.js"), include_str!("../../../script/unsent-input.js")];
    modules.map(|module| invocation(module, &format!("{:?}", *PROMPT_CHANNEL))).join(";\n")
}

/// Runs in the page's own world before any script of the page.
pub(in crate::page) fn prompts() -> String {
    invocation(include_str!("../../../script/prompts.js"), &format!("{:?}", *PROMPT_CHANNEL))
}

/// Runs in the page's own world before any script of the page.
pub(in crate::page) fn element_internals() -> String {
    invocation(include_str!("../../../script/element-internals.js"), &format!("{:?}", *INTERNALS_CHANNEL))
}

/// Runs in the page's own world of a view that is lent.
pub(in crate::page) fn popups_in_place() -> String {
    invocation(include_str!("../../../script/popups-in-place.js"), &format!("{:?}", *PROMPT_CHANNEL))
}

/// The same, behind a fence. `sources` are those that the page may reach.
pub(in crate::page) fn page_fence(sources: &str) -> String {
    let arguments = format!("...{}", serde_json::json!([sources, *PROMPT_CHANNEL]));
    invocation(include_str!("../../../script/page-fence.js"), &arguments)
}

/// Tells our scripts in a document and its frames to leave the page alone, since nobody will answer them.
pub(in crate::page) fn release() -> String {
    invocation(include_str!("../../../script/release.js"), &format!("{:?}", *PROMPT_CHANNEL))
}

/// Runs in our world of every frame of a recorded session. `declared` are selectors of sensitive fields.
pub(in crate::page) fn entered_values(declared: &[String]) -> String {
    let arguments = format!("{VALUES_BINDING:?}, {}", serde_json::json!(declared));
    invocation(include_str!("../../../script/entered-values.js"), &arguments)
}

/// Runs in the page's own world of an out-of-process frame.
pub(in crate::page) fn frame_screen(size: Option<(u32, u32)>, scale: Option<f64>) -> String {
    invocation(
        include_str!("../../../script/frame-screen.js"),
        &format!("...{}", serde_json::json!([size, scale])),
    )
}

/// Stores `items` in a page of `origin`, and gives all that is stored there.
pub(in crate::page) fn local_storage(origin: &str, items: &impl serde::Serialize) -> String {
    let arguments = format!("...{}", serde_json::json!([origin, items]));
    invocation(include_str!("../../../script/local-storage.js"), &arguments)
}

/// Answers the calls that [`prompts`] holds back in one frame.
pub(in crate::page) fn prompt_answer(is_allowed: bool) -> String {
    let answer = if is_allowed { "allowed" } else { "refused" };
    format!("performance.dispatchEvent(new Event('{}-{answer}'))", *PROMPT_CHANNEL)
}

/// Turns a module that exports one function into a call of that function.
fn invocation(module: &str, arguments: &str) -> String {
    format!("{})({arguments})", module.replacen("export function", "(function", 1))
}
