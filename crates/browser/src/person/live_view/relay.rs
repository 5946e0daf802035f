//! One open live view: frames and the status go out, input and the presses of its buttons come in.

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::LiveView;
use super::transfers::{Transfers, Upload};
use crate::output::{Ending, Notice};
use crate::page::Point;
use crate::person::chooser::{self, OpenChooser};
use crate::person::{Frame, Holder, Input, Seat};
use crate::task::lock;

/// How many requests may wait for the page. Past it, the socket is not read.
const MAX_WAITING: usize = 256;

/// All that a live view can ask for. Anything else is ignored.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Input(Input),
    TakeOver,
    HandBack,
    Pick,
    CancelPick,
    /// Takes back what was picked unasked, if the agent has yet to get it.
    WithdrawPicks,
    /// The value for the list or picker that the view was last offered.
    Choose(String),
    Answer {
        id: u64,
        allow: bool,
    },
    Record,
    StopRecording,
    RemoveStep(u64),
    StoreRecording {
        name: String,
        description: String,
    },
    DiscardRecording,
    /// The name of the next file for the file chooser that the view was last offered.
    BeginFile(String),
    /// More of that file, in Base64.
    FileBytes(String),
    FinishUpload,
    /// The last frame is on the screen, so that another may be sent.
    Drawn,
}

/// Sends messages to the view, for as long as it is open.
type Outbox = mpsc::UnboundedSender<Value>;

/// Input may wait for the page, and frames must not wait for input, so the two run side by side.
pub(super) async fn relay(socket: WebSocketStream<TcpStream>, seat: Seat) {
    let ((requests, waiting), (outbox, messages)) = (mpsc::channel(MAX_WAITING), mpsc::unbounded_channel());
    tokio::join!(exchange(socket, &seat, requests, messages), carry_out(waiting, &seat, outbox));
}

async fn exchange(
    mut socket: WebSocketStream<TcpStream>,
    seat: &Seat,
    requests: mpsc::Sender<Request>,
    mut messages: mpsc::UnboundedReceiver<Value>,
) {
    let (mut frames, mut status) = (seat.frames(), seat.status());
    let (mut is_drawing, mut copies) = (false, seat.handoff.copies.subscribe());
    let view = &seat.handoff.view;
    let (mut recording, mut downloads) =
        (view.recorder.shown.subscribe(), view.transfers.downloads.subscribe());
    recording.mark_changed();
    downloads.mark_changed();
    let mut outgoing = Some(text(json!({"status": status, "picked": seat.handoff.notices.count_picks()})));
    loop {
        if let Some(message) = outgoing
            && socket.send(message).await.is_err()
        {
            return;
        }
        outgoing = tokio::select! {
            () = seat.handoff.ends() => break,
            Ok(()) = recording.changed() => Some(text(json!({"recording": *recording.borrow_and_update()}))),
            Ok(()) = downloads.changed() => {
                Some(text(json!({"downloads": Transfers::listed(&downloads.borrow_and_update())})))
            }
            Some(changed) = seat.status_after(&status) => {
                status = changed;
                Some(text(json!({"status": status})))
            }
            Some(frame) = frames.next(), if !is_drawing => {
                is_drawing = true;
                Some(binary(&frame))
            }
            copy = copies.recv() => {
                let copy = copy.ok().and_then(|report| serde_json::from_str::<Value>(&report).ok());
                copy.map(|copy| text(json!({"copied": copy["text/plain"]})))
            }
            Some(message) = messages.recv() => Some(text(message)),
            incoming = socket.next() => {
                let Some(Ok(message)) = incoming else { return };
                match serde_json::from_slice(&message.into_data()) {
                    Ok(Request::Drawn) => is_drawing = false,
                    Ok(request) => _ = requests.send(request).await,
                    Err(_) => {}
                }
                None
            }
        };
    }
    // A program that records ends as soon as the procedure is stored.
    let last = json!({"recording": *recording.borrow(), "ended": true});
    socket.send(text(last)).await.ok();
    // Closing a socket that has unread input would reset it, and the view could lose that message.
    socket.close(None).await.ok();
    while let Some(Ok(_)) = socket.next().await {}
}

