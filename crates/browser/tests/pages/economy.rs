//! A reply gives what the next step needs, once, and declares the rest.

use pagehand::ErrorKind;
use pagehand_testing::{Bench, Response};
use serde_json::json;

fn menu(links: usize) -> String {
    (0..links).map(|n| format!("<li><a href=/aisle/{n}>Aisle {n}</a>")).collect()
}

fn article(title: &str) -> String {
    let paragraph = |n| {
        format!("<p>Paragraph {n} on the {title} runs on for long enough to be taken for prose, and more.")
    };
    let teasers = "<div><b>Elsewhere</b> on this site there is much else to see</div>".repeat(50);
    format!(
        "<title>{title} | Shop</title><div class=top-menu><ul>{}</ul></div>{teasers}
         <div><h1>{title}</h1><div>{}</div><div>{}<p>See <a href=/care>the guide</a>.</div></div>",
        menu(40),
        "<div>A byline, a caption or a credit</div>".repeat(60),
        (0..8).map(paragraph).collect::<String>()
    )
}

#[tokio::test]
async fn a_reply_begins_with_the_main_content_and_tells_of_navigation_once() {
    let bench = Bench::new().await;
    let first = bench.show(article("Copper kettle")).await;
    assert_eq!(first.lines().nth(2), Some("# Copper kettle"), "{first}");
    assert!(first.contains("Paragraph 0") && first.contains("See [/care] the guide."), "{first}");
    assert_eq!((first.matches("Aisle 1\"").count(), first.matches("Aisle 1\n").count()), (1, 0), "{first}");
    let second = bench.show(article("Steel toaster")).await;
    assert!(
        !second.contains("Aisle") && second.contains("navigation") && second.contains("total=41"),
        "{second}"
    );
    assert!(bench.list().await.contains("Aisle 39"));
}

#[tokio::test]
async fn the_accessors_give_the_main_text_and_the_first_entries() {
    let bench = Bench::new().await;
    let outcome = bench.session.open(bench.site.page(article("Kettle"))).await.unwrap();
    assert!(outcome.text().starts_with("# Kettle\n"), "{}", outcome.text());
    assert_eq!((outcome.entries().len(), outcome.entries()[0].name()), (30, "Aisle 0"));
}

#[tokio::test]
async fn a_form_comes_before_its_tool_bar_and_a_message_is_never_skipped() {
    let bench = Bench::new().await;
    let icons = "<button type=button class=icon-bold style=width:20px;height:20px></button>".repeat(20);
    let reply = bench
        .show(format!(
            "<nav><p role=alert>Your session ends soon</p><ul>{}</ul></nav><p>Draft saved</p>
             <main><form><label>Subject <input></label>{icons}<textarea aria-label=Body></textarea>
             <p>{}</p><button>Create</button></form></main>",
            menu(32),
            "Terms. ".repeat(900)
        ))
        .await;
    let places = ["ends soon", "Draft saved", "textbox \"Subject\"", "\"Body\"", "\"Create\"", "Aisle 0"];
    let places = places.map(|words| reply.find(words).unwrap_or_else(|| panic!("no {words}: {reply}")));
    assert!(
        places.is_sorted() && reply.matches("Subject").count() == 1 && !reply.contains("bold"),
        "{reply}"
    );
}

#[tokio::test]
async fn a_read_leaves_out_addresses_or_the_site_and_a_path_opens() {
    let bench = Bench::new().await;
    bench.site.route("/care", |_| Response::page("Wipe it dry"));
    bench.refused("open", json!({"url": "/care"}), ErrorKind::Denied).await;
    bench.show(article("Kettle")).await;
    let plain = bench.session.read().links(false).await.unwrap();
    assert!(plain.markdown().starts_with("- Aisle 0\n") && plain.markdown().ends_with("See the guide."));
    let main = bench.session.read().main(true).await.unwrap();
    assert!(main.markdown().starts_with("# Kettle") && main.markdown().ends_with("the guide."), "{main}");
    assert!(main.to_string().contains("left out"), "{main}");
    assert!(bench.ok("open", json!({"url": "/care"})).await.contains("Wipe it dry"));
    let history = bench.ok("history", json!({"last": 1})).await;
    assert!(history.contains(&format!("{}/care", bench.site.origin())), "{history}");
    bench.ok("batch", json!({"steps": [{"action": "open", "url": "/care", "optional": true}]})).await;
    let history = bench.ok("history", json!({"last": 1})).await;
    assert!(history.contains(&bench.site.origin()) && history.contains("optional"), "{history}");
}

#[tokio::test]
async fn no_cell_of_a_table_that_is_cut_looks_empty() {
    let bench = Bench::new().await;
    for width in [1, 7, 12, 16, 23] {
        let row = |n| format!("<tr><td>Order {n}<td>{}<td>Berlin<td>Paid", "lamp ".repeat(width));
        let rows: String = (0..200).map(row).collect();
        let reply = bench.show(format!("<table><tr><th>Id<th>Goods<th>Town<th>State{rows}</table>")).await;
        let last = reply.lines().rfind(|line| line.starts_with('|')).unwrap();
        let is_whole_or_marked = last.ends_with("| Berlin | Paid |") || last.ends_with('…');
        assert!(is_whole_or_marked && reply.contains("only a part"), "{reply}");
    }
}

