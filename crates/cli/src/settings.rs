//! The flags that are made from the library's table of options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use pagehand::internal::{Json, Setting, Takes, settings};
use pagehand::{Builder, Error, ErrorKind};

/// The options as they were given. Clap parses no text, since its errors would quote a password.
#[derive(Clone)]
pub(crate) struct Settings(ArgMatches);

impl Settings {
    pub(crate) fn apply(&self, builder: Builder) -> Result<Builder, Error> {
        settings().filter(|(_, setting)| self.has(setting.name)).try_fold(builder, |builder, (_, setting)| {
            self.apply_one(builder, setting).map_err(|error| error.context(format!("--{}: ", long(setting))))
        })
    }

    /// Whether an option was given, or has a default.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_id(name)
    }

    pub(crate) fn path(&self, name: &str) -> Option<&Path> {
        self.0.get_one::<PathBuf>(name).map(PathBuf::as_path)
    }

    pub(crate) fn seconds(&self, name: &str) -> Duration {
        self.0.get_one(name).copied().unwrap_or_default()
    }

    fn apply_one(&self, builder: Builder, Setting { name, takes, .. }: &Setting) -> Result<Builder, Error> {
        let texts = || self.0.get_many::<String>(name).into_iter().flatten();
        let paths = || self.0.get_many::<PathBuf>(name).into_iter().flatten();
        match *takes {
            Takes::Switch(set) => Ok(if self.0.get_flag(name) { set(builder, true) } else { builder }),
            Takes::Seconds(set) => Ok(set(builder, self.seconds(name))),
            Takes::Number(set) => Ok(self.0.get_many(name).into_iter().flatten().copied().fold(builder, set)),
            Takes::Text(set) | Takes::Choice(_, set) => texts().map(String::as_str).try_fold(builder, set),
            Takes::Texts(set) => set(builder, texts().cloned().collect()),
            Takes::Pairs(add) => texts().try_fold(builder, |builder, pair| match pair.split_once(':') {
                Some((name, value)) => add(builder, name.trim(), value.trim()),
                None => Err(Error::new(ErrorKind::InvalidInput, "Write NAME:VALUE.")),
            }),
            Takes::Path(set) | Takes::Paths(set) => Ok(paths().cloned().fold(builder, set)),
            Takes::Json(set) => paths().map(|path| Json::File(path)).try_fold(builder, set),
            Takes::Feature(_) => Ok(builder),
        }
    }
}

fn flag(heading: &'static str, setting: &Setting) -> Arg {
    // Clap keeps names for the life of the program.
    let flag = Arg::new(setting.name)
        .long(&*long(setting).leak())
        .help(setting.help)
        .help_heading(heading)
        .global(true);
    let valued =
        flag.clone().value_name(setting.value_name).default_value(setting.default).env(setting.variable);
    match setting.takes {
        Takes::Switch(_) | Takes::Feature(_) => flag.action(ArgAction::SetTrue),
        Takes::Seconds(_) => valued.value_parser(seconds),
        Takes::Number(_) => valued.value_parser(value_parser!(f64)),
        Takes::Text(_) => valued,
        Takes::Choice(choices, _) => valued.value_parser(
            choices.iter().map(|&(name, help)| PossibleValue::new(name).help(help)).collect::<Vec<_>>(),
        ),
        // Only the browser's own arguments begin with a hyphen. Anywhere else, that is a value left out.
        Takes::Texts(_) | Takes::Pairs(_) => {
            valued.action(ArgAction::Append).allow_hyphen_values(setting.name == "chrome_arg")
        }
        Takes::Path(_) | Takes::Json(_) => valued.value_parser(value_parser!(PathBuf)),
        Takes::Paths(_) => valued.value_parser(value_parser!(PathBuf)).action(ArgAction::Append),
    }
}

fn long(setting: &Setting) -> String {
    setting.name.replace('_', "-")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("give a number of seconds above zero")
}

impl Args for Settings {
    fn augment_args(command: Command) -> Command {
        command.args(settings().map(|(heading, setting)| flag(heading, setting)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|settings| *self = settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(flags: &[&str]) -> Option<String> {
        let command = Settings::augment_args(Command::new("pagehand").no_binary_name(true));
        let settings = Settings::from_arg_matches(&command.try_get_matches_from(flags).unwrap()).unwrap();
        let built = settings.apply(Builder::default()).and_then(Builder::build);
        built.err().map(|error| error.to_string())
    }

    #[test]
    fn a_bad_value_is_refused_by_its_flag_and_not_quoted() {
        assert_eq!(refusal(&["--viewport", "390x844@3", "--mobile", "--chrome-arg", "--lang=de"]), None);
        for (flag, value) in [("--viewport", "plum"), ("--http-auth", "plum"), ("--header", "plum:")] {
            let refusal = refusal(&[flag, value]).unwrap();
            assert!(refusal.contains(flag) && !refusal.contains("plum"), "{refusal}");
        }
    }

    #[test]
    fn only_the_state_file_that_is_to_be_saved_may_be_missing() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("state.json").display().to_string();
        assert_eq!(refusal(&["--state", &file, "--save-state", &file]), None);
        assert!(refusal(&["--state", &file]).unwrap().contains("--state: Cannot read"));
    }
}
