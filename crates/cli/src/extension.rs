//! `pagehand extension`.

use pagehand::Error;
use serde_json::json;

use crate::options::Options;
use crate::setup;
use crate::terminal::Terminal;

pub(crate) fn install(options: &Options) -> Result<(), Error> {
    let installed = pagehand::extension::install(setup::data_dir(options)?)?;
    let (folder, code) = (installed.folder().display().to_string(), installed.code());
    let steps = format!(
        "1. Open chrome://extensions, turn on Developer mode, press Load unpacked, and choose this folder:\n\n   {folder}\n\n\
         2. Open pagehand from Chrome's menu of extensions, and paste this code. Keep it to yourself:\n\n   {code}\n\n\
         3. Add --extension to a command, as in: pagehand mcp --extension"
    );
    Terminal::new(options).print_either(steps, json!({"folder": folder, "code": code}))
}
