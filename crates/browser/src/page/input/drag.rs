//! Dragging: with the button held down, and of files from outside the page.
//!
//! An HTML5 drag that is never ended blocks all input, so each kind of drag ends when its handle is dropped.

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    CancelDraggingParams, DispatchDragEventParams, DispatchDragEventReturns, DispatchDragEventType,
    DispatchMouseEventParams, DispatchMouseEventType, MouseButton, SetInterceptDragsParams,
};
use chromiumoxide_types::{Command, Method, MethodId};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Input, mouse};
use crate::fault::Result;
use crate::page::Point;

/// The left button, held down. Dropping it lets go, and cancels the drag.
pub(crate) struct HeldButton {
    input: Input,
    at: Point,
    /// What the page put into an HTML5 drag, once that has begun.
    data: Option<Value>,
    is_held: bool,
}

/// Files that are being dragged over the page. Dropping it takes them away again.
pub(crate) struct DraggedFiles {
    input: Input,
    at: Point,
    data: Value,
    is_dropped: bool,
}

/// `Input.dispatchDragEvent`. The generated type leaves out an empty `items`, which Chromium requires.
#[derive(Serialize)]
pub(in crate::page) struct DragEvent {
    r#type: DispatchDragEventType,
    #[serde(flatten)]
    at: Point,
    data: Value,
}

impl Input {
    pub(crate) async fn hold_button(&self, at: Point) -> Result<HeldButton> {
        let at = self.on_screen(at).await?;
        self.tab.state().update_quietly(|state| (state.drag, state.is_button_held) = (None, true));
        self.tab.cdp().send(SetInterceptDragsParams::new(true));
        let held = HeldButton { input: self.clone(), at, data: None, is_held: true };
        self.tab.call(held.event(DispatchMouseEventType::MousePressed)).await?;
        Ok(held)
    }

    pub(crate) async fn drag_files_to(&self, at: Point, files: Vec<String>) -> Result<DraggedFiles> {
        const COPY: u8 = 1;

        let at = self.on_screen(at).await?;
        let data = json!({"items": [], "files": files, "dragOperationsMask": COPY});
        let dragged = DraggedFiles { input: self.clone(), at, data, is_dropped: false };
        self.drag(DispatchDragEventType::DragEnter, at, &dragged.data).await?;
        dragged.hover().await?;
        Ok(dragged)
    }

    async fn drag(&self, kind: DispatchDragEventType, at: Point, data: &Value) -> Result<()> {
        self.tab.call(DragEvent { r#type: kind, at, data: data.clone() }).await.map(drop)
    }
}

impl HeldButton {
    pub(crate) async fn move_to(&mut self, to: Point) -> Result<()> {
        let to = self.input.on_screen(to).await?;
        self.at = to;
        self.enter_if_intercepted().await?;
        match &self.data {
            Some(data) => self.input.drag(DispatchDragEventType::DragOver, to, data).await,
            None => self.input.tab.call(self.event(DispatchMouseEventType::MouseMoved)).await.map(drop),
        }
    }

    /// Whether the page has made it an HTML5 drag, whose drop it has to accept.
    pub(crate) fn is_drag_and_drop(&self) -> bool {
        self.data.is_some()
    }

    pub(crate) async fn release(mut self) -> Result<()> {
        self.input.restart_settling();
        self.enter_if_intercepted().await?;
        if let Some(data) = &self.data {
            self.input.drag(DispatchDragEventType::Drop, self.at, data).await?;
        }
        self.is_held = false;
        self.input.tab.call(self.event(DispatchMouseEventType::MouseReleased)).await?;
        self.input.tab.cdp().send(SetInterceptDragsParams::new(false));
        Ok(())
    }

    async fn enter_if_intercepted(&mut self) -> Result<()> {
        match self.input.tab.state().update_quietly(|state| state.drag.take()) {
            Some(data) => {
                self.input.drag(DispatchDragEventType::DragEnter, self.at, self.data.insert(data)).await
            }
            None => Ok(()),
        }
    }

    fn event(&self, kind: DispatchMouseEventType) -> DispatchMouseEventParams {
        let buttons = Some((kind != DispatchMouseEventType::MouseReleased).into());
        let click_count = (kind != DispatchMouseEventType::MouseMoved).then_some(1);
        DispatchMouseEventParams {
            button: Some(MouseButton::Left),
            buttons,
            click_count,
            ..mouse(kind, self.at)
        }
    }
}

impl Drop for HeldButton {
    // Interception stays on, since a busy page may yet begin its drag. The tab's state cancels that one.
    fn drop(&mut self) {
        let tab = &self.input.tab;
        let unentered = tab.state().update_quietly(|state| {
            state.is_button_held = false;
            state.drag.take()
        });
        if unentered.is_some() || (self.is_held && self.data.is_some()) {
            tab.cdp().send(DragEvent::cancel());
        }
        if self.is_held {
            tab.cdp().send(CancelDraggingParams {});
            tab.cdp().send(self.event(DispatchMouseEventType::MouseReleased));
        }
    }
}

impl DraggedFiles {
    pub(crate) async fn hover(&self) -> Result<()> {
        self.input.drag(DispatchDragEventType::DragOver, self.at, &self.data).await
    }

    pub(crate) async fn release(mut self) -> Result<()> {
        self.input.restart_settling();
        self.is_dropped = true;
        self.input.drag(DispatchDragEventType::Drop, self.at, &self.data).await
    }
}

impl Drop for DraggedFiles {
    fn drop(&mut self) {
        if !self.is_dropped {
            // Where the page has accepted nothing, a drop is only a `dragleave`. No files go with it.
            let data = json!({"items": [], "dragOperationsMask": 0});
            for kind in [DispatchDragEventType::DragOver, DispatchDragEventType::Drop] {
                self.input.tab.cdp().send(DragEvent { r#type: kind, at: self.at, data: data.clone() });
            }
        }
    }
}

impl DragEvent {
    /// Ends the drag that the page has begun, with a `dragend` and no drop.
    pub(in crate::page) fn cancel() -> Self {
        let data = json!({"items": [], "dragOperationsMask": 0});
        Self { r#type: DispatchDragEventType::DragCancel, at: Point::default(), data }
    }
}

impl Method for DragEvent {
    fn identifier(&self) -> MethodId {
        DispatchDragEventParams::IDENTIFIER.into()
    }
}

impl Command for DragEvent {
    type Response = DispatchDragEventReturns;
}
