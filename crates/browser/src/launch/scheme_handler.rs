//! Keeps a browser on Linux from handing any address to another program.
//!
//! Before Chromium starts the program for a scheme, or asks whether it may, it runs `xdg-settings` to learn
//! whether it is that scheme's handler itself, and drops the address if so. A stand-in that always says yes
//! catches the few navigations that the page scripts cannot cancel.
//!
//! Each way to another program's scheme is stopped in its own place:
//!
//! | The way there | What stops it |
//! |---|---|
//! | A link, a form, `window.open`, `location`, a refresh | It is cancelled in the page. |
//! | A new frame's address | A `frame-src` content security policy that is added to each document, and allows only the browser's own schemes |
//! | A redirect | Its response is intercepted and aborted. |
//! | Any other, in a browser launched on Linux | A stand-in for `xdg-settings` in the profile tells Chromium that it is each scheme's handler itself, so it drops the address. |

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs, io};

use crate::files::create_private_dir;

const STAND_IN: &str = "#!/bin/sh\n[ \"$1 $2\" = 'check default-url-scheme-handler' ] && echo yes\n";

/// Puts the stand-in into a profile, and returns a `PATH` on which it comes first.
pub(super) fn install(profile: &Path) -> io::Result<OsString> {
    let folder = profile.join("pagehand.bin");
    let program = folder.join("xdg-settings");
    create_private_dir(&folder)?;
    fs::write(&program, STAND_IN)?;
    fs::set_permissions(&program, fs::Permissions::from_mode(0o700))?;
    let inherited = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    env::join_paths([folder].into_iter().chain(env::split_paths(&inherited))).map_err(io::Error::other)
}
