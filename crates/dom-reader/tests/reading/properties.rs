//! What holds for every page.

use pagehand_dom_reader::{Markdown, links};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{page, read, secret};

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "<p>", "</p>", "<div>", "</div>", "<h2>", "</h2>", "<ul>", "<ol>", "<li>", "</li>", "</ul>", "<dt>", "<dd>",
    "<blockquote>", "</blockquote>", "<table>", "<tr>", "<td>", "<td rowspan=2 colspan=2>", "<caption>",
    "</table>", "<div role=grid>", "<div role=row>", "<div role=cell>", "<div role=listitem>", "<pre>", "</pre>",
    "<code>", "</code>", "<s>", "</s>", "<a href=/a>", "</a>", "<br>", "<hr>", "<canvas></canvas>",
    "<input type=checkbox>", "<span style=white-space:pre>", "</span>", " ", "\n", "|", "`", "# ", "日本語", "👩‍👩‍👧",
    "\u{200b}", "[unread:", "word ", "<sup>", "</sup>", "<sub>", "<div contenteditable>", "<b>", "<i>", "</b>",
];

/// Elements that can stand inside a word.
const INLINE: &[&str] = &[
    "",
    "<b>",
    "</b>",
    "<code>",
    "</code>",
    "<s>",
    "</s>",
    "<sup>",
    "</sup>",
    "<sub>",
    "<a href=/a>",
    "</a>",
    "<i hidden>x</i>",
    "\u{200b}",
];

fn soup() -> impl Strategy<Value = String> {
    vec(select(MARKUP), 0..60).prop_map(|parts| format!("<body>{}", parts.concat()))
}

/// A node of a page with shadow trees. Slots and slotted nodes name a slot by its number.
#[derive(Clone, Debug)]
enum Tree {
    Word(u8),
    Hidden(u8, Vec<Tree>),
    Slot { slot: u8, name: u8, fallback: Vec<Tree> },
    Host { slot: u8, shadow: Vec<Tree>, light: Vec<Tree> },
}

fn tree() -> impl Strategy<Value = Tree> {
    (0..3u8).prop_map(Tree::Word).prop_recursive(5, 60, 4, |inner| {
        let some = || vec(inner.clone(), 0..4);
        prop_oneof![
            1 => (0..3u8, some()).prop_map(|(slot, inside)| Tree::Hidden(slot, inside)),
            4 => (0..3u8, 0..3u8, some()).prop_map(|(slot, name, fallback)| Tree::Slot { slot, name, fallback }),
            4 => (0..3u8, some(), some()).prop_map(|(slot, shadow, light)| Tree::Host { slot, shadow, light }),
        ]
    })
}

/// The slot that a node asks for, and the words that it shows.
type Rendered = (u8, Vec<String>);

/// Writes the markup of `trees`, and works out what each shows. `light` is what the slots of this
/// scope have yet to take.
fn author(trees: &[Tree], light: &mut Vec<Rendered>, html: &mut String) -> Vec<Rendered> {
    let words = |nodes: Vec<Rendered>| nodes.into_iter().flat_map(|(_, words)| words).collect::<Vec<_>>();
    let one = |tree: &Tree| match tree {
        Tree::Word(slot) => {
            let word = format!("w{}", html.len());
            html.push_str(&format!("<p slot=s{slot}>{word}</p>"));
            (*slot, vec![word])
        }
        Tree::Hidden(slot, inside) => {
            html.push_str(&format!("<div hidden slot=s{slot}>"));
            author(inside, light, html);
            html.push_str("</div>");
            (*slot, Vec::new())
        }
        Tree::Slot { slot, name, fallback } => {
            let assigned: Vec<_> = light.extract_if(.., |(wanted, _)| wanted == name).collect();
            html.push_str(&format!("<slot slot=s{slot} name=s{name}>"));
            let fallback = author(fallback, light, html);
            html.push_str("</slot>");
            (*slot, words(if assigned.is_empty() { fallback } else { assigned }))
        }
        Tree::Host { slot, shadow, light: children } => {
            html.push_str(&format!("<div slot=s{slot}>"));
            let mut children = author(children, light, html);
            html.push_str("<template shadowrootmode=open>");
            let shown = author(shadow, &mut children, html);
            html.push_str("</template></div>");
            (*slot, words(shown))
        }
    };
    trees.iter().map(one).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunks_join_to_the_whole(html in soup(), limit in 1..40usize, needle in select(&["word", "語", "`"][..])) {
        for whole in [read(&html), read(&html).find(needle)] {
            let (mut joined, mut next) = (String::new(), Some(0));
            while let Some(offset) = next {
                let chunk = whole.chunk(offset, limit).unwrap();
                prop_assert!(chunk.text().chars().count() <= limit && chunk.next_offset() != next);
                prop_assert_eq!(chunk.offset(), joined.chars().count());
                joined.push_str(chunk.text());
                next = chunk.next_offset();
            }
            prop_assert_eq!(joined, whole.as_str());
        }
    }

    #[test]
    fn structure_loses_no_word_and_forges_no_notice(html in soup()) {
        let whole = read(&html);
        prop_assert_eq!(whole.as_str().matches("word").count(), html.matches("word").count());
        prop_assert_eq!(whole.find("word").as_str().matches("word").count(), html.matches("word").count());
        prop_assert_eq!(whole.as_str().matches("[unread:").count(), whole.gaps().len());
    }

    #[test]
    fn each_visible_word_appears_once_in_rendered_order(trees in vec(tree(), 1..4)) {
        let mut html = String::from("<body>");
        let shown = author(&trees, &mut Vec::new(), &mut html);
        let expected: Vec<_> = shown.into_iter().flat_map(|(_, words)| words).collect();
        let text = read(&html);
        prop_assert_eq!(text.as_str().split_whitespace().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn no_output_holds_a_secret(before in soup(), joints in vec(select(INLINE), 6), after in soup()) {
        let split: String = "QZJXVK".chars().zip(joints).map(|(letter, joint)| format!("{letter}{joint}")).collect();
        let echoes = "<img alt=QZJXVK><input value=QZJXVK><a href=/QZJXVK>QZJXVK</a><iframe src=/QZJXVK></iframe>";
        let (dom, secrets) = (page(&format!("{before}<span>{echoes} {split}{after}")), secret("QZJXVK"));
        let links = links(dom.root(), &secrets);
        let listed = links.iter().map(|link| format!("{link:?}"));
        for output in listed.chain([Markdown::of(dom.root(), &secrets).to_string()]) {
            let letters: String = output.chars().filter(|&c| "QZJXVK".contains(c)).collect();
            prop_assert!(!letters.contains("QZJXVK"), "{}", output);
        }
    }
}
