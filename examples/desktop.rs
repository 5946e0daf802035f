//! A desktop assistant in the application's own web view: progress, approval, a pick, a handoff and a restart.
//!
//! `WebView`, in `testing/src/lender.rs`, stands in for the view of Electron, CEF or WebView2, and shows how to implement
//! `PageChannel`. A script plays the person. It runs on Unix only.

#[cfg(unix)]
mod assistant {
    use std::path::Path;
    use std::time::Duration;

    use pagehand::person::{Input, Modifiers, Phase, Seat};
    use pagehand::{Browser, Error, Event, Policy, Question, Rect, Session};
    use pagehand_testing::{Lender, Site};

    const PAGE: &str = "<h1>Invoices</h1><label><input type=checkbox id=c> I am the account's owner</label>
        <p><button onclick=\"o.textContent='Paid INV-204, confirmed: '+c.checked\">Pay INV-204</button><p id=o>";

    /// What the application does each time that it starts.
    async fn start(application: &Lender, data: &Path) -> Result<(Browser, Session), Error> {
        let browser = Browser::builder()
            .page(application.view())
            .data_dir(data)
            .policy(Policy::strict())
            .approver(async |question: Question| {
                println!("[dialog] {question} Yes.");
                true
            })
            .launch()
            .await?;
        let session = browser.session().await?;
        let mut events = session.events();
        tokio::spawn(async move {
            while let Some(event) = events.next().await {
                if let Event::Action { name, target, .. } = event {
                    println!("[progress] {name} {}", target.unwrap_or_default());
                }
            }
        });
        Ok((browser, session))
    }

    pub async fn run() -> Result<(), pagehand_examples::Failure> {
        let (application, site, data) = (Lender::application(), Site::start(), tempfile::tempdir()?);
        let page = site.page(PAGE);

        // The person shows which button they mean. The reference can be stored.
        let (browser, session) = start(&application, data.path()).await?;
        let opened = session.open(&page).await?;
        let [checkbox, button] = [0, 1].map(|index| opened.entries()[index].rect());
        let seat = session.seat();
        let picks = tokio::select! {
            picks = session.pick("Which invoice shall I pay?") => picks?,
            () = async { loop { click(&seat, button).await } } => unreachable!(),
        };
        let stored = serde_json::to_string(&picks.references()[0])?;
        browser.close().await?;

        // After a restart there is a new view. One step is the person's own, so they get the page.
        let (browser, session) = start(&application, data.path()).await?;
        session.open(&page).await?;
        session.handoff("Please confirm that this account is yours.").await?;
        let seat = session.seat();
        click(&seat, checkbox).await;
        seat.hand_back();
        session.resume().await?;

        let button = session.relocate(&serde_json::from_str(&stored)?).await?;
        let outcome = session.click(button.reference()).await?;
        println!("{outcome}");
        assert!(outcome.text().contains("Paid INV-204, confirmed: true"));
        Ok(browser.close().await?)
    }

    /// A real person would click in the view itself.
    async fn click(seat: &Seat, on: Rect) {
        tokio::time::sleep(Duration::from_millis(500)).await;
        for (phase, buttons) in [(Phase::Move, 0), (Phase::Down, 1), (Phase::Up, 0)] {
            let (x, y, modifiers) = (on.x + 5.0, on.y + 5.0, Modifiers::default());
            seat.send(Input::Mouse { phase, x, y, button: 0, buttons, clicks: 1, modifiers }).await.ok();
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), pagehand_examples::Failure> {
    #[cfg(unix)]
    assistant::run().await?;
    Ok(())
}
