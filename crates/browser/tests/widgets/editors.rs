//! Editors that keep their document apart from the DOM: Monaco, CodeMirror and Draft.js.

use std::time::Duration;

use pagehand::ErrorKind::{Ambiguous, NotFound, NotOperable, Timeout};
use pagehand_testing::builder;
use serde_json::{Value, json};

use crate::page::Page;

/// Typed key by key, this would gain indentation and closing brackets.
const CODE: &str =
    "function greet(names) {\n  if (names[0]) {\n\treturn [\"Zoë 👋\", '{'];\n  }\n\n}\ngreet(";

const POST: &str = "First block\nSecond block\nThird block";

/// A code editor that opens with [`long_program`], indents new lines and closes brackets.
struct Editor {
    page: &'static str,
    name: &'static str,
    /// The selector of its third line, as first drawn.
    third_line: &'static str,
    editors_on_page: usize,
}

impl Editor {
    async fn open(&self) -> Page {
        Page::open(self.page, "Ready").await
    }
}

/// Makes a module with one test for each rule of code editors.
macro_rules! code_editor {
    ($module:ident, $editor:expr) => {
        code_editor!(
            $module,
            $editor,
            is_listed_as_one_editable_entry,
            fill_gives_exactly_the_code,
            fill_on_one_line_keeps_the_others,
            write_adds_at_the_end,
            write_replaces_words_that_are_not_drawn,
            write_selects_words_that_are_not_drawn,
            write_changes_nothing_without_a_single_match
        );
    };
    ($module:ident, $editor:expr, $($rule:ident),+) => {
        mod $module {
            use super::Editor;

            $(
                #[tokio::test]
                async fn $rule() {
                    super::$rule($editor).await;
                }
            )+
        }
    };
}

code_editor!(
    monaco_textarea,
    Editor {
        page: "monaco",
        name: "Classic",
        third_line: "#Classic .view-line:nth-child(3)",
        editors_on_page: 2
    }
);
code_editor!(
    monaco_edit_context,
    Editor {
        page: "monaco",
        name: "Modern",
        third_line: "#Modern .view-line:nth-child(3)",
        editors_on_page: 2
    }
);
code_editor!(
    codemirror,
    Editor { page: "codemirror", name: "Source", third_line: ".cm-line:nth-child(3)", editors_on_page: 1 }
);
code_editor!(
    codemirror_5,
    Editor {
        page: "codemirror5",
        name: "Source",
        third_line: ".CodeMirror-code > :nth-child(3) pre",
        editors_on_page: 1
    }
);