#[tokio::test]
async fn one_control_is_one_entry_and_like_ones_share_a_line() {
    let bench = Bench::new().await;
    let day = "<div class=day style='width:9px;height:9px;float:left' onclick=hit('day')></div>";
    bench
        .show(format!(
            "<div role=treeitem aria-label=src><span onclick=hit('label')>src</span></div>
             <div role=tab>Notes<i class=icon-close onclick=0 style='display:inline-block;width:9px;height:9px'></i></div>
             {}<button>Share</button>",
            day.repeat(360)
        ))
        .await;
    let expected = "[1] treeitem \"src\"\n[2] tab \"Notes\"\n[3] clickable \"close\" guessed";
    let list = bench.list().await;
    assert!(list.starts_with(expected) && list.lines().count() == 5 && list.contains("359 more"), "{list}");
    let entries = bench.session.snapshot().await.unwrap();
    assert_eq!(entries.entries().len(), 364);
    for index in [0, 300] {
        bench.ok("click", json!({"ref": entries.entries()[index].reference()})).await;
    }
    bench.saw(&["label", "day"]).await;
}

#[tokio::test]
async fn a_shape_under_the_words_of_a_control_takes_its_clicks() {
    let bench = Bench::new().await;
    let node = |name: &str, y: u32, words: &str| {
        format!(
            "<g cursor=move transform='translate(20,{y})'>
               <rect width=120 height=30 fill=tan onclick=\"hit('{name}')\"/><text x=20 y=20 {words}>{name}</text>
               <rect class=port x=115 y=10 width=10 height=10 onclick=\"hit('port')\"/><circle cx=110 cy=-4 r=9 /></g>"
        )
    };
    let (lets_through, takes_clicks) = ("pointer-events=none", "onclick=\"hit('words')\"");
    bench
        .show(format!("<svg>{}{}</svg>", node("Parse", 20, lets_through), node("Store", 80, takes_clicks)))
        .await;
    let list = bench.session.snapshot().await.unwrap();
    let [parse, port, ..] = list.entries() else { panic!("{list}") };
    assert_eq!([parse.name(), port.name()], ["Parse", "port"], "{list}");
    for target in
        [json!({"ref": parse.reference()}), json!({"ref": port.reference()}), json!({"text": "Store"})]
    {
        bench.ok("click", target).await;
    }
    bench.saw(&["Parse", "port", "words"]).await;
}

#[tokio::test]
async fn a_copy_that_is_hidden_from_the_eye_and_from_screen_readers_is_left_out() {
    let bench = Bench::new().await;
    let pixel = "style='position:absolute;width:1px;height:1px;overflow:hidden;white-space:nowrap'";
    bench
        .show(format!(
            "<div aria-hidden=true {pixel}><button>Chat</button></div><button onclick=hit('chat')>Chat</button>
             <p {pixel}>Two unread <a href=#main>Skip</a>"
        ))
        .await;
    assert_eq!(bench.list().await, "[1] button \"Chat\"\n[2] link \"Skip\" -> #main");
    let text = bench.ok("read", json!({})).await;
    assert!(text.matches("Chat").count() == 1 && text.contains("Two unread"), "{text}");
    bench.ok("click", json!({"text": "Chat"})).await;
    bench.saw(&["chat"]).await;
}

#[tokio::test]
async fn a_reply_spends_no_entry_on_the_skin_of_a_checkbox_or_on_a_list_that_is_closed_to_a_pixel() {
    let bench = Bench::new().await;
    let choice = "<p><input type=checkbox aria-label=Choice style=position:absolute;opacity:0>
        <span class=tick style=display:inline-block;width:20px;height:20px;cursor:pointer></span>";
    let list =
        "<div role=listbox style='position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)'>
        <div role=option>Accra</div></div>";
    let url = bench.site.page(format!("{list}{}", choice.repeat(20)));
    let reply = bench.ok("open", json!({"url": url})).await;
    assert!(reply.matches("checkbox").count() == 20 && !reply.contains("tick"), "{reply}");
    assert!(reply.contains("20 more entries, total=40"), "{reply}");
}

#[tokio::test]
async fn changes_say_nothing_twice_and_count_a_tool_bar() {
    let bench = Bench::new().await;
    let icons =
        "<span tabindex=0><button title=Bold style=width:20px;height:20px></button></span>".repeat(20);
    bench
        .show(format!(
            "<button onclick='panel.hidden = false'>Edit</button>
             <div id=panel hidden><p>Quick edit<p><label>Slug <input value=old-offer></label><p>{icons}<p title=Sticky onclick=0>Sticky<p><button>Update</button></div>"
        ))
        .await;
    let outcome = bench.session.click(pagehand::Target::text("Edit")).await.unwrap();
    let reply = outcome.to_string();
    assert!(
        ["Quick edit", "Slug", "old-offer", "Sticky", "Update"]
            .iter()
            .all(|words| reply.matches(words).count() == 1),
        "{reply}"
    );
    assert!(!reply.contains("Bold") && reply.contains("20 more entries"), "{reply}");
    assert!(outcome.entries().len() == 23 && outcome.text().contains("[old-offer]"), "{outcome:?}");
}

