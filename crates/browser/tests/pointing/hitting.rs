//! Where the pointer goes, and what pages learn of it.

use pagehand::ErrorKind;
use pagehand_testing::Bench;
use serde_json::json;

use crate::click;

#[tokio::test]
async fn a_text_target_is_hit_on_its_words() {
    let bench = Bench::new().await;
    let filler = "and so on ".repeat(900);
    let cases = [
        "<p>Concatenate every cat that you can find in this rather long line of text</p>".to_owned(),
        "<div contenteditable>The <b>C</b>at sat on a mat in the middle of a wide and empty room</div>"
            .to_owned(),
        format!("<p style=width:300px>{filler} cat and so on</p>"),
        format!("<p style='height:90px;overflow:auto'>{filler} cat {filler}</p>"),
    ];
    for html in cases {
        bench
            .show(format!(
                "{html}<script>ondblclick=()=>hit(`${{getSelection()}}`.trim().toLowerCase())</script>"
            ))
            .await;
        bench.ok("click", json!({"text": "cat", "count": 2})).await;
        bench.saw(&["cat"]).await;
    }
}

#[tokio::test]
async fn pages_see_a_mouse_and_a_screen_that_holds_the_viewport() {
    let bench = Bench::new().await;
    let report = "<script>hit([matchMedia('(hover:hover) and (pointer:fine)').matches,screen.width,screen.height])</script>";
    bench
        .show(format!("<iframe src={}></iframe>{report}", bench.site.cross_site(&bench.site.page(report))))
        .await;
    bench.saw(&["true,1280,800"; 2]).await;
}

#[tokio::test]
async fn a_control_that_its_row_reveals_is_reached_by_hovering() {
    let bench = Bench::new().await;
    let styles = [
        "span{position:absolute;left:-999em} li:hover span{position:static}",
        "span{opacity:0;pointer-events:none} li:hover span{opacity:1;pointer-events:auto}",
        "span{visibility:hidden} li:hover span{visibility:visible}",
        "span{display:none} li:hover span{display:inline}",
    ];
    for style in styles {
        println!("{style}");
        let row = |name| {
            format!("<li>{name} <span><button id={name} onclick=hit(id)>Archive {name}</button></span></li>")
        };
        bench
            .show(format!(
                "<style>{style} li{{margin-bottom:120vh}}</style><ul>{}{}</ul>",
                row("May"),
                row("June")
            ))
            .await;
        bench.ok("click", json!({"selector": "#June"})).await;
        bench.saw(&["June"]).await;
        let june = bench.ref_of("Archive June").await;
        bench.ok("hover", json!({"selector": "li:first-child"})).await;
        click(&bench, "Archive May").await;
        bench.saw(&["May"]).await;
        bench.ok("click", json!({"ref": june})).await;
        bench.saw(&["June"]).await;
    }
    bench.show("<p>Row <button hidden onclick=hit(1)>Never</button></p>").await;
    bench.refused("click", json!({"selector": "button"}), ErrorKind::NotOperable).await;
}

#[tokio::test]
async fn a_switch_is_hit_on_the_track_that_listens_for_it() {
    let bench = Bench::new().await;
    let part = "display:inline-block;width:20px;height:12px";
    bench
        .show(format!(
            "<div role=switch aria-checked=false>Urgent <i style={part} aria-label=Help onclick=hit('help')></i><span onclick=hit('track')>
             <i style={part};cursor:pointer></i><i style={part} tabindex=0></i></span></div>"
        ))
        .await;
    assert_eq!(bench.list().await, "[1] switch \"Urgent Help\"\n[2] clickable \"Help\"");
    bench.ok("click", json!({"ref": 1})).await;
    bench.saw(&["track"]).await;
}
