//! What the benchmarks share.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use pagehand_testing::{Response, Site, program, rust_docs};

/// Pages of the toolchain's documentation, by size.
pub const DOC_PAGES: [(&str, &str); 3] = [
    ("small", "book/ch04-01-what-is-ownership.html"),
    ("medium", "std/option/enum.Option.html"),
    ("large", "std/vec/struct.Vec.html"),
];

/// A button whose every click adds another, so that no tool can answer from an earlier capture.
pub const PROBE: &str = "<button style='position:fixed;top:0;right:0;z-index:99999' onclick=\"window.n=(window.n||0)+1;\
    insertAdjacentHTML('afterend','<button style=position:fixed;bottom:0;right:0>Added'+n+'</button>')\">Probe</button>";

/// Serves the documentation, with the [`PROBE`] on each of [`DOC_PAGES`], and gives its address.
pub fn serve_docs(site: &Site) -> String {
    for (_, path) in DOC_PAGES {
        let html = std::fs::read_to_string(rust_docs().join(path)).expect("the documentation has this page");
        let page =
            Response::of("text/html; charset=utf-8", html.replace("</body>", &format!("{PROBE}</body>")));
        site.route(&format!("/doc/{path}"), move |_| page.clone());
    }
    site.folder("/doc/", rust_docs())
}

/// Installs packages from npm beside the running program, and gives their `node_modules`.
pub fn npm_install(folder: &str, packages: &[&str]) -> PathBuf {
    let prefix = std::env::current_exe().expect("a program has a path").with_file_name(folder);
    let mut npm = Command::new(program("npm", "npm"));
    npm.args(["install", "--ignore-scripts", "--save-exact", "--silent", "--prefix"])
        .arg(&prefix)
        .args(packages);
    assert!(npm.status().is_ok_and(|status| status.success()), "npm could not install {packages:?}");
    prefix.join("node_modules")
}

/// The milliseconds since `start`.
pub fn milliseconds(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

/// The middle one of some samples.
pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
