#![cfg(feature = "live-view")]

use std::io::{Read, Write};
use std::net::TcpStream;

use pagehand::person::{Holder, Input, Phase};
use pagehand::{ErrorKind, Target};
use pagehand_testing::{Response, builder};
use serde_json::json;

use crate::{Point, Room, patiently, until};

/// A person's own browser, at a live view.
struct Visitor {
    room: Room,
    screen: pagehand::dom_reader::Rect,
}

impl Visitor {
    async fn at(url: &str) -> Self {
        let room = Room::with(builder()).await;
        room.session.open(url).await.unwrap();
        room.ok("wait", json!({"text": "has the page"})).await;
        let list = room.session.snapshot().selector("#screen").await.unwrap();
        Self { screen: list.entries()[0].rect(), room }
    }

    /// Where the view shows a point of the agent's page.
    fn shown(&self, (x, y): Point) -> Point {
        let scale = self.screen.width / 1280.0;
        (self.screen.x + x * scale, self.screen.y + y * scale)
    }

    async fn push(&self, button: &str) {
        self.room.seat.hand_back();
        self.room
            .ok("batch", json!({"steps": [{"action": "click", "text": button, "role": "button"}]}))
            .await;
        self.room.seat.take_over().await.unwrap();
    }

    async fn click(&self, point: Point) {
        self.room.click(self.shown(point), false).await;
    }

    /// Saves what it shows, where `PAGEHAND_SCREENSHOTS` names a folder.
    async fn photograph(&self, name: &str) {
        let Some(folder) = std::env::var_os("PAGEHAND_SCREENSHOTS") else { return };
        self.room.seat.hand_back();
        self.room.ok("wait", json!({"ms": 1500})).await;
        let screenshot = self.room.session.screenshot().await.unwrap();
        std::fs::write(std::path::Path::new(&folder).join(name), screenshot.image().bytes()).unwrap();
        self.room.seat.take_over().await.unwrap();
    }
}

