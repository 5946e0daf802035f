//! Reads and writes the files that are named on the command line.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use clap::Command;
use clap::builder::{PathBufValueParser, TypedValueParser, ValueParser};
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

/// Writes a file. One that is there already stays whole until the new one is.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written = match fs::metadata(path) {
        Ok(earlier) if earlier.is_file() => replace(path, bytes, earlier.permissions()),
        // There is nothing to lose in a new file, a pipe or a device.
        _ => fs::write(path, bytes),
    };
    written
        .map_err(|error| Error::new(ErrorKind::Storage, format!("Cannot write {}: {error}.", path.display())))
}

fn replace(path: &Path, bytes: &[u8], permissions: fs::Permissions) -> io::Result<()> {
    // A rename would replace a link and not its file, and would pass over a file's being read-only.
    let path = path.canonicalize()?;
    fs::OpenOptions::new().append(true).open(&path)?;
    let draft = path.with_file_name(format!(".pagehand-{}.tmp", std::process::id()));
    let mut file = fs::File::create_new(&draft)?;
    let written =
        file.set_permissions(permissions).and_then(|()| file.write_all(bytes)).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Makes each path of a command line expand a leading `~`. No shell does that for an MCP client's configuration.
pub(crate) fn expanding_home(command: Command) -> Command {
    let expanding = || PathBufValueParser::new().try_map(|path| pagehand::internal::expand_home(&path));
    let is_path = |parser: &ValueParser| parser.type_id() == ValueParser::path_buf().type_id();
    command
        .mut_args(|arg| if is_path(arg.get_value_parser()) { arg.value_parser(expanding()) } else { arg })
        .mut_subcommands(expanding_home)
}
