//! Finds the applications, and installs those that are missing.

use std::path::PathBuf;
use std::process::Command;

use pagehand_benches::target_folder;

use crate::Result;

/// The Gitea program, from conda-forge.
pub fn gitea() -> Result<PathBuf> {
    let prefix = folder()?.join("gitea");
    let program = prefix.join("bin/gitea");
    if !program.exists() {
        let options = ["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge"];
        run(Command::new("micromamba").args(options).arg("--prefix").arg(prefix).arg("gitea=1.25"))?;
    }
    Ok(program)
}

/// A program of a Python package, in a virtual environment.
pub fn python_program(name: &str, requirement: &str) -> Result<PathBuf> {
    let environment = folder()?.join("py");
    let (program, pip) = (environment.join("bin").join(name), environment.join("bin/pip"));
    if !program.exists() {
        if !pip.exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(environment))?;
        }
        run(Command::new(pip).args(["install", "--quiet", requirement]))?;
    }
    Ok(program)
}

/// Runs a command to its end, and gives what it printed.
pub fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{name} is needed, and did not start: {error}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if !output.status.success() {
        return Err(format!("{name} failed:\n{stdout}{stderr}").into());
    }
    Ok(stdout.into_owned())
}

fn folder() -> Result<PathBuf> {
    let named = std::env::var_os("PAGEHAND_APPS").map(PathBuf::from);
    Ok(std::path::absolute(named.unwrap_or_else(|| target_folder().join("apps")))?)
}
