//! The tasks in Gitea, judged through its API. None changes what another looks at.

use std::collections::BTreeSet;

use pagehand_benches::tool::Kind;
use regex::Regex;
use serde_json::{Value, json};

use super::{REPOSITORY, record};
use crate::step::Target;
use crate::{Task, expect_equal};

pub const ALL: &[Task] = &[NEW_ISSUE, CLOSE_ISSUE, URGENT_ISSUES, MILESTONE, NEW_FILE, MERGE];

const NEW_ISSUE: Task = Task {
    name: "gitea-new-issue",
    path: "/mira/greenhouse/issues/new",
    prompt: r#"Create an issue with the title "Door sticks" and the comment "Only after rain."
        Among the labels, give it "hardware"."#,
    script: |agent| {
        let [title, comment, labels, create] = agent.find([
            ("textbox", "Title"),
            ("textbox", "Leave a comment"),
            ("combobox", "Labels"),
            ("button", "Create Issue"),
        ])?;
        agent.fill(&title, "Door sticks");
        agent.fill(&comment, "Only after rain.");
        agent.choose(&labels, "hardware");
        agent.click(&create);
        agent.wait_for("Door sticks");
        Ok(None)
    },
    check: |server, _| {
        let issue = titled(&record(server, "issues?limit=50")?, "Door sticks");
        let found = json!([issue["body"], each(&issue["labels"], "name")]);
        expect_equal(found, json!(["Only after rain.", ["hardware"]]))
    },
};

const CLOSE_ISSUE: Task = Task {
    name: "gitea-close-issue",
    path: "/mira/greenhouse/issues",
    prompt: r#"Search for the issue "Vent rattles", and close it with the comment "Tightened the hinge.""#,
    script: |agent| {
        let [search] = agent.find([("searchbox", "Search")])?;
        agent.submit(&search, "Vent rattles");
        agent.wait_for("Vent rattles");
        agent.click(&Target::text("Vent rattles"));
        let close = if agent.kind() == Kind::Pagehand {
            // Typing renames the button, and pagehand refuses a ref whose name has changed.
            let [comment] = agent.find([("textbox", "Leave a comment")])?;
            agent.fill(&comment, "Tightened the hinge.");
            let [close] = agent.find([("button", "Close with Comment")])?;
            close
        } else {
            let [comment, close] = agent.find([("textbox", "Leave a comment"), ("button", "Close Issue")])?;
            agent.fill(&comment, "Tightened the hinge.");
            close
        };
        agent.click(&close);
        agent.wait_for("Tightened the hinge.");
        Ok(None)
    },
    check: |server, _| {
        let issue = titled(&record(server, "issues?state=closed")?, "Vent rattles");
        let number = issue["number"].as_u64().ok_or("the issue is not closed")?;
        let comments = record(server, &format!("issues/{number}/comments"))?;
        expect_equal(each(&comments, "body"), vec![json!("Tightened the hinge.")])
    },
};

const URGENT_ISSUES: Task = Task {
    name: "gitea-urgent-issues",
    path: "/mira/greenhouse/issues",
    prompt: r#"Which open issues have the label "urgent"? Give their numbers, as in #1."#,
    script: |agent| {
        let [label] = agent.find([("link", "urgent")])?;
        agent.click(&label);
        let (numbers, text) = (Regex::new(r"#(\d+)\b")?, agent.read_all("#")?);
        let found = numbers.captures_iter(text).filter_map(|found| found[1].parse().ok());
        Ok(Some(format!("{:?}", found.collect::<BTreeSet<u64>>())))
    },
    check: |server, answer| {
        let numbers = each(&record(server, "issues?labels=urgent")?, "number");
        let numbers: BTreeSet<_> = numbers.iter().filter_map(Value::as_u64).collect();
        expect_equal(answer, Some(&format!("{numbers:?}")))
    },
};

const MILESTONE: Task = Task {
    name: "gitea-milestone",
    path: "/mira/greenhouse/milestones/new",
    prompt: r#"Create a milestone with the title "Frost ready", the Due Date 2031-10-15 and the description
        "All heaters tested.""#,
    script: |agent| {
        let [title, description, create] =
            agent.find([("textbox", "Title"), ("textbox", "Description"), ("button", "Create Milestone")])?;

        if agent.kind() == Kind::AgentBrowser {
            // Its `fill` and `type` leave a date field empty, but single keys work.
            let [month] = agent.find([("spinbutton", "Month")])?;
            agent.click(&month);
            for key in "10152031".chars() {
                agent.press(&key.to_string());
            }
        } else {
            agent.fill(&Target::label("Due Date"), "2031-10-15");
        }
        agent.fill(&title, "Frost ready");
        agent.fill(&description, "All heaters tested.");
        agent.click(&create);
        agent.wait_for("Frost ready");
        Ok(None)
    },
    check: |server, _| {
        let milestone = titled(&record(server, "milestones")?, "Frost ready");
        let day = milestone["due_on"].as_str().and_then(|time| time.get(..10));
        expect_equal(json!([day, milestone["description"]]), json!(["2031-10-15", "All heaters tested."]))
    },
};

const ZONES: &str = "zones:\n  east:\n    minutes: 12\n  west:\n    minutes: 8\n";

const NEW_FILE: Task = Task {
    name: "gitea-new-file",
    path: "/mira/greenhouse/_new/main",
    prompt: "In the editor, commit a file with the name zones.yaml and this content:\n\
        zones:\n  east:\n    minutes: 12\n  west:\n    minutes: 8\n",
    script: |agent| {
        let [name, editor, commit] = agent.find([
            ("textbox", "Name your file"),
            ("textbox", "Editor content"),
            ("button", "Commit Changes"),
        ])?;
        agent.fill(&name, "zones.yaml");
        if agent.kind() == Kind::Playwright {
            // It cannot write to the clipboard, so the text is cut from a plain field.
            agent.fill(&Target::control("textbox", "Add an optional"), ZONES);
            agent.press("Control+a");
            agent.press("Control+x");
            agent.fill(&editor, "");
            agent.press("Control+v");
        } else {
            agent.paste(&editor, ZONES);
        }
        agent.click(&commit);
        agent.wait_for("zones.yaml");
        Ok(None)
    },
    check: |server, _| {
        let content = server.request("GET", &format!("{REPOSITORY}/raw/zones.yaml"), "")?;
        expect_equal(content.replace("\r\n", "\n").as_str(), ZONES)
    },
};

const MERGE: Task = Task {
    name: "gitea-merge",
    path: "/mira/greenhouse/pulls",
    prompt: r#"Merge the pull request "Water at dawn" with a merge commit, so that it shows as Merged."#,
    script: |agent| {
        agent.click(&Target::text("Water at dawn"));
        // The first button opens a form, which has another of the same name.
        for _ in 0..2 {
            let [merge] = agent.find([("button", "Create merge commit")])?;
            agent.click(&merge);
        }
        agent.wait_for("Merged");
        Ok(None)
    },
    check: |server, _| {
        let pull = titled(&record(server, "pulls?state=all")?, "Water at dawn");
        expect_equal(&pull["merged"], &json!(true))
    },
};

/// The record of a list that has this title, or null.
fn titled(list: &Value, title: &str) -> Value {
    list.as_array().into_iter().flatten().find(|record| record["title"] == title).cloned().unwrap_or_default()
}

/// One field of each record of a list.
fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().into_iter().flatten().map(|record| record[field].clone()).collect()
}
