//! The commands that read pages and run procedures.

use pagehand_testing::{Response, Site};
use serde_json::{Value, json};

use crate::home::Home;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_saved_page_is_read_with_no_browser() {
    let home = Home::new();
    home.write("a page.HTM", utf16("<H1>Größe</H1>\n<P hidden>no<P>yes<script>1</script>"));
    let text = home.ok(&["read", "a page.HTM", "--raw", "--chrome", "absent"]);
    assert!(text.starts_with("# Größe\n\nyes\n\n[unread: "), "{text}");
    assert!(home.fails(&["read", "missing.html"], 2).contains("missing.html"));
}

#[test]
fn a_page_is_read_listed_and_pictured() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page(format!("<h1>Long</h1><button>Go</button><p>{}<p>end", "word ".repeat(9000)));
    assert!(home.ok(&["read", &url]).contains("\nend\n</untrusted-page "));
    let listed: Value = serde_json::from_str(&home.ok(&["snapshot", &url, "--json"])).unwrap();
    assert_eq!((&listed["entries"][0]["name"], &listed["total"]), (&json!("Go"), &json!(1)));
    assert!(home.ok(&["screenshot", &url, "--marks"]).ends_with("screenshot-1.png\n"));
    assert!(std::fs::read(home.path("screenshot-1.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(home.fails(&["read", &site.respond(Response::page("Gone").status(404))], 1).contains("404"));
    assert!(
        home.fails(&["read", &url, "--policy", "standard", "--json"], 1)
            .starts_with(r#"{"error":{"code":"denied""#)
    );
}

#[test]
fn procedures_are_run_imported_exported_and_deleted() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.route("/", |request| Response::page(format!("<p id=r>Found {}", request.query["q"])));
    let steps = json!([{"url": format!("{url}?q=<<q|url>>"), "action": "open"}, {"action": "read", "selector": "#r"}]);
    home.write("p.json", utf16(&format!("{:#}", json!({"steps": steps, "params": [{"name": "q", "default": 7}], "name": "find", "description": "Finds."}))));
    assert!(home.ok(&["run", "p.json", "--param", "q=a=b&c"]).contains("Found a=b&c"));
    assert!(home.fails(&["run", "p.json", "--param", "p=1"], 2).contains("\"p\""));

    home.ok(&["procedures", "import", "p.json"]);
    assert_eq!(home.json(&["run", "find"]).0["readings"], json!(["Found 7"]));
    let exported = home.ok(&["procedures", "export"]);
    home.write("all.json", &exported);
    home.ok(&["procedures", "delete", "find"]);
    home.fails(&["procedures", "show", "find"], 1);
    home.ok(&["procedures", "import", "all.json"]);
    assert_eq!(home.ok(&["procedures", "export"]), exported);
    let listed = home.ok(&["procedures", "list"]);
    assert_eq!(
        listed.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["find", "127.0.0.1", "q", "1", "ok", "Finds."]
    );
    home.write("shown.json", home.ok(&["procedures", "show", "find"]));
    home.ok(&["procedures", "import", "shown.json", "--replace"]);

    home.write("broken.json", "{\n  \"name\": \"x\",\n  oops\n}");
    assert!(home.fails(&["run", "broken.json"], 2).contains("line 3"));
}

#[test]
fn a_broken_secrets_file_never_shows_a_value() {
    let home = Home::new();
    for broken in [
        r#"{"password": "hunter2"}"#,
        r#"{"password": {"value": hunter2}}"#,
        r#"{"password": {"value": "x", "hosts": "hunter2 !"}}"#,
    ] {
        home.write("secrets.json", utf16(broken));
        let said = home.fails(&["mcp", "--secrets", "secrets.json"], 2);
        assert!(said.contains("secrets.json") && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn a_procedure_is_shown_exported_and_imported_without_the_secrets_that_are_known() {
    let home = Home::new();
    home.write("secrets.json", r#"{"password": {"value": "hunter2", "hosts": "example.com"}}"#);
    let steps = json!([{"action": "fill", "text": "Password", "value": "hunter2"}]);
    home.write(
        "p.json",
        json!({"name": "login", "description": "With hunter2.", "steps": steps}).to_string(),
    );
    home.ok(&["procedures", "import", "p.json"]);
    let with_secrets =
        |command: &[&str]| home.ok(&[&["procedures"], command, &["--secrets", "secrets.json"]].concat());
    let mut shown =
        [&["list"][..], &["list", "--json"], &["show", "login"], &["export"]].map(with_secrets).to_vec();
    with_secrets(&["import", "p.json", "--replace"]);
    shown.push(home.ok(&["procedures", "export"]));
    for text in shown {
        assert!(text.contains("With $password.") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
fn a_file_is_never_taken_for_a_host() {
    let home = Home::new();
    home.write("saved.html", "<button>Go</button>");
    for command in ["snapshot", "screenshot", "pick"] {
        assert!(home.fails(&[command, "saved.html"], 2).contains("pagehand read"));
    }
}

#[test]
fn a_run_as_json_says_that_a_target_was_healed() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("<a href=# onclick=hit('found')>Find ›</a>");
    let recorded = json!({"role": "button", "name": "Find"});
    let steps = json!([{"action": "open", "url": url}, {"action": "click", "locator": recorded}]);
    home.write("p.json", json!({"name": "find", "description": "Finds.", "steps": steps}).to_string());
    let (result, _) = home.json(&["run", "p.json"]);
    assert_eq!(site.take_hits(), ["found"]);
    let notice = &result["notices"][0];
    assert!(notice["kind"] == "healed" && notice["entry"]["name"] == "Find ›", "{result}");
}
