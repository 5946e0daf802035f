//! Widgets that listen to keys: a terminal, a slider, date fields in sections, and codes in boxes.

use pagehand::ErrorKind::SensitiveField;
use pagehand::Secrets;
use pagehand_testing::builder;
use serde_json::json;

use crate::page::Page;

const CODE: &str = "493817";

#[tokio::test]
async fn a_terminal_gets_a_filled_command_once() {
    commands_arrive_once("fill").await;
}

#[tokio::test]
async fn a_terminal_gets_a_written_command_once() {
    commands_arrive_once("write").await;
}

async fn commands_arrive_once(tool: &str) {
    let page = Page::open("terminal", "Ready").await;
    let long = format!("echo {}", ["Zoë's (long) argument"; 20].join(" "));
    let mut commands = Vec::new();
    for command in ["ls -l", "grep 'A b' *.txt | wc", long.as_str()] {
        page.ok(tool, json!({"text": "Terminal input", "value": command, "submit": true})).await;
        commands.push(command);
        page.holds("shell", json!({"commands": commands, "line": ""})).await;
    }
    page.ok(tool, json!({"text": "Terminal input", "value": "pwd"})).await;
    page.holds("shell", json!({"commands": commands, "line": "pwd"})).await;
}

#[tokio::test]
async fn react_aria_hears_the_end_of_a_slide() {
    let page = Page::open("aria", "Volume").await;
    for volume in [65, 100, 0, 5] {
        page.fill("Volume", &volume.to_string()).await;
        page.holds("Volume", volume).await;
        page.holds("Volume at the end", volume).await;
    }
}

#[tokio::test]
async fn react_aria_takes_a_date() {
    date_sections("aria", "year, Arrival").await;
}

#[tokio::test]
async fn mui_takes_a_date() {
    date_sections("mui", "Year").await;
}

async fn date_sections(name: &str, year: &str) {
    let page = Page::open(name, "Arrival").await;
    for (value, date) in [("03/15/2027", "2027-03-15"), ("12252028", "2028-12-25")] {
        page.fill("Arrival", value).await;
        page.holds("Arrival", date).await;
    }
    page.fill(year, "2030").await;
    page.holds("Arrival", "2030-12-25").await;
}

#[tokio::test]
async fn a_code_goes_into_every_box() {
    let page = Page::open("codes", "Ready").await;
    for (target, name) in [("Ticket 1", "Ticket"), ("Voucher", "Voucher")] {
        for code in [CODE, "205561"] {
            page.fill(target, code).await;
            page.holds(name, code).await;
        }
    }
}

#[tokio::test]
async fn a_one_time_code_goes_into_every_box_only_as_a_secret() {
    let page = codes_with_secret().await;
    for (target, name) in [("Sign-in 1", "Sign-in"), ("Confirmation", "Confirmation")] {
        for tool in ["fill", "write"] {
            page.refused(tool, json!({"text": target, "value": "205561"}), SensitiveField).await;
            page.holds(name, "").await;
        }
        page.fill(target, "$code").await;
        page.holds(name, CODE).await;
    }
}

#[tokio::test]
async fn boxes_do_not_spell_out_a_secret() {
    let page = codes_with_secret().await;
    for (target, name) in [("Sign-in 1", "Sign-in"), ("Confirmation", "Confirmation"), ("Ticket 1", "Ticket")]
    {
        let reply = page.fill(target, "$code").await;
        page.holds(name, CODE).await;
        for text in [reply, page.list().await, page.read().await] {
            let joined: String = text.split_whitespace().collect();
            assert!(!joined.contains(CODE), "{text}");
            assert!(CODE.chars().all(|digit| !text.contains(&format!(r#"value="{digit}""#))), "{text}");
        }
    }
}

async fn codes_with_secret() -> Page {
    let mut secrets = Secrets::none();
    secrets.insert("code", CODE, ["127.0.0.1"]).unwrap();
    secrets.set_fields("code", pagehand::SecretFields::Any).unwrap();
    Page::open_with(builder().secrets(secrets), "codes", "Ready").await
}
