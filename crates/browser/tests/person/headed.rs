//! A real window, on a display of the test's own, under a real pointer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use pagehand_testing::{builder, program};
use serde_json::json;

use crate::{Room, patiently};

struct Display {
    server: Child,
    name: String,
    folder: tempfile::TempDir,
}

impl Display {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(program("Xvfb", "xvfb"));
        command
            .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1300x820x24", "-fbdir"])
            .arg(folder.path());
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, name: format!(":{number}"), folder }
    }

    fn xdotool(&self, words: &str) {
        let mut command = Command::new(program("xdotool", "xdotool"));
        assert!(command.args(words.split(' ')).env("DISPLAY", &self.name).status().unwrap().success());
    }

    /// What is on the screen. The server keeps it in a file, which ends with the pixels.
    fn screen(&self) -> image::RgbImage {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &dump[dump.len() - 1300 * 820 * 4..];
        let rgb = pixels.chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        image::RgbImage::from_raw(1300, 820, rgb).unwrap()
    }

    /// Waits until this holds of the screen.
    async fn shows(&self, holds: impl Fn(&image::RgbImage) -> bool) {
        patiently(async {
            while !holds(&self.screen()) {
                tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            }
        })
        .await;
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Unlike a kill, this lets it remove its socket.
        Command::new("kill").arg(self.server.id().to_string()).status().ok();
        self.server.wait().ok();
    }
}

#[tokio::test]
async fn the_window_comes_to_the_front_and_takes_real_input() {
    let display = Display::start();
    let flags = [format!("--display={}", display.name), "--ozone-platform=x11".to_owned()];
    let room =
        Room::with(flags.into_iter().fold(builder().headed(true), pagehand::Builder::chrome_arg)).await;
    room.show(
        "<body style=background:#dfd><button style='position:fixed;inset:25% 30%;width:40%;height:50%;font-size:30px' \
         onclick=\"textContent='Signed in';hit(1)\">Sign in</button>",
    )
    .await;
    let other = room.browser.session().await.unwrap();
    other.open(room.site.page("<body style=background:#f00>")).await.unwrap();
    let page_is = |colour| move |screen: &image::RgbImage| screen.get_pixel(200, 450).0 == colour;
    display.shows(page_is([0xff, 0, 0])).await;

    room.ok("handoff", json!({})).await;
    display.shows(page_is([0xdd, 0xff, 0xdd])).await;
    display.xdotool("mousemove 650 450 click 1");
    room.saw(&["1"]).await;
    assert!(room.ok("resume", json!({})).await.contains("Signed in"));

    let pointing = async {
        display.shows(|screen| (600..820).any(|y| screen.get_pixel(650, y).0 == [0x1e, 0x1b, 0x4b])).await;
        display.xdotool("mousemove 640 440");
        display.shows(|screen| screen.pixels().any(|pixel| pixel.0 == [0x4f, 0x46, 0xe5])).await;
        if let Some(folder) = std::env::var_os("PAGEHAND_SCREENSHOTS") {
            display.screen().save(std::path::Path::new(&folder).join("headed.png")).unwrap();
        }
        display.xdotool("click 1");
    };
    let reply =
        patiently(async { tokio::join!(room.call("pick", json!({"prompt": "Which button?"})), pointing).0 })
            .await;
    assert!(reply.text().contains(r#""text":"Signed in""#) && reply.images().len() == 1, "{reply}");
    assert!(room.site.take_hits().is_empty());
    room.browser.close().await.unwrap();
}
