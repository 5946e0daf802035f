//! Roles, names, visibility, gaps and links.

use pagehand_dom_reader::internal::LinkFilter;
use pagehand_dom_reader::{Gap, links};
use pagehand_sanitize::{ErrorKind, Secrets, Sensitivity};

use crate::{by_id, page, secret};

#[test]
fn roles_and_names() {
    let dom = page(include_str!("roles.html"));
    let cases: Vec<_> = dom.nodes().filter_map(|node| Some((node, node.attribute("data-testid")?))).collect();
    assert!(cases.len() > 50);
    for (node, expected) in cases {
        assert_eq!(format!("{}: {}", node.role(), node.name()).trim_end(), expected);
    }
}

#[test]
fn long_text_stops_early() {
    let dom = page(&format!("<button id=b>{}</button>", "<b>longword</b> ".repeat(2_000)));
    assert!((2_000..=2_001).contains(&by_id(&dom, "b").name().len()));
    assert!((1_010..=1_011).contains(&by_id(&dom, "b").visible_text(10).len()));
}

#[test]
fn only_what_the_eye_sees_is_shown() {
    let dom = page(
        "<div id=all><p aria-hidden=true id=yes1>a</p><details><summary id=yes2>b</summary><p id=no1>x</details>
         <p style=visibility:hidden id=no2>x<b style=visibility:visible id=yes3>c</b></p>
         <p style=opacity:0><b id=no3>x</b></p><input value=x><input type=submit value=d>
         <div><template shadowrootmode=open><slot name=s><b id=no4>x</b></slot></template>
         <b slot=s id=yes4>e</b><b id=no5>x</b></div></div>",
    );
    for node in dom.nodes() {
        if let Some(id) = node.attribute("id") {
            assert_eq!(node.is_shown(), !id.starts_with("no"), "{id}");
        }
    }
    assert_eq!(by_id(&dom, "all").visible_text(100), "a b c d e");
}

#[test]
fn a_sensitive_editor_gives_no_text_to_anything() {
    let dom = page(
        "<label id=l>Password <div id=e contenteditable aria-labelledby=l><a id=a href=/><b id=b>x</b></a></div></label>
         <button id=by aria-labelledby='e b'></button>",
    );
    assert_eq!(by_id(&dom, "e").sensitivity(), Some(Sensitivity::Password));
    assert_eq!(by_id(&dom, "e").name(), "Password");
    assert_eq!(by_id(&dom, "l").visible_text(100), "Password");
    for id in ["a", "b", "by"] {
        assert_eq!(by_id(&dom, id).name() + &by_id(&dom, id).visible_text(100), "", "{id}");
    }
}

#[test]
fn gaps_are_those_of_shown_nodes_and_then_the_limits() {
    let mut dom =
        page("<video></video><canvas hidden></canvas><iframe src='//a:b@pay.test/card?t=1'></iframe>");
    dom.declare("a limit");
    dom.declare("a limit");
    let gaps = dom.gaps(&Secrets::none());
    let reasons: Vec<_> = gaps.iter().map(Gap::reason).collect();
    assert_eq!(reasons, ["video", "cross-origin frame https://pay.test/card", "a limit"]);
}

#[test]
fn links_are_absolute_clean_and_filtered() {
    let dom = page(
        "<base href=/files/><a href=a.pdf>Report</a><a href=a.pdf>Report</a><a href=x hidden>No</a>
         <a href=javascript:go()>No</a><a href=b?q=hunter2><img alt='Page hunter2'></a>",
    );
    let all = links(dom.root(), &secret("hunter2"));
    let pairs: Vec<_> = all.iter().map(|link| (link.url(), link.text())).collect();
    assert_eq!(
        pairs,
        [("https://example.com/files/a.pdf", "Report"), ("https://example.com/files/b?q=$key", "Page $key")]
    );
    let kept = |substring, regex| {
        let filter = LinkFilter::new(substring, regex).unwrap();
        all.iter().map(|link| filter.matches(link)).collect::<Vec<_>>()
    };
    assert_eq!(kept(Some("PAGE"), None), [false, true]);
    assert_eq!(kept(None, Some(r"\.pdf$")), [true, false]);
    assert_eq!(kept(Some("page"), Some("pdf")), [false, false]);
    for wrong in ["(", r"(\w{500}){500}"] {
        assert_eq!(LinkFilter::new(None, Some(wrong)).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

/// The collector's `parseRole` is tested on the same cases.
#[test]
fn the_role_attribute_gives_its_first_known_token() {
    let cases: Vec<(String, String)> = serde_json::from_str(include_str!("role-attributes.json")).unwrap();
    for (attribute, role) in cases {
        let dom = page(&format!("<p id=a role='{attribute}'>Text"));
        let expected = if role.is_empty() { "paragraph" } else { &role };
        assert_eq!(by_id(&dom, "a").role(), expected, "{attribute:?}");
    }
}
