//! From the command line of `pagehand do` to a tool call, and to the flags of its session.

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory};
use pagehand::{Error, ErrorKind};
use serde_json::{Map, Value};

use crate::arguments::Arguments;

/// These belong to each command, and not to its session.
const OWN_FLAGS: [&str; 3] = ["json", "session", "data-dir"];

/// Every value stays a string. The toolset reads it as a number, a boolean or JSON where its schema asks for one.
pub(super) fn arguments_of(pairs: &[String]) -> Result<Map<String, Value>, Error> {
    let mut arguments = Map::new();
    for (number, pair) in (1..).zip(pairs) {
        // The argument is not repeated, since it may be a part of something private.
        let (key, value) = pair.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or_else(|| {
            let advice =
                "Write each as in url=example.com, and quote one that has spaces: 'text=Save draft'.";
            Error::new(ErrorKind::InvalidInput, format!("Argument {number} is not KEY=VALUE. {advice}"))
        })?;
        match arguments.get_mut(key) {
            None => drop(arguments.insert(key.to_owned(), value.into())),
            Some(Value::Array(values)) => values.push(value.into()),
            Some(first) => *first = Value::Array(vec![first.take(), value.into()]),
        }
    }
    Ok(arguments)
}

/// The flags that were given for the session, each as `--name` or `--name=value`.
pub(super) fn flags(matches: &ArgMatches) -> Result<Vec<String>, Error> {
    let (program, mut flags) = (Arguments::command(), Vec::new());
    let Some((command, matches)) = program.find_subcommand("do").zip(matches.subcommand_matches("do")) else {
        return Ok(flags);
    };
    for argument in program.get_arguments().chain(command.get_arguments()) {
        let id = argument.get_id().as_str();
        let Some(name) = argument.get_long().filter(|name| !OWN_FLAGS.contains(name)) else { continue };
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        if !argument.get_action().takes_values() {
            flags.push(format!("--{name}"));
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            let not_text =
                || Error::new(ErrorKind::InvalidInput, format!("The value of --{name} is not UTF-8."));
            flags.push(format!("--{name}={}", value.to_str().ok_or_else(not_text)?));
        }
    }
    Ok(flags)
}

/// Refuses a flag that the session was not started with. To ignore it could leave out a fence that was asked for.
pub(super) fn check_flags(given: &[String], session: &[String], name: &str) -> Result<(), Error> {
    let Some(flag) = given.iter().find(|flag| !session.contains(flag)) else { return Ok(()) };
    let message = format!(
        "The session {name} was not started with this {}, and its flags cannot change. Leave it out, use another \
         --session, or run: pagehand sessions close {name}",
        flag.split('=').next().unwrap_or_default()
    );
    Err(Error::new(ErrorKind::InvalidInput, message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_all_after_the_first_equals_sign_and_a_repeated_key_is_a_list() {
        let pairs = ["value=a=b c", "text=", "options=x", "options=y", "options=z"].map(str::to_owned);
        let expected = json!({"value": "a=b c", "text": "", "options": ["x", "y", "z"]});
        assert_eq!(json!(arguments_of(&pairs).unwrap()), expected);
        let error = arguments_of(&["value=my".to_owned(), "hunter2".to_owned()]).unwrap_err().to_string();
        assert!(error.contains("Argument 2") && !error.contains("hunter2"), "{error}");
    }

    #[test]
    fn flags_are_found_on_either_side_of_the_command() {
        let line = "pagehand --tabs --json do --session a --allow a.test open url=x --allow=b.test --watch";
        let matches = Arguments::command().get_matches_from(line.split(' '));
        assert_eq!(flags(&matches).unwrap(), ["--allow=a.test", "--allow=b.test", "--tabs", "--watch"]);
    }
}
