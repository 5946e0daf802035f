//! The agent's input: the mouse, the keyboard, navigation, dialogs and files.
//!
//! A press and its release are queued together, or the release is left to a guard, so that a cancelled
//! call leaves nothing held down.

mod drag;
mod editing_keys;
mod keyboard;

use std::sync::Arc;
use std::time::{Duration, Instant};

use chromiumoxide_cdp::cdp::browser_protocol::dom::{BackendNodeId, SetFileInputFilesParams};
use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType, MouseButton,
};
use chromiumoxide_cdp::cdp::browser_protocol::page::{
    HandleJavaScriptDialogParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams,
};
use chromiumoxide_types::Command;
use futures_util::future::{OptionFuture, try_join};
use pagehand_dom_reader::internal::Key;
use pagehand_procedures::{Button, Modifier};
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;

pub(super) use self::drag::DragEvent;
pub(crate) use self::editing_keys::editing_command;
use super::{FileChooser, Observation, Point, Realm, State, Tab};
use crate::fault::Result;

const BETWEEN_CLICKS: Duration = Duration::from_millis(25);

/// Proof that the policy has allowed an action. Only the policy's own permit implements it.
pub(crate) trait InputPermit {}

/// The only way to send the agent's input to a tab.
#[derive(Clone)]
pub(crate) struct Input {
    tab: Arc<Tab>,
}

/// The answer to `Page.navigate`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Navigated {
    pub(crate) error_text: Option<String>,
    pub(crate) is_download: bool,
}

impl Input {
    pub(crate) fn new(tab: Arc<Tab>, _: &impl InputPermit) -> Self {
        Self { tab }
    }

    pub(crate) fn tab(&self) -> &Arc<Tab> {
        &self.tab
    }

    /// Gives the work that the next input starts the whole of the settling time.
    pub(crate) fn restart_settling(&self) {
        self.tab.state().update_quietly(|state| state.settle.restart(Instant::now()));
    }

    /// A point of the viewport as the browser takes it for input.
    async fn on_screen(&self, point: Point) -> Result<Point> {
        let pan = self.tab.pan().await?;
        Ok(Point { x: point.x - pan.x, y: point.y - pan.y })
    }

    pub(crate) fn mouse_position(&self) -> Point {
        let (x, y) = self.tab.state().read(|state| state.mouse);
        Point { x, y }
    }

    pub(crate) async fn move_mouse(&self, to: Point) -> Result<()> {
        self.tab.state().update_quietly(|state| state.mouse = (to.x, to.y));
        let to = self.on_screen(to).await?;
        self.tab.call(mouse(DispatchMouseEventType::MouseMoved, to)).await.map(drop)
    }

    /// `hold` is how long each press lasts.
    pub(crate) async fn click(
        &self,
        at: Point,
        (button, count, hold): (Button, u8, Duration),
        modifiers: &[Modifier],
    ) -> Result<()> {
        let (button, mask) = match button {
            Button::Right => (MouseButton::Right, 2),
            Button::Middle => (MouseButton::Middle, 4),
            _ => (MouseButton::Left, 1),
        };
        let at = self.on_screen(at).await?;
        for number in 1..=count {
            if number > 1 {
                // What the first click selects is often selected only as of the page's next frame.
                self.tab.enter_main_frame().await?.next_paint().await?;
                tokio::time::sleep(BETWEEN_CLICKS).await;
            }
            self.restart_settling();
            let bits = self.press_modifiers(modifiers);
            let event = |kind, buttons| DispatchMouseEventParams {
                button: Some(button.clone()),
                buttons: Some(buttons),
                click_count: Some(number.into()),
                modifiers: Some(bits),
                ..mouse(kind, at)
            };
            let press = self.tab.cdp().call(event(DispatchMouseEventType::MousePressed, mask));
            let release = Release::new(self, event(DispatchMouseEventType::MouseReleased, 0), modifiers);
            let click = async {
                if hold.is_zero() {
                    return try_join(press, release.send()).await.map(drop);
                }
                press.await?;
                tokio::time::sleep(hold).await;
                self.restart_settling();
                release.send().await
            };
            self.tab.state().unless_interrupted(click).await?;
        }
        Ok(())
    }

