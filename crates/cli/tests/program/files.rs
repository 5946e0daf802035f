//! The paths and files that the command line names.

use std::os::unix::fs::PermissionsExt;

use crate::home::{Home, PROGRAM};

const PROCEDURE: &str = r#"{"name": "pause", "steps": [{"action": "wait", "ms": 1}]}"#;

#[test]
fn a_tilde_is_the_home_folder_in_a_flag_a_variable_and_an_argument() {
    let home = Home::new();
    std::fs::create_dir(home.path("ana")).unwrap();
    home.write("ana/p.json", PROCEDURE);
    for (flags, folder) in [(&["--data-dir", "~/flag"][..], "ana/flag"), (&[], "ana/variable")] {
        let mut command = home.command(&["procedures", "import", "~/p.json"]);
        command.args(flags).env("HOME", home.path("ana")).env("PAGEHAND_DATA_DIR", "~/variable");
        assert!(command.output().unwrap().status.success());
        assert!(home.path(folder).join("procedures.sqlite").exists() && !home.path("~").exists());
    }
}

#[test]
fn an_export_that_fails_or_is_empty_leaves_the_earlier_file() {
    let home = Home::new();
    let export = ["procedures", "export", "--output", "link.json"];
    let earlier = || std::fs::read_to_string(home.path("backup.json")).unwrap();
    home.write("backup.json", PROCEDURE);
    std::fs::set_permissions(home.path("backup.json"), std::fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("backup.json", home.path("link.json")).unwrap();
    assert!(home.fails(&export, 1).contains("No procedure is stored"));

    let long = "x".repeat(400_000);
    home.write(
        "long.json",
        format!(r#"{{"name": "long", "steps": [{{"action": "fill", "text": "a", "value": "{long}"}}]}}"#),
    );
    home.ok(&["procedures", "import", "long.json"]);
    // The limit on a file's size stands in for a disk that fills up.
    let limited = r#"trap '' XFSZ; ulimit -f 200; exec "$0" "$@""#;
    let failed = home.other("sh").args(["-c", limited, PROGRAM]).args(export).output().unwrap();
    assert!(String::from_utf8_lossy(&failed.stderr).contains("Cannot write link.json"), "{failed:?}");
    assert_eq!(earlier(), PROCEDURE);
    let mut names = std::fs::read_dir(home.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.to_string_lossy().ends_with(".tmp")));

    home.ok(&export);
    assert!(earlier().contains(&long) && home.path("link.json").is_symlink());
    assert_eq!(std::fs::metadata(home.path("backup.json")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_xhtml_file_is_read_past_its_empty_elements() {
    let home = Home::new();
    let head = r#"<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head>"#;
    home.write("one.xhtml", format!("{head}<body><p>Call me <![CDATA[Ishmael]]></p></body></html>"));
    assert!(home.ok(&["read", "one.xhtml", "--raw"]).contains("Call me Ishmael"));
    assert!(home.fails(&["read", "two.xhtml"], 2).contains("Cannot read two.xhtml"));
}
