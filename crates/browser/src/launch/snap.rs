//! A browser that is a snap, as Ubuntu's Chromium is.
//!
//! A snap has a `/tmp` of its own, and can write only in its own folders and in those of the home that are not hidden.
//! The default data folder is in `~/.local`, so its profiles are kept in the snap's own folder instead.

use std::io::Read;
use std::path::{Path, PathBuf};

const BIN: &str = "/snap/bin/";
/// How much of a wrapper script is searched for the snap that it starts.
const MAX_SCRIPT_BYTES: u64 = 8 << 10;

pub(super) struct Snap {
    home: PathBuf,
    name: String,
}

impl Snap {
    /// The snap that a program is, links to, or starts as a wrapper script.
    pub(super) fn of(program: &Path) -> Option<Self> {
        if !cfg!(target_os = "linux") {
            return None;
        }
        let script = || {
            let mut start = Vec::new();
            std::fs::File::open(program).ok()?.take(MAX_SCRIPT_BYTES).read_to_end(&mut start).ok()?;
            name_in(String::from_utf8_lossy(&start).strip_prefix("#!")?)
        };
        let linked = || name_in(std::fs::read_link(program).ok()?.to_str()?);
        let name = name_in(&program.to_string_lossy()).or_else(linked).or_else(script)?;
        Some(Self { home: dirs::home_dir()?, name })
    }

    /// Where throwaway profiles go.
    pub(super) fn temp_dir(&self) -> PathBuf {
        self.own_folder().join("tmp")
    }

    /// The data folder itself if the snap can write there, and otherwise one that stands for it.
    pub(super) fn writable(&self, data_dir: &Path) -> PathBuf {
        let data_dir = std::path::absolute(data_dir).unwrap_or_else(|_| data_dir.to_owned());
        let in_home = data_dir.strip_prefix(&self.home).ok().and_then(|rest| rest.iter().next());
        if in_home.is_some_and(|first| !first.as_encoded_bytes().starts_with(b".")) {
            return data_dir;
        }
        self.own_folder().join("data").join(data_dir.strip_prefix("/").unwrap_or(&data_dir))
    }

    fn own_folder(&self) -> PathBuf {
        self.home.join("snap").join(&self.name).join("common/pagehand")
    }
}

fn name_in(text: &str) -> Option<String> {
    let name = text.split_once(BIN)?.1.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next()?;
    (!name.is_empty()).then(|| name.to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_a_snap_cannot_write_is_moved() {
        let snap =
            Snap { home: "/home/ana".into(), name: name_in("exec /snap/bin/chromium \"$@\"").unwrap() };
        let own = "/home/ana/snap/chromium/common/pagehand/data";
        for (data_dir, expected) in [
            ("/home/ana/work/.data", "/home/ana/work/.data".to_owned()),
            ("/home/ana/.local/share/pagehand", format!("{own}/home/ana/.local/share/pagehand")),
            ("/tmp/data", format!("{own}/tmp/data")),
        ] {
            assert_eq!(snap.writable(data_dir.as_ref()), Path::new(&expected));
        }
    }
}
