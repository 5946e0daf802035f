//! Searches the Rust documentation for `retain_mut`, and prints what its page says of it.

use pagehand::action::Wait;
use pagehand::{Browser, Policy, Target};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, chrome, docs] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a browser, and the address of the documentation".into());
    };
    let browser = Browser::builder().chrome(chrome).policy(Policy::trusted()).isolated(true).launch().await?;
    let session = browser.session().await?;
    session.open(format!("{docs}/std/index.html")).await?;
    session.click(Target::text("Search")).await?;
    session.fill(Target::text("Run search"), "retain_mut").await?;
    session.wait(Wait::text("std::vec::Vec::retain_mut").timeout_ms(60_000)).await?;
    session.click(Target::text("std::vec::Vec::retain_mut")).await?;
    println!("{}", session.read().find("retain_mut").await?.markdown());
    browser.close().await?;
    Ok(())
}
