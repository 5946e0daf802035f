//! A file that grows, and is whole at every moment, even if the process is killed in the middle of a write.
//!
//! There are two copies. Each addition is written to the hidden one, and the two then change places by a rename. So
//! each byte is written twice, however long the file has become. All of it blocks.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::claim::create_held;

pub(super) struct AppendedFile {
    path: PathBuf,
    shown: File,
    /// Where the content ends in the shown copy, and its ending begins.
    end: u64,
    /// The hidden copy, with the last addition, which it lacks.
    spare: Option<(File, String)>,
}

impl AppendedFile {
    pub(super) fn create(path: &Path, content: &str, ending: &str) -> io::Result<Self> {
        let mut shown = create_held(path)?;
        shown.write_all([content, ending].concat().as_bytes())?;
        Ok(Self { path: path.to_owned(), shown, end: content.len() as u64, spare: None })
    }

    /// The length of the content, without its ending.
    pub(super) fn len(&self) -> u64 {
        self.end
    }

    /// Adds to the content, and replaces the ending by one that is no shorter.
    pub(super) fn append(&mut self, text: &str, ending: &str) -> io::Result<()> {
        let [spare_path, parked] = ["spare", "parked"].map(|role| hidden(&self.path, role));
        let (mut next, lacking) = match self.spare.take() {
            Some(spare) => spare,
            None => (self.copy_to(&spare_path)?, String::new()),
        };
        next.seek(SeekFrom::Start(self.end - lacking.len() as u64))?;
        next.write_all([&lacking, text, ending].concat().as_bytes())?;
        // Where a file cannot have two names, the next addition copies it anew.
        let is_parked = fs::hard_link(&self.path, &parked).is_ok();
        fs::rename(&spare_path, &self.path)?;
        let earlier = std::mem::replace(&mut self.shown, next);
        self.end += text.len() as u64;
        if is_parked {
            fs::rename(&parked, &spare_path)?;
            self.spare = Some((earlier, text.to_owned()));
        }
        Ok(())
    }

    /// The file no longer counts as that of a running record.
    pub(super) fn release(&self) {
        self.shown.unlock().ok();
    }

    /// Removes the hidden copy, until it is next needed.
    pub(super) fn tidy(&mut self) {
        self.spare = None;
        for role in ["spare", "parked"] {
            fs::remove_file(hidden(&self.path, role)).ok();
        }
    }

    fn copy_to(&mut self, spare_path: &Path) -> io::Result<File> {
        self.tidy();
        let mut copy = create_held(spare_path)?;
        self.shown.rewind()?;
        io::copy(&mut self.shown, &mut copy).map(|_| copy)
    }
}

impl Drop for AppendedFile {
    fn drop(&mut self) {
        self.tidy();
    }
}

/// `run.har` as `.run.har.spare`.
fn hidden(path: &Path, role: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{role}", path.file_name().unwrap_or_default().display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_addition_is_written_into_the_file_that_readers_find() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("list.json");
        let mut file = AppendedFile::create(&path, "[0", "]").unwrap();
        for (number, before) in [(1, "[0]"), (2, "[0,1]"), (3, "[0,1,2]"), (4, "[0,1,2,3]")] {
            let reader = File::open(&path).unwrap();
            file.append(&format!(",{number}"), "]").unwrap();
            assert_eq!(io::read_to_string(reader).unwrap(), before);
            if number == 3 {
                file.tidy();
            }
        }
        drop(file);
        assert_eq!(fs::read_to_string(&path).unwrap(), "[0,1,2,3,4]");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
