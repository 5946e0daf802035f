//! One open live view: frames and the status go out, input and the presses of its buttons come in.

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::output::{Ending, Notice};
use crate::page::Point;
use crate::person::chooser::{self, OpenChooser};
use crate::person::{Frame, Holder, Input, Seat};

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
    let mut outgoing = Some(text(json!({"status": status, "picked": seat.handoff.notices.count_picks()})));
    loop {
        if let Some(message) = outgoing
            && socket.send(message).await.is_err()
        {
            return;
        }
        outgoing = tokio::select! {
            changed = seat.status_after(&status) => {
                let Some(changed) = changed else { break };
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
    socket.send(text(json!({"ended": true}))).await.ok();
    // Closing a socket that has unread input would reset it, and the view could lose that message.
    socket.close(None).await.ok();
    while let Some(Ok(_)) = socket.next().await {}
}

async fn carry_out(mut requests: mpsc::Receiver<Request>, seat: &Seat, outbox: Outbox) {
    let mut offered: Option<OpenChooser> = None;
    while let Some(request) = requests.recv().await {
        match request {
            Request::Input(input) => {
                let may_open_chooser = input.may_open_chooser() && seat.handoff.holder() == Holder::Person;
                let clicked = if let Input::Mouse { x, y, .. } = input { Some(Point { x, y }) } else { None };
                if seat.send(input).await.is_ok()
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
                    && !open.choose(&value).await
                {
                    outbox.send(json!({"toast": "The field did not take that. Open it again."})).ok();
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
