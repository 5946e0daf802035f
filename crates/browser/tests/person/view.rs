//! The live view's page, as a person uses it from a second browser: by mouse, keys and touch, at several sizes.
//!
//! That browser's calls block, so these tests run the session on other threads.

mod buttons;
mod connection;
mod dialogs;
mod files;
mod layout;
mod recording;
mod text;
mod trace;

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_testing::Raw;
use serde_json::{Value, json};

use crate::{Point, Room};

struct View(Raw);

impl View {
    async fn of(room: &Room) -> Self {
        Self::at(&room.session.live_view().await.unwrap())
    }

    fn at(url: &str) -> Self {
        let mut view = Self(Raw::launch());
        view.0.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        view.0.open(url, "document.body.dataset.holder != 'away'");
        view
    }

    fn resize(&mut self, width: u32, height: u32, mobile: bool) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile});
        self.0.call("Emulation.setDeviceMetricsOverride", metrics);
        self.0.call("Emulation.setTouchEmulationEnabled", json!({"enabled": mobile, "maxTouchPoints": 2}));
        let url = self.get("location.href");
        self.get("delete document.body.dataset.holder");
        self.0.open(url.as_str().unwrap(), "(document.body.dataset.holder ?? 'away') != 'away'");
    }

    /// The value of an expression, in which `$` finds an element of the view by a selector.
    fn get(&mut self, expression: &str) -> Value {
        self.0.evaluate(&format!("(($) => ({expression}))((selector) => document.querySelector(selector))"))
    }

    #[track_caller]
    fn until(&mut self, condition: &str) {
        let holds = (0..2400).any(|_| {
            std::thread::sleep(Duration::from_millis(25));
            self.get(&format!("Boolean({condition})")) == true
        });
        assert!(holds, "never true: {condition}\n{}", self.get("document.body.innerText"));
    }

    #[track_caller]
    fn sees(&mut self, words: &str) {
        self.until(&format!("document.body.innerText.includes({})", json!(words)));
    }

    /// Waits until the picture has a colour at a point of the page. `test` is over its `red`, `green` and `blue`.
    #[track_caller]
    fn sees_colour(&mut self, (x, y): Point, test: &str) {
        let pixel = format!("$('#screen').getContext('2d').getImageData({x}, {y}, 1, 1).data");
        self.until(&format!("(([red, green, blue, alpha]) => {test})({pixel})"));
    }

    fn point(&mut self, expression: &str) -> Point {
        serde_json::from_value(self.get(expression)).unwrap()
    }

    /// Where the view shows a point of the page.
    fn shown(&mut self, (x, y): Point) -> Point {
        let place = format!("(({{x, y, width}}) => [x + {x} * width / 1280, y + {y} * width / 1280])");
        self.point(&format!("{place}($('#screen').getBoundingClientRect())"))
    }

    /// The middle of an element of the view, once it shows.
    #[track_caller]
    fn middle_of(&mut self, selector: &str) -> Point {
        let element = format!("$({})", json!(selector));
        self.until(&format!("{element}?.checkVisibility() && !{element}.disabled"));
        self.get(&format!("{element}.scrollIntoView({{ block: 'nearest' }})"));
        self.point(&format!("(({{x, y, width, height}}) => [x + width / 2, y + height / 2])({element}.getBoundingClientRect())"))
    }

    /// `modifiers` is CDP's mask, in which Shift is 8.
    fn click_at(&mut self, (x, y): Point, count: u8, modifiers: u8) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": count, "modifiers": modifiers});
            self.0.call("Input.dispatchMouseEvent", event);
        }
    }

    fn click_page(&mut self, point: Point) {
        let point = self.shown(point);
        self.click_at(point, 1, 0);
    }

    #[track_caller]
    fn push(&mut self, selector: &str) {
        let point = self.middle_of(selector);
        self.click_at(point, 1, 0);
    }

    fn key_down(&mut self, key: &str, key_code: u8, repeats: bool) {
        let text = if key == "Enter" {
            "\r"
        } else if key.len() == 1 {
            key
        } else {
            ""
        };
        let event = json!({
            "type": "keyDown", "key": key, "code": key, "text": text, "windowsVirtualKeyCode": key_code, "autoRepeat": repeats,
        });
        self.0.call("Input.dispatchKeyEvent", event);
    }

    fn press(&mut self, key: &str, key_code: u8) {
        self.key_down(key, key_code, false);
        let event = json!({"type": "keyUp", "key": key, "code": key, "windowsVirtualKeyCode": key_code});
        self.0.call("Input.dispatchKeyEvent", event);
    }

    fn type_text(&mut self, text: &str) {
        self.0.call("Input.insertText", json!({"text": text}));
    }

    /// The same as [`photograph`](Self::photograph), on a desktop, a phone and a laptop.
    fn photograph_at_three_sizes(&mut self, name: &str) {
        if std::env::var_os("PAGEHAND_SCREENSHOTS").is_none() {
            return;
        }
        for (width, height) in [(1920, 1080), (390, 780), (1280, 800)] {
            let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
            self.0.call("Emulation.setDeviceMetricsOverride", metrics);
            self.photograph(&format!("{name}-{width}.png"));
        }
    }

    /// Saves what it shows, where `PAGEHAND_SCREENSHOTS` names a folder.
    fn photograph(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("PAGEHAND_SCREENSHOTS") else { return };
        std::thread::sleep(Duration::from_secs(1));
        let picture = self.0.call("Page.captureScreenshot", json!({}));
        let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap();
        std::fs::write(std::path::Path::new(&folder).join(name), bytes).unwrap();
    }
}
