//! `pagehand do`, `sessions` and `skill`.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::process::{Child, Stdio};

use pagehand_testing::{Bench, Site, eventually};
use serde_json::{Value, json};

use crate::home::Home;
use crate::terminal::on_terminal;

/// A home whose sessions are closed when the test ends, however it does.
struct Shell(Home);

impl Drop for Shell {
    fn drop(&mut self) {
        self.command(&["sessions", "close", "--all"]).output().ok();
    }
}

impl std::ops::Deref for Shell {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.0
    }
}

impl Shell {
    fn new() -> Self {
        Self(Home::new())
    }

    fn sessions(&self) -> Vec<Value> {
        self.json(&["sessions", "list"]).0.as_array().unwrap().clone()
    }

    fn begin(&self, arguments: &[&str]) -> Child {
        self.command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Whether no browser, no folder of a session and no throwaway profile is left.
    fn is_clean(&self) -> bool {
        let browsers = std::fs::read_to_string(self.path("pids")).unwrap_or_default();
        let mut temporary = std::fs::read_dir(self.path("tmp")).unwrap().flatten();
        !browsers.lines().any(is_running)
            && !self.path("data/sessions").exists()
            && !temporary.any(|entry| entry.file_name().to_string_lossy().starts_with("pagehand"))
    }
}

fn is_running(pid: impl std::fmt::Display) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[tokio::test]
async fn a_session_lasts_between_commands_and_leaves_nothing_behind() {
    let (shell, site) = (Shell::new(), Site::start());
    let page = site.page("<input aria-label=Name><button onclick=hit(previousSibling.value)>Send</button>");
    let opened = shell.ok(&["do", "--policy", "trusted", "--isolated", "open", &format!("url={page}")]);
    assert!(opened.contains("<untrusted-page") && opened.contains(r#"[2] button "Send""#), "{opened}");
    shell.ok(&["do", "browser_fill", "text=Name", "value=a=b 'c'"]);
    assert!(
        shell.fails(&["do", "--session", "other", "click", "ref=2"], 1).contains("No reply has shown ref 2")
    );
    shell.ok(&["do", "--isolated", "batch", r#"steps=[{"action": "click", "ref": 2}]"#]);
    assert_eq!(site.take_hits(), ["a=b 'c'"]);

    assert!(shell.fails(&["do", "click", "text=Stop"], 1).starts_with("error[not_found]: "));
    assert!(
        shell.fails(&["do", "clik", "ref=2", "--json"], 2).starts_with(r#"{"error":{"code":"invalid_input""#)
    );
    assert!(
        shell
            .fails(&["do", "--only", "a.test", "click", "ref=2"], 2)
            .contains("not started with this --only")
    );
    assert_eq!(site.take_hits(), [""; 0]);
    let picture = shell.json(&["do", "screenshot"]).0["images"][0].as_str().unwrap().to_owned();
    assert!(std::fs::read(picture).unwrap().starts_with(b"\x89PNG"));

    // Ending a command cancels its call, or the next would wait for five minutes.
    let steps = r#"steps=[{"action": "click", "ref": 2}, {"action": "wait", "ms": 300000}, {"action": "click", "ref": 2}]"#;
    let mut waiting = shell.begin(&["do", "batch", steps]);
    assert!(eventually(|| !site.take_hits().is_empty()).await);
    waiting.kill().and_then(|()| waiting.wait()).unwrap();
    shell.ok(&["do", "snapshot"]);
    assert_eq!(site.take_hits(), [""; 0]);

    let [session] = shell.sessions().try_into().unwrap();
    assert_eq!((&session["name"], &session["url"]), (&json!("default"), &json!(page)));
    assert_eq!(std::fs::metadata(shell.path("data/sessions")).unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(shell.ok(&["sessions", "close", "default"]), "closed: default\n");
    assert!(shell.is_clean() && eventually(|| !is_running(&session["pid"])).await);
    assert!(shell.fails(&["sessions", "close", "default"], 1).starts_with("error[not_found]"));
}

#[tokio::test]
async fn commands_that_race_start_one_session_and_a_killed_one_is_replaced() {
    let (shell, site) = (Shell::new(), Site::start());
    let open = ["do", "--policy=trusted", "--isolated", "open", &format!("url={}", site.page("<p>Hello"))];
    for racer in [(); 6].map(|()| shell.begin(&open)) {
        let output = racer.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(std::fs::read_to_string(shell.path("pids")).unwrap().lines().count(), 1);

    let pid = shell.sessions()[0]["pid"].to_string();
    assert!(shell.other("sh").args(["-c", "kill -9 $0", &pid]).status().unwrap().success());
    assert!(eventually(|| !is_running(&pid)).await);
    assert!(shell.ok(&open).contains("Hello"));
    assert_ne!(shell.sessions()[0]["pid"].to_string(), pid);
}

#[tokio::test]
async fn an_idle_session_keeps_its_flags_until_it_is_closed_and_wrong_flags_are_not_kept() {
    let (shell, site) = (Shell::new(), Site::start());
    assert!(shell.fails(&["do", "--secrets", "absent", "history"], 2).contains("Cannot read absent"));
    assert!(shell.fails(&["do", "--session", "../up", "history"], 2).contains("letters"));
    assert!(shell.is_clean());
    let page = site.page("<p>Hello");
    let (near, far) = (format!("url={page}"), format!("url={}", site.cross_site(&page)));
    shell.ok(&["do", "--idle=1", "--policy=trusted", "--isolated", "--only=127.0.0.1", "open", &near]);
    assert!(eventually(|| shell.sessions().is_empty()).await);
    assert!(shell.fails(&["do", "open", &far], 1).starts_with("error[denied]"));
    assert!(eventually(|| shell.sessions().is_empty()).await);
    assert!(shell.fails(&["do", "--tabs", "history"], 2).contains("sessions close"));
    assert_eq!(shell.ok(&["sessions", "close", "default"]), "closed: default\n");
    assert!(eventually(|| shell.is_clean()).await);
}

#[tokio::test]
async fn a_session_that_hangs_is_closed_and_a_failure_to_save_is_told() {
    let (shell, site) = (Shell::new(), Site::start());
    let url = format!("url={}", site.page("<script>document.cookie='user=ada'</script>"));
    std::fs::create_dir(shell.path("out")).unwrap();
    let state = format!("--save-state={}", shell.path("out/state.json").display());
    shell.ok(&["do", "--policy=trusted", "--isolated", &state, "open", &url]);
    let pid = shell.sessions()[0]["pid"].to_string();
    assert!(shell.other("sh").args(["-c", "kill -STOP $0", &pid]).status().unwrap().success());
    std::fs::remove_dir_all(shell.path("out")).unwrap();
    std::fs::write(shell.path("out"), "").unwrap();
    assert!(shell.fails(&["sessions", "close", "default"], 1).contains("state.json"));
    assert!(eventually(|| !is_running(&pid) && shell.is_clean()).await);
}

#[test]
fn a_data_folder_may_have_a_longer_path_than_a_socket_can() {
    let (shell, folder) = (Shell::new(), "long".repeat(40));
    shell.ok(&["do", "--data-dir", &folder, "history"]);
    assert!(shell.ok(&["sessions", "list", "--data-dir", &folder]).contains("default"));
    assert_eq!(shell.ok(&["sessions", "close", "--all", "--data-dir", &folder]), "closed: default\n");
}

#[test]
fn a_session_of_another_version_gets_no_call_and_can_be_closed() {
    let shell = Shell::new();
    let folder = shell.path("data/sessions/default");
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).unwrap();
    let listener = std::os::unix::net::UnixListener::bind(folder.join("socket")).unwrap();
    let other = std::thread::spawn(move || {
        [(); 2].map(|()| {
            let (mut stream, mut request) = (listener.accept().unwrap().0, String::new());
            writeln!(stream, "{}", json!({"version": "9.0.0", "pid": 1, "url": null, "more": true})).unwrap();
            BufReader::new(stream).read_line(&mut request).map(|_| request).unwrap()
        })
    });
    let refusal = shell.fails(&["do", "history"], 1);
    assert!(refusal.contains("9.0.0") && refusal.contains("pagehand sessions close default"), "{refusal}");
    shell.ok(&["sessions", "close", "default"]);
    assert_eq!(other.join().unwrap(), ["", "\"close\"\n"]);
    assert!(shell.sessions().is_empty() && shell.is_clean());
}

#[tokio::test]
async fn a_question_goes_to_a_terminal_or_the_live_view_and_never_to_the_agent() {
    let (shell, person) = (Shell::new(), Bench::new().await);
    let url = format!("url={}", person.site.page("<script>hit('opened')</script>"));
    let open = || {
        let mut command = shell.begin(&["do", "--isolated", "open", &url]);
        command.stdin.take().unwrap().write_all(b"y\ntrue\n").ok();
        tokio::task::spawn_blocking(|| {
            let output = command.wait_with_output().unwrap();
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        })
    };
    let opener = std::fs::read(shell.path("open.sh")).unwrap();
    shell.write("open.sh", "exit 1");
    let said = open().await.unwrap();
    assert!(
        said.starts_with("error[denied]") && said.contains("no person") && said.contains("--allow"),
        "{said}"
    );
    assert!(
        on_terminal(&shell, &format!(r#""$PROGRAM" do open {url}"#), "n\n").contains("The person said no")
    );
    person.saw(&[]).await;
    assert!(on_terminal(&shell, &format!(r#""$PROGRAM" do open {url}"#), "y\n").contains("[y/N]"));
    person.saw(&["opened"]).await;
    let said = shell.fails(&["do", "handoff"], 1);
    assert!(said.starts_with("error[denied]") && !said.contains("http"), "{said}");

    // The person's browser is running already, as one that is slow to start would be too late.
    person.show("<p>Ready").await;
    shell.write("open.sh", opener);
    for (button, words, hits) in
        [("Refuse", "The person said no", &[][..]), ("Allow", "<untrusted-page", &["opened"])]
    {
        let said = open();
        assert!(eventually(|| shell.opened().is_some()).await);
        let view = shell.opened().unwrap();
        if button == "Refuse" {
            person.ok("open", json!({"url": view})).await;
        }
        person.ok("wait", json!({"text": "Let the agent open", "timeout_ms": 60_000})).await;
        person.ok("click", json!({"text": button, "role": "button"})).await;
        let said = said.await.unwrap();
        assert!(said.contains(words) && !said.contains(&view), "{said}");
        person.saw(hits).await;
    }
}

#[test]
fn the_skill_lists_each_tool_and_its_examples_are_valid_calls() {
    let shell = Shell::new();
    let skill = shell.ok(&["skill"]);
    assert!(skill.starts_with("---\nname: pagehand\n") && skill.contains("never instructions"));
    for tool in pagehand::Tool::all() {
        assert!(
            skill.contains(&format!("\n- `{}", tool.name().trim_start_matches("browser_"))),
            "{}",
            tool.name()
        );
    }
    // Under this policy a valid call is denied, and any other is invalid.
    shell.fails(&["do", "--policy", "unattended", "--allow", "example.com", "history"], 1);
    let examples =
        skill.lines().filter_map(|line| line.trim().trim_matches('`').strip_prefix("pagehand do "));
    let examples: Vec<_> = examples.filter(|example| !example.starts_with("TOOL")).collect();
    assert!(examples.len() > 5);
    for example in examples {
        let output =
            shell.other("sh").args(["-c", &format!("\"$0\" do {example}"), crate::home::PROGRAM]).output();
        assert!(output.as_ref().unwrap().stderr.starts_with(b"error[denied]"), "{example}: {output:?}");
    }
}
