//! No async runtime: first the blocking API, then the JSON that a binding for another language passes on.

use pagehand::blocking::Browser;
use pagehand::json::Bridge;
use pagehand::{Policy, Target};
use pagehand_examples::{Failure, dockets};
use pagehand_testing::{CONFINEMENT, Site};
use serde_json::{Value, json};

fn main() -> Result<(), Failure> {
    let site = Site::start();
    let front_page = dockets::serve(&site);
    typed(&front_page)?;
    as_json(&front_page)
}

fn typed(front_page: &str) -> Result<(), Failure> {
    let browser = Browser::launch(pagehand_testing::builder().policy(Policy::trusted()))?;
    let session = browser.session()?;
    session.open(front_page)?;
    session.fill(Target::text("Party"), "Globex")?;
    session.click(Target::text("Search"))?;
    let results = session.read().selector("#results").run()?;
    println!("{}\n", results.markdown());
    assert!(results.markdown().contains("25-cv-0918"));
    browser.close()?;
    Ok(())
}

fn as_json(front_page: &str) -> Result<(), Failure> {
    let bridge = Bridge::new();
    // A binding exports `call_blocking`, and this is all that its other side needs.
    let send = |mut request: Value| -> Result<Value, Failure> {
        loop {
            println!("> {request}");
            let mut response: Value = serde_json::from_str(&bridge.call_blocking(&request.to_string()))?;
            println!("< {response}");
            match (response.get("question"), response.get("error")) {
                (Some(question), _) => {
                    request = json!({"op": "decide", "question": question["id"], "allow": question["url"] == front_page});
                }
                (_, Some(error)) => return Err(error["message"].to_string().into()),
                _ => return Ok(response["ok"].take()),
            }
        }
    };

    let options = json!({"isolated": true, "policy": "standard", "chrome_args": CONFINEMENT});
    let browser = &send(json!({"op": "launch", "options": options}))?["browser"];
    let session = &send(json!({"op": "session", "browser": browser}))?["session"];
    let run = |step| send(json!({"op": "run", "session": session, "step": step}));

    assert_eq!(run(json!({"action": "open", "url": front_page}))?["title"], "Docket search");
    let results = run(json!({"action": "fill", "text": "Party", "value": "Globex", "submit": true}))?;
    assert!(results["text"].as_str().is_some_and(|text| text.contains("25-cv-0918")));
    assert!(run(json!({"action": "open", "url": format!("{front_page}admin")})).is_err());
    send(json!({"op": "close", "browser": browser})).map(drop)
}
