//! A site and a session, driven as a model drives them.

use pagehand::{Browser, Builder, ErrorKind, Reply, Session};
use serde_json::{Value, json};

use crate::Site;

/// A test bench. Its methods panic where a call does not go as they say.
#[derive(Debug)]
pub struct Bench {
    /// The session.
    pub session: Session,
    /// Its browser.
    pub browser: Browser,
    /// The site.
    pub site: Site,
    /// The way in which its page is lent, and the browser that lends it.
    channel: Option<String>,
    #[cfg(unix)]
    _lender: Option<crate::Lender>,
}

impl Bench {
    /// With the default [`builder`](crate::builder).
    pub async fn new() -> Self {
        Self::with(crate::builder()).await
    }

    /// With a browser of the caller's choosing. If `PAGEHAND_TEST_CHANNEL` is `view` or `extension`, it has only a page
    /// of another browser, which is lent in that way.
    pub async fn with(builder: Builder) -> Self {
        #[cfg(unix)]
        if let Ok(way) = std::env::var("PAGEHAND_TEST_CHANNEL") {
            let (builder, lender) = match way.as_str() {
                "view" => {
                    let application = crate::Lender::application();
                    (builder.isolated(false).page(application.view()), application)
                }
                "extension" => {
                    // The tab that the extension opens lies behind the person's.
                    let chrome = crate::Lender::chrome();
                    (chrome.through_extension(builder), chrome)
                }
                other => panic!("PAGEHAND_TEST_CHANNEL is {other}, and must be view or extension"),
            };
            return Self { channel: Some(way), _lender: Some(lender), ..Self::whole(builder).await };
        }
        Self::whole(builder).await
    }

    /// With this very builder, for a test that needs a whole browser.
    pub async fn whole(builder: Builder) -> Self {
        let browser = builder.build().expect("the options are valid");
        Self {
            session: browser.session().await.expect("it has just been built"),
            browser,
            site: Site::start(),
            channel: None,
            #[cfg(unix)]
            _lender: None,
        }
    }

    /// Whether it works through the extension.
    pub fn is_extension(&self) -> bool {
        self.channel.as_deref() == Some("extension")
    }

    /// A second session, which is private unless the browser is a lent page.
    pub async fn other_session(&self) -> Session {
        match self.browser.private_session().await {
            Ok(session) => session,
            Err(_) => self.browser.session().await.expect("the browser is open"),
        }
    }

    /// Serves a page and opens it.
    pub async fn show(&self, html: impl AsRef<str>) -> String {
        self.ok("open", json!({"url": self.site.page(html)})).await
    }

    /// Calls a tool, with or without `browser_` in its name.
    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.session.toolset().call(tool, arguments).await
    }

    /// The text of a call that must succeed.
    pub async fn ok(&self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments.clone()).await;
        assert_eq!(reply.error(), None, "{tool} {arguments}: {reply}");
        reply.text().to_owned()
    }

    /// The text of a call that must fail in this way.
    pub async fn refused(&self, tool: &str, arguments: Value, kind: ErrorKind) -> String {
        let reply = self.call(tool, arguments.clone()).await;
        assert_eq!(reply.error(), Some(kind), "{tool} {arguments}: {reply}");
        reply.text().to_owned()
    }

    /// The whole page as Markdown.
    pub async fn read(&self) -> String {
        self.session
            .read()
            .limit(usize::MAX / 2)
            .await
            .unwrap_or_else(|error| panic!("{error}"))
            .markdown()
            .to_owned()
    }

    /// The first page of the list, without the boundary and the address.
    pub async fn list(&self) -> String {
        let text = self.ok("snapshot", json!({})).await;
        text.lines()
            .skip(2)
            .filter(|line| !line.starts_with("</untrusted-page"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The ref of the first entry with this name.
    pub async fn ref_of(&self, name: &str) -> u32 {
        // A model may use only the refs that a reply has shown it.
        self.ok("snapshot", json!({})).await;
        let snapshot = self.session.snapshot().await.unwrap_or_else(|error| panic!("{error}"));
        let entry = snapshot.entries().iter().find(|entry| entry.name() == name);
        entry.unwrap_or_else(|| panic!("no entry is called {name:?}:\n{snapshot}")).reference()
    }

    /// Asserts that the pages have passed exactly these to `hit`, since the last time that this was asked.
    pub async fn saw(&self, expected: &[&str]) {
        let mut hits = Vec::new();
        crate::eventually(|| {
            hits.extend(self.site.take_hits());
            hits.len() >= expected.len()
        })
        .await;
        assert_eq!(hits, expected, "what the page saw");
    }
}
