//! From a person's gestures to a procedure.

use pagehand_procedures::internal::demonstration::{
    Content, Demonstration, Element, Focus, Gesture, KeyUse, Outline, Stroke,
};
use pagehand_procedures::internal::limits;
use pagehand_procedures::{Locator, Modifier};
use pagehand_sanitize::{Secrets, Sensitivity};
use serde_json::json;

use crate::assert_invalid;

fn element(id: u64, role: &str, name: &str) -> Element {
    let mut locator = Locator::named(name);
    locator.role = role.to_owned();
    Element { id, locator, row_key: None }
}

fn with_attribute(mut element: Element, name: &str, value: &str) -> Element {
    element.locator.attributes.insert(name.to_owned(), value.to_owned());
    element
}

fn stroke(count: u8) -> Stroke {
    Stroke { count, ..Stroke::default() }
}

fn click(id: u64, name: &str) -> Gesture {
    Gesture::Click(element(id, "button", name), stroke(1))
}

fn typing(id: u64, name: &str, text: &str) -> Gesture {
    let (before, now) = (Content::Text(String::new()), Content::Text(text.to_owned()));
    Gesture::Enter { field: element(id, "textbox", name), before, now }
}

fn secret(id: u64, kind: Sensitivity, text: &str) -> Gesture {
    let (before, now) = (Content::Secret(kind, String::new()), Content::Secret(kind, text.to_owned()));
    Gesture::Enter { field: element(id, "textbox", "Key"), before, now }
}

fn toggle(field: Element, now: bool) -> Gesture {
    Gesture::Enter { field, before: Content::Checked(!now), now: Content::Checked(now) }
}

fn page(url: &str, controls: &[u64]) -> Outline {
    Outline { url: url.to_owned(), controls: controls.iter().copied().collect() }
}

/// Each gesture comes with the page as it stood before.
fn shown_on(gestures: impl IntoIterator<Item = (Outline, Gesture)>) -> Demonstration {
    let mut demonstration = Demonstration::default();
    for (page, gesture) in gestures {
        demonstration.see(page);
        demonstration.add(gesture);
    }
    demonstration.finish();
    demonstration
}

fn shown(gestures: impl IntoIterator<Item = Gesture>) -> Demonstration {
    shown_on(gestures.into_iter().map(|gesture| (Outline::default(), gesture)))
}

fn words(demonstration: &Demonstration) -> Vec<String> {
    demonstration.lines(&Secrets::none()).into_iter().map(|line| line.text).collect()
}

