//! What the tests, examples and benchmarks share: a site on loopback, and a browser that can reach
//! nothing else.

mod bench;
#[cfg(unix)]
mod lender;
#[cfg(any(test, doctest))]
mod manual;
mod npm;
#[cfg(unix)]
mod raw;
mod site;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use pagehand::{Browser, Builder, Policy};

pub use self::bench::Bench;
#[cfg(unix)]
pub use self::lender::{Lender, WebView};
pub use self::npm::Npm;
#[cfg(unix)]
pub use self::raw::Raw;
pub use self::site::{Request, Response, Site};

/// The flags that keep a browser to loopback.
pub const CONFINEMENT: [&str; 3] = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--disable-gpu",
];

/// A trusted, throwaway browser that resolves loopback names only.
pub fn builder() -> Builder {
    CONFINEMENT.into_iter().fold(
        Browser::builder().chrome(chrome()).isolated(true).policy(Policy::trusted()),
        Builder::chrome_arg,
    )
}

/// The browser. Where there is none, Debian's is installed if that needs no password.
///
/// # Panics
///
/// With one line on how to install a browser, if there is still none.
pub fn chrome() -> &'static Path {
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    FOUND.get_or_init(|| {
        let installed = |_| {
            install("chromium");
            pagehand::find_browser()
        };
        pagehand::find_browser().or_else(installed).unwrap_or_else(|error| panic!("{error}"))
    })
}

/// A program on the search path, installed from this Debian package if it is missing and that needs
/// no password.
///
/// # Panics
///
/// With one line on how to install it, if it is still missing.
pub fn program(name: &str, package: &str) -> PathBuf {
    let find = || {
        std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|dir| dir.join(name))
            .find(|path| path.is_file())
    };
    let found = find().or_else(|| {
        install(package);
        find()
    });
    found.unwrap_or_else(|| panic!("{name} is missing. Install it (sudo apt-get install {package})."))
}

/// A script in `folder` that starts the browser confined to loopback, for whatever takes only a path.
#[cfg(unix)]
pub fn launcher(folder: &Path) -> PathBuf {
    use std::os::unix::fs::PermissionsExt;

    let path = folder.join("chromium");
    let flags = CONFINEMENT.map(|flag| format!("'{flag}'")).join(" ");
    let script = format!(
        "#!/bin/sh\necho $$ >> '{}'\nexec '{}' {flags} \"$@\"\n",
        folder.join("pids").display(),
        chrome().display()
    );
    // Written by another process, since a file that any of our threads has open for writing cannot be run.
    let written =
        Command::new("sh").args(["-c", "printf %s \"$1\" > \"$0\""]).arg(&path).arg(script).status();
    assert!(written.is_ok_and(|status| status.success()), "cannot write {}", path.display());
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755))
        .expect("the launcher was just written");
    path
}

/// The toolchain's own Rust documentation.
///
/// # Panics
///
/// If the `rust-docs` component is missing.
pub fn rust_docs() -> PathBuf {
    let sysroot = Command::new("rustc")
        .args(["--print", "sysroot"])
        .output()
        .expect("rustc is on the search path")
        .stdout;
    let docs = Path::new(String::from_utf8_lossy(&sysroot).trim()).join("share/doc/rust/html");
    assert!(docs.is_dir(), "The Rust documentation is missing. Install it (rustup component add rust-docs).");
    docs
}

/// Waits until `condition` holds, for a minute at most, and says whether it does.
pub async fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    for _ in 0..3000 {
        if condition() {
            return true;
        }
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    false
}

fn install(package: &str) {
    // Tests in several processes may come here at once.
    let lock = File::create(std::env::temp_dir().join("pagehand-install.lock"))
        .and_then(|file| file.lock().map(|()| file));
    if lock.is_ok() && Path::new("/usr/bin/apt-get").exists() {
        eprintln!("Installing {package}…");
        let script = r#"[ "$(id -u)" = 0 ] || sudo="sudo -n"; $sudo apt-get update -qq; $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq "$0""#;
        Command::new("sh").args(["-c", script, package]).output().ok();
    }
}