    pub(crate) async fn wheel(&self, at: Point, dx: f64, dy: f64) -> Result<()> {
        let event = mouse(DispatchMouseEventType::MouseWheel, self.on_screen(at).await?);
        self.tab
            .call(DispatchMouseEventParams { delta_x: Some(dx), delta_y: Some(dy), ..event })
            .await
            .map(drop)
    }

    pub(crate) async fn navigate(&self, url: &str) -> Result<Navigated> {
        self.tab.state().update_quietly(|state| state.initiators.open(url));
        self.tab.state().signal(Signal::Expected);
        self.tab.state().unless_interrupted(self.tab.cdp().call_as(NavigateParams::new(url))).await
    }

    pub(crate) async fn go_to_history_entry(&self, id: i64) -> Result<()> {
        self.tab.state().signal(Signal::Expected);
        self.tab.call(NavigateToHistoryEntryParams::new(id)).await.map(drop)
    }

    /// Opens a confirm instead, if the page is the answer to a POST.
    pub(crate) async fn reload(&self) -> Result<()> {
        if self.tab.state().update(State::ask_before_reload) {
            self.tab.setup().observer.observe(Observation::StatusChanged);
            return Ok(());
        }
        self.tab.state().signal(Signal::Expected);
        self.tab.call(ReloadParams::default()).await.map(drop)
    }

    pub(crate) async fn answer_dialog(&self, accept: bool, prompt_text: String) -> Result<()> {
        self.restart_settling();
        if self.tab.answer_resubmission(accept) {
            self.tab.setup().observer.observe(Observation::StatusChanged);
            return Ok(());
        }
        self.tab.state().update(|state| {
            if state.dialog.take().is_some_and(|dialog| dialog.kind == "beforeunload") {
                let signal = if accept { Signal::Expected } else { Signal::NavigationEnded };
                state.settle.handle(signal, Instant::now());
            }
        });
        self.tab.call(HandleJavaScriptDialogParams { accept, prompt_text: Some(prompt_text) }).await.map(drop)
    }

    pub(crate) async fn set_input_files(
        &self,
        realm: &Realm,
        file_input: Key,
        files: Vec<String>,
    ) -> Result<()> {
        let object_id = Some(realm.handle(file_input).await?);
        self.restart_settling();
        let set =
            realm.cdp.call(SetFileInputFilesParams { object_id, ..SetFileInputFilesParams::new(files) });
        self.tab.state().unless_interrupted(set).await.map(drop)
    }

    pub(crate) async fn answer_file_chooser(&self, chooser: &FileChooser, files: Vec<String>) -> Result<()> {
        self.restart_settling();
        self.tab.set_chooser_files(chooser, files).await
    }
}

impl Tab {
    /// Answers a file chooser for a person. The agent's way is [`Input::answer_file_chooser`].
    pub(crate) async fn set_chooser_files(&self, chooser: &FileChooser, files: Vec<String>) -> Result<()> {
        let backend_node_id = chooser.backend_node_id.map(BackendNodeId::new);
        let params = SetFileInputFilesParams { backend_node_id, ..SetFileInputFilesParams::new(files) };
        self.state().unless_interrupted(self.cdp().sibling(&chooser.session).call(params)).await.map(drop)
    }
}

/// The release of a key or a button that is down, and of its modifiers. It is sent at the latest when it is dropped.
struct Release<'a, C: Command> {
    input: &'a Input,
    event: Option<C>,
    modifiers: &'a [Modifier],
}

impl<'a, C: Command> Release<'a, C> {
    fn new(input: &'a Input, event: C, modifiers: &'a [Modifier]) -> Self {
        Self { input, event: Some(event), modifiers }
    }

    fn send(mut self) -> impl Future<Output = Result<()>> + use<'a, C> {
        let sent = self.event.take().map(|event| self.input.tab.cdp().call(event));
        async { OptionFuture::from(sent).await.transpose().map(drop) }
    }
}

impl<C: Command> Drop for Release<'_, C> {
    fn drop(&mut self) {
        if let Some(event) = self.event.take() {
            self.input.tab.cdp().send(event);
        }
        self.input.release_modifiers(self.modifiers);
    }
}

fn mouse(kind: DispatchMouseEventType, at: Point) -> DispatchMouseEventParams {
    DispatchMouseEventParams::new(kind, at.x, at.y)
}
