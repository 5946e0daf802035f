//! A service for several users in one browser. Each has their own password, approvals and language, and stays
//! signed in from one job to the next.

use std::path::{Path, PathBuf};

use pagehand::serde_json::json;
use pagehand::{Browser, Error, Policy, Question, Secrets, Session, StorageState, Target};
use pagehand_examples::{Failure, shop};
use pagehand_testing::Site;
use tokio::task::JoinSet;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let (site, folder) = (Site::start(), tempfile::tempdir()?);
    let url = shop::serve(&site);
    let browser = pagehand_testing::builder().policy(Policy::standard()).launch().await?;
    for must_sign_in in [true, false] {
        let mut jobs = JoinSet::new();
        for (user, locale) in [("ada", "en-GB"), ("bob", "de-DE"), ("cy", "fr-FR")] {
            let job = job(browser.clone(), url.clone(), folder.path().to_owned(), user, locale);
            jobs.spawn(async move { (user, job.await) });
        }
        for (user, done) in jobs.join_all().await {
            assert_eq!(done?, (format!("# Hello, {user}"), must_sign_in));
        }
    }
    browser.close().await?;
    Ok(())
}

/// Gives the shop's greeting, and whether the user had to be signed in.
async fn job(
    browser: Browser,
    url: String,
    folder: PathBuf,
    user: &'static str,
    locale: &str,
) -> Result<(String, bool), Error> {
    let session = session_of(&browser, user, locale, &folder.join(format!("{user}.json"))).await?;
    let mut events = session.events();
    let audit = tokio::spawn(async move {
        while let Some(event) = events.next().await {
            println!("{user}: {}", json!(event));
        }
    });

    let must_sign_in = session.open(url).await?.text().contains("Sign in");
    if must_sign_in {
        session.fill(Target::text("User"), user).await?;
        session.fill(Target::text("Password"), "$password").await?;
        session.click(Target::text("Sign in").role("button")).await?;
    }
    let greeting = session.read().selector("h1").await?.markdown().to_owned();
    // This writes the user's logins.
    session.close().await?;
    drop(session);
    audit.await.ok();
    Ok((greeting, must_sign_in))
}

async fn session_of(
    browser: &Browser,
    user: &'static str,
    locale: &str,
    logins: &Path,
) -> Result<Session, Error> {
    let mut secrets = Secrets::none();
    secrets.insert("password", format!("{user}-loves-tea"), ["127.0.0.1"])?;
    // A real service would put the question to this user.
    let approver = move |question: Question| async move {
        println!("{user} is asked: {question}");
        true
    };
    let state = if logins.exists() { StorageState::load(logins)? } else { StorageState::default() };
    let context = browser.context().secrets(secrets).approver(approver).locale(locale);
    context.state(state).save_state(logins).session().await
}
