//! Records a search of the Rust documentation, stores it as a procedure, and replays it with another
//! term. The documentation is the toolchain's own, served on loopback.

use pagehand::action::Wait;
use pagehand::procedures::Param;
use pagehand::{Procedure, Target};
use pagehand_testing::Site;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let site = Site::start();
    let docs = site.folder("/doc/", pagehand_testing::rust_docs());

    let browser = pagehand_testing::builder().launch().await?;
    let session = browser.session().await?;

    // Work the site out once, as an agent would: partly by refs, which mean nothing on another day.
    session.open(format!("{docs}std/index.html")).await?;
    let opened = session.click(Target::text("Search").role("link")).await?;
    let field = opened.entries().iter().find(|entry| entry.role() == "searchbox").ok_or("no search box")?;
    session.fill(field.reference(), "retain_mut").await?;
    session.wait(Wait::selector(".search-results.active a").timeout_ms(60_000)).await?;
    session.read().selector(".search-results.active").limit(500).await?;

    // The history has a durable locator in place of each ref. Make the term a parameter.
    let mut search = Procedure::builder("std_search")
        .description("Searches the standard library's documentation.")
        .param(Param::required("term"));
    for step in session.history().await?.lines() {
        let step = step.replace("retain_mut", "<<term>>");
        println!("{step}");
        search = search.template(serde_json::from_str(&step)?);
    }
    browser.store().insert(&search.build()?)?;

    // From now on it is one call, with no model in the loop.
    let run = session.run_procedure("std_search").param("term", "binary_search_by_key").await?;
    println!("\n{run}");
    assert!(run.readings()[0].contains("binary_search_by_key"));

    browser.close().await?;
    Ok(())
}
