//! The reading rules, tested on saved pages.

mod files;
mod meaning;
mod nodes;
mod pages;
mod pdf;
mod properties;
mod recorded;
mod search;

use pagehand_dom_reader::{Dom, Markdown, Node};
use pagehand_sanitize::Secrets;

const URL: &str = "https://example.com/docs/page?q=1";

fn page(html: &str) -> Dom {
    Dom::from_html(html.as_bytes(), Some(URL)).unwrap()
}

fn read(html: &str) -> Markdown {
    Markdown::of(page(html).root(), &Secrets::none())
}

fn by_id<'a>(dom: &'a Dom, id: &str) -> Node<'a> {
    dom.nodes().find(|node| node.attribute("id") == Some(id)).unwrap()
}

fn secret(value: &str) -> Secrets {
    let mut secrets = Secrets::none();
    secrets.insert("key", value, ["example.com"]).unwrap();
    secrets
}