async fn is_listed_as_one_editable_entry(editor: Editor) {
    let page = editor.open().await;
    let list = page.list().await;
    assert_eq!(list.matches("] textbox ").count(), editor.editors_on_page, "{list}");
    let entry = format!(r#"textbox "{}" value="let item1 = 1;"#, editor.name);
    assert_eq!(list.matches(&entry).count(), 1, "{entry} in:\n{list}");
    assert!(!list.contains("readonly"), "{list}");

    let reference = page.ref_of(editor.name).await;
    page.ok("fill", json!({"ref": reference, "value": "let only = 1;"})).await;
    page.holds_document(editor.name, "let only = 1;").await;
    let list = page.list().await;
    assert!(list.contains(&format!(r#"textbox "{}" value="let only = 1;""#, editor.name)), "{list}");
}

async fn fill_gives_exactly_the_code(editor: Editor) {
    let page = editor.open().await;
    let longer_than_the_view = [CODE; 30].join("\n");
    for code in [CODE, "f(", "{\n}", "", "  indented\n", longer_than_the_view.as_str()] {
        page.fill(editor.name, code).await;
        page.holds_document(editor.name, code).await;
    }
}

async fn fill_on_one_line_keeps_the_others(editor: Editor) {
    let page = editor.open().await;
    let arguments = json!({"selector": editor.third_line, "value": "let third = 0;"});
    fill_changes_one_line_or_none(&page, editor.name, arguments, &long_program(), "let item3 = 3;").await;
}

async fn write_adds_at_the_end(editor: Editor) {
    let page = editor.open().await;
    page.ok("write", json!({"text": editor.name, "value": "\n// The end"})).await;
    page.holds_document(editor.name, &format!("{}\n// The end", long_program())).await;
    page.ok("write", json!({"value": " of it"})).await;
    page.holds_document(editor.name, &format!("{}\n// The end of it", long_program())).await;
}

async fn write_replaces_words_that_are_not_drawn(editor: Editor) {
    let page = editor.open().await;
    let mut expected = long_program();
    // The first words lie far below the drawn lines, and the second then lie far above them.
    for (over, value) in [("item987 = 987", "below = 0"), ("item456 = 456", "above = 0")] {
        assert!(!page.read().await.contains(over), "{over} is drawn already");
        page.ok("write", json!({"text": editor.name, "over": over, "value": value})).await;
        expected = expected.replace(over, value);
        page.holds_document(editor.name, &expected).await;
    }
}

async fn write_selects_words_that_are_not_drawn(editor: Editor) {
    let page = editor.open().await;
    let reply = page.ok("write", json!({"text": editor.name, "over": "item750 = 750"})).await;
    page.holds(&format!("{} selection", editor.name), "item750 = 750").await;
    page.holds_document(editor.name, &long_program()).await;
    assert!(reply.contains("item750 = 750"), "{reply}");
}

async fn write_changes_nothing_without_a_single_match(editor: Editor) {
    let page = editor.open().await;
    for (over, kind) in [("let", Ambiguous), ("item5001", NotFound)] {
        page.refused("write", json!({"text": editor.name, "over": over, "value": "x"}), kind).await;
        page.holds_document(editor.name, &long_program()).await;
    }
}

#[tokio::test]
async fn draft_holds_exactly_what_is_filled_in() {
    let page = Page::open("draft", "Third block").await;
    for text in ["New text", CODE, "", "x"] {
        page.fill("Post", text).await;
        page.holds("Post", text).await;
    }
}

#[tokio::test]
async fn draft_takes_writing_at_the_end_and_over_words() {
    let page = Page::open("draft", "Third block").await;
    page.ok("write", json!({"text": "Post", "value": " goes on\nFourth block"})).await;
    page.holds("Post", format!("{POST} goes on\nFourth block")).await;
    page.holds("blocks", 4).await;
    page.ok("write", json!({"text": "Post", "over": "Second", "value": "Middle"})).await;
    page.holds("Post", "First block\nMiddle block\nThird block goes on\nFourth block").await;
}

#[tokio::test]
async fn words_too_far_down_a_slow_editor_are_given_up_and_the_page_is_kept() {
    let page = Page::open_with(builder().timeout(Duration::from_secs(10)), "codemirror", "Ready").await;
    // The 300 pages to the words would take half a minute.
    let slow = "addEventListener('keydown', ({ key }) => {
        for (const start = Date.now(); key === 'PageDown' && Date.now() < start + 100; );
    }, true)";
    page.session.host().evaluate::<()>(slow).await.unwrap();
    let arguments = json!({"text": "Source", "over": "item4999 = 4999", "value": "last = 0"});
    let reply = page.refused("write", arguments, Timeout).await;
    assert!(!reply.contains("closed"), "{reply}");
    page.ok("write", json!({"text": "Source", "over": "item3 = 3;", "value": "third = 0;"})).await;
    page.holds_document("Source", &long_program().replace("item3 = 3;", "third = 0;")).await;
}

#[tokio::test]
async fn fill_on_one_block_of_draft_keeps_the_others() {
    let page = Page::open("draft", "Third block").await;
    let arguments = json!({"text": "Second block", "value": "Middle"});
    fill_changes_one_line_or_none(&page, "Post", arguments, POST, "Second block").await;
}

/// A `fill` of one line may replace that line or be refused, as long as its reply says which.
async fn fill_changes_one_line_or_none(
    page: &Page,
    name: &str,
    arguments: Value,
    document: &str,
    line: &str,
) {
    let replaced = document.replace(line, arguments["value"].as_str().expect("the value is a string"));
    let reply = page.call("fill", arguments).await;
    if let Some(kind) = reply.error() {
        assert_eq!(kind, NotOperable, "{reply}");
        page.holds_document(name, document).await;
    } else {
        page.holds_document(name, &replaced).await;
    }
}

/// The text of `LONG_PROGRAM` in `pages/data.js`.
fn long_program() -> String {
    (1..=5000).map(|line| format!("let item{line} = {line};")).collect::<Vec<_>>().join("\n")
}
