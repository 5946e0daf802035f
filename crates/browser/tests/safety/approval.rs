use std::sync::{Arc, Mutex};
use std::time::Duration;

use pagehand::{ErrorKind, Event, Hosts, Policy, Question, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

/// A bench whose approver says no to any question with "no" in quotes or in its path, and keeps them all.
async fn asking(policy: Policy) -> (Bench, Arc<Mutex<Vec<String>>>) {
    let questions = Arc::new(Mutex::new(Vec::new()));
    let asked = Arc::clone(&questions);
    let approver = move |question: Question| {
        let words = question.to_string();
        asked.lock().unwrap().push(words.clone());
        async move { !words.contains("/no") && !words.contains("\"no\"") }
    };
    (Bench::with(builder().policy(policy).approver(approver)).await, questions)
}

#[tokio::test]
async fn standard_asks_before_each_open_by_every_way_in() {
    let (bench, questions) = asking(Policy::standard()).await;
    let mut events = bench.session.events();
    bench.show("<button onclick=hit(1)>Go</button>").await;
    bench.session.click(Target::text("Go")).await.unwrap();
    bench.read().await;
    assert_eq!(questions.lock().unwrap().len(), 1);

    let no = bench.site.origin() + "/no?data=in+full";
    let step = json!({"action": "open", "url": no});
    bench.ok("store_procedure", json!({"name": "p", "description": "", "steps": [step]})).await;
    assert_eq!(bench.session.open(&no).await.unwrap_err().kind(), ErrorKind::Denied);
    bench
        .refused(
            "batch",
            json!({"steps": [{"action": "open", "url": no, "optional": true}]}),
            ErrorKind::Denied,
        )
        .await;
    bench.refused("run_procedure", json!({"name": "p"}), ErrorKind::Denied).await;
    assert!(questions.lock().unwrap()[1..].iter().filter(|question| question.contains(&no)).count() == 3);
    assert!(bench.site.requests().iter().all(|request| request.path != "/no"));

    assert!(matches!(events.next().await, Some(Event::Action { name: "open", .. })));
    assert!(matches!(events.next().await, Some(Event::Decision { allowed: true, asked: true, .. })));
    while !matches!(events.next().await.unwrap(), Event::Navigation { url, .. } if url.starts_with(&bench.site.origin()))
    {
    }
    assert!(matches!(events.next().await, Some(Event::Finished { error: None, .. })));
}

#[tokio::test]
async fn strict_asks_before_each_action_and_never_for_reading() {
    let (bench, questions) = asking(Policy::strict().allow(Hosts::parse(["127.0.0.1"]).unwrap())).await;
    bench.show("<button onclick=hit(1)>yes</button><button onclick=hit(2) autofocus>no</button><input aria-label=Town>").await;
    crate::everything_shown(&bench).await;
    bench.refused("press", json!({"key": "Enter"}), ErrorKind::Denied).await;
    bench.refused("click", json!({"text": "no"}), ErrorKind::Denied).await;
    bench.refused("fill", json!({"text": "Town", "value": "no"}), ErrorKind::Denied).await;
    bench.ok("click", json!({"text": "yes"})).await;
    bench.saw(&["1"]).await;
    assert_eq!(questions.lock().unwrap().len(), 4);
    assert!(questions.lock().unwrap()[3].contains("click button \"yes\""));
}

#[tokio::test]
async fn a_question_says_all_that_will_happen() {
    let (bench, questions) = asking(Policy::strict()).await;
    bench.show("<input aria-label=Town value=Hull><button onclick=prompt('Name?')>Ask</button>").await;
    for (tool, arguments, words) in [
        ("write", json!({"text": "Town", "over": "Hull", "value": "York"}), r#"(in place of "Hull")"#),
        ("fill", json!({"text": "Town", "value": "a".repeat(400), "submit": true}), "fill and submit"),
        ("fill", json!({"text": "Town", "value": "a".repeat(400)}), "(400 characters in all)"),
        ("press", json!({"key": "Backspace", "times": 9}), "(9 times)"),
        ("click", json!({"text": "Town", "count": 2, "modifiers": ["Shift"]}), "(2 times, holding Shift)"),
        ("click", json!({"text": "Ask"}), r#"click button "Ask" on"#),
        ("dialog", json!({"accept": true, "text": "Ana"}), r#"(answering "Ana")"#),
    ] {
        bench.ok(tool, arguments).await;
        let question = questions.lock().unwrap().pop().unwrap();
        assert!(question.contains(words), "{question}");
    }
}

/// Every tool is called, so that a new one has to be put either among those that ask or among the others.
#[tokio::test]
async fn an_approver_that_refuses_an_action_by_its_name_stops_that_action() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let refused = Arc::new(Mutex::new(String::new()));
    let (questions, name) = (Arc::clone(&asked), Arc::clone(&refused));
    let approver = move |question: Question| {
        let allows = !matches!(&question, Question::Act { action, .. } if *action == *name.lock().unwrap());
        questions.lock().unwrap().push(question.to_string());
        async move { allows }
    };
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("a.txt"), "a").unwrap();
    let builder = builder().policy(Policy::strict()).approver(approver).tabs(true).upload_root(root.path());
    let bench = Bench::with(builder).await;
    bench
        .show(
            "<input aria-label=Town><select aria-label=Size><option>S<option>M</select>
             <input type=file aria-label=File><button onclick=confirm('Sure?')>Ask</button>
             <table><tr><th>No<th>Sum<tr><td>A1<td>5</table>
             <script>for (const type of ['input', 'keydown', 'pointerdown', 'pointermove'])
               addEventListener(type, event => event.target.localName == 'button' || hit(type))</script>",
        )
        .await;
    let acting = [
        ("click", json!({"text": "Town"}), "click textbox"),
        ("click", json!({"x": 20, "y": 15}), "click textbox"),
        ("fill", json!({"text": "Town", "value": "Hull"}), "fill textbox"),
        ("fill", json!({"text": "Size", "value": "M"}), "combobox"),
        ("write", json!({"text": "Town", "value": "Hull"}), "write in textbox"),
        ("select", json!({"text": "Size", "option": "M"}), "choose in combobox"),
        ("press", json!({"text": "Town", "key": "a"}), "press a key in textbox"),
        ("hover", json!({"text": "Town"}), "hover over textbox"),
        ("drag", json!({"text": "Town", "by": [9, 0]}), "drag textbox"),
        ("scroll", json!({}), "scroll on"),
        ("rows", json!({"all": true}), "scroll on"),
        ("rows", json!({"next": {"text": "Town"}}), "click textbox"),
        ("upload", json!({"text": "File", "paths": ["a.txt"]}), "upload to file"),
        ("back", json!({}), "go back"),
        ("forward", json!({}), "go forward"),
        ("reload", json!({}), "reload"),
        ("tabs", json!({"op": "close"}), "close a tab"),
        ("dialog", json!({"accept": true}), "accept a dialog"),
    ];
    for (tool, arguments, phrase) in &acting {
        if *tool == "dialog" {
            bench.saw(&[]).await;
            bench.ok("click", json!({"text": "Ask"})).await;
        }
        *refused.lock().unwrap() = (*tool).to_owned();
        bench.refused(tool, arguments.clone(), ErrorKind::Denied).await;
        let question = asked.lock().unwrap().pop().unwrap();
        assert!(question.contains(phrase), "{question}");
    }
    let sends_no_input =
        "open read snapshot links forms screenshot logs wait batch history handoff resume pick close";
    for tool in bench.session.toolset().tools() {
        let Some(name) = tool.name().strip_prefix("browser_") else { continue };
        let is_tested = acting.iter().any(|(tool, ..)| *tool == name);
        assert_ne!(is_tested, sends_no_input.split(' ').any(|other| other == name), "{name}");
    }
}

#[tokio::test]
async fn the_wait_is_not_timed_and_the_target_is_verified_after_it() {
    let gate = Arc::new(Mutex::new(""));
    let opened = Arc::clone(&gate);
    let approver = move |question| {
        let gate = Arc::clone(&opened);
        async move {
            if matches!(question, Question::Act { .. }) {
                *gate.lock().unwrap() = "go";
                tokio::time::sleep(Duration::from_secs(9)).await;
            }
            true
        }
    };
    let bench =
        Bench::with(builder().policy(Policy::strict()).approver(approver).timeout(Duration::from_secs(8)))
            .await;
    let signal = bench.site.route("/go", move |_| Response::of("text/plain", *gate.lock().unwrap()));
    bench.show(format!("<button id=x onclick=hit(1)>Save</button><script>setInterval(async()=>{{if(await(await fetch('{signal}')).text())x.textContent='Erase'}},100)</script>")).await;
    bench.refused("click", json!({"text": "Save"}), ErrorKind::StaleRef).await;
    bench.saw(&[]).await;
}

#[tokio::test]
async fn with_nobody_to_ask_the_answer_is_no() {
    for policy in [Policy::standard(), Policy::unattended()] {
        let bench = Bench::with(builder().policy(policy.clone())).await;
        bench.refused("open", json!({"url": bench.site.page("x")}), ErrorKind::Denied).await;
        assert_eq!(bench.site.connections(), 0);
        assert_eq!(bench.session.toolset().tools().is_empty(), !policy.offers_browser());
    }
}

#[cfg(unix)]
#[tokio::test]
async fn uploads_stay_inside_their_root() {
    let folder = tempfile::tempdir().unwrap();
    let (root, outside) = (folder.path().join("up"), folder.path().join("private.txt"));
    std::fs::create_dir(&root).unwrap();
    std::fs::write(&outside, "private").unwrap();
    std::os::unix::fs::symlink(&outside, root.join("link.txt")).unwrap();
    std::os::unix::fs::symlink(folder.path(), root.join("dir")).unwrap();
    let bench = Bench::with(builder().upload_root(root)).await;
    bench.show("<input type=file aria-label=File onchange=hit(1)>").await;
    for path in [outside.to_str().unwrap(), "../private.txt", "link.txt", "dir/private.txt"] {
        bench.refused("upload", json!({"text": "File", "paths": [path]}), ErrorKind::Denied).await;
    }
    bench.saw(&[]).await;
}

#[tokio::test]
async fn no_page_is_granted_a_permission() {
    let bench = Bench::with(builder().chrome_arg("--use-fake-device-for-media-stream")).await;
    bench
        .show(
            "<button onclick='ask()'>Ask</button><script>async function ask(){
              const tried=p=>p.then(()=>'granted',()=>'denied');
              hit([await tried(navigator.clipboard.readText()), await Notification.requestPermission(),
                await tried(navigator.mediaDevices.getUserMedia({video:true})), await tried(navigator.mediaDevices.getUserMedia({audio:true})),
                await new Promise(r=>navigator.geolocation.getCurrentPosition(()=>r('granted'),e=>r(e.code==1?'denied':'failed')))])}</script>",
        )
        .await;
    bench.session.click(Target::text("Ask")).await.unwrap();
    bench.saw(&["denied,denied,denied,denied,denied"]).await;
}
