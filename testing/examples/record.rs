//! Records pages as the view captures them, so that they can be read again with no browser.
//!
//! `record FOLDER ADDRESS…` opens each address in turn in one tab, and writes `FOLDER/NAME.json`. An HTML file is served
//! on loopback, and gives its capture its own name. A `javascript:` address is run in the open page, as to sign in.

#[cfg(unix)]
#[tokio::main]
async fn main() -> std::io::Result<()> {
    use std::path::{Path, PathBuf};

    use pagehand::dom_reader::internal::COLLECTOR;
    use pagehand_testing::{Raw, Site};

    /// Holds once the page's markup has kept its length for a second.
    const IS_QUIET: &str = "(self.rest = self.rest?.length === document.body.innerHTML.length ? self.rest
        : {length: document.body.innerHTML.length, since: Date.now()}).since < Date.now() - 1000";

    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().expect("usage: record FOLDER ADDRESS…"));
    std::fs::create_dir_all(&folder)?;
    let (site, mut browser) = (Site::start(), Raw::launch());
    let options = "{firstKey: 0, entersClosedRoots: false}";
    let capture = format!("({COLLECTOR})({options})('capture', {{kind: 'page'}}, null, true)");
    for address in arguments {
        let file = Path::new(&address).is_file().then(|| Path::new(&address));
        let url = match file {
            Some(file) => site.page(std::fs::read_to_string(file)?),
            None => address.clone(),
        };
        browser.open(&url, IS_QUIET);
        if url.starts_with("javascript:") {
            continue;
        }
        let answer = browser.evaluate(&capture);
        let answer = answer.as_str().expect("the collector answers with a string");
        let name = file.and_then(|file| file.file_stem()?.to_str()).unwrap_or(&address);
        let name = name.replace(|c: char| !c.is_alphanumeric(), "-");
        // The site's port differs each time.
        let answer = if file.is_some() {
            answer.replace(&site.origin(), "https://example.com")
        } else {
            answer.into()
        };
        std::fs::write(folder.join(name).with_extension("json"), answer + "\n")?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn main() {
    panic!("Recording needs a Unix system.");
}
