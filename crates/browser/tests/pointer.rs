//! Real pointer input reaches the element that was meant, or is refused. The pages say what arrived.

use pagehand::ErrorKind;
use pagehand_testing::{Bench, Response};
use serde_json::json;

async fn click(bench: &Bench, text: &str) -> String {
    bench.ok("click", json!({"text": text})).await
}

/// The role and the name of each entry.
async fn entries(bench: &Bench) -> Vec<String> {
    let snapshot = bench.session.snapshot().await.unwrap();
    snapshot.entries().iter().map(|entry| format!("{} {}", entry.role(), entry.name())).collect()
}

#[tokio::test]
async fn a_click_finds_a_point_that_hits() {
    let bench = Bench::new().await;
    let cases = [
        (
            "a link that wraps, so that the middle of its box is other text",
            r#"<p style="width:20ch;font:16px/3 monospace" onclick="hit(event.target.id)" id=prose>
               aaaaaaaaaaaaaaaa <a id=goal href="javascript:">Go on</a> bbbbbbbbbbbbbbbb</p>"#,
        ),
        (
            "under a bar that covers the middle of the viewport",
            r#"<div style="position:sticky;top:0;height:70vh;background:red" onclick="hit('bar')"></div>
               <button style="margin:200vh 0" onclick="hit('goal')">Go on</button>"#,
        ),
        (
            "mostly clipped",
            r#"<div style="width:30px;overflow:clip"><button style="width:900px" onclick="hit('goal')">Go on</button></div>"#,
        ),
        (
            "deep in two scrollers",
            r#"<div style="height:200px;overflow:auto"><div style="margin-top:900px;width:200px;overflow:auto">
               <button style="margin-left:900px" onclick="hit('goal')">Go on</button></div></div>"#,
        ),
        ("a hidden checkbox", r#"<label><input type=checkbox hidden onchange="hit('goal')">Go on</label>"#),
        (
            "a checkbox far off the page",
            r#"<input id=c type=checkbox style="position:absolute;left:-9999px" onchange="hit('goal')"><label for=c>Go on</label>"#,
        ),
        (
            "with no box",
            r#"<a href="javascript:" style="display:contents" onclick="hit('goal')"><b>Go on</b></a>"#,
        ),
        (
            "in a scaled frame in a scaled frame",
            r#"<iframe style="margin-top:150vh;width:700px;height:500px;scale:.6;border:20px solid" srcdoc="
               <iframe style='margin:90px;scale:1.5' srcdoc='<button style=margin:80px onclick=top.hit(`goal`)>Go on</button>'>
               </iframe>"></iframe>"#,
        ),
        (
            "an area of an image map that leaves out the middle of its box",
            r##"<img usemap="#m" width=200 height=200 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
               <map name=m><area alt="Go on" shape=poly coords="0,0,200,0,200,40,40,40,40,200,0,200" href="javascript:" onclick="hit('goal')">
               <area alt=Other shape=rect coords="50,50,200,200" href="javascript:" onclick="hit('other')"></map>"##,
        ),
        (
            "a card with a link at its centre",
            r#"<div role=button aria-label="Go on" onclick="hit(event.target.id)" id=goal
               style="display:grid;place-items:center;width:300px;height:100px"><a id=link href="javascript:">Author</a></div>"#,
        ),
        (
            "a wide tab in which only the link listens",
            r##"<div role=tab style="width:600px"><a href="#panel" onclick="hit('goal')">Go on</a></div>"##,
        ),
    ];
    for (case, html) in cases {
        println!("{case}");
        bench.show(html).await;
        bench.ok("click", json!({"ref": bench.ref_of("Go on").await})).await;
        bench.saw(&["goal"]).await;
    }
}

#[tokio::test]
async fn a_click_follows_what_moves_as_the_pointer_comes() {
    let bench = Bench::new().await;
    bench
        .show(
            r#"<body onclick="hit(event.target.localName)" style="height:90vh">
            <button style="transition:margin .3s" onmouseenter="this.style.marginLeft='400px';this.offsetTop">Catch</button>"#,
        )
        .await;
    click(&bench, "Catch").await;
    bench.saw(&["button"]).await;
}

#[tokio::test]
async fn a_refusal_names_the_obstacle_and_sends_nothing() {
    let bench = Bench::new().await;
    let cases = [
        (
            r#"<button>Buy</button><div role=dialog aria-label=Cookies style="position:fixed;inset:0"><button>Reject</button></div>"#,
            ErrorKind::Covered,
            &["Cookies", "Reject"][..],
        ),
        ("<button disabled>Buy</button>", ErrorKind::NotOperable, &["disabled"]),
        ("<fieldset disabled><button>Buy</button></fieldset>", ErrorKind::NotOperable, &["disabled"]),
        ("<div role=button aria-disabled=true>Buy</div>", ErrorKind::NotOperable, &["disabled"]),
        ("<div inert><button>Buy</button></div>", ErrorKind::NotOperable, &["inert"]),
    ];
    for (html, kind, words) in cases {
        let spy = "<script>addEventListener('pointerdown', e => hit(e.target.id), true)</script>";
        bench.show(format!("{html}{spy}<p id=last style='position:relative;z-index:1'>Last</p>")).await;
        let refusal = bench.refused("click", json!({"text": "Buy"}), kind).await;
        assert!(words.iter().all(|word| refusal.contains(word)), "{refusal}");
        click(&bench, "Last").await;
        bench.saw(&["last"]).await;
    }
}

#[tokio::test]
async fn buttons_counts_modifiers_and_points_arrive_as_asked() {
    let bench = Bench::new().await;
    bench
        .show(
            r#"<div role=button id=pad style="position:absolute;left:100px;top:50px;width:200px;height:100px">Pad</div>
            <script>for (const type of ["click", "dblclick", "contextmenu"]) pad.addEventListener(type, e => {
              e.preventDefault();
              hit(`${e.isTrusted && type} ${e.offsetX},${e.offsetY}${e.shiftKey ? " shift" : ""}${e.altKey ? " alt" : ""}`);
            })</script>"#,
        )
        .await;
    for (arguments, seen) in [
        (json!({"text": "Pad", "button": "right"}), &["contextmenu 100,50"][..]),
        (json!({"text": "Pad", "count": 2}), &["click 100,50", "click 100,50", "dblclick 100,50"]),
        (json!({"text": "Pad", "modifiers": ["Shift", "Alt"]}), &["click 100,50 shift alt"]),
        (json!({"text": "Pad", "x": 10, "y": 20}), &["click 10,20"]),
        (json!({"x": 130, "y": 90}), &["click 30,40"]),
    ] {
        bench.ok("click", arguments).await;
        bench.saw(seen).await;
    }
    bench.refused("click", json!({"x": 9000, "y": 10}), ErrorKind::InvalidInput).await;
}

#[tokio::test]
async fn a_hover_menu_stays_open_for_the_click() {
    let bench = Bench::new().await;
    bench
        .show(
            r#"<style>li ul {display:none} li:hover > ul {display:block}</style>
            <ul><li>File<ul><li>Export<ul><li><button onclick="hit('pdf')">PDF</button></ul></ul></ul>"#,
        )
        .await;
    assert!(bench.ok("hover", json!({"text": "File"})).await.contains("Export"));
    assert!(bench.ok("hover", json!({"text": "Export"})).await.contains(r#"button "PDF""#));
    click(&bench, "PDF").await;
    bench.saw(&["pdf"]).await;
}

#[tokio::test]
async fn drags_reach_their_end() {
    let bench = Bench::new().await;
    for gap in ["20px", "200vh"] {
        bench
            .show(format!(
                r#"<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>
                <div style="margin-top:{gap};height:80px" ondragover="event.preventDefault()"
                  ondrop="hit(event.dataTransfer.getData('text/plain'))">Done</div>"#
            ))
            .await;
        bench.ok("drag", json!({"text": "Card", "to": {"text": "Done"}})).await;
        bench.saw(&["card"]).await;
    }
    bench
        .show(
            r#"<div id=knob style="margin:100px;width:60px;user-select:none">Knob</div><p id=bin>Bin</p><script>
            knob.onpointerdown = down => {
              let moves = 0;
              onpointermove = e => moves += e.buttons;
              onpointerup = up => hit(moves < 3 ? "a jump" : up.target.id || `${up.x - down.x},${up.y - down.y}`);
            }</script>"#,
        )
        .await;
    bench.ok("drag", json!({"text": "Knob", "by": [120, -40]})).await;
    bench.ok("drag", json!({"text": "Knob", "to": {"text": "Bin"}})).await;
    bench.saw(&["120,-40", "bin"]).await;

    bench
        .show(
            r#"<div id=note style="margin-top:150vh;width:60px;user-select:none">Note</div><script>
            note.onpointerdown = down => onpointerup = up => note.style.translate = `${up.x - down.x}px`</script>"#,
        )
        .await;
    let reply = bench.ok("drag", json!({"text": "Note", "by": [137, 0]})).await;
    assert!(
        reply.contains("137") && reply.contains("moved"),
        "a move that changes no text is still reported: {reply}"
    );
}

#[tokio::test]
async fn the_list_has_one_entry_for_each_thing_to_point_at() {
    let bench = Bench::new().await;
    let cases = [
        (
            "<ul id=list><li>Ana<li>Ben</ul><script>list.onmousedown = () => {}</script>",
            &["listitem Ana", "listitem Ben"][..],
        ),
        (
            "<ul id=list><li>Ana <button>Edit</button><li>Ben <button>Drop</button></ul><script>list.onclick = () => {}</script>",
            &["button Edit", "button Drop"],
        ),
        (
            "<ul role=menu tabindex=0><li style=cursor:pointer><p role=menuitem>Play</p><ul hidden><li>Next</ul></ul>",
            &["menuitem Play"],
        ),
        (
            "<p role=tab><a href=#one>One</a><p role=tab><a href=/two>Two</a><p role=tab>Three <a href=#>Close</a>",
            &["tab One", "tab Two", "link Two", "tab Three Close", "link Close"],
        ),
        (
            "<button class='step-up button-icon-only'><i class=icon-caret-n></i></button>
             <button class='step-down button-icon-only'><i class=icon-caret-s></i></button>",
            &["button caret up", "button caret down"],
        ),
        (
            "<table><tr><th>Year<td><input><tr><th>Genre<td><input><tr><td>Ana<td><input type=checkbox></table>",
            &["textbox Year", "textbox Genre", "checkbox "],
        ),
        (
            "<p id=host><template shadowrootmode=open><button><slot></slot></button></template>Leave</p>
             <script>host.onclick = () => {}</script>",
            &["button Leave"],
        ),
        (
            "<input aria-label=Colour><input name=colour tabindex=-1 aria-hidden=true style=opacity:0>",
            &["textbox Colour"],
        ),
    ];
    for (html, listed) in cases {
        bench.show(html).await;
        assert_eq!(entries(&bench).await, listed, "{html}");
    }
}

#[tokio::test]
async fn replies_say_each_thing_once_and_place_it_truly() {
    let bench = Bench::new().await;
    bench
        .show(
            r#"<button onclick="menu.hidden = false">More</button>
            <ul id=menu hidden style=cursor:pointer><li>Embed<li>Report</ul>"#,
        )
        .await;
    let opened = click(&bench, "More").await;
    assert_eq!(opened.matches("Embed").count(), 1, "{opened}");

    bench
        .show(
            "<div><span id=search style=cursor:pointer;padding:9px></span><p>First message</div>
             <div hidden><span id=cancel></span></div>",
        )
        .await;
    let list = bench.list().await;
    assert!(list.contains(r#""search""#) && !list.contains("First message"), "{list}");

    bench
        .show(
            r#"<div style=position:absolute><b>May</b><button onclick="this.previousSibling.textContent = 'June'; hit('next')">Next</button></div>
            <div style=position:absolute;visibility:hidden><b>May</b><button>Next</button></div>"#,
        )
        .await;
    let next = json!({"ref": bench.ref_of("Next").await});
    bench.ok("click", next.clone()).await;
    bench.ok("click", next).await;
    bench.saw(&["next", "next"]).await;
}

#[tokio::test]
async fn an_icon_is_listed_before_its_picture_arrives() {
    let bench = Bench::new().await;
    let picture = bench.site.respond(Response::of("image/png", "").endless());
    bench
        .show(format!(
            r#"<button onclick="bar.append(icons.content)">Reply</button><p id=bar></p><template id=icons>
            <span id=send style="cursor:pointer;content:url({picture});height:14px"></span>
            <a href=/help aria-label=Help><img src="{picture}"></a><a href=/trap aria-label=Empty></a></template>"#
        ))
        .await;
    click(&bench, "Reply").await;
    assert_eq!(entries(&bench).await, ["button Reply", "clickable send", "link Help"]);
}

#[tokio::test]
async fn a_new_icon_is_not_taken_for_an_unlisted_one_that_was_hidden() {
    let bench = Bench::new().await;
    let stars = "<i class=star></i>".repeat(200);
    bench
        .show(format!(
            r#"<style>i {{ cursor:pointer;padding:4px }}</style>
            <button onclick="inbox.hidden = true; draft.hidden = false">Reply</button>
            <p id=inbox>{stars}</p><p id=draft hidden><i class=send></i></p>"#
        ))
        .await;
    let reply = click(&bench, "Reply").await;
    assert!(reply.contains(r#"clickable "send""#), "{reply}");
}

/// Asking for a page's listeners in the wrong world corrupts the renderer, which dies a few looks later.
#[tokio::test]
async fn looking_for_listeners_again_and_again_leaves_the_page_alive() {
    let bench = Bench::new().await;
    for _ in 0..6 {
        bench
            .show(
                r#"<body><script>
                for (let n = 0; n < 50; n++) {
                  const item = document.body.appendChild(document.createElement("div"));
                  item.textContent = `Item ${n}`;
                  item.onclick = () => hit(n);
                }
                document.body.addEventListener("click", () => Array.from({length: 1e6}, () => ({})))</script>"#,
            )
            .await;
        click(&bench, "Item 7").await;
        bench.saw(&["7"]).await;
    }
}
