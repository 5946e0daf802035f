//! A reply tells all that changed: during an action, and between two calls.

use std::collections::BTreeMap;

use pagehand::procedures::Wait;
use pagehand::snapshot::Entry;
use pagehand::{EntryState, ErrorKind, Target};
use pagehand_testing::{Bench, Response};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

/// `#` stands for a number of the control's own. The control has the id `c#`, and its helper `h#`.
const CONTROLS: &[&str] = &[
    "<input id=c# type=button value=Play#>",
    "<input id=c# placeholder=Town#>",
    "<label id=h# for=c#>Name#</label><input id=c#>",
    "<span id=h#>Size#</span><select id=c# aria-labelledby=h#><option>S<option>M</select>",
    "<label><input id=c# type=checkbox><span id=h#>Gift#</span></label>",
    "<a id=c# href=/#><img id=h# alt=Home# width=9 height=9></a>",
    "<button id=c#><span id=h#>Save#</span><span class=alt>Saved#</span></button>",
    "<div id=c# role=slider tabindex=0 aria-label=Level# aria-valuenow=1 style=height:9px></div>",
    "<input id=c# aria-label=Fruit# list=l#><datalist id=l#><option id=h# value=Apple></datalist>",
    "<details><summary id=c#>More#</summary><button id=h#>Inner#</button></details>",
];

/// `c` is a control, `h` its helper or else itself, and `w` the fieldset around both.
const MUTATIONS: &[&str] = &[
    "c.value='M'",
    "c.checked=!c.checked",
    "c.placeholder+='x'",
    "c.toggleAttribute('required')",
    "c.toggleAttribute('readonly')",
    "c.toggleAttribute('multiple')",
    "c.toggleAttribute('disabled')",
    "c.ariaValueText='High'",
    "c.ariaExpanded=c.ariaExpanded!='true'",
    "c.ariaRequired=true",
    "c.role='switch'",
    "c.draggable=true",
    "c.href='/other'",
    "c.hidden=!c.hidden",
    "c.replaceWith(c.cloneNode(true))",
    "h.alt+='x'",
    "h.value='Pear'",
    "h.ariaLabel='Label'+c.id",
    "h.matches('span,label')&&h.append('x')",
    "w.classList.toggle('swapped')",
    "w.disabled=!w.disabled",
    "w.ariaDisabled=w.ariaDisabled!='true'",
    "w.inert=!w.inert",
    "w.querySelector('details')?.toggleAttribute('open')",
];

/// An entry without its place on the screen, which changes are not about.
fn meaning(entry: &Entry) -> (u32, String) {
    let mut line = json!(entry);
    line.as_object_mut().unwrap().retain(|key, _| !matches!(key.as_str(), "rect" | "offscreen" | "context"));
    (entry.reference(), line.to_string())
}

#[tokio::test]
async fn the_list_before_and_the_changes_make_the_list_after() {
    let bench = Bench::new().await;
    let mutation = (0..5usize, prop::sample::select(MUTATIONS));
    let rounds = prop::collection::vec(prop::collection::vec(mutation, 1..5), 8);
    let pages = (prop::collection::vec(prop::sample::select(CONTROLS), 5), rounds);
    let mut runner = TestRunner::deterministic();
    for _ in 0..16 {
        let (controls, rounds) = pages.new_tree(&mut runner).unwrap().current();
        let controls = controls.iter().enumerate();
        let html: String = controls
            .map(|(n, control)| {
                format!("<fieldset id=w{n}>{}</fieldset>", control.replace('#', &n.to_string()))
            })
            .collect();
        let script = |round: &Vec<(usize, &str)>| -> String {
            round
                .iter()
                .map(|(n, change)| format!("{{const c=c{n},h=window.h{n}??c,w=w{n};{change}}}"))
                .collect()
        };
        let scripts: Vec<_> = rounds.iter().map(|round| format!("()=>{{{}}}", script(round))).collect();
        bench
            .show(format!(
                "<style>.alt,.swapped button>span{{display:none}}.swapped button>.alt{{display:inline}}</style>
                 <button onclick=rounds.shift()()>Go</button>{html}<script>const rounds=[{}]</script>",
                scripts.join(",")
            ))
            .await;
        let list = async || -> BTreeMap<_, _> {
            bench.session.snapshot().await.unwrap().entries().iter().map(meaning).collect()
        };
        let mut known = list().await;
        for script in scripts {
            let outcome = bench.session.click(Target::text("Go")).await.unwrap();
            known.retain(|&reference, _| {
                outcome.changes().removed().iter().all(|gone| gone.reference() != reference)
            });
            known.extend(outcome.changes().added().iter().map(meaning));
            assert_eq!(known, list().await, "{html}\n{script}\n{outcome}");
        }
    }
}

