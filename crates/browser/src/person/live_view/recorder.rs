//! The Record mode: from the person's press of Record, through their review of the steps, to a stored procedure.

use std::sync::Arc;
use std::time::Instant;

use pagehand_procedures::internal::demonstration::{Gesture, Line};
use pagehand_procedures::{Procedure, Store};
use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Error, ErrorKind};
use serde::Serialize;
use tokio::sync::{Mutex, watch};

use super::gestures::Gestures;
use crate::driver::call_store;
use crate::person::chooser::OpenChooser;
use crate::person::{Handoff, Holder, Input, Phase, Seat};

/// One for a session, so that a recording outlasts a reload of the view.
pub(in crate::person) struct Recorder {
    store: Arc<dyn Store>,
    recording: Mutex<Option<Recording>>,
    pub(super) shown: watch::Sender<Shown>,
}

struct Recording {
    gestures: Gestures,
    is_stopped: bool,
    /// When the agent last got the page back, as of the start. Once that changes, no more input is recorded.
    returned: Option<Instant>,
}

/// What the views show of the recorder.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(tag = "stage", content = "steps", rename_all = "snake_case")]
pub(super) enum Shown {
    #[default]
    Off,
    Recording(Vec<Line>),
    Review(Vec<Line>),
    /// It is off again, and the last recording has become this procedure.
    Stored(#[serde(skip)] Box<Procedure>),
}

/// Starts a recording for the person who has asked for one on a command line, and waits until they have stored or
/// discarded it. `url` is the address that was opened, before any redirect. It is no part of the public API.
pub async fn record_in_live_view(seat: &Seat, url: &str) -> Result<Option<Procedure>, Error> {
    let recorder = &seat.handoff.view.recorder;
    recorder.start(seat, Some(url)).await?;
    let mut shown = recorder.shown.subscribe();
    tokio::select! {
        _ = shown.wait_for(|shown| matches!(shown, Shown::Off | Shown::Stored(_))) => {}
        () = seat.handoff.ends() => {}
    }
    Ok(if let Shown::Stored(procedure) = &*shown.borrow() { Some(Procedure::clone(procedure)) } else { None })
}

impl Recorder {
    pub(super) fn new(store: Arc<dyn Store>) -> Self {
        Self { store, recording: Mutex::default(), shown: watch::Sender::default() }
    }

    /// Takes the page for the person, so that the model cannot take it back, and begins to record.
    pub(super) async fn start(&self, seat: &Seat, url: Option<&str>) -> Result<(), Error> {
        let (handoff, mut recording) = (&seat.handoff, self.recording.lock().await);
        if recording.is_some() {
            return Err(Error::new(ErrorKind::InvalidInput, "Store or discard the last recording first."));
        }
        seat.take_over().await?;
        let tab = handoff.tab().ok_or_else(|| Error::new(ErrorKind::InvalidInput, "No page is open."))?;
        let (gestures, returned) = (
            Gestures::new(&handoff.config, url.map_or_else(|| tab.url(), str::to_owned)),
            handoff.read(|state| state.returned),
        );
        self.show(handoff, recording.insert(Recording { gestures, is_stopped: false, returned }));
        tokio::spawn(stop_at_hand_back(Arc::clone(handoff), returned));
        Ok(())
    }

    /// Passes on the person's input, and records it if they have asked for that.
    pub(super) async fn send(&self, seat: &Seat, input: Input) -> Result<(), Error> {
        let (handoff, mut guard) = (&seat.handoff, self.recording.lock().await);
        let Some((recording, tab)) = running(&mut guard, handoff).zip(handoff.tab()) else {
            drop(guard);
            return seat.send(input).await;
        };
        let is_move = matches!(input, Input::Mouse { phase: Phase::Move, .. } | Input::Wheel { .. });
        Box::pin(recording.gestures.deliver(&tab, input)).await;
        if !is_move {
            self.show(handoff, recording);
        }
        Ok(())
    }

