//! A tab that shows a PDF.

use pagehand::ErrorKind;
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

fn pdf(words: &str) -> String {
    let content = format!("BT /F 18 Tf 40 100 Td ({words}) Tj ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        &format!("<</Length {}>>stream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!(
        "{file}xref\n0 6\n0000000000 65535 f \n{table}trailer<</Size 6/Root 1 0 R>>\nstartxref\n{start}\n%%EOF"
    )
}

#[tokio::test]
async fn a_pdf_is_read_in_chunks_and_saved_once() {
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench::whole(builder().download_dir(folder.path())).await;
    bench.site.route("/bill.pdf", |_| {
        Response::of("application/pdf", pdf("Total due 412"))
            .header("Content-Security-Policy", "default-src 'none'")
    });
    bench.show("<a href=/bill.pdf>March</a>").await;
    let reply = bench.ok("click", json!({"text": "March"})).await;
    assert!(reply.contains("Total due 412") && reply.contains("saved as"), "{reply}");
    assert_eq!(bench.read().await, "## PDF page 1 of 1\n\nTotal due 412");
    assert_eq!(bench.session.read().offset(20).limit(6).await.unwrap().markdown(), "Total ");
    assert_eq!(std::fs::read_to_string(folder.path().join("bill.pdf")).unwrap(), pdf("Total due 412"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn a_pdf_that_answers_a_form_or_may_not_be_cached_is_asked_for_once() {
    let bench = Bench::new().await;
    bench.site.route("/posted", |_| Response::of("application/pdf", pdf("Receipt")));
    bench.site.route("/once", |_| {
        Response::of("application/pdf", pdf("Ticket")).header("Cache-Control", "no-store")
    });
    let made = format!(
        "window.open(window.URL.createObjectURL(new Blob([`{}`], {{ type: 'application/pdf' }})))",
        pdf("Made")
    );
    for (button, words) in [("Post", "Receipt"), ("Once", "Ticket"), ("Make", "Made")] {
        bench
            .show(format!(
                "<form method=post action=/posted><button>Post</button></form><a href=/once#page=1>Once</a>
                 <button onclick=\"{made}\">Make</button>"
            ))
            .await;
        if bench.is_extension() && button == "Make" {
            // Chrome takes the tab from an extension as its viewer opens. The agent is told, and goes on in another.
            let mut replies = bench.call("click", json!({"text": button})).await.to_string();
            for _ in 0..50 {
                if !replies.contains("shows a PDF") {
                    replies += bench.call("wait", json!({"ms": 100})).await.text();
                }
            }
            assert!(replies.contains("shows a PDF"), "{replies}");
            assert!(bench.show("<p>Going on").await.contains("Going on"));
            continue;
        }
        bench.ok("click", json!({"text": button})).await;
        assert!(bench.read().await.ends_with(words), "{button}");
    }
    let requests = bench.site.requests();
    assert_eq!(requests.iter().filter(|request| ["/posted", "/once"].contains(&&*request.path)).count(), 2);
}

#[tokio::test]
async fn a_pdf_that_is_not_read_is_still_called_one() {
    let bench = Bench::new().await;
    let damaged = bench.site.respond(Response::of("application/pdf", "%PDF-1.4"));
    assert!(bench.ok("open", json!({"url": damaged})).await.contains("[unread: PDF]"));
    assert!(bench.refused("read", json!({}), ErrorKind::InvalidInput).await.contains("The PDF is damaged"));
    assert!(bench.list().await.contains("[unread: PDF]"));

    let file = bench.site.respond(Response::of("application/pdf", pdf("Framed")));
    bench.show(format!("<iframe src={file}></iframe>")).await;
    let text = bench.read().await;
    assert!(text.starts_with("[unread: PDF http") && text.contains(&file), "{text}");
}

#[tokio::test]
async fn a_picture_of_a_pdf_is_blanked_unless_it_is_known_to_hold_no_secret() {
    let mut secrets = pagehand::Secrets::none();
    secrets.insert("password", "tr0ub4dor", ["127.0.0.1"]).unwrap();
    let bench = Bench::with(builder().secrets(secrets)).await;
    let [plain, telling] = ["Total due", "Yours is tr0ub4dor"]
        .map(|words| bench.site.respond(Response::of("application/pdf", pdf(words))));
    let embedded = bench.site.page(format!("<embed src={plain} type=application/pdf>"));
    for (url, is_blanked) in [(plain, false), (telling, true), (embedded, true)] {
        bench.session.open(&url).await.unwrap();
        assert_eq!(bench.ok("screenshot", json!({})).await.contains("blanked whole"), is_blanked, "{url}");
    }
}
