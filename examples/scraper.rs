//! A scraper: a table over several pages as structs, links with their attributes, a download and a PDF.

use std::time::Duration;

use pagehand::serde_json::json;
use pagehand::{StorageState, Target};
use pagehand_examples::{Failure, shop};
use pagehand_testing::Site;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Product {
    kind: String,
    tea: String,
    price: f64,
}

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let (site, folder) = (Site::start(), tempfile::tempdir()?);
    let url = shop::serve(&site);
    // A file that Playwright or an earlier run has saved would come from `StorageState::load`.
    let login = json!({"cookies": [{"name": "user", "value": "ada", "url": url}]});
    let login = StorageState::from_json(login.to_string().as_bytes())?;
    let browser = pagehand_testing::builder().state(login).download_dir(folder.path()).launch().await?;
    let session = browser.session().await?;
    let host = session.host();

    let (mut products, mut next) = (Vec::new(), Some(url));
    while let Some(url) = next {
        session.open(url).await?.error_for_status()?;
        products.extend(host.table("main").await?.deserialize::<Product>()?);
        for link in host.matches("a.tea", &["data-sku"]).await? {
            println!("{} is {:?}, at {:?}", link.text(), link.attribute("data-sku"), link.links());
        }
        next = host.matches("a[rel=next]", &[]).await?.iter().flat_map(|link| link.links()).next().cloned();
    }
    for Product { kind, tea, price } in &products {
        println!("{kind:6}{tea:8}{price:6.2}");
    }
    assert_eq!(products.iter().map(|product| product.price).sum::<f64>(), 39.75);
    assert_eq!(products[3].kind, "Black");

    session.click(Target::text("Price list")).await?;
    let prices = host.download(Duration::from_secs(60)).await?;
    assert_eq!(std::fs::read_to_string(prices)?.lines().count(), products.len());
    assert!(host.pdf().await?.starts_with(b"%PDF"));
    browser.close().await?;
    Ok(())
}