    /// The same for a choice from a card. Returns false if the page has refused it.
    pub(super) async fn choose(&self, handoff: &Handoff, open: &OpenChooser, value: &str) -> bool {
        let mut guard = self.recording.lock().await;
        let Some((recording, tab)) = running(&mut guard, handoff).zip(handoff.tab()) else {
            drop(guard);
            return open.choose(value).await;
        };
        let is_taken = Box::pin(recording.gestures.choose(&tab, open, value)).await;
        self.show(handoff, recording);
        is_taken
    }

    pub(super) async fn note_upload(&self, handoff: &Handoff) {
        if let Some(recording) = running(&mut *self.recording.lock().await, handoff) {
            recording.gestures.demonstration.add(Gesture::Upload);
            self.show(handoff, recording);
        }
    }

    pub(super) async fn stop(&self, handoff: &Handoff) {
        self.stop_if(handoff, |_| true).await;
    }

    pub(super) async fn remove(&self, handoff: &Handoff, step: u64) {
        if let Some(recording) = self.recording.lock().await.as_mut() {
            recording.gestures.demonstration.remove(step);
            self.show(handoff, recording);
        }
    }

    pub(super) async fn discard(&self) {
        let mut recording = self.recording.lock().await;
        if recording.take().is_some() {
            self.shown.send_replace(Shown::Off);
        }
    }

    /// Stores a recording that has stopped. If that fails, it stays for another try.
    pub(super) async fn store(&self, handoff: &Handoff, name: &str, description: &str) -> Result<(), Error> {
        let (secrets, mut recording) = (&handoff.config.context.secrets, self.recording.lock().await);
        let stopped = recording.as_ref().filter(|recording| recording.is_stopped);
        let stopped =
            stopped.ok_or_else(|| Error::new(ErrorKind::InvalidInput, "No recording has stopped."))?;
        let procedure = stopped.gestures.demonstration.procedure(name.trim(), description.trim(), secrets)?;
        let copy = procedure.clone();
        call_store(&self.store, secrets, move |store| store.insert(&copy)).await?;
        handoff
            .notices
            .remark(format!("The person has recorded the procedure {}.", quoted(procedure.name())));
        *recording = None;
        self.shown.send_replace(Shown::Stored(Box::new(procedure)));
        Ok(())
    }

    async fn stop_if(&self, handoff: &Handoff, is_meant: impl FnOnce(&Recording) -> bool) {
        let mut guard = self.recording.lock().await;
        let Some(recording) = guard.as_mut().filter(|it| !it.is_stopped && is_meant(it)) else { return };
        let tab = handoff.tab().filter(|_| recording.is_running(handoff));
        Box::pin(recording.gestures.finish(tab.as_deref())).await;
        recording.is_stopped = true;
        self.show(handoff, recording);
    }

    fn show(&self, handoff: &Handoff, recording: &Recording) {
        let lines = recording.gestures.demonstration.lines(&handoff.config.context.secrets);
        let now = if recording.is_stopped { Shown::Review(lines) } else { Shown::Recording(lines) };
        self.shown.send_if_modified(|shown| std::mem::replace(shown, now) != *shown);
    }
}

impl Recording {
    fn is_running(&self, handoff: &Handoff) -> bool {
        !self.is_stopped
            && handoff
                .read(|state| state.control.holder() == Holder::Person && state.returned == self.returned)
    }
}

fn running<'a>(recording: &'a mut Option<Recording>, handoff: &Handoff) -> Option<&'a mut Recording> {
    recording.as_mut().filter(|recording| recording.is_running(handoff))
}

async fn stop_at_hand_back(handoff: Arc<Handoff>, returned: Option<Instant>) {
    handoff.until(|state| state.returned != returned || state.is_closed).await;
    handoff.view.recorder.stop_if(&handoff, |recording| recording.returned == returned).await;
}