async fn click_on(bench: &Bench, html: &str) -> String {
    bench.show(html).await;
    let reply = bench.ok("click", json!({"text": "Go"})).await;
    reply.lines().filter(|line| !line.contains("untrusted-page")).collect::<Vec<_>>().join("\n")
}

#[tokio::test]
async fn a_new_row_is_not_taken_for_a_later_one_with_the_same_words() {
    let add = "t.insertAdjacentHTML('afterbegin', '<tr><td>Spring<td>admin'); s.textContent = 'Saved'";
    let page = format!(
        "<button onclick=\"{add}\">Go</button><table><tbody id=t><tr><td>Winter<td>admin</table><p id=s>"
    );
    let reply = click_on(&Bench::new().await, &page).await;
    assert!(reply.contains("| Spring | admin |") && !reply.contains("Winter"), "{reply}");
}

#[tokio::test]
async fn each_kind_of_change_is_told_with_what_it_needs() {
    let bench = Bench::new().await;
    let tick = "<svg width=9 height=9><path d='M0 6l4 3 5-9'/></svg>";
    let mut replies = Vec::new();
    for html in [
        "<button onclick=\"t.textContent='Not saved';setTimeout(()=>t.textContent='',900)\">Go</button><p id=t role=alert></p>",
        "<button onclick=\"t.hidden=false;setTimeout(()=>t.hidden=true,900)\">Go</button><p id=t hidden>Copied</p>",
        "<button onclick=\"t.textContent='Loading…';setTimeout(()=>t.textContent='Three found',500)\">Go</button><p id=t></p>",
        "<button onclick=\"u.textContent=1034\">Go</button><div><p>Revenue<p>90</div><div><p>Units<p id=u>12</div>",
        "<button onclick=\"a.textContent=7;b.textContent=9\">Go</button><div><p id=a>5<p>Open</div><div><p id=b>7<p>Closed</div>",
        "<button onclick=\"c.textContent='Paid'\">Go</button><table><tr><td>INV-1<td>Open<tr><td>INV-2<td><div id=c>Due</div></table>",
        &format!(
            "<style>svg{{visibility:hidden}}.on svg{{visibility:visible}}</style><button onclick=\"className='on focused'\">{tick}Go</button>"
        ),
        "<button onclick=f.focus()>Go</button><input id=f aria-label=Town>",
        "<button onclick=d.showModal()>Go</button><dialog id=d>Sure? <button>Yes</button></dialog>",
    ] {
        replies.push(click_on(&bench, html).await);
    }
    insta::assert_snapshot!(replies.join("\n---\n"));
    assert!(bench.ok("snapshot", json!({})).await.contains("A modal dialog is open."));
    assert!(bench.ok("press", json!({"key": "Escape"})).await.contains("The modal dialog has closed."));
}

#[tokio::test]
async fn a_dialog_that_makes_the_page_inert_is_a_modal_and_the_page_is_not_listed_again() {
    let bench = Bench::new().await;
    let drawer = "<a href=/c>Item</a>".repeat(9);
    let page = |inert| {
        format!(
            "<main id=m><button onclick='d.hidden=false;{inert}.inert=true'>Go</button><a href=/a id=a>Home</a><a href=/b>Shop</a></main>
             <nav inert style=position:fixed;left:-999px>{drawer}</nav>
             <div id=d role=dialog hidden><button onclick='d.hidden=true;{inert}.inert=false'>Done</button></div>"
        )
    };
    let opened = click_on(&bench, &page("m")).await;
    assert!(opened.contains("A modal dialog is open.") && !opened.contains("Home"), "{opened}");
    let closed = bench.ok("click", json!({"text": "Done"})).await;
    assert!(closed.contains("The modal dialog has closed.") && !closed.contains("Home"), "{closed}");
    let beside = click_on(&bench, &page("a")).await;
    assert!(!beside.contains("modal") && beside.contains("\"Home\" inert"), "{beside}");
}

#[tokio::test]
async fn a_link_stays_in_its_sentence_however_long_the_block() {
    let bench = Bench::new().await;
    let filler = "And so on. ".repeat(40);
    let html = format!(
        "<button onclick='d.hidden=false'>Go</button>
         <div id=d hidden>See <a href=/a>the terms</a> and <b><a href=/b>the prices</a></b> first. {filler}
         <p>It is <span tabindex=0>not</span> free.</div>"
    );
    let reply = click_on(&bench, &html).await;
    assert!(reply.contains("See [/a] the terms and [/b] the prices first."), "{reply}");
    assert!(reply.contains("It is [4] clickable \"not\" · free."), "{reply}");
}

