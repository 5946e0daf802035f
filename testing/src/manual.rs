//! Makes doctests of the Rust samples in the README and in `docs/`.

macro_rules! pages {
    ($($module:ident: $file:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $file))]
            mod $module {}
        )*

        #[cfg(test)]
        const PAGES: &[&str] = &[$($file),*];
    };
}

pages! {
    readme: "README.md",
    desktop: "docs/desktop.md",
    guide: "docs/guide.md",
    harnesses: "docs/harnesses.md",
    person: "docs/person.md",
    scraper: "docs/scraper.md",
    sdk: "docs/sdk.md",
    service: "docs/service.md",
    vendors: "docs/vendors.md",
}

#[test]
fn every_rust_sample_is_compiled() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = std::fs::read_dir(root.join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    for page in docs.chain(["README.md".to_owned()]).filter(|page| page.ends_with(".md")) {
        let text = std::fs::read_to_string(root.join(&page)).unwrap();
        for fence in text.lines().filter(|line| line.trim_start().starts_with("```rust")) {
            assert!(PAGES.contains(&page.as_str()), "{page} has a Rust sample: add it to `pages!`");
            assert!(!fence.contains("ignore"), "{page} has a sample that is ignored");
        }
    }
}
