//! The vendors' own tools, in a real browser. What a model says is written by the tests.

mod anthropic;
mod gemini;
mod openai;

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use pagehand::{Builder, Question, Secrets};
use serde_json::Value;

const PASSWORD: &str = "zebra-quartz-91";

/// Each control is 200 by 40 pixels, and the middle of the nth from 0 is at 100, 20 + 50n.
const FORM: &str = "<style>body>*{position:absolute;left:0;width:200px;height:40px;box-sizing:border-box}</style><body>\
    <input style=top:0 aria-label=Town id=town value=Old>\
    <input style=top:50px aria-label=Password id=pass type=password>\
    <button style=top:100px onclick='hit(town.value+`/`+pass.value)'>Send</button>\
    <button style=top:150px onclick='hit(confirm(`Sure?`))'>Delete</button>\
    <select style=top:200px aria-label=Size onchange=hit(value)><option>Small<option>Large</select>";

/// A page that reports where the button went down, each corner that it passed, and where it came up.
const CANVAS: &str = "<body style=margin:0><canvas width=600 height=400 onmousedown='way=[`down ${event.x},${event.y}`]' \
    onmousemove='if(event.buttons&&event.x==300&&event.y==100)way.push(`corner`)' \
    onmouseup='hit([...new Set(way),`up ${event.x},${event.y}`].join(` `))'></canvas>";

fn with_password() -> Builder {
    let mut secrets = Secrets::none();
    secrets.insert("password", PASSWORD, ["127.0.0.1"]).unwrap();
    pagehand_testing::builder().secrets(secrets)
}

/// Adds an approver that keeps each question, and says no to those that have `refused` in their words.
fn asking(builder: Builder, refused: &'static str) -> (Builder, Arc<Mutex<Vec<String>>>) {
    let questions = Arc::new(Mutex::new(Vec::new()));
    let asked = Arc::clone(&questions);
    let approver = move |question: Question| {
        let words = question.to_string();
        asked.lock().unwrap().push(words.clone());
        async move { !words.contains(refused) }
    };
    (builder.approver(approver), questions)
}

/// Decodes base64, or a `data:` address.
fn picture(data: &Value) -> RgbImage {
    let bytes = BASE64_STANDARD.decode(data.as_str().unwrap().rsplit(',').next().unwrap()).unwrap();
    image::load_from_memory(&bytes).unwrap().into_rgb8()
}

#[track_caller]
fn assert_has(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}
