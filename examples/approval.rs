//! A model signs in without learning the password, and a person approves each step.

use pagehand::{ErrorKind, Policy, Question, Secrets};
use pagehand_examples::Failure;
use pagehand_testing::{Response, Site};
use serde_json::json;

const PASSWORD: &str = "correct-horse-battery";

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let site = Site::start();
    let sign_in = site.page(
        "<form method=post action=/home><label>Password <input type=password name=p></label>
         <button>Sign in</button></form>",
    );
    // A careless site, which repeats what it was sent.
    site.route("/home", |request| {
        Response::page(format!(
            "<p>You sent {}<p><button onclick=hit('deleted')>Delete account</button>",
            request.body
        ))
    });

    // It can be typed on this host only.
    let mut secrets = Secrets::none();
    secrets.insert("password", PASSWORD, ["127.0.0.1"])?;
    let builder = pagehand_testing::builder().policy(Policy::strict()).secrets(secrets).approver(ask);
    let browser = builder.launch().await?;
    let toolset = browser.session().await?.toolset();

    // The calls that a model would make.
    toolset.call("browser_open", json!({"url": sign_in})).await;
    let guess = toolset.call("browser_fill", json!({"text": "Password", "value": "a guess"})).await;
    assert_eq!(guess.error(), Some(ErrorKind::SensitiveField));
    let home =
        toolset.call("browser_fill", json!({"text": "Password", "value": "$password", "submit": true})).await;
    println!("\n{home}\n");
    assert!(site.requests().iter().any(|request| request.body == format!("p={PASSWORD}")));
    assert!(home.text().contains("You sent p=$password") && !home.text().contains(PASSWORD));

    let deleted = toolset.call("browser_click", json!({"text": "Delete account"})).await;
    println!("{deleted}");
    assert!(deleted.error() == Some(ErrorKind::Denied) && site.take_hits().is_empty());

    browser.close().await?;
    Ok(())
}

/// An app would show the question, and wait for the person.
async fn ask(question: Question) -> bool {
    let allows = !matches!(&question, Question::Act { name, .. } if name.contains("Delete"));
    println!("{question} {}", if allows { "Yes." } else { "No." });
    allows
}