async fn carry_out(mut requests: mpsc::Receiver<Request>, seat: &Seat, outbox: Outbox) {
    let (handoff, LiveView { recorder, transfers, .. }) = (&seat.handoff, &seat.handoff.view);
    let mut offered: Option<OpenChooser> = None;
    let toast = |words: &str| drop(outbox.send(json!({"toast": words})));
    loop {
        let request = tokio::select! {
            request = requests.recv() => request,
            opened = Upload::next(handoff) => {
                outbox.send(lock(&transfers.upload).insert(opened).request()).ok();
                continue;
            }
        };
        let Some(request) = request else { break };
        match request {
            Request::Input(input) => {
                let may_open_chooser = input.may_open_chooser() && seat.handoff.holder() == Holder::Person;
                let clicked = if let Input::Mouse { x, y, .. } = input { Some(Point { x, y }) } else { None };
                // The same clicks and keys may start a download.
                if may_open_chooser {
                    transfers.allow_downloads(handoff).await;
                }
                if recorder.send(seat, input).await.is_ok()
                    && may_open_chooser
                    && let Some(tab) = seat.handoff.tab()
                    && let Some(open) = chooser::close_native(&tab, clicked).await
                {
                    outbox.send(json!({"chooser": open.content})).ok();
                    offered = Some(open);
                }
            }
            Request::Choose(value) => {
                if let Some(open) = offered.take().filter(|_| seat.handoff.holder() == Holder::Person)
                    && !recorder.choose(handoff, &open, &value).await
                {
                    toast("The field did not take that. Open it again.");
                }
            }
            Request::TakeOver => _ = seat.take_over().await,
            Request::HandBack => seat.hand_back(),
            // It goes on if the view is closed, so that nothing picked is lost.
            Request::Pick => drop(tokio::spawn(pick_for_agent(seat.clone(), outbox.clone()))),
            Request::CancelPick => seat.handoff.cancel_pick(),
            Request::WithdrawPicks => {
                let picks = seat.handoff.notices.take_picks();
                let words = if picks.is_some() { "Withdrawn." } else { "The agent has it already." };
                if let Some(picks) = picks {
                    crate::person::picking::delete_screenshots(picks.references()).await;
                }
                outbox.send(json!({"picked": 0, "toast": words})).ok();
            }
            Request::Answer { id, allow } => seat.handoff.change(|state| {
                if let Some(question) = state.question.as_mut().filter(|question| question.id == id) {
                    question.answer.get_or_insert(allow);
                }
            }),
            Request::Record => {
                if let Err(error) = recorder.start(seat, None).await {
                    toast(error.message());
                }
            }
            Request::StopRecording => recorder.stop(handoff).await,
            Request::RemoveStep(id) => recorder.remove(handoff, id).await,
            Request::StoreRecording { name, description } => {
                match recorder.store(handoff, &name, &description).await {
                    Ok(()) => toast("The procedure is stored."),
                    Err(error) => drop(outbox.send(json!({"notStored": error.message()}))),
                }
            }
            Request::DiscardRecording => recorder.discard().await,
            Request::BeginFile(name) => {
                if let Some(upload) = lock(&transfers.upload).as_mut() {
                    upload.begin_file(&name);
                }
            }
            Request::FileBytes(encoded) => {
                if let Some(upload) = lock(&transfers.upload).as_mut() {
                    upload.append(&encoded);
                }
            }
            Request::FinishUpload => {
                let upload = lock(&transfers.upload).take().filter(|_| handoff.holder() == Holder::Person);
                let finished = match upload {
                    Some(upload) => transfers.finish(upload).await,
                    None => Err("The page no longer asks for a file. Click its field again.".to_owned()),
                };
                match finished {
                    Ok(()) => recorder.note_upload(handoff).await,
                    Err(refusal) => toast(&refusal),
                }
            }
            Request::Drawn => {}
        }
    }
}

/// What the person picks unasked reaches the model with its next reply.
async fn pick_for_agent(seat: Seat, outbox: Outbox) {
    let message = match seat.pick().await {
        Ok(picks) if picks.references().is_empty() && picks.ending() == Ending::Interrupted => {
            json!({"toast": "The pick was cancelled."})
        }
        Ok(picks) if picks.references().is_empty() => json!({"toast": "Nothing was picked."}),
        Ok(picks) => {
            seat.handoff.notices.push(Notice::Picked(picks));
            json!({"picked": seat.handoff.notices.count_picks()})
        }
        Err(error) => json!({"toast": error.message()}),
    };
    outbox.send(message).ok();
}

fn text(value: Value) -> Message {
    Message::text(value.to_string())
}

/// The viewport's width and height as big-endian 32-bit floats, and then the JPEG.
fn binary(frame: &Frame) -> Message {
    let [width, height] = [frame.width(), frame.height()].map(|side| (side as f32).to_be_bytes());
    Message::binary([&width, &height, frame.jpeg()].concat())
}
