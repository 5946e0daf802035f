use std::sync::Arc;

use pagehand::procedures::{MemoryStore, Store};
use pagehand::{ErrorKind, Reach, Secrets, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

const SECRET: &str = "tr0ub4dor &3/é";
const LOGIN: &str =
    "<input type=password aria-label=Password id=p oninput=hit(value)><input aria-label=Note id=n>";

async fn with_secret(value: &str) -> Bench {
    let mut secrets = Secrets::none();
    secrets.insert("password", value, ["127.0.0.1"]).unwrap();
    Bench::with(builder().secrets(secrets).reach(Reach::All)).await
}

#[tokio::test]
async fn no_echo_of_a_secret_is_shown_or_can_be_searched_for() {
    let bench = with_secret(SECRET).await;
    let mut events = bench.session.events();
    let echo = "const v=p.value,e=encodeURIComponent(v);document.title=v;history.replaceState(0,'','?p='+e);console.error(v);alert(v);n.value=v;p.type='text';
        out.innerHTML=`<p>${v}<p><b>${v.slice(0,4)}</b>${v.slice(4)}<p>${btoa(unescape(encodeURIComponent('ana:'+v)))}<pre>${JSON.stringify(v)}</pre>
        <a href='/x/${e}' id='${e}'>${v}</a><ul><li>${v} <button>Twin</button><li>Other <button>Twin</button></ul><select aria-label=Menu><option>${v}</select>`;
        n.setAttribute('value',v);fetch('/missing/'+e)";
    bench.show(format!("{LOGIN}<button onclick=echo()>Enter</button><div id=out></div><script>function echo(){{{echo}}}</script>")).await;
    let mut shown =
        vec![bench.ok("fill", json!({"ref": bench.ref_of("Password").await, "value": "$password"})).await];
    assert_eq!(bench.site.take_hits().last().unwrap(), SECRET);
    shown.push(bench.ok("click", json!({"text": "Enter"})).await);
    shown.push(bench.ok("click", json!({"ref": bench.ref_of("Twin").await})).await);
    shown.push(bench.refused("select", json!({"text": "Menu", "option": "x"}), ErrorKind::NotFound).await);
    shown.extend(crate::everything_shown(&bench).await);
    shown.push(format!("{:?} {:?}", bench.session.snapshot().await, bench.session.read().await));
    for offset in 0..40 {
        shown.push(bench.session.read().offset(offset * 3).limit(7).await.unwrap().markdown().to_owned());
    }
    // Editing the field must not turn the secret into something that the mask no longer knows.
    for key in ["Home", "Delete", "x"] {
        shown.push(bench.call("press", json!({"text": "Note", "key": key})).await.to_string());
    }
    shown.extend(crate::everything_shown(&bench).await);

    assert_eq!(bench.session.read().find("ub4d").await.unwrap().total(), 0);
    assert_eq!(bench.session.snapshot().find("ub4d").await.unwrap().total(), 0);
    assert_eq!(bench.session.links().filter("ub4d").await.unwrap().total(), 0);
    bench.refused("wait", json!({"text": "ub4d", "timeout_ms": 50}), ErrorKind::Timeout).await;
    bench.refused("read", json!({"selector": "[value^=tr0]"}), ErrorKind::Denied).await;
    bench.refused("press", json!({"key": "Control+c"}), ErrorKind::Denied).await;
    drop(bench);
    while let Some(event) = events.next().await {
        shown.push(format!("{event:?}"));
    }
    for text in &shown {
        assert!(!text.contains("b4do") && !text.contains("dHIwdWI0"), "{text}");
    }
    assert!(shown[1].contains("$password"));
}

#[tokio::test]
async fn a_secret_goes_only_to_the_frames_of_its_hosts() {
    let bench = with_secret(SECRET).await;
    let own = bench.site.page(LOGIN);
    let foreign = bench.site.cross_site(&own);
    for url in [
        foreign.clone(),
        bench.site.page(format!("<iframe src={foreign}></iframe>")),
        bench.site.page(format!("<iframe sandbox=allow-scripts src={own}></iframe>")),
        // No extension may open a data: address, so that is given a sandbox's lack of an origin.
        match bench.is_extension() {
            true => bench
                .site
                .respond(Response::page(LOGIN).header("Content-Security-Policy", "sandbox allow-scripts")),
            false => format!("data:text/html,{LOGIN}"),
        },
    ] {
        bench.session.open(&url).await.unwrap();
        bench.refused("fill", json!({"text": "Password", "value": "$password"}), ErrorKind::Denied).await;
    }
    bench.session.open(format!("{foreign}?leak=$password")).await.unwrap();
    assert!(!format!("{:?}", bench.site.requests()).contains("tr0ub"));
    bench.saw(&[]).await;
}

#[tokio::test]
async fn what_is_sensitive_is_neither_typed_nor_shown() {
    let bench = Bench::new().await;
    bench
        .show(format!(
            "{LOGIN}<input aria-label=Code autocomplete=one-time-code value=leak1><label>Card number <input value=leak2></label>
             <input aria-label=Dots style=-webkit-text-security:disc value=leak3><input id=s type=password aria-label=Shown value=leak4>
             <button onclick=\"s.type='text'\">Reveal</button>"
        ))
        .await;
    let revealed = bench.ok("click", json!({"text": "Reveal"})).await;
    for name in ["Password", "Code", "Card number", "Dots", "Shown"] {
        bench.refused("fill", json!({"text": name, "value": "123456"}), ErrorKind::SensitiveField).await;
        bench.refused("press", json!({"text": name, "key": "1"}), ErrorKind::SensitiveField).await;
    }
    bench
        .refused("fill", json!({"text": "Note", "value": "4242 4242 4242 4242"}), ErrorKind::SensitiveField)
        .await;
    bench.session.fill(Target::text("Note"), "4242 4242 4242 424").await.unwrap();
    bench.refused("press", json!({"key": "2"}), ErrorKind::SensitiveField).await;
    bench.saw(&[]).await;
    let shown = crate::everything_shown(&bench).await.concat() + &revealed;
    assert!(!shown.contains("leak") && shown.contains("\"Shown\" filled"), "{shown}");
}

#[tokio::test]
async fn a_short_secret_does_not_corrupt_the_list() {
    let bench = with_secret("12").await;
    bench.show("<button>Filler</button>".repeat(20) + "<p>PIN 12").await;
    assert!(bench.list().await.contains("[12] button") && bench.read().await.ends_with("PIN $password"));
}

#[tokio::test]
async fn a_secret_that_is_spread_over_blocks_cells_or_boxes_is_masked() {
    let bench = with_secret("QZ7XJ9KW").await;
    let spread = |tag: &str| ["QZ7", "XJ9", "KW"].map(|part| format!("<{tag}>{part}</{tag}>")).concat();
    let (blocks, cells, items, boxes) = (spread("div"), spread("td"), spread("li"), spread("b"));
    let shown = bench
        .show(format!(
            "<style>b{{display:inline-block}}</style>{blocks}<table><tr><th>A<th>B<th>C<tr>{cells}</table><ul>{items}</ul><p>{boxes}"
        ))
        .await;
    assert!(!(shown.clone() + &bench.read().await).contains("XJ9"), "{shown}");
}

#[tokio::test]
async fn no_procedure_is_stored_or_shown_with_a_secret_in_it() {
    let (store, mut secrets) = (Arc::new(MemoryStore::new()), Secrets::none());
    secrets.insert("pin", "7391", ["127.0.0.1"]).unwrap();
    let bench = Bench::with(builder().secrets(secrets).store(Arc::clone(&store))).await;
    let imported = json!({"name": "p", "description": "Uses 7391", "params": [{"name": "a", "default": "7391"}],
        "steps": [{"action": "wait", "text": "Hello <<a>>", "timeout_ms": 1}]});
    let mut shown = bench.refused("store_procedure", imported.clone(), ErrorKind::Denied).await;
    store.insert(&serde_json::from_value(imported).unwrap()).unwrap();
    bench.show("<p>Hello").await;
    shown += &bench
        .refused("edit_procedure", json!({"name": "p", "description": "7391"}), ErrorKind::Denied)
        .await;
    shown += &bench.refused("run_procedure", json!({"name": "p"}), ErrorKind::Timeout).await;
    shown += &bench.ok("run_procedure", json!({})).await;
    assert!(shown.contains("Uses $pin") && !shown.contains("7391"), "{shown}");
}

#[tokio::test]
async fn a_loop_gets_no_part_of_a_secret_that_is_spread_over_cells() {
    let bench = with_secret("QZ7XJ9KW").await;
    bench.show("<table><tr><th>Left<th>Right<tr><td>QZ7X<td>J9KW<tr><td>one<td>two</table>").await;
    let rows = bench.session.rows().columns(["Left"]).await.unwrap();
    assert_eq!(rows.rows(), [["****"], ["one"]]);
    assert_eq!(bench.session.rows().filter("Right", "J9KW").await.unwrap().total(), 0);
}

#[tokio::test]
async fn a_deferred_secret_is_asked_for_at_each_use_and_keeps_every_rule() {
    let mut secrets = Secrets::none();
    secrets.insert_deferred("password", ["127.0.0.1"]).unwrap();
    // The vault answers twice, and is then locked.
    let answers = std::sync::Mutex::new(vec![SECRET, SECRET]);
    let vault = move |name: String| {
        let answer = answers.lock().unwrap().pop().filter(|_| name == "password");
        async move { answer.map(str::to_owned) }
    };
    let bench = Bench::with(builder().secrets(secrets).secret_source(vault)).await;
    bench.show(format!("{LOGIN}<button onclick=textContent=p.value>Echo</button>")).await;
    let fill = |field| json!({"action": "fill", "text": field, "value": "$password"});

    bench.ok("fill", json!({"text": "Note", "value": "$5 for $other"})).await;
    let steps = [fill("Password"), json!({"action": "click", "text": "Echo"}), json!({"action": "read"})];
    let mut shown = vec![bench.ok("batch", json!({"steps": steps})).await];
    assert_eq!(bench.site.take_hits().last().unwrap(), SECRET);
    let misplaced = bench.refused("batch", json!({"steps": [fill("Note")]}), ErrorKind::Denied).await;
    let locked = bench.refused("batch", json!({"steps": [fill("Password")]}), ErrorKind::Denied).await;
    assert!(misplaced.contains("goes only into a field for a password"), "{misplaced}");
    assert!(locked.contains("$password was not given by the host"), "{locked}");
    shown.extend(crate::everything_shown(&bench).await);
    assert!(shown[1].contains("$password") && !shown.concat().contains("ub4d"), "{shown:?}");
}
