//! Reads and writes the files that are named on the command line.

use std::io::Read;
use std::path::Path;

use pagehand::{Error, ErrorKind};

/// The largest file that is read, in bytes. The parser of each format has a lower limit of its own.
const MAX_FILE_BYTES: u64 = 128 << 20;

/// Reads a file, or standard input for `-`.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let source: Box<dyn Read> =
            if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            Err(std::io::Error::other("it is larger than 128 MiB"))
        } else {
            Ok(bytes)
        }
    };
    read().map_err(|error| {
        Error::new(ErrorKind::InvalidInput, format!("Cannot read {}: {error}.", path.display()))
    })
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    std::fs::write(path, bytes)
        .map_err(|error| Error::new(ErrorKind::Storage, format!("Cannot write {}: {error}.", path.display())))
}
