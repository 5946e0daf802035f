//! The tool schemas, the JSON bridge and the command line still offer all that the last release did.
//!
//! Each test lists the present interface, and compares that with a file in the repository's `frozen` folder.

mod bridge;
mod command_line;
mod listing;
mod tools;

// The program has no library, so its clap definitions are compiled here a second time.
#[allow(dead_code, reason = "only the program reads the parsed values")]
#[path = "../../src/arguments.rs"]
mod arguments;
#[path = "../../src/help.rs"]
mod help;
#[allow(dead_code, reason = "only the program reads the parsed values")]
#[path = "../../src/options.rs"]
mod options;
#[allow(dead_code, reason = "only the flags are listed")]
#[path = "../../src/settings.rs"]
mod settings;
