use pagehand::action::{Click, Fill};
use pagehand::{ErrorKind, Notice, Output, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

#[test]
fn handles_and_results_can_cross_threads() {
    use pagehand::person::{Frames, Invitation, Picks, Seat};
    use pagehand::{Browser, Builder, Error, Event, Events, Question, Reply, Session, ToolCall, Toolset};
    use pagehand::{blocking, json};

    fn shared<T: Send + Sync + std::fmt::Debug + 'static>() {}
    shared::<(Browser, Builder, Session, Toolset, Events, Seat, Frames, Invitation)>();
    shared::<(blocking::Browser, blocking::Session, blocking::Toolset, blocking::Events, json::Bridge)>();
    shared::<(Error, Event, Question, Reply, ToolCall, Output, Picks, Notice)>();
}

#[tokio::test]
async fn every_option_is_within_reach_of_a_typed_call() {
    let bench = Bench::new().await;
    let links: String =
        (0..900).map(|n| format!("<a href=/file-{n}.{}>File</a> ", ["pdf", "txt"][n % 2])).collect();
    let button = "<button style=width:90px;height:40px ondblclick=hit('twice')>Go</button>";
    bench.show(format!("{button}<input aria-label=A><input aria-label=B><p>{links}")).await;
    let session = &bench.session;

    let first = session.links().regex(r"\.pdf$").await.unwrap();
    let rest = session.links().filter(".PDF").offset(first.next_offset().unwrap()).await.unwrap();
    assert_eq!(
        (first.total(), first.links().len() + rest.links().len(), rest.next_offset()),
        (450, 450, None)
    );

    let picture = session.screenshot().selector("button").marks(true).await.unwrap();
    assert!(picture.image().width() < 200 && picture.marks()[0].name() == "Go");
    let forms = session.forms().await.unwrap();
    assert_eq!(session.forms().offset(1).await.unwrap().entries(), &forms.entries()[1..]);

    let twice = Click::new(Target::text("Go")).count(2);
    assert!(!session.run(twice).await.unwrap().navigated());
    bench.saw(&["twice"]).await;
    let history = session.history().await.unwrap();
    assert_eq!(session.history().offset(history.total() - 1).await.unwrap().lines().len(), 1);

    let missing = bench.site.respond(Response::page("No such docket").status(404));
    let error = session.open(missing).await.unwrap().error_for_status().unwrap_err();
    assert!(error.kind() == ErrorKind::NavigationFailed && error.to_string().contains("No such docket"));
}

#[tokio::test]
async fn tabs_are_typed() {
    let bench = Bench::with(builder().tabs(true)).await;
    bench.show("<title>First</title>").await;
    let session = &bench.session;
    session.open_tab(bench.site.page("<title>Second</title>")).await.unwrap();
    let listed = session.tabs().await.unwrap();
    let [first, second] = listed.tabs() else { panic!("{listed}") };
    assert_eq!((first.title(), first.is_current(), second.is_current()), ("First", false, true));
    assert_eq!(session.switch_tab(first.number()).await.unwrap().title(), "First");
    assert_eq!(session.close_tab(first.number()).await.unwrap().title(), "Second");
    let last = session.close_tab(second.number()).await.unwrap();
    assert_eq!(last.to_string(), "The last tab is closed. Call browser_open.");
}

#[tokio::test]
async fn json_keeps_the_notices_of_outcomes_and_of_runs() {
    let bench = Bench::new().await;
    let page = |name| {
        format!("<label for=q>{name}</label><input id=q name=q><button onclick=alert('Saved')>Save</button>")
    };
    bench.show(page("Party")).await;
    let session = &bench.session;
    session.run(Fill::new(bench.ref_of("Party").await, "Acme")).await.unwrap();
    let alert = json!({"kind": "alert", "message": "Saved"});
    let clicked = Output::from(session.click(Target::text("Save")).await.unwrap()).to_json();
    assert_eq!((&clicked["kind"], &clicked["notices"]), (&json!("outcome"), &json!([alert])));

    let history = session.history().offset(1).await.unwrap();
    let steps = history.lines().iter().map(|line| serde_json::from_str::<pagehand::Step>(line).unwrap());
    bench.show(page("Party name")).await;
    let run = session.batch(steps).await.unwrap();
    assert!(matches!(run.notices(), [Notice::Healed(_), Notice::Alert(_)]), "{run}");
    let data = json!(run);
    assert_eq!((&data["notices"][0]["entry"]["name"], &data["notices"][1]), (&json!("Party name"), &alert));
    assert!(data["transcript"].as_str().unwrap().contains("step 2: click"));
}
