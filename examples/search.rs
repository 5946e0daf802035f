//! The main job, on a small site served on loopback: open a page, list it, fill in a search, click,
//! and print the results as Markdown.

use pagehand::{Error, Policy, Target};
use pagehand_examples::dockets;
use pagehand_testing::Site;

#[tokio::main]
async fn main() -> Result<(), Error> {
    let site = Site::start();
    let front_page = dockets::serve(&site);

    // An app starts from `Browser::builder()`. This one has a throwaway profile and keeps to loopback,
    // and installs a browser where there is none.
    let browser = pagehand_testing::builder().policy(Policy::trusted()).launch().await?;
    let session = browser.session().await?;

    session.open(front_page).await?;
    println!("The list, as a model sees it:\n\n{}\n", session.snapshot().await?);

    session.fill(Target::text("Party"), "Acme Holdings").await?;
    session.click(Target::text("Search")).await?;
    let results = session.read().selector("#results").await?;
    println!("The results, as Markdown:\n\n{}", results.markdown());
    assert_eq!(results.markdown().matches("Acme Holdings").count(), 3);

    browser.close().await?;
    Ok(())
}
