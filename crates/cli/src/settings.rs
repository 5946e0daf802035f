//! The flags that are made from the library's table of settings.

use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use pagehand::internal::{SETTINGS, Setting, Takes, expand_home};
use pagehand::{Builder, Error};

const HEADING: &str = "What pages see, logins and records";

/// Each setting that was given, with its text. Clap parses none, since its errors would quote a password.
#[derive(Clone)]
pub(crate) struct Settings(Vec<(&'static Setting, String)>);

impl Settings {
    pub(crate) fn apply(&self, builder: Builder) -> Result<Builder, Error> {
        self.0.iter().try_fold(builder, |builder, (setting, text)| {
            let is_path =
                setting.flag.is_some_and(|(value_name, _)| matches!(value_name, "FILE" | "DIR" | "PEM"));
            let path = is_path.then(|| expand_home(Path::new(text))).transpose()?;
            let text = path.as_ref().and_then(|path| path.to_str()).unwrap_or(text);
            setting.apply(builder, text).map_err(|error| error.context(format!("--{}: ", long(setting))))
        })
    }
}

fn long(setting: &Setting) -> String {
    setting.name.replace('_', "-")
}

impl Args for Settings {
    fn augment_args(command: Command) -> Command {
        command.args(SETTINGS.iter().filter_map(|setting| {
            let (value_name, help) = setting.flag?;
            // Clap keeps names for the life of the program.
            let flag = Arg::new(setting.name)
                .long(&*long(setting).leak())
                .help(help)
                .help_heading(HEADING)
                .global(true);
            Some(match setting.takes {
                Takes::Switch => flag.action(ArgAction::SetTrue),
                Takes::One => flag.value_name(value_name),
                Takes::Many => {
                    flag.value_name(value_name).action(ArgAction::Append).allow_hyphen_values(true)
                }
            })
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for setting in SETTINGS.iter().filter(|setting| setting.flag.is_some()) {
            match setting.takes {
                Takes::Switch => {
                    given.extend(matches.get_flag(setting.name).then(|| (setting, "true".to_owned())))
                }
                Takes::One | Takes::Many => {
                    let texts = matches.get_many::<String>(setting.name).into_iter().flatten();
                    given.extend(texts.map(|text| (setting, text.clone())));
                }
            }
        }
        Ok(Self(given))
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
