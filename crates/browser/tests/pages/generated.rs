//! Properties of generated trees with nested hosts, slots and frames.

use pagehand::Target;
use pagehand_testing::Bench;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

/// Builds a tree, and reports its words as Chromium lays them out: those that have a box and are
/// visible, from top to bottom. It knows nothing of the flattened tree.
const PAGE: &str = r#"<body><script>
let count = 0;
const items = new Map();
function build(parent, page, node) {
  const put = (item) => items.set(page, [...items.get(page) ?? [], item]);
  if (node.kind == "text") {
    const text = parent.appendChild(page.createTextNode(` w${count++} `));
    return put(text);
  }
  const element = parent.appendChild(page.createElement({ host: "div" }[node.kind] ?? node.kind));
  element.id = `e${count++}`;
  element.style.cssText = `display:block;${node.style}`;
  if (node.slot) element.slot = node.slot;
  if (node.name) element.setAttribute("name", node.name);
  if (node.kind == "button") return build(element, page, { kind: "text" });
  if (node.kind == "iframe") {
    put(element);
    return node.children.forEach((child) => build(element.contentDocument.body, element.contentDocument, child));
  }
  if (node.kind == "host") {
    const root = element.attachShadow({ mode: "open" });
    node.shadow.forEach((child) => build(root, page, child));
  }
  node.children.forEach((child) => build(element, page, child));
}
function words(page) {
  const placed = (items.get(page) ?? []).flatMap((item) => {
    const range = page.createRange();
    if (item.data) range.setStart(item, 1), range.setEnd(item, 2);
    const [box] = (item.data ? range : item).getClientRects();
    const styled = item.data ? item.assignedSlot ?? item.parentElement ?? item.parentNode.host : item;
    return box && getComputedStyle(styled).visibility == "visible" ? [{ item, box }] : [];
  });
  placed.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
  return placed.flatMap(({ item }) => item.data?.trim() ?? words(item.contentDocument));
}
TREE.forEach((node) => build(document.body, document, node));
hit(words(document).join(" "));
</script>"#;

fn forest() -> impl Strategy<Value = Vec<Value>> {
    let slot_name = || prop::sample::select(vec!["", "", "a", "b"]);
    let style = prop::sample::select(vec![
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "display:none",
        "visibility:hidden",
        "visibility:visible",
    ]);
    let leaf = prop_oneof![
        3 => Just(json!({"kind": "text"})),
        1 => slot_name().prop_map(|slot| json!({"kind": "button", "slot": slot, "style": ""})),
        2 => slot_name().prop_map(|name| json!({"kind": "slot", "name": name, "style": "", "children": [{"kind": "text"}]})),
    ];
    let tree = leaf.prop_recursive(5, 60, 5, move |inner| {
        let kind = prop::sample::select(vec!["div", "host", "host", "host", "slot", "iframe"]);
        let nodes = || prop::collection::vec(inner.clone(), 1..5);
        (kind, slot_name(), slot_name(), style.clone(), nodes(), nodes()).prop_map(|(kind, slot, name, style, children, shadow)| {
            json!({"kind": kind, "slot": slot, "name": name, "style": style, "children": children, "shadow": shadow})
        })
    });
    prop::collection::vec(tree, 3..6)
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().filter(|word| word.starts_with('w')).collect()
}

#[tokio::test]
async fn the_walk_gives_what_chromium_renders_and_a_scope_gives_its_slice() {
    let bench = Bench::new().await;
    let mut runner = TestRunner::deterministic();
    let (mut all_words, mut slices) = (0, 0);
    for _ in 0..24 {
        let tree = json!(forest().new_tree(&mut runner).unwrap().current());
        bench.show(PAGE.replace("TREE", &tree.to_string())).await;
        let whole = bench.read().await;
        assert_eq!(words(&whole).join(" "), bench.site.take_hits().concat(), "{tree}");
        all_words += words(&whole).len();

        let full = bench.session.snapshot().await.unwrap();
        for id in (0..24).step_by(3) {
            let target = Target::selector(format!("#e{id}"));
            let Ok(part) = bench.session.read().target(target.clone()).await else { continue };
            let inside = words(part.markdown());
            assert!(
                format!("{} ", words(&whole).join(" ")).contains(&format!("{} ", inside.join(" "))),
                "#e{id} of {tree}"
            );
            let expected: Vec<_> =
                full.entries().iter().filter(|entry| inside.contains(&entry.name())).collect();
            let listed = bench.session.snapshot().target(target).await.unwrap();
            assert_eq!(
                listed.entries().iter().filter(|entry| entry.role() == "button").collect::<Vec<_>>(),
                expected,
                "#e{id} of {tree}"
            );
            slices += usize::from(!inside.is_empty());
        }
    }
    assert!(all_words > 150 && slices > 20, "the trees are too bare: {all_words} words, {slices} slices");
}
