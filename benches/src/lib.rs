//! What the benchmarks share.

pub mod tool;

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pagehand_testing::{Response, Site, program, rust_docs};

/// Pages of the toolchain's documentation, by size.
pub const DOC_PAGES: [(&str, &str); 3] = [
    ("small", "book/ch04-01-what-is-ownership.html"),
    ("medium", "std/option/enum.Option.html"),
    ("large", "std/vec/struct.Vec.html"),
];

/// A button whose every click adds another, and a script that adds one when a [`Nudger`] says so.
pub const PROBE: &str = "<button style='position:fixed;top:0;right:0;z-index:99999' onclick=\"window.n=(window.n||0)+1;\
    insertAdjacentHTML('afterend','<button style=position:fixed;bottom:0;right:0>Added'+n+'</button>')\">Probe</button>\
    <script>setInterval(async () => { const name = await (await fetch('/nudge')).text(); if (name) document.body\
    .insertAdjacentHTML('afterbegin', `<button style=position:fixed;bottom:0;left:0>${name}</button>`) }, 400)</script>";

/// Changes a page that has the [`PROBE`] with no action behind it, so that no tool can answer from an
/// earlier capture.
#[derive(Debug)]
pub struct Nudger(Arc<Mutex<String>>);

impl Nudger {
    /// For the pages of one site.
    pub fn new(site: &Site) -> Self {
        let name = Arc::<Mutex<String>>::default();
        let asked = Arc::clone(&name);
        site.route("/nudge", move |_| {
            Response::of("text/plain", std::mem::take(&mut *asked.lock().unwrap()))
        });
        Self(name)
    }

    /// Has the page add a button, waits until it has been drawn, and gives its name.
    pub fn nudge(&self, round: usize) -> String {
        let (name, start) = (format!("Nudged{round}"), Instant::now());
        name.clone_into(&mut self.0.lock().unwrap());
        while !self.0.lock().unwrap().is_empty() {
            assert!(start.elapsed().as_secs() < 10, "no page asks to be nudged");
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(200));
        name
    }
}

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

/// Cargo's target folder, in which the running program lies.
pub fn target_folder() -> PathBuf {
    let program = std::env::current_exe().expect("a program has a path");
    program.ancestors().nth(2).expect("it is in the target folder").to_owned()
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
