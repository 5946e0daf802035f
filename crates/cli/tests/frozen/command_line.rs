//! The program's commands, flags and positional arguments.

use clap::{Arg, ArgAction, Command, CommandFactory};

use crate::arguments::Arguments;
use crate::listing::Listing;

#[test]
fn the_commands_and_flags_only_gain() {
    let (mut listing, mut program) = (Listing::default(), Arguments::command());
    program.build();
    list_command(&mut listing, "pagehand", &program, &[]);
    listing.assert_keeps("command-line.txt");
}

/// `inherited` are the parent's arguments. The global ones among them are not listed again.
fn list_command(listing: &mut Listing, subject: &str, command: &Command, inherited: &[&Arg]) {
    listing.offers(subject, "command");
    for alias in command.get_all_aliases() {
        listing.offers(subject, format!("alias {alias}"));
    }
    if command.is_subcommand_required_set() {
        listing.requires(subject, "a subcommand");
    }
    let arguments: Vec<_> = command.get_arguments().collect();
    for argument in &arguments {
        if argument.is_global_set() && inherited.contains(argument) {
            continue;
        }
        if argument.is_required_set() {
            listing.requires(subject, name(argument));
        }
        let subject = format!("{subject} {}", name(argument));
        list_argument(listing, &subject, argument);
        for other in command.get_arg_conflicts_with(argument) {
            listing.requires(&subject, format!("no {}", name(other)));
        }
    }
    for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help") {
        list_command(listing, &format!("{subject} {}", inner.get_name()), inner, &arguments);
    }
}

fn list_argument(listing: &mut Listing, subject: &str, argument: &Arg) {
    let takes_value = argument.get_action().takes_values();
    listing.offers(subject, if takes_value { "takes a value" } else { "switch" });
    if argument.is_global_set() {
        listing.offers(subject, "global");
    }
    if matches!(argument.get_action(), ArgAction::Append) {
        listing.offers(subject, "may be repeated");
    }
    if let Some(short) = argument.get_short() {
        listing.offers(subject, format!("alias -{short}"));
    }
    for alias in argument.get_all_aliases().unwrap_or_default() {
        listing.offers(subject, format!("alias --{alias}"));
    }
    if let Some(variable) = argument.get_env() {
        listing.offers(subject, format!("read from {}", variable.display()));
    }
    if let Some(delimiter) = argument.get_value_delimiter() {
        listing.offers(subject, format!("split at {delimiter:?}"));
    }
    if takes_value {
        for default in argument.get_default_values() {
            listing.offers(subject, format!("default {}", default.display()));
        }
        for value in argument.get_possible_values() {
            listing.requires(subject, "a listed value");
            listing.offers(subject, format!("may be {}", value.get_name()));
        }
    }
}

/// A flag's long name, or a positional argument's place.
fn name(argument: &Arg) -> String {
    match argument.get_long() {
        Some(long) => format!("--{long}"),
        None => format!("<{}>", argument.get_index().expect("every flag has a long name")),
    }
}
