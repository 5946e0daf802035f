//! The tasks in JupyterLab, judged by its files. Each has a workspace of its own, and so no tabs of another.

use super::SETTINGS;
use crate::step::Target;
use crate::{Task, expect_equal};

/// The notebook is last, because it stays unsaved, and the page would then ask before it is left.
pub const ALL: &[Task] = &[EDIT_FILE, RENAME_FILE, TERMINAL, RUN_NOTEBOOK];

const RUN_NOTEBOOK: Task = Task {
    name: "jupyter-run-notebook",
    path: "/lab/workspaces/run/tree/harvest.ipynb",
    prompt: r#"When the status bar says "(ipykernel) | Idle", choose "Run All Cells" in the "Run" menu.
        What is the Total weight?"#,
    script: |agent| {
        agent.wait_for("(ipykernel) | Idle");
        agent.click(&Target::control("menuitem", "Run"));
        agent.click(&Target::text("Run All Cells"));
        agent.wait_for("Total weight");
        agent.answer("Total weight", r"(\d+) kg").map(Some)
    },
    check: |server, answer| expect_equal(answer, Some(&server.read("weight")?)),
};

const EDIT_FILE: Task = Task {
    name: "jupyter-edit-file",
    path: "/lab/workspaces/edit/tree/climate.toml",
    prompt: r#"Add "fan_starts_at = 30" at the end of the file, below heater_starts_at, and save it."#,
    script: |agent| {
        agent.wait_for("heater_starts_at");
        let [editor] = agent.find([("textbox", "")])?;
        agent.append(&editor, "fan_starts_at = 30");
        agent.press("Control+s");
        Ok(None)
    },
    check: |server, _| {
        expect_equal(server.read("files/climate.toml")?, format!("{SETTINGS}fan_starts_at = 30"))
    },
};

const RENAME_FILE: Task = Task {
    name: "jupyter-rename-file",
    path: "/lab/workspaces/rename",
    prompt: "Rename draft.txt to sowing.txt, by its context menu.",
    script: |agent| {
        agent.wait_for("draft.txt");
        agent.right_click(&Target::text("draft.txt"));
        agent.click(&Target::control("menuitem", "Rename"));
        let [name] = agent.find([("textbox", "")])?;
        agent.submit(&name, "sowing.txt");
        agent.wait_for("sowing.txt");
        Ok(None)
    },
    check: |server, _| {
        let exists = |name| server.path(name).exists();
        expect_equal([exists("files/draft.txt"), exists("files/sowing.txt")], [false, true])
    },
};

const TERMINAL: Task = Task {
    name: "jupyter-terminal",
    path: "/lab/workspaces/terminal",
    prompt: r#"Click the "Terminal" button beside "Text File", and run: echo watered > ~/done"#,
    script: |agent| {
        agent.wait_for("Text File");
        agent.click(&Target::control("button", "Terminal"));
        let [input] = agent.find([("textbox", "Terminal input")])?;
        agent.submit(&input, "echo watered > ~/done");
        Ok(None)
    },
    check: |server, _| expect_equal(server.read("done")?.as_str(), "watered\n"),
};
