use std::time::Duration;

use crate::{Room, patiently};

/// Flickers for 30 frames after a key, and stays green. It then opens a WebSocket, which needs no help from the host.
const FLICKER: &str = "<script>onkeydown = async () => {
    const frame = () => new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve, 300));
    for (let count = 0; count < 30; count++, await frame()) document.body.style.background = `rgb(${count * 8} 0 0)`;
    document.body.style.background = 'lime';
    for (let count = 0; count < 30; count++) await frame();
    new WebSocket('ws://' + location.host);
}</script><body>";

#[tokio::test]
async fn the_last_frame_arrives_though_the_host_was_too_busy_to_acknowledge_any() {
    let room = Room::showing(FLICKER).await;
    let mut frames = room.seat.frames();
    patiently(frames.next()).await.unwrap();
    room.seat.take_over().await.unwrap();
    room.press("a", 65).await;
    tokio::time::sleep(Duration::from_millis(100)).await;

    // Blocking the runtime's only thread keeps every acknowledgement back.
    let has_ended = || room.site.requests().iter().any(|request| request.headers.contains_key("upgrade"));
    let has_ended = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        has_ended()
    });
    assert!(has_ended);
    patiently(async {
        loop {
            let picture = image::load_from_memory(frames.next().await.unwrap().jpeg()).unwrap().into_rgb8();
            if picture.get_pixel(600, 400).0[1] > 200 {
                return;
            }
        }
    })
    .await;
}