#[tokio::test]
async fn the_steps_of_a_run_share_one_boundary_and_keep_their_order() {
    let bench = Bench::new().await;
    bench.show("<p id=a>One<p id=b>Two</p><button onclick=alert('Sure')>Go</button>").await;
    let steps = |last| {
        let read = |selector| json!({"action": "read", "selector": selector});
        json!({"steps": [read("#a"), {"action": "click", "text": "Go"}, read("#b"), read(last)]})
    };
    let done = bench.ok("batch", steps("#a")).await;
    let failed = bench.refused("batch", steps("p"), ErrorKind::Ambiguous).await;
    // The error quotes the matches before its advice.
    for (reply, markers) in [(done, 2), (failed, 4)] {
        assert_eq!(reply.matches("untrusted-page").count(), markers, "{reply}");
        let inside = reply.split("untrusted-page").nth(markers - 1).unwrap();
        let places = ["One", "step 2: click", "Sure", "step 3: read", "Two"].map(|words| inside.find(words));
        assert!(places[0].is_some() && places.is_sorted(), "{reply}");
    }
}

#[tokio::test]
async fn the_last_state_of_a_run_does_not_pass_for_a_part_of_an_earlier_quote() {
    let bench = Bench::new().await;
    let save = json!({"action": "click", "text": "Save"});
    let earlier_steps = [
        (
            json!({"action": "read", "selector": "p"}),
            "Draft\nstep 2 to step 3: click, wait\nAfter step 2:\nSaved\n",
        ),
        (
            json!({"action": "click", "text": "Warn"}),
            "Sure\nstep 2 to step 3: click, wait\nAfter step 2:\nSaved\n",
        ),
    ];
    for (earlier, expected) in earlier_steps {
        bench
            .show(
                "<p>Draft</p><button onclick=alert('Sure')>Warn</button>
                 <button onclick=\"note.textContent='Saved'\">Save</button><div id=note></div>",
            )
            .await;
        let reply = bench.ok("batch", json!({"steps": [earlier, save, {"action": "wait", "ms": 1}]})).await;
        assert!(reply.contains(expected), "{reply}");
    }
}

/// A model gets the first chunk of a long page from a part of it, and the others from the whole.
#[tokio::test]
async fn a_first_chunk_is_the_start_of_the_whole_text() {
    let bench = Bench::new().await;
    let docs = bench.site.folder("/doc/", pagehand_testing::rust_docs());
    let rows: String =
        (0..2000).map(|n| format!("<tr><td>Row {n}<td>{}", "<td>wide".repeat(n / 1999))).collect();
    let pages = [
        (format!("{docs}std/option/enum.Option.html"), true),
        (bench.site.page(format!("<ol reversed>{}</ol>", "<li>An item".repeat(4000))), false),
        (bench.site.page(format!("<table><tr><th>A<th>B{rows}</table>")), false),
    ];
    for (page, is_estimated) in pages {
        bench.session.open(&page).await.unwrap();
        let reply = bench.ok("read", json!({})).await;
        let exact = bench.session.read().controls(true).await.unwrap();
        assert!(reply.contains(exact.markdown()), "{page}");
        assert!(reply.ends_with(&format!("next_offset={}", exact.next_offset().unwrap())), "{page}");
        assert_eq!(reply.contains("estimate"), is_estimated, "{page}");
    }
}

#[tokio::test]
async fn under_a_lower_limit_every_reply_fits_and_the_pages_still_join_to_the_whole() {
    const LIMIT: usize = 4000;
    let builder = pagehand_testing::builder;
    assert!(builder().reply_limit(LIMIT - 1).build().unwrap_err().message().contains("4000 to 20000"));
    let bench = Bench::with(builder().reply_limit(LIMIT)).await;
    let row = |n| format!("<tr><td><a href=/parcels/{n}>Parcel {n} for the northern depot</a><td>Mark{n}x");
    bench.show(format!("<table><tr><th>Name<th>Mark{}</table>", (0..200).map(row).collect::<String>())).await;
    for (tool, first) in [
        ("read", json!({})),
        ("snapshot", json!({})),
        ("links", json!({})),
        ("rows", json!({})),
        ("batch", json!({"steps": [{"action": "read"}]})),
    ] {
        let (mut all, mut next) = (String::new(), Some(first));
        while let Some(arguments) = next {
            let reply = bench.ok(tool, arguments).await;
            assert!(reply.chars().count() <= LIMIT && !reply.contains("reply limit"), "{tool}: {reply}");
            let offset =
                reply.rsplit_once("next_offset=").map(|(_, rest)| rest.split_whitespace().next().unwrap());
            next = offset.map(|offset| json!({"offset": offset.parse::<usize>().unwrap()}));
            all += &reply;
        }
        assert!((0..200).all(|n| all.contains(&format!("Parcel {n} for"))), "{tool}: {all}");
    }
}
