//! One open live view: frames and the status go out, input and the three buttons come in.

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::output::Notice;
use crate::person::{Frame, Input, Seat};

/// All that a live view can ask for. Anything else is ignored.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Input(Input),
    TakeOver,
    Pick,
    HandBack,
    /// The last frame is on the screen, so that another may be sent.
    Drawn,
}

pub(super) async fn relay(mut socket: WebSocketStream<TcpStream>, seat: Seat) {
    let (mut frames, mut status) = (seat.frames(), seat.status());
    let (tell, mut told) = mpsc::unbounded_channel();
    let mut is_drawing = false;
    let mut outgoing = Some(text(json!({"status": status})));
    loop {
        if let Some(message) = outgoing
            && socket.send(message).await.is_err()
        {
            return;
        }
        outgoing = tokio::select! {
            changed = seat.status_after(&status) => {
                let Some(changed) = changed else { return };
                status = changed;
                Some(text(json!({"status": status})))
            }
            Some(frame) = frames.next(), if !is_drawing => {
                is_drawing = true;
                Some(binary(&frame))
            }
            Some(words) = told.recv() => Some(text(json!({"toast": words}))),
            incoming = socket.next() => {
                let Some(Ok(message)) = incoming else { return };
                match serde_json::from_slice(&message.into_data()) {
                    Ok(Request::Input(input)) => _ = seat.send(input).await,
                    Ok(Request::TakeOver) => _ = seat.take_over().await,
                    Ok(Request::HandBack) => seat.hand_back(),
                    // It goes on if the view is closed, so that nothing picked is lost.
                    Ok(Request::Pick) => drop(tokio::spawn(pick_for_agent(seat.clone(), tell.clone()))),
                    Ok(Request::Drawn) => is_drawing = false,
                    Err(_) => {}
                }
                None
            }
        };
    }
}

/// What the person picks unasked reaches the model with its next reply.
async fn pick_for_agent(seat: Seat, tell: mpsc::UnboundedSender<String>) {
    let words = match seat.pick().await {
        Ok(picks) if picks.references().is_empty() => "Nothing was picked.".to_owned(),
        Ok(picks) => {
            let count = picks.references().len();
            seat.handoff.notices.push(Notice::Picked(picks));
            format!(
                "{count} picked. The agent gets {} with its next reply.",
                if count == 1 { "it" } else { "them" }
            )
        }
        Err(error) => error.message().to_owned(),
    };
    tell.send(words).ok();
}

fn text(value: serde_json::Value) -> Message {
    Message::text(value.to_string())
}

/// The viewport's width and height as big-endian 32-bit floats, and then the JPEG.
fn binary(frame: &Frame) -> Message {
    let [width, height] = [frame.width(), frame.height()].map(|side| (side as f32).to_be_bytes());
    Message::binary([&width, &height, frame.jpeg()].concat())
}
