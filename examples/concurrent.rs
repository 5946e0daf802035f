//! Several users at once in one browser, each with cookies of their own.

use pagehand::{Browser, Error, Target};
use pagehand_examples::Failure;
use pagehand_testing::{Response, Site};
use tokio::task::JoinSet;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let site = Site::start();
    let shop = site.route("/", |request| match (request.query.get("name"), request.headers.get("cookie")) {
        (Some(name), _) => Response::redirect("/").header("Set-Cookie", &format!("name={name}")),
        (_, Some(cookie)) => Response::page(format!("<p>Hello, {}", cookie.trim_start_matches("name="))),
        _ => Response::page("<form><label>Name <input name=name></label><button>Sign in</button></form>"),
    });

    let browser = pagehand_testing::builder().launch().await?;
    let mut visits = JoinSet::new();
    for name in ["Ada", "Bob", "Cy", "Dee"] {
        let visit = visit(browser.clone(), shop.clone(), name);
        visits.spawn(async move { (name, visit.await) });
    }
    for (name, greeting) in visits.join_all().await {
        let greeting = greeting?;
        println!("{name} sees: {greeting}");
        assert_eq!(greeting, format!("Hello, {name}"));
    }
    browser.close().await?;
    Ok(())
}

async fn visit(browser: Browser, shop: String, name: &str) -> Result<String, Error> {
    // `browser.session()` would share one set of cookies.
    let session = browser.private_session().await?;
    session.open(shop).await?;
    session.fill(Target::text("Name"), name).await?;
    session.click(Target::text("Sign in")).await?;
    Ok(session.read().await?.markdown().to_owned())
}
