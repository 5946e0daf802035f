//! A shell cannot show a reply's pictures, so they are saved in the session's folder.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use pagehand::{Error, Image};

use crate::files::write_file;

const PREFIX: &str = "picture-";
/// How many pictures a session keeps. The oldest are deleted.
const MAX_KEPT: usize = 100;

#[derive(Default)]
pub(super) struct Pictures {
    count: u64,
    kept: VecDeque<PathBuf>,
}

impl Pictures {
    pub(super) fn save(&mut self, folder: &Path, image: &Image) -> Result<PathBuf, Error> {
        self.count += 1;
        let extension = image.media_type().trim_start_matches("image/");
        let path = folder.join(format!("{PREFIX}{}.{extension}", self.count));
        write_file(&path, image.bytes())?;
        self.kept.push_back(path.clone());
        for oldest in self.kept.drain(..self.kept.len().saturating_sub(MAX_KEPT)) {
            std::fs::remove_file(oldest).ok();
        }
        Ok(path)
    }
}

pub(super) fn is_picture(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}
