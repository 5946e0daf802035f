//! Feeds a tab's CDP events to its state, and carries out the effects.

use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse, ContinueRequestParams, ContinueWithAuthParams,
    FailRequestParams,
};
use chromiumoxide_cdp::cdp::browser_protocol::input::CancelDraggingParams;
use chromiumoxide_cdp::cdp::browser_protocol::network::ErrorReason;
use chromiumoxide_cdp::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use chromiumoxide_cdp::cdp::js_protocol::runtime::{EvaluateParams, ExecutionContextId};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::calls::scripts;
use super::input::DragEvent;
use super::state::{Effect, Environment, PageEvent};
use super::{Tab, TabStatus, emulation};
use crate::cdp::{CdpSession, Listener, decode};
use crate::config::Reach;
use crate::fault::Fault;

impl Listener for Tab {
    fn event(&self, cdp: &CdpSession, method: &str, params: &RawValue) {
        if method == "Page.screencastFrame" {
            if let Some(frame) = decode(params) {
                self.screencast().frame_arrived(frame);
            }
            return;
        }
        let observer = &self.setup().observer;
        observer.cdp_event(method, params, cdp.id() == self.cdp().id());
        match method {
            "Network.responseReceived" if self.setup().config.context.responses => {
                self.note_response(cdp, params)
            }
            "Network.loadingFinished" if self.setup().config.context.har_bodies => {
                self.report_body(cdp, params)
            }
            _ => {}
        }
        let is_handled = match method {
            "Fetch.authRequired" => self.answer_with_login(cdp, params),
            "Runtime.bindingCalled" => decode(params).is_none_or(|Binding { name, payload }| {
                if name == scripts::VALUES_BINDING {
                    observer.value_entered(&payload);
                }
                name != *scripts::PROMPT_CHANNEL
            }),
            _ => self.setup().has_owner && self.hold_dialog(cdp, method, params),
        };
        if !is_handled {
            self.apply_event(cdp, method, params);
        }
    }

    fn disconnected(&self) {
        self.end(TabStatus::Disconnected);
    }
}

/// The host may have added bindings of its own.
#[derive(Deserialize)]
struct Binding {
    name: String,
    payload: String,
}

impl Tab {
    pub(super) fn apply_event(&self, cdp: &CdpSession, method: &str, params: &RawValue) {
        let Some(event) = PageEvent::decode(method, params) else { return };
        let setup = self.setup();
        let context = &setup.config.context;
        let env = Environment {
            now: Instant::now(),
            session: cdp.id(),
            is_main_session: cdp.id() == self.cdp().id(),
            is_private: setup.observer.is_private(),
            has_window: !setup.config.browser.is_hidden(),
            is_pdf_viewer_barred: setup.config.browser.is_extension(),
            reads_remote_frames: context.reach == Reach::All,
            secrets: &context.secrets,
            allows: &|url| context.policy.lets_through(url) && !setup.blocklist.blocks(url),
            passage: &|url, initiators| setup.observer.passage(url, initiators),
        };
        for effect in self.state().update_quietly(|state| state.apply(event, &env)) {
            carry_out(self, cdp, effect, params);
        }
        // Only now, so that whoever wakes finds all that the observer was told.
        self.state().wake();
    }
}

/// `event` is the one that had the effect.
fn carry_out(tab: &Tab, cdp: &CdpSession, effect: Effect, event: &RawValue) {
    match effect {
        Effect::Observe(observation) => tab.setup().observer.observe(observation),
        Effect::HandleDialog { accept } => tab.cdp().send(HandleJavaScriptDialogParams::new(accept)),
        Effect::SendRequest { id, initiators } => match tab.continuation_with_headers(event, &initiators) {
            Some(continuation) => cdp.send(continuation),
            None => cdp.send(ContinueRequestParams::new(id)),
        },
        Effect::ContinueRequest(id) => cdp.send(ContinueRequestParams::new(id)),
        Effect::CloseTab => drop(tab.close()),
        Effect::AbortRequest(id) => cdp.send(FailRequestParams::new(id, ErrorReason::Aborted)),
        Effect::BlockRequest(id) => cdp.send(FailRequestParams::new(id, ErrorReason::BlockedByClient)),
        Effect::CopyPdf(response) => {
            tab.pdf_copy().copy(cdp, response, tab.setup().config.browser.is_extension())
        }
        Effect::AnswerChallenge { request, shows_prompt } => {
            use AuthChallengeResponseResponse::{CancelAuth, Default};
            let response = AuthChallengeResponse::new(if shows_prompt { Default } else { CancelAuth });
            cdp.send(ContinueWithAuthParams::new(request, response));
        }
        Effect::AnswerPrompt { context, is_allowed } => cdp.send(EvaluateParams {
            context_id: Some(ExecutionContextId::new(context)),
            ..EvaluateParams::new(scripts::prompt_answer(is_allowed))
        }),
        Effect::CancelDrag => {
            tab.cdp().send(DragEvent::cancel());
            tab.cdp().send(CancelDraggingParams {});
        }
        Effect::SetUpFrame(session) => tab.set_up_session(&cdp.sibling(&session)),
        Effect::ReleaseWorker(session) => emulation::release_worker(cdp, session, tab.setup()),
        Effect::DetachFrame(session) => cdp.sibling(&session).detach(&Fault::Navigated),
        Effect::DocumentReplaced => tab.screencast().retry(),
        Effect::Crashed => tab.end(TabStatus::Crashed),
    }
}
