//! The memory of one browser as contexts are added to it, each with settings of its own and a page open.

use pagehand::{Policy, Secrets};
use pagehand_benches::memory::{browser_memory, host};
use pagehand_testing::{Response, Site};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let browser = pagehand_testing::builder().launch().await?;
    let mut open = Vec::new();
    println!("| Contexts | Browser memory | Host memory |\n|---:|---:|---:|");
    for number in 1..=16 {
        // Each context's proxy plays the shop itself.
        let (proxy, mut secrets) = (Site::start(), Secrets::none());
        proxy.route("http://shop.test/", move |_| {
            Response::page(format!("<p>Shop {number}</p><input aria-label=Name>"))
        });
        secrets.insert("password", format!("pear-{number}"), ["shop.test"])?;
        let context = browser.context().secrets(secrets).locale(["de-DE", "fr-FR", "ja-JP"][number % 3]);
        let fenced = context.policy(Policy::trusted().only("shop.test".parse()?));
        let session = fenced.proxy(proxy.origin()).session().await?;
        let opened = session.open("http://shop.test/").await?;
        assert!(opened.text().starts_with(&format!("Shop {number}")), "{opened}");
        open.push((session, proxy));
        if [1, 4, 16].contains(&number) {
            println!("| {number} | {} | {} |", browser_memory(), host("VmRSS:"));
        }
    }
    browser.close().await?;
    Ok(())
}