#[test]
fn what_was_typed_becomes_a_parameter_and_is_not_stored() {
    let options = |label: &str| Content::Options(vec![label.to_owned()]);
    let demonstration = shown([
        Gesture::Open("https://example.com/new".to_owned()),
        typing(1, "Title *", "Printer jams"),
        typing(2, "Title", "Tray two"),
        Gesture::Enter { field: element(3, "combobox", "Größe"), before: options("S"), now: options("XL") },
        click(4, "Save <<now>>"),
        Gesture::Answer { accept: true, text: Some("Because".to_owned()), is_optional: false },
    ]);
    let procedure = demonstration.procedure("report", "", &Secrets::none()).unwrap();
    let stored = json!(procedure).to_string();
    assert!(["Printer", "Tray", "Because"].iter().all(|typed| !stored.contains(typed)), "{stored}");
    let steps = json!(procedure.bind([("title", "A"), ("title_2", "B"), ("answer", "C")]).unwrap());
    assert_eq!(
        json!([
            steps[1]["value"],
            steps[2]["value"],
            steps[3]["options"],
            steps[4]["locator"]["name"],
            steps[5]["text"]
        ]),
        json!(["A", "B", ["XL"], "Save <<now>>", "C"])
    );
    assert_eq!(words(&demonstration)[3], r#"Choose <<größe>> ("XL") in combobox "Größe""#);
}

#[test]
fn a_correction_replaces_an_entry_unless_a_step_lies_between() {
    let radio = |id, name| toggle(with_attribute(element(id, "radio", name), "name", "size"), true);
    let urgent = |now| toggle(element(7, "checkbox", "Urgent"), now);
    let demonstration = shown([
        typing(1, "Name", "Adx"),
        typing(2, "Note", "oops"),
        typing(1, "Name", "Ada"),
        typing(2, "Note", ""),
        urgent(true),
        radio(5, "Small"),
        urgent(false),
        radio(6, "Large"),
        click(3, "Add"),
        typing(1, "Name", "Ben"),
    ]);
    assert_eq!(
        words(&demonstration),
        [
            r#"Fill textbox "Name" with <<name>>"#,
            r#"Check radio "Large""#,
            r#"Click button "Add""#,
            r#"Fill textbox "Name" with <<name_2>>"#
        ]
    );
    assert_eq!(demonstration.typed_texts().collect::<Vec<_>>(), ["Ben", "Ada"]);
}

#[test]
fn a_passive_click_stays_only_if_it_opened_or_closed_something() {
    let on_field = || Gesture::PassiveClick(Some(element(1, "textbox", "Due")), stroke(1));
    let on_nothing = || Gesture::PassiveClick(None, stroke(1));
    let (closed, open) = (|| page("/", &[1, 2]), || page("/", &[1, 2, 9]));
    let demonstration = shown_on([
        (closed(), on_nothing()),
        (closed(), on_field()),
        (open(), click(2, "Help")),
        (closed(), on_field()),
        (open(), click(9, "Today")),
        (open(), on_nothing()),
        (closed(), on_nothing()),
        (page("/next", &[]), on_field()),
    ]);
    let lines = words(&demonstration);
    assert_eq!(
        lines[..4],
        [r#"Click button "Help""#, r#"Click textbox "Due""#, r#"Click button "Today""#, "Press Escape"]
    );
    assert!(lines.len() == 5 && lines[4].contains("cannot be found again"), "{lines:?}");
}

#[test]
fn the_last_field_that_was_sent_can_be_checked_to_be_gone() {
    let entry = |id, name: &str| {
        let (before, now) = (Content::Text(String::new()), Content::Text("2030-06-15".to_owned()));
        Gesture::Enter { field: with_attribute(element(id, "textbox", "Due"), "name", name), before, now }
    };
    assert!(shown([entry(1, "due")]).last_sent_field().is_none());
    assert!(shown([entry(1, "a\"], b"), click(2, "Save")]).last_sent_field().is_none());

    let mut demonstration = shown([entry(1, "issue[due]"), click(2, "Save"), entry(3, "unsent")]);
    let (field, selector) = demonstration.last_sent_field().unwrap();
    demonstration.add(Gesture::Gone(field, selector));
    assert_eq!(words(&demonstration)[3], r#"Check that textbox "Due" is gone"#);
    let procedure = json!(demonstration.procedure("save", "", &Secrets::none()).unwrap());
    assert_eq!(
        procedure["steps"][3],
        json!({"action": "wait", "selector": "[name=\"issue[due]\"]", "gone": true})
    );
    assert_eq!(procedure["params"][0]["description"], r#"What to enter in textbox "Due", as YYYY-MM-DD."#);
}

#[test]
fn going_back_takes_back_a_link_and_no_button() {
    let link = Gesture::Click(with_attribute(element(1, "link", "Help"), "href", "/help"), stroke(1));
    let demonstration = shown_on([
        (page("/", &[]), link),
        (page("/help", &[]), Gesture::Back),
        (page("/", &[]), click(2, "Pay")),
        (page("/paid", &[]), Gesture::Back),
        (page("/", &[]), Gesture::Reload),
    ]);
    assert_eq!(words(&demonstration), [r#"Click button "Pay""#, "Go back", "Reload"]);
}

#[test]
fn a_double_click_is_one_step_and_files_go_to_what_was_clicked() {
    let demonstration = shown([
        click(1, "Row"),
        Gesture::Click(element(1, "button", "Row"), stroke(2)),
        Gesture::PassiveClick(Some(element(2, "file", "Scan")), stroke(1)),
        Gesture::Upload,
    ]);
    assert_eq!(words(&demonstration), [r#"Double-click button "Row""#, r#"Upload <<file>> to file "Scan""#]);
    let procedure = demonstration.procedure("scan", "", &Secrets::none()).unwrap();
    assert_eq!(json!(procedure.bind([("file", "a.pdf")]).unwrap())[1]["paths"], json!(["a.pdf"]));
}

#[test]
fn a_secret_is_a_placeholder_wherever_it_shows_even_without_its_step() {
    let mut secrets = Secrets::none();
    secrets.insert("bank", "tr0ub4dor", ["example.com"]).unwrap();
    let mut demonstration = shown([
        secret(1, Sensitivity::Password, "wrong-horse"),
        secret(2, Sensitivity::Password, "right-horse"),
        secret(3, Sensitivity::Password, "right-horse"),
        secret(4, Sensitivity::Password, "tr0ub4dor"),
        secret(5, Sensitivity::OneTimeCode, "481516"),
        typing(6, "Note", "4111 1111 1111 1111"),
        typing(7, "User", "right-horse"),
        click(8, "Forget wrong-horse"),
    ]);
    demonstration.remove(demonstration.lines(&secrets)[0].id);
    let procedure = demonstration.procedure("sign in", "", &secrets).unwrap();
    let values: Vec<_> = procedure.steps().iter().filter_map(|step| step["value"].as_str()).collect();
    assert_eq!(values, ["$password", "$password", "$bank", "$code", "$card", "$password"]);
    let all = json!([procedure, demonstration.lines(&secrets)]).to_string();
    assert!(["horse", "tr0ub4dor", "481516", "4111"].iter().all(|secret| !all.contains(secret)), "{all}");
    assert!(demonstration.procedure("right-horse", "", &secrets).is_err());
}

#[test]
fn a_target_that_repeats_what_was_typed_follows_the_parameter() {
    let mut delete = element(3, "button", "Delete");
    (delete.locator.context, delete.row_key) = ("INV-204 Acme".to_owned(), Some("inv-204".to_owned()));
    let demonstration = shown([
        typing(1, "Search", "inv-204"),
        Gesture::Click(element(2, "link", "INV-204"), stroke(1)),
        Gesture::Click(delete, stroke(1)),
        click(4, "INV-204"),
    ]);
    assert_eq!(
        words(&demonstration)[1..],
        ["Click link <<search>>", r#"Click button "Delete" in <<search>>"#, r#"Click button "INV-204""#]
    );
    let procedure = demonstration.procedure("delete", "", &Secrets::none()).unwrap();
    let steps = json!(procedure.bind([("search", "INV-7")]).unwrap());
    assert_eq!([&steps[1]["locator"]["name"], &steps[2]["locator"]["context"]], ["INV-7", "INV-7"]);
}

#[test]
fn a_gap_and_the_limit_are_declared_and_must_be_removed() {
    let mut demonstration = shown([click(1, "A"), Gesture::Gap("A drag."), Gesture::Gap("A drag.")]);
    assert_invalid(demonstration.procedure("a", "", &Secrets::none()), "Step 2 cannot be replayed");
    demonstration.remove(demonstration.lines(&Secrets::none())[1].id);
    assert_eq!(demonstration.procedure("a", "", &Secrets::none()).unwrap().steps().len(), 1);

    let lines = shown((0..300).map(|id| click(id, "More"))).lines(&Secrets::none());
    assert!(lines.len() == limits::STEPS + 1 && lines[limits::STEPS].is_gap);
}

#[test]
fn a_key_is_an_edit_a_command_or_nothing_and_a_character_is_never_a_step() {
    let command = |chord: &str| KeyUse::Command(chord.to_owned());
    let (control, alt_graph) = (&[Modifier::Control][..], &[Modifier::Alt, Modifier::Control][..]);
    for (key, held, focus, expected) in [
        ("a", &[][..], Focus::Line, KeyUse::Edit),
        ("@", alt_graph, Focus::Line, KeyUse::Edit),
        ("z", control, Focus::Field, KeyUse::Edit),
        ("Enter", &[], Focus::Field, KeyUse::Edit),
        ("Enter", &[], Focus::Line, command("Enter")),
        ("Enter", control, Focus::Field, command("Control+Enter")),
        ("Enter", &[], Focus::Number, command("Enter")),
        ("ArrowUp", &[], Focus::Number, KeyUse::Edit),
        ("s", control, Focus::Field, command("Control+s")),
        ("Escape", &[], Focus::Page, command("Escape")),
        ("ArrowDown", &[], Focus::Control, command("ArrowDown")),
        (" ", &[], Focus::Control, command("Space")),
        (" ", &[], Focus::Toggle, KeyUse::Flip),
        (" ", &[], Focus::Page, KeyUse::Ignored),
        ("Tab", &[], Focus::Line, KeyUse::Ignored),
        ("c", control, Focus::Page, KeyUse::Ignored),
        ("NoSuchKey", &[], Focus::Page, KeyUse::Ignored),
        ("p", &[], Focus::Page, KeyUse::Loose),
        ("@", alt_graph, Focus::Control, KeyUse::Loose),
    ] {
        assert_eq!(KeyUse::of(key, held, focus), expected, "{key:?} in {focus:?}");
    }
}
