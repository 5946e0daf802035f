//! The flags that all commands share. `setup` turns them into the library's types.

use clap::Args;

use crate::settings::Settings;

#[derive(Args, Clone)]
pub(crate) struct Options {
    /// Print the result as JSON, and each error or warning as a line of JSON
    #[arg(long, global = true, help_heading = "Options of every command")]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) settings: Settings,
}
