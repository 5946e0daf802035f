use pagehand_testing::eventually;
use serde_json::json;

use super::View;
use crate::{Point, Room};

const CORNER: &str = "<button onclick=hit('corner') style='position:fixed;right:0;bottom:0;width:90px;height:30px;\
                      background:lime;border:0'></button><script>onscroll = () => { onscroll = null; hit('scrolled') }</script>";

pub(super) fn touch(view: &mut View, path: &[&[Point]]) {
    for (index, fingers) in path.iter().enumerate() {
        let points: Vec<_> =
            (0..).zip(*fingers).map(|(id, (x, y))| json!({"id": id, "x": x, "y": y})).collect();
        let kind = if index == 0 { "touchStart" } else { "touchMove" };
        view.0.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }
    view.0.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn the_whole_page_fits_a_laptop_and_can_be_read_and_worked_on_a_phone() {
    let room =
        Room::showing(&format!("{}{CORNER}", include_str!("../sign-in.html").replace("onwheel", "unused")))
            .await;
    room.call("click", json!({"text": "Forgot password"})).await;
    let reason =
        format!("{}That is all.", "Please sign in, so that I can look up your last order. ".repeat(8));
    room.session.handoff(&reason).await.unwrap();
    let mut view = View::of(&room).await;
    for (width, height) in [(1920, 1080), (1366, 650)] {
        view.resize(width, height, false);
        view.sees_colour((1230.0, 790.0), "green > 200 && red < 60");
        let (right, bottom) = view.shown((1280.0, 800.0));
        assert!(right <= f64::from(width) && bottom <= f64::from(height), "{right} {bottom}");
        view.photograph(&format!("{width}.png"));
        view.click_page((1230.0, 790.0));
        room.saw(&["corner"]).await;
    }
    assert_eq!(view.get("$('#reason').innerText"), reason);

    view.resize(390, 780, true);
    view.sees_colour((1230.0, 790.0), "green > 200 && red < 60");
    view.photograph("390.png");
    let scale = |view: &mut View| view.get("$('#screen').clientWidth / 1280").as_f64().unwrap();
    assert!(scale(&mut view) * 16.0 >= 12.0 && view.middle_of("#give").1 < 780.0);
    assert!(view.shown((0.0, 0.0)).0 >= 0.0, "the page does not open at its start");
    // One finger moves the picture to its corner, and then scrolls the page.
    for _ in 0..3 {
        touch(&mut view, &[&[(350.0, 450.0)], &[(200.0, 300.0)], &[(20.0, 150.0)]]);
    }
    room.saw(&["scrolled"]).await;
    let corner = view.shown((1230.0, 785.0));
    touch(&mut view, &[&[corner]]);
    room.saw(&["corner"]).await;

    let before = scale(&mut view);
    touch(&mut view, &[&[(150.0, 300.0), (250.0, 300.0)], &[(120.0, 300.0), (280.0, 300.0)]]);
    assert!(eventually(|| scale(&mut view) > before * 1.5).await);
    for _ in 0..8 {
        view.push("#smaller");
    }
    assert!(view.shown((1280.0, 0.0)).0 <= 390.0);
    room.saw(&[]).await;
}
