//! A ref keeps its meaning, whatever the page does between two calls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pagehand::{ErrorKind, Reply};
use pagehand_testing::{Bench, Response};
use serde_json::json;

/// Takes a ref, lets the page run `script` by itself, and clicks the old ref.
async fn click_after(bench: &Bench, html: &str, name: &str, script: &str) -> Reply {
    let go = Arc::new(AtomicBool::new(false));
    let asked = Arc::clone(&go);
    let signal = bench.site.route("/go", move |_| {
        Response::of("text/plain", if asked.load(Ordering::SeqCst) { "go" } else { "" })
    });
    let poll = format!(
        "const poll=setInterval(async()=>{{if(await(await fetch('{signal}')).text()&&!window.done){{done=1;clearInterval(poll);{script};hit('changed')}}}},50)"
    );
    bench.show(format!("{html}<script>{poll}</script>")).await;
    let reference = bench.ref_of(name).await;
    go.store(true, Ordering::SeqCst);
    bench.saw(&["changed"]).await;
    bench.call("click", json!({"ref": reference})).await
}

const BUTTON: &str = "<button onclick=hit(this.closest('[data-n]').dataset.n)>Delete</button>";

fn rows(row: &str) -> String {
    ["Ana", "Ben"]
        .iter()
        .enumerate()
        .map(|(n, who)| {
            row.replace("WHO", who).replace("BUTTON", BUTTON).replace("ROW", &format!("data-n={n}"))
        })
        .collect()
}

#[tokio::test]
async fn a_change_of_meaning_is_stale_and_says_what_stands_there() {
    let bench = Bench::new().await;
    let swap = "const s=document.querySelectorAll('b');s[0].textContent='Ben';s[1].textContent='Ana'";
    for (html, script, now) in [
        (
            "<button id=x onclick=hit(1)>Delete</button>".to_owned(),
            "x.textContent='Delete all'",
            "Delete all",
        ),
        (
            format!("<section data-n=0><h2 id=x>Ana</h2><p>Admin</p>{BUTTON}</section>"),
            "x.textContent='Ben'",
            "Delete",
        ),
        ("<a id=x href=/a>Delete</a>".to_owned(), "x.href='/b'", "-> /b"),
        (
            format!("<table>{}</table>", rows("<tr ROW><td><b>WHO</b><td><a href=#>Edit</a> BUTTON")),
            swap,
            "Ben",
        ),
        (
            rows("<div ROW><div><b>WHO</b></div><div><span>Admin</span> BUTTON</div></div>")
                .replace("<span>Admin</span>", ""),
            swap,
            "Ben",
        ),
        (rows("<div ROW><div><b>WHO</b></div><div><span>Admin</span> BUTTON</div></div>"), swap, "Ben"),
        (
            format!("<div class=card data-n=0><b id=x>$5.00</b>{BUTTON}</div>"),
            "x.textContent='$500.00'",
            "$500.00",
        ),
        (
            format!("<dialog open data-n=0><p id=x>Delete Ana?</p>{BUTTON}</dialog>"),
            "x.textContent='Delete Ben?'",
            "Ben",
        ),
        (
            format!("<ul>{}</ul>", rows("<li ROW><b>WHO</b> BUTTON")),
            "document.querySelector('li').remove()",
            "Ben",
        ),
    ] {
        let reply = click_after(&bench, &html, "Delete", script).await;
        assert!(reply.error() == Some(ErrorKind::StaleRef) && reply.text().contains(now), "{html}: {reply}");
        bench.saw(&[]).await;
    }
}

#[tokio::test]
async fn an_insertion_a_tick_or_a_re_rendering_is_none() {
    let bench = Bench::new().await;
    let list = |row| format!("<ul id=l>{}</ul>", rows(row));
    for (html, script) in [
        (
            list("<li ROW>WHO BUTTON"),
            "l.insertAdjacentHTML('afterbegin','<li>Cy <button onclick=hit(9)>Delete</button>')",
        ),
        (format!("<div data-n=0><h2 id=x>Cart (7)</h2>{BUTTON}</div>"), "x.textContent='Cart (8)'"),
        (list("<li ROW>WHO BUTTON"), "l.append(l.firstChild)"),
        (list("<li ROW>WHO BUTTON"), "l.lastChild.remove()"),
        (list("<li ROW>WHO BUTTON"), "l.innerHTML=l.lastChild.outerHTML+l.firstChild.outerHTML"),
        (list("<li ROW>WHO <i>12:00:01</i> BUTTON"), "document.querySelector('i').textContent='12:00:07'"),
        (list("<li ROW>WHO <i class=count>3</i> likes BUTTON"), "document.querySelector('i').textContent=4"),
        (
            list("<li ROW>WHO <i>0</i> BUTTON")
                + "<script>setInterval(()=>document.querySelector('i').textContent++,400)</script>",
            "await new Promise(r=>setTimeout(r,1300))",
        ),
    ] {
        let reply = click_after(&bench, &html, "Delete", script).await;
        assert_eq!(reply.error(), None, "{script}: {reply}");
        bench.saw(&["0"]).await;
    }
}

#[tokio::test]
async fn no_ref_crosses_a_navigation() {
    let bench = Bench::new().await;
    let confirm = "<button onclick=hit(1)>Confirm</button>";
    let in_frame = format!("<iframe id=f src={}></iframe>", bench.site.page(confirm));
    for (html, script) in [
        (in_frame.as_str(), "await new Promise(r=>{f.onload=r;f.contentWindow.location.reload()})"),
        (&format!("<div id=v>{confirm}</div>"), "history.pushState(0,'','/other');v.innerHTML=v.innerHTML"),
    ] {
        assert_eq!(
            click_after(&bench, html, "Confirm", script).await.error(),
            Some(ErrorKind::StaleRef),
            "{script}"
        );
    }
    let old = bench.ref_of("Confirm").await;
    bench.show(confirm).await;
    bench.refused("click", json!({"ref": old}), ErrorKind::StaleRef).await;
    assert!(bench.ref_of("Confirm").await > old);
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_button_that_changes_under_the_pointer_is_not_clicked() {
    let bench = Bench::new().await;
    bench.show("<button onmouseenter=\"textContent='Erase'\" onclick=hit(1)>Save</button>").await;
    bench.refused("click", json!({"text": "Save"}), ErrorKind::NotFound).await;
    bench.saw(&[]).await;
}