/// A script that calls `change` each time that the test calls the returned function, and then hits `changed`.
fn on_demand(bench: &Bench, change: &str) -> (String, impl AsyncFn(&Bench) + use<>) {
    let (sender, receiver) = std::sync::mpsc::channel();
    let receiver = std::sync::Mutex::new(receiver);
    let url = bench.site.route("/next", move |_| {
        receiver.lock().unwrap().recv().ok();
        Response::of("text/plain", "")
    });
    let script = format!(
        "<script>let round=0;(function next(){{const go=new Image;go.src='{url}?'+round++;
         go.onerror=async()=>{{{change};await hit('changed');next()}}}})()</script>"
    );
    (script, async move |bench: &Bench| {
        sender.send(()).unwrap();
        bench.saw(&["changed"]).await;
    })
}

#[tokio::test]
async fn a_click_that_only_selects_a_row_says_so() {
    let bench = Bench::new().await;
    let list = "<style>.selected { background: #cdf }</style><div id=list></div><script>
        const draw = (chosen) => list.innerHTML = [...'ABCDEFGHIJKLMNOPQRST'].map((name) =>
            `<div class='row ${name == chosen ? 'selected' : ''}'><b>Layer ${name}</b> 3 kB</div>`).join('');
        draw();";
    let ways = [
        "event.target.closest('.row').classList.toggle('selected')",
        "draw(list.querySelector('.selected') ? '' : event.target.textContent.at(-1))",
    ];
    for way in ways {
        bench.show(format!("{list} document.onclick = (event) => {way}</script>")).await;
        for verb in ["gained", "lost"] {
            let reply = bench.ok("click", json!({"text": "Layer C"})).await;
            assert!(
                reply.contains(&format!(r#"(what was clicked {verb} class "selected")"#)),
                "{way}: {reply}"
            );
        }
    }
}

#[tokio::test]
async fn a_context_is_given_only_where_the_news_lacks_it() {
    let bench = Bench::new().await;
    bench
        .show(
            "<section><h2>Files</h2><button onclick='more.hidden=false'>Add</button></section>
             <section id=more hidden><h2>Watchers</h2><p><button onclick='last.hidden=false'>Add</button></section>
             <section><h2>Tags</h2><p>None yet.<p id=last hidden><button>Add</button></section>",
        )
        .await;
    let opened = bench.ok("click", json!({"text": "Add"})).await;
    assert!(opened.matches("Watchers").count() == 1 && opened.contains(r#"button "Add""#), "{opened}");
    let added = bench.ok("click", json!({"text": "Add", "in": "Watchers"})).await;
    assert_eq!(added.matches("Tags").count(), 1, "{added}");
}

#[tokio::test]
async fn a_control_that_is_drawn_again_between_two_calls_is_no_news() {
    let bench = Bench::new().await;
    let (script, change) = on_demand(&bench, "tabs.innerHTML+=''");
    bench
        .show(format!(
            "<button>Idle</button><div id=tabs><div style=cursor:pointer>Layers</div></div>{script}"
        ))
        .await;
    bench.session.click(Target::text("Idle")).await.unwrap();
    change(&bench).await;
    let outcome = bench.session.click(Target::text("Idle")).await.unwrap();
    assert_eq!(outcome.earlier_changes().text(), "");
}

#[tokio::test]
async fn what_changed_between_two_calls_is_told_apart_and_once() {
    let bench = Bench::new().await;
    let (script, change) = on_demand(
        &bench,
        "news.textContent='Item '+round;state.textContent='Export failed '+round;send.disabled=false",
    );
    bench.show(format!("<button>Idle</button><button id=send disabled>Send</button><p id=news></p><p id=state role=status></p>{script}")).await;
    bench.session.click(Target::text("Idle")).await.unwrap();
    change(&bench).await;
    let outcome = bench.session.click(Target::text("Idle")).await.unwrap();
    assert!(outcome.changes().is_empty(), "{outcome}");
    assert_eq!(outcome.earlier_changes().text(), "Export failed 1\nItem 1");
    assert_eq!(outcome.earlier_changes().added()[0].name(), "Send");
    assert!(bench.session.click(Target::text("Idle")).await.unwrap().earlier_changes().is_empty());

    change(&bench).await;
    assert!(bench.ok("snapshot", json!({})).await.contains("Export failed 2"));
    change(&bench).await;
    assert_eq!(bench.ok("read", json!({})).await.matches("Export failed 3").count(), 1);
}

#[tokio::test]
async fn a_figure_that_ticks_or_changed_late_is_still_told_when_an_action_changes_it() {
    let bench = Bench::new().await;
    let (script, change) = on_demand(&bench, "sum.textContent=+sum.textContent+1");
    bench
        .show(format!(
            "<button onclick=\"sum.textContent=+sum.textContent+1\">Add</button><p id=sum>10</p>{script}"
        ))
        .await;
    for _ in 0..3 {
        change(&bench).await;
    }
    assert!(bench.session.click(Target::text("Add")).await.unwrap().text().contains("14"));

    bench
        .show(
            "<button onclick=\"n+=5000;setTimeout(()=>{},300)\">Leap</button><p id=t></p>
             <script>let n=0;setInterval(()=>{t.textContent=++n;if(n==9)hit('ticking')},50)</script>",
        )
        .await;
    bench.saw(&["ticking"]).await;
    let leap = bench.session.click(Target::text("Leap")).await.unwrap();
    assert!(leap.text().lines().any(|line| line.parse::<u32>().is_ok_and(|figure| figure > 5000)), "{leap}");
}

#[tokio::test]
async fn a_wait_sees_a_text_differ_from_before_the_last_action() {
    let bench = Bench::new().await;
    let changed = || Wait::selector("div > #o").changed(true);
    for change in
        ["o.textContent='Total 600'", "o.innerHTML='<b>800</b>'", "o.outerHTML='<p id=o>Total 6</p>'"]
    {
        for delay in [0, 1200] {
            bench.show(format!("<button onclick=\"setTimeout(()=>{change},{delay})\">Go</button><div><p id=o>Total <b>800</b></div>")).await;
            bench.session.click(Target::text("Go")).await.unwrap();
            bench.session.wait(changed()).await.unwrap();
            assert!(!bench.session.read().await.unwrap().markdown().contains("Total 800"), "{change}");
        }
    }
    click_on(
        &bench,
        "<button onclick=\"d.innerHTML+='<p>Other'\">Go</button><div id=d><p id=o>Total <b>800</b></div>",
    )
    .await;
    assert_eq!(bench.session.wait(changed().timeout_ms(100)).await.unwrap_err().kind(), ErrorKind::Timeout);
    bench.refused("wait", json!({"text": "Total", "changed": true}), ErrorKind::InvalidInput).await;
}

#[tokio::test]
async fn a_labelled_field_keeps_its_ref_when_its_neighbour_changes() {
    let bench = Bench::new().await;
    let size = "<div><label>Size</label> <span id=s>Any</span> <button onclick=\"s.textContent='Large'\">Choose</button></div>";
    let gift = "<div><input type=checkbox id=g><label for=g>Gift</label></div>";
    let door = "<div><p>Delivery</p><input type=checkbox id=d><label for=d>At the door</label></div>";
    for html in [format!("{door}<div>{size}{gift}</div>"), format!("<ul><li>Order 7{size}{gift}</ul>")] {
        bench.show(&html).await;
        let gift = bench.session.snapshot().find("checkbox Gift").await.unwrap().entries()[0].reference();
        bench.session.click(Target::text("Choose")).await.unwrap();
        assert!(bench.session.click(gift).await.unwrap().entries()[0].is(EntryState::Checked), "{html}");
    }
}

#[tokio::test]
async fn a_list_that_is_drawn_twice_as_it_is_sorted_keeps_its_refs_and_was_not_shown_for_a_moment() {
    let bench = Bench::new().await;
    bench
        .show(
            "<button onclick=sort()>Sort</button><table id=t></table><script>
             const draw = names => t.innerHTML = names.map(name =>
               `<tr><td><a href=/${name}>${name}</a><td><button onclick=hit('${name}')>Pay</button>`).join('');
             draw(['Ana', 'Ben']);
             function sort() {
               history.pushState(0, '', '?order=down'); draw(['Ana', 'Ben']); setTimeout(draw, 200, ['Ben', 'Ana']);
             }</script>",
        )
        .await;
    let pay = bench.ref_of("Pay").await;
    let reply = bench.ok("click", json!({"text": "Sort"})).await;
    assert!(!reply.contains("for a moment"), "{reply}");
    bench.ok("click", json!({"ref": pay})).await;
    bench.saw(&["Ana"]).await;
}

#[tokio::test]
async fn a_panel_of_many_controls_is_no_record_and_its_title_is_said_once() {
    let bench = Bench::new().await;
    let tabs: String =
        ('a'..='z').map(|name| format!("<button role=tab onclick=n.remove()>{name}</button>")).collect();
    let reply = bench
        .show(format!(
            "<div class=step-item><p id=n>2<p>Choose a letter</p>
             <div role=tablist aria-label='Choose a letter' style=height:30px;width:90px;overflow:auto>{tabs}</div></div>"
        ))
        .await;
    assert_eq!(reply.matches("Choose a letter").count(), 1, "{reply}");
    let [first, second] = [bench.ref_of("a").await, bench.ref_of("b").await];
    bench.ok("click", json!({"ref": first})).await;
    assert_eq!(bench.ref_of("b").await, second);
}
