use pagehand::Secrets;
use pagehand_testing::{Bench, builder};
use serde_json::json;

const VALUES: [&str; 2] = ["Tr0ub4dor&xyz", "Hunter2Hu&te9"];
const CARDS: [&str; 2] = ["4242424242424242", "5555555555554444"];

async fn with_secrets() -> Bench {
    let mut secrets = Secrets::none();
    secrets.insert("one", VALUES[0], ["127.0.0.1"]).unwrap();
    secrets.insert("other", VALUES[1], ["127.0.0.1"]).unwrap();
    Bench::with(builder().secrets(secrets)).await
}

/// Whether pages that differ only in a value give the same picture, and the last reply's text.
async fn hides(bench: &Bench, values: [&str; 2], page: impl Fn(&str) -> String) -> (bool, String) {
    let mut shots = Vec::new();
    for value in values {
        bench
            .show(format!(
                "<style>*{{font:16px monospace}}</style>{}<script>onload=()=>hit(1)</script>",
                page(value)
            ))
            .await;
        bench.saw(&["1"]).await;
        shots.push(bench.session.screenshot().await.unwrap());
    }
    (shots[0].image() == shots[1].image(), shots[1].to_string())
}

#[tokio::test]
async fn a_secret_is_blanked_wherever_and_however_it_is_drawn() {
    let bench = with_secrets().await;
    let page = |value: &str| {
        let (start, end) = value.split_at(5);
        let (encoded, long) = (value.replace('&', "%26"), "word ".repeat(60));
        let frame =
            bench.site.cross_site(&bench.site.page(format!("<p style='font:16px monospace'>{value}")));
        format!(
            "<p style='width:30px;white-space:nowrap'>Yours is {value}<p>?p={encoded}<p>{}<div>{start}</div><div>{end}</div>
             <input placeholder='{value}'><input type=button value='{value}'><textarea cols=90 rows=5>{long}{value}</textarea>
             <style>#g::after{{content:'{value}'}}</style><p id=g><div><template shadowrootmode=closed><p>{value}</template></div>
             <iframe src={frame} style=scale:.8></iframe>",
            value.to_uppercase(),
        )
    };
    let (is_hidden, reply) = hides(&bench, VALUES, page).await;
    assert!(is_hidden && !reply.contains("unread"), "{reply}");
    assert!(!hides(&bench, ["Tr0ub4dor&abc", "Hunter2Hu&abc"], page).await.0, "other text must show");
}

#[tokio::test]
async fn a_frame_that_cannot_be_checked_is_blanked_whole_and_declared() {
    let bench = Bench::new().await;
    let foreign = |html: &str| bench.site.cross_site(&bench.site.page(html));
    let field = |card: &str| foreign(&format!("<input autocomplete=cc-number value={card}>"));
    let fillers = format!("<iframe width=9 height=9 src={}></iframe>", foreign("x")).repeat(32);
    let crowded =
        hides(&bench, CARDS, |card| format!("{fillers}<br><iframe src={}></iframe>", field(card))).await;
    let turned =
        hides(&bench, CARDS, |card| format!("<iframe style=rotate:90deg src={}></iframe>", field(card)))
            .await;
    for (is_hidden, reply) in [crowded, turned] {
        assert!(is_hidden && reply.contains("blanked whole"), "{reply}");
    }
    assert!(hides(&bench, CARDS, |card| format!("<object data={}></object>", field(card))).await.0);
}

#[tokio::test]
async fn a_model_gets_a_tall_page_in_parts_and_in_the_pixels_that_it_clicks_by() {
    // A window of its own keeps the screen's scale, which here is 2.
    let dense = builder().headed(true).chrome_arg("--headless").chrome_arg("--force-device-scale-factor=2");
    let bench = Bench::whole(dense).await;
    let mark = "position:absolute;left:300px;width:20px;height:20px;background:lime";
    bench
        .show(format!(
            "<body style='margin:0;height:4000px'><div style='{mark};top:100px' onclick=hit(devicePixelRatio)></div>\
             <div style='{mark};top:3900px'></div>"
        ))
        .await;
    let green = |image: &pagehand::Image| {
        let picture = image::load_from_memory(image.bytes()).unwrap().into_rgb8();
        let mut pixels = picture.enumerate_pixels();
        pixels.find(|(_, _, pixel)| pixel.0 == [0, 255, 0]).map(|(x, y, _)| (x, y))
    };
    assert_eq!(green(&bench.call("screenshot", json!({})).await.images()[0]), Some((300, 100)));
    bench.ok("click", json!({"x": 310, "y": 110})).await;
    bench.saw(&["2"]).await;

    let reply = bench.call("batch", json!({"steps": [{"action": "screenshot", "full_page": true}]})).await;
    assert!(reply.text().contains("3 parts of 1334 rows"), "{reply}");
    let found: Vec<_> = reply.images().iter().map(green).collect();
    assert_eq!(found, [Some((300, 100)), None, Some((300, 3900 - 2 * 1334))]);
    assert_eq!(bench.session.screenshot().full_page(true).await.unwrap().image().height(), 4000);
}

#[tokio::test]
async fn blanks_lie_on_their_fields_in_a_wide_right_to_left_page() {
    let bench = Bench::new().await;
    for (direction, scrolled, full_page) in
        [("rtl", 0, false), ("rtl", -300, false), ("rtl", -300, true), ("ltr", 300, true)]
    {
        let shot = async |field: &str, value: &str| {
            let input =
                format!("<input {field} value={value} style='margin-inline:500px;font:16px monospace'>");
            bench.show(format!("<html dir={direction}><div style=width:1900px>{input}</div><script>scrollTo({scrolled},0)</script>")).await;
            bench.session.screenshot().full_page(full_page).await.unwrap().image().clone()
        };
        let card = "autocomplete=cc-number";
        assert!(
            shot(card, CARDS[0]).await == shot(card, CARDS[1]).await,
            "{direction} {scrolled} {full_page}"
        );
        assert!(shot("", "one").await != shot("", "other").await, "{direction} {scrolled} {full_page}");
    }
}
