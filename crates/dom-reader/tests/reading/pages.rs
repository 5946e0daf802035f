//! Whole pages against the Markdown that is kept beside them.

use pagehand_dom_reader::Markdown;
use pagehand_sanitize::Secrets;

use crate::{by_id, page, read, secret};

macro_rules! pages {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let text = read(include_str!(concat!("../pages/", stringify!($name), ".html"))).to_string();
            assert!(!text.contains("UNSEEN") && !text.contains("SECRET"), "{text}");
            insta::with_settings!(
                { snapshot_path => "../pages", prepend_module_to_snapshot => false, omit_expression => true },
                { insta::assert_snapshot!(stringify!($name), text) }
            );
        }
    )*};
}

pages!(broken, code, composed, fields, hidden, links, lists, prose, tables);

#[test]
fn a_part_is_read_with_what_is_around_it_in_mind() {
    let dom = page(
        "<div hidden><p id=hidden>a</p></div><div style=opacity:0><p id=faint>b</p></div>
         <pre><code id=code>c\n  d</code></pre><table><tr id=row><td>e<td>f</table>
         <div contenteditable aria-label=Password><p id=secret>g</p></div>",
    );
    let part = |id| Markdown::of(by_id(&dom, id), &Secrets::none()).to_string();
    assert_eq!(part("hidden"), "");
    assert_eq!(part("faint"), "[unread: transparent text]");
    assert_eq!(part("code"), "```\nc\n  d\n```");
    assert_eq!(part("row"), "| e | f |\n|---|---|");
    assert_eq!(part("secret"), "");
}

#[test]
fn a_short_secret_leaves_our_marks_alone() {
    let dom = page("<ol><li>a 1 b</ol><input type=checkbox checked><canvas></canvas>");
    let masked = |value| Markdown::of(dom.root(), &secret(value)).to_string();
    assert_eq!(masked("1"), "1. a $key b\n\n[x] [unread: canvas]");
    assert_eq!(masked("x"), "1. a 1 b\n\n[x] [unread: canvas]");
    assert_eq!(masked("canvas"), "1. a 1 b\n\n[x] [unread: canvas]");
}

#[test]
fn a_link_inside_a_secret_moves_out_of_it() {
    let dom = page("<a href=/a>first</a> hun<a href=/b>ter2</a> <code>last</code>");
    assert_eq!(
        Markdown::of(dom.root(), &secret("hunter2")).as_str(),
        "[https://example.com/a] first $key `last` [https://example.com/b]"
    );
}

#[test]
fn depth_overflows_nothing() {
    let cases = [("<span>", 5_000), ("<blockquote><ul><li>", 300), ("<table><tr><td>", 1_250)];
    for (open, times) in cases {
        let dom = page(&format!("<button id=top>{}bottom", open.repeat(times)));
        let text = Markdown::of(dom.root(), &Secrets::none()).to_string();
        assert!(text.ends_with("bottom") && text.len() < 50, "{text}");
        assert_eq!(by_id(&dom, "top").visible_text(10), "bottom");
        assert!(by_id(&dom, "top").name().len() <= "bottom".len());
        assert!(dom.nodes().last().unwrap().is_shown());
    }
}
