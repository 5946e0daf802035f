//! The compiler proves that a future is `Send` through every future that it awaits, and gives up at a fixed depth
//! (E0275). So each public future must be shallow, to leave that depth to its callers.

use std::time::Duration;

use pagehand::action::{Back, Direction, Wait};
use pagehand::person::{Input, Invitation};
use pagehand::vendors::Vendor;
use pagehand::{Action, Browser, Builder, ErrorKind, Session, Shape, json};
use pagehand_testing::{Bench, builder};
use serde_json::Value;

/// Awaits a future twelve async functions deep, as a large program may.
macro_rules! deep {
    ($future:expr) => {
        deep!($future, a b c d e f g h i j k l)
    };
    ($future:expr,) => {
        async move { $future.await }
    };
    ($future:expr, $level:ident $($rest:ident)*) => {
        async move { deep!($future, $($rest)*).await }
    };
}

fn _every_future_spawns(
    builder: fn() -> Builder,
    browser: Browser,
    session: Session,
    invitation: Invitation,
    input: Input,
) {
    macro_rules! spawn {
        ($handle:ident = $make:expr; $($call:expr),* $(,)?) => {
            $({
                let $handle = $make;
                tokio::spawn(deep!(async move { _ = $call.await }));
            })*
        };
    }
    spawn!(it = builder(); it.launch(), it.diagnose());
    spawn!(it = browser.clone(); it.session(), it.private_session(), it.context().session(), it.close());
    spawn!(it = session.clone();
        it.open(""), it.read(), it.snapshot(), it.links(), it.forms(), it.screenshot(), it.history(), it.logs(),
        it.click(1), it.fill(1, ""), it.write(""), it.select(1, ""), it.press(""), it.hover(1), it.drag(1, 2),
        it.scroll(Direction::Down), it.wait(Wait::ms(1)), it.back(), it.forward(), it.reload(), it.dialog(true),
        it.upload(1, [""]), it.tabs(), it.open_tab(""), it.switch_tab(1), it.close_tab(1), it.close(),
        it.batch([Action::from(Back::new())]), it.run(Back::new()), it.handoff(""), it.handed_back(), it.resume(),
        it.pick(""), it.live_view(), it.events().next(),
        it.toolset().call("", Value::Null), it.toolset().answer(Shape::Mcp, &Value::Null),
    );
    spawn!(it = session.host();
        it.evaluate::<Value>(""), it.evaluate_with::<Value>("", 1), it.cdp("", Value::Null), it.url(), it.screenshot(),
        it.full_page_screenshot(), it.pdf(), it.state(), it.table(""), it.matches("", &[]),
        it.download(Duration::ZERO), it.adopt(""),
    );
    spawn!(it = session.seat(); it.take_over(), it.pick(), it.send(input), it.status_after(&it.status()));
    spawn!(it = session.toolset().for_vendor(Vendor::OpenAi); it.answer(&Value::Null));
    spawn!(it = invitation; it.watched());
    spawn!(it = json::Bridge::new(); it.call(""));
}

#[tokio::test]
async fn a_call_runs_in_a_task_from_deep_in_a_program() {
    let bench = Bench::with(builder()).await;
    let (session, page) = (bench.session.clone(), bench.site.page("<p>Deep"));
    let clicked = tokio::spawn(deep!(async move {
        session.open(page).await?;
        session.click(99).await
    }));
    assert_eq!(clicked.await.unwrap().unwrap_err().kind(), ErrorKind::NotFound);
}
