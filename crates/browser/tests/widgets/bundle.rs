//! Installs the widgets from npm, and bundles each fixture page with what it imports.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The folder of the bundles, which are made again only when their inputs have changed.
pub fn folder() -> &'static Path {
    static BUILT: OnceLock<io::Result<PathBuf>> = OnceLock::new();
    BUILT.get_or_init(build).as_ref().unwrap_or_else(|error| panic!("The widgets were not built: {error}"))
}

fn build() -> io::Result<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/widgets");
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("widgets");
    fs::create_dir_all(work.join("pages"))?;
    // Tests in several processes may come here at once.
    let lock = File::create(work.join("lock"))?;
    lock.lock()?;

    let manifests = ["package.json", "package-lock.json"].map(PathBuf::from);
    let mut npm = Command::new(pagehand_testing::program("npm", "npm"));
    npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"]);
    run_if_changed("install", &mut npm, &manifests, &source, &work)?;

    let mut pages = fs::read_dir(source.join("pages"))?
        .map(|entry| Ok(Path::new("pages").join(entry?.file_name())))
        .collect::<io::Result<Vec<_>>>()?;
    pages.sort();
    let mut esbuild = Command::new(work.join("node_modules/.bin/esbuild"));
    esbuild.args(&pages).args(["--bundle", "--minify", "--outdir=dist", "--log-level=error"]);
    run_if_changed("bundle", &mut esbuild, &[&manifests[..], &pages].concat(), &source, &work)?;
    Ok(work.join("dist"))
}

/// Copies `inputs` to `work` and runs a step there, unless it has already succeeded on the same ones.
fn run_if_changed(
    step: &str,
    command: &mut Command,
    inputs: &[PathBuf],
    source: &Path,
    work: &Path,
) -> io::Result<()> {
    let mut contents = format!("{command:?}").into_bytes();
    for input in inputs {
        contents.extend(fs::read(source.join(input))?);
    }
    let stamp = work.join(format!("{step}.done"));
    if fs::read(&stamp).is_ok_and(|done| done == contents) {
        return Ok(());
    }
    fs::write(&stamp, "")?;
    for input in inputs {
        fs::copy(source.join(input), work.join(input))?;
    }
    let output = command.current_dir(work).output()?;
    if !output.status.success() {
        let log = work.join(format!("{step}.log"));
        fs::write(&log, &output.stderr)?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let first = errors.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!(
            "the {step} step failed with {first:?}. See {}.",
            log.display()
        )));
    }
    fs::write(stamp, contents)
}
