//! Stands in for `shell` on a system that has no Unix sockets.

use std::process::ExitCode;

use clap::ArgMatches;
use pagehand::{Error, ErrorKind};

use crate::arguments::{Do, Sessions};
use crate::options::Options;

pub(crate) fn is_server(_: &Do) -> bool {
    false
}

pub(crate) fn call(_: &Do, _: &ArgMatches, _: &Options) -> Result<ExitCode, Error> {
    Err(unsupported())
}

pub(crate) async fn serve(_: Do, _: &ArgMatches, _: &Options) -> Result<(), Error> {
    Err(unsupported())
}

pub(crate) fn manage(_: Sessions, _: &Options) -> Result<(), Error> {
    Err(unsupported())
}

fn unsupported() -> Error {
    Error::new(
        ErrorKind::InvalidInput,
        "Shell sessions need Linux or macOS. On Windows use pagehand mcp, or WSL.",
    )
}