#[tokio::test]
async fn a_person_signs_in_picks_and_hands_back_from_another_browser() {
    let (invite, invitations) = std::sync::mpsc::channel();
    let room = Room::with(builder().live_view(move |invitation| invite.send(invitation).unwrap())).await;
    let account = room.site.route("/account", |request| match request.body.as_str() {
        "user=ada%40example.com&word=correct+horse" => Response::redirect("/account").header("Set-Cookie", "user=ada"),
        _ if request.headers.contains_key("cookie") => Response::page(
            "<h1>Welcome, Ada</h1><p role=alert style='position:fixed;inset:200px 400px;background:#fee'>Card declined</p>\
             <script>requestAnimationFrame(()=>hit('in'))</script>",
        ),
        _ => Response::page(include_str!("sign-in.html")),
    });
    room.session.open(&account).await.unwrap();
    let mut replies = room.ok("snapshot", json!({})).await;
    room.ok("click", json!({"ref": room.ref_of("Email").await})).await;
    let visitor = Visitor::at(&room.session.live_view().await.unwrap()).await;
    replies += &room
        .ok("handoff", json!({"reason": "Please sign in, so that I can look up your last order."}))
        .await;
    let invitation = invitations.try_recv().unwrap();
    assert!(invitation.is_watched() && invitation.holder() == Holder::Person);
    visitor.room.ok("wait", json!({"text": "Please sign in"})).await;
    let shown = visitor.room.read().await;
    assert!(shown.contains(&account) && shown.contains(r#"textbox "Email""#), "{shown}");

    // The person copies a password in their own browser, and types their name.
    visitor.room.seat.take_over().await.unwrap();
    let view = visitor.room.seat.status().url().unwrap().to_owned();
    visitor.room.seat.hand_back();
    visitor.room.show("<input aria-label=Note value='correct horse'>").await;
    visitor.room.session.click(Target::text("Note")).await.unwrap();
    visitor.room.session.press("Control+a").await.unwrap();
    visitor.room.seat.take_over().await.unwrap();
    shortcut(&visitor.room, "c").await;
    visitor.room.session.resume().await.unwrap();
    visitor.room.session.open(view).await.unwrap();
    visitor.room.ok("wait", json!({"text": "You have the page"})).await;
    visitor.room.seat.take_over().await.unwrap();
    visitor.click((640.0, 320.0)).await;
    for key in "ada@example.com".chars() {
        visitor.room.press(&key.to_string(), 0).await;
    }
    visitor.room.press("Tab", 9).await;
    shortcut(&visitor.room, "v").await;
    room.saw(&["pasted"]).await;
    visitor.photograph("handoff.png").await;
    let (x, y) = visitor.shown((200.0, 400.0));
    visitor.room.send(Input::Wheel { x, y, dx: 0.0, dy: 10.0 }).await;
    room.saw(&["wheel"]).await;
    visitor.room.press("Enter", 13).await;
    room.saw(&["in"]).await;

    visitor.push("Pick elements").await;
    room.sees_hint().await;
    let ((x, y), modifiers) = (visitor.shown((640.0, 400.0)), Default::default());
    visitor
        .room
        .send(Input::Mouse { phase: Phase::Move, x, y, button: 0, buttons: 0, clicks: 0, modifiers })
        .await;
    visitor.photograph("picking.png").await;
    visitor.click((640.0, 400.0)).await;
    until(&room.seat, |status| status.holder() == Holder::Person).await;
    visitor.push("Hand back").await;
    patiently(room.session.handed_back()).await;

    let resumed = room.call("resume", json!({})).await;
    assert!(resumed.text().contains(r#""text":"Card declined""#) && resumed.images().len() == 1, "{resumed}");
    replies += resumed.text();
    assert!(room.ok("reload", json!({})).await.contains("Welcome, Ada"));
    replies += &room.ok("history", json!({})).await;
    let token = invitation.url().trim_end_matches('/').rsplit('/').next().unwrap();
    assert!(!replies.contains(token) && !replies.contains("horse"), "{replies}");

    visitor.push("Take over").await;
    until(&room.seat, |status| status.holder() == Holder::Person).await;
    room.refused("resume", json!({}), ErrorKind::Paused).await;
}

/// Presses a letter with Control, or with Command on macOS.
async fn shortcut(room: &Room, letter: &str) {
    let mut modifiers = pagehand::person::Modifiers::default();
    (modifiers.control, modifiers.meta) = (!cfg!(target_os = "macos"), cfg!(target_os = "macos"));
    for down in [true, false] {
        let (key, key_code) = (letter.to_owned(), letter.as_bytes()[0].to_ascii_uppercase());
        room.send(Input::Key { down, key, code: String::new(), key_code, modifiers }).await;
    }
}

/// The status with which our own live view answers.
async fn status_of(host: &str, path: &str, headers: &str) -> String {
    let (host, request) = (host.to_owned(), format!("GET {path} HTTP/1.1\r\n{headers}\r\n"));
    let asking = tokio::task::spawn_blocking(move || {
        let (mut stream, mut line) = (TcpStream::connect(host).unwrap(), [0; 12]);
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_exact(&mut line)).unwrap();
        String::from_utf8_lossy(&line[9..]).into_owned()
    });
    asking.await.unwrap()
}

#[tokio::test]
async fn it_needs_the_token_its_own_host_and_its_own_origin_and_ends_with_the_session() {
    let room = Room::with(builder()).await;
    let url = room.session.live_view().await.unwrap();
    let (host, path) = url["http://".len()..].split_at(url.len() - "http://".len() - 34);
    assert!(host.starts_with("127.0.0.1:"));
    let (own, socket) = (format!("Host: {host}\r\n"), format!("{path}socket"));
    let upgrade = format!("{own}Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n");
    for (path, headers, expected) in [
        (path, own.clone(), "200"),
        ("/", own.clone(), "403"),
        ("//", own.clone(), "403"),
        (&format!("/{}/", "0".repeat(32)), own.clone(), "403"),
        (&format!("{path}json/version"), own.clone(), "403"),
        (path, "Host: site.example\r\n".to_owned(), "403"),
        (&socket, format!("{upgrade}Origin: http://{host}\r\n"), "101"),
        (&socket, format!("{upgrade}Origin: http://site.example\r\n"), "403"),
        (&socket, upgrade.clone(), "403"),
    ] {
        assert_eq!(status_of(host, path, &headers).await, expected, "{path} {headers}");
    }
    let visitor = Visitor::at(&url).await;
    drop(room);
    visitor.room.ok("wait", json!({"text": "The session has ended"})).await;
}

#[tokio::test]
async fn the_agent_s_browser_cannot_open_it() {
    let room = Room::showing("<p>Before</p>").await;
    let url = room.session.live_view().await.unwrap();
    room.refused("open", json!({"url": url}), ErrorKind::Denied).await;
    room.refused("open", json!({"url": url.replace("//", "//user@")}), ErrorKind::Denied).await;

    let other = room.browser.session().await.unwrap();
    let redirect = room.site.respond(Response::redirect(&url));
    assert_eq!(other.open(redirect).await.unwrap_err().kind(), ErrorKind::Denied);
    other.open(room.site.page(format!("<a href={url} target=_blank>Go</a>"))).await.unwrap();
    let outcome = other.click(Target::text("Go")).await.unwrap().to_string();
    assert!(outcome.contains("Blocked") && !outcome.contains("has the page"), "{outcome}");
}
