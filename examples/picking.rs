//! A person points at an element, and the agent finds it again later.
//!
//! A script plays the person, through the `Seat` that an app's own window would use. An app with no
//! window sets `Builder::live_view` instead.

use std::time::Duration;

use pagehand::person::{BrowserElementReference, Input, Modifiers, Phase, Seat};
use pagehand_examples::Failure;
use pagehand_testing::Site;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let (site, data) = (Site::start(), tempfile::tempdir()?);
    let browser = pagehand_testing::builder().data_dir(data.path()).launch().await?;
    let session = browser.session().await?;
    let page = "<title>Invoices</title><main><h2>Billing</h2>
        <p><button onclick=\"o.textContent='INV-203 is open'\">INV-203</button>
        <p><button onclick=\"o.textContent='INV-204 is open'\">INV-204</button><p id=o></main>";
    let opened = session.open(site.page(page)).await?;
    let wanted = opened.entries().last().ok_or("The page has no buttons.")?.rect();

    let seat = session.seat();
    let picks = tokio::select! {
        picks = session.pick("Which invoice do you mean?") => picks?,
        () = point_at(&seat, wanted.x + 5.0, wanted.y + 5.0) => return Err("Nothing was picked.".into()),
    };
    println!("{picks}");
    assert_eq!((picks.references()[0].name(), picks.images().len()), ("INV-204", 1));

    // A reference can be stored, and outlives the page.
    let stored = serde_json::to_string(&picks.references()[0])?;
    session.reload().await?;
    let entry = session.relocate(&serde_json::from_str::<BrowserElementReference>(&stored)?).await?;
    assert_eq!(session.click(entry.reference()).await?.text().trim(), "INV-204 is open");

    browser.close().await?;
    Ok(())
}

/// Clicks until the pick has begun and has taken a click. Input is refused while the agent has the page.
async fn point_at(seat: &Seat, x: f64, y: f64) {
    for _ in 0..100 {
        tokio::time::sleep(Duration::from_millis(500)).await;
        for (phase, buttons) in [(Phase::Move, 0), (Phase::Down, 1), (Phase::Up, 0)] {
            let modifiers = Modifiers::default();
            seat.send(Input::Mouse { phase, x, y, button: 0, buttons, clicks: 1, modifiers }).await.ok();
        }
    }
}
