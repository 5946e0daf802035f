//! Installs the widgets from npm, and bundles each fixture page with what it imports.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{fs, io};

use pagehand_testing::Npm;

/// The folder of the bundles, which are made again only when their inputs have changed.
pub fn folder() -> &'static Path {
    static BUILT: OnceLock<io::Result<PathBuf>> = OnceLock::new();
    BUILT.get_or_init(build).as_ref().unwrap_or_else(|error| panic!("The widgets were not built: {error}"))
}

fn build() -> io::Result<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/widgets");
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("widgets");
    let project = Npm::install(&source, &work)?;
    fs::create_dir_all(work.join("pages"))?;

    let mut pages = fs::read_dir(source.join("pages"))?
        .map(|entry| Ok(Path::new("pages").join(entry?.file_name())))
        .collect::<io::Result<Vec<_>>>()?;
    pages.sort();
    let mut esbuild = Command::new(work.join("node_modules/.bin/esbuild"));
    esbuild.args(&pages).args([
        "--bundle",
        "--minify",
        "--outdir=dist",
        "--external:*.png",
        "--log-level=error",
    ]);
    project.run_if_changed("bundle", &mut esbuild, &pages)?;
    Ok(work.join("dist"))
}
