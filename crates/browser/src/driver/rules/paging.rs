//! Whether a repeat's `next` has led to a page that the repeat has not been on.

use std::hash::{DefaultHasher, Hash, Hasher};

use pagehand_dom_reader::{Dom, Node};

/// What tells one page of results from another. How far it is scrolled does not.
#[derive(Clone, Debug)]
pub(crate) struct PageDigest {
    address: String,
    content: u64,
    /// The content without its digits, which a clock or a timing in the footer changes at each load.
    wording: u64,
}

impl PageDigest {
    pub(crate) fn of(page: &Dom) -> Self {
        let (mut content, mut wording) = (DefaultHasher::new(), DefaultHasher::new());
        let address = page.url().split('#').next().unwrap_or_default();
        let own = without_digits(address);
        // Past the last page a server may repeat it, with only the pager's links counting on.
        let is_no_pager = |link: &&str| without_digits(link.split('#').next().unwrap_or_default()) != own;
        let parts_of = |node: Node<'_>| {
            let link = node.attribute("href").filter(is_no_pager);
            let parts = [Some(node.text()), node.value(), node.attribute("src"), node.attribute("alt"), link];
            parts.into_iter().flatten().collect::<String>()
        };
        for part in page.root().descendants(|_| true).map(parts_of).filter(|part| !part.trim().is_empty()) {
            part.hash(&mut content);
            without_digits(&part).hash(&mut wording);
        }
        Self { address: address.to_owned(), content: content.finish(), wording: wording.finish() }
    }

    /// Whether this is `earlier` again. With `followed_link`, its address alone chose what the server sent.
    pub(crate) fn repeats(&self, earlier: &Self, followed_link: bool) -> bool {
        self.content == earlier.content
            || (followed_link && self.address == earlier.address && self.wording == earlier.wording)
    }
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

#[cfg(test)]
mod tests {
    use pagehand_dom_reader::Capture;
    use serde_json::json;

    use super::*;

    fn page(number: u32, text: &str, link: &str) -> PageDigest {
        let nodes = json!([
            [-1, 17, 0, format!("https://a.test/?page={number}")],
            [0, 0, 0, "a", {"a": ["href", format!("https://a.test/{link}")]}],
            [1, 16, 0, text],
        ]);
        let answer = json!({"ok": {"title": "", "nodes": nodes, "subjects": [], "limits": [], "lastKey": 0}});
        PageDigest::of(Capture::decode(&answer.to_string()).unwrap().dom())
    }

    #[test]
    fn a_page_is_known_by_its_content_or_by_the_link_that_led_to_it() {
        let earlier = page(2, "Row 2", "?page=3");
        assert!(page(3, "Row 2", "?page=4").repeats(&earlier, true));
        assert!(!page(3, "Row 3", "?page=4").repeats(&earlier, true));
        assert!(page(2, "Row 9", "?page=3").repeats(&earlier, true));
        assert!(!page(2, "Row 9", "?page=3").repeats(&earlier, false));
        assert!(!page(3, "Download", "files/8").repeats(&page(2, "Download", "files/7"), true));
    }
}
