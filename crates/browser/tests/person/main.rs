//! A person in the loop: handoff, picking, and the live view.

mod frames;
mod handoff;
#[cfg(target_os = "linux")]
mod headed;
mod live_view;
mod picking;
mod relocating;
#[cfg(all(unix, feature = "live-view"))]
mod view;

use std::time::Duration;

use pagehand::Builder;
use pagehand::person::{Holder, Input, Modifiers, Phase, Picks, Seat};
use pagehand_testing::Bench;
use tempfile::TempDir;

/// Three boxes stand in a column: `#a`, `#b` and `#c`, with these points in their middles.
const BOXES: &str = "<style>#a,#b,#c{position:fixed;left:100px;width:300px;height:100px;margin:0;border:0;\
                     padding:0;display:block}#a{top:100px}#b{top:250px}#c{top:400px}</style>";
const A: Point = (250.0, 150.0);
const B: Point = (250.0, 300.0);
const C: Point = (250.0, 450.0);

type Point = (f64, f64);

/// A bench with a person at its seat.
struct Room {
    bench: Bench,
    seat: Seat,
    data: TempDir,
}

impl Room {
    async fn showing(html: &str) -> Self {
        let room = Self::with(pagehand_testing::builder()).await;
        room.show(format!("{BOXES}{html}")).await;
        room
    }

    async fn with(builder: Builder) -> Self {
        let data = TempDir::new().unwrap();
        let bench = Bench::with(builder.data_dir(data.path())).await;
        Self { seat: bench.session.seat(), bench, data }
    }

    async fn send(&self, input: Input) {
        self.seat.send(input).await.unwrap();
    }

    async fn click(&self, (x, y): Point, shift: bool) {
        let mut modifiers = Modifiers::default();
        modifiers.shift = shift;
        for (phase, buttons) in [(Phase::Move, 0), (Phase::Down, 1), (Phase::Up, 0)] {
            self.send(Input::Mouse { phase, x, y, button: 0, buttons, clicks: 1, modifiers }).await;
        }
    }

    async fn press(&self, key: &str, key_code: u8) {
        for down in [true, false] {
            let (key, code, modifiers) = (key.to_owned(), String::new(), Modifiers::default());
            self.send(Input::Key { down, key, code, key_code, modifiers }).await;
        }
    }

    /// Waits until the person can see the hint of a pick, as a real one would before clicking.
    async fn sees_hint(&self) {
        let mut frames = self.seat.frames();
        patiently(async {
            loop {
                let picture =
                    image::load_from_memory(frames.next().await.unwrap().jpeg()).unwrap().into_rgb8();
                let [red, green, blue] = picture.get_pixel(picture.width() / 2, picture.height() - 25).0;
                if self.bench.session.holder() == Holder::Picker
                    && red < 50
                    && green < 50
                    && (55..100).contains(&blue)
                {
                    return;
                }
            }
        })
        .await;
    }

    /// Shift-clicks each point and presses Esc.
    async fn pick(&self, points: &[Point]) -> Picks {
        let pointing = async {
            self.sees_hint().await;
            for &point in points {
                self.click(point, true).await;
            }
            self.press("Escape", 27).await;
        };
        patiently(async { tokio::join!(self.bench.session.pick("Show me"), pointing).0.unwrap() }).await
    }
}

impl std::ops::Deref for Room {
    type Target = Bench;

    fn deref(&self) -> &Bench {
        &self.bench
    }
}

/// Turns a hang into a failure.
async fn patiently<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(90), work).await.expect("it never happened")
}

async fn until(seat: &Seat, holds: impl Fn(&pagehand::person::Status) -> bool) -> pagehand::person::Status {
    let mut status = seat.status();
    while !holds(&status) {
        status = patiently(seat.status_after(&status)).await.unwrap();
    }
    status
}
