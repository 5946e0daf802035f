//! The schemas of the tools and of procedure files.

use pagehand::{Procedure, Tool};
use serde_json::{Value, json};

use crate::listing::Listing;

#[test]
fn the_tools_only_gain() {
    let (mut listing, tools) = (Listing::default(), Tool::all());
    for tool in &tools {
        list_schema(&mut listing, tool.name(), tool.input_schema());
    }
    // `browse` merges the arguments of all actions, and drops an argument's words if two of them disagree.
    let browse = Tool::browse(&tools);
    let mut schema = browse.input_schema().clone();
    for (name, argument) in schema["properties"].as_object_mut().unwrap() {
        if name != "action" {
            let choices = argument["anyOf"].as_array().map_or(std::slice::from_ref(argument), Vec::as_slice);
            *argument = json!({"type": choices.iter().map(|choice| &choice["type"]).collect::<Vec<_>>()});
        }
    }
    list_schema(&mut listing, browse.name(), &schema);
    listing.assert_keeps("tools.txt");
}

/// Steps have arguments that the tools do not show, such as `locator` and `optional`.
#[test]
fn the_procedure_file_only_gains() {
    let (mut listing, mut schema) = (Listing::default(), Procedure::file_schema());
    for (name, definition) in schema["$defs"].take().as_object().unwrap() {
        list_schema(&mut listing, name, definition);
    }
    list_schema(&mut listing, "file", &schema);
    listing.assert_keeps("procedure-file.txt");
}

fn list_schema(listing: &mut Listing, subject: &str, schema: &Value) {
    for (keyword, value) in schema.as_object().unwrap() {
        let each = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        match keyword.as_str() {
            "description" | "title" | "$schema" | "$defs" => {}
            // It marks that an empty string is a value, and refuses nothing.
            "minLength" if value == 0 => listing.offers(subject, "may be empty"),
            "type" | "$ref" => {
                for name in each {
                    listing.offers(subject, format!("may be {}", name.as_str().unwrap()));
                }
            }
            "enum" | "const" => {
                listing.requires(subject, "a listed value");
                for word in each {
                    listing.offers(subject, format!("may be {word}"));
                }
            }
            "required" => {
                for name in each {
                    listing.requires(subject, name);
                }
            }
            "anyOf" | "oneOf" => {
                for choice in each {
                    list_schema(listing, subject, choice);
                }
            }
            "properties" => {
                for (name, property) in value.as_object().unwrap() {
                    list_schema(listing, &format!("{subject}.{name}"), property);
                }
            }
            "items" => list_schema(listing, &format!("{subject}[]"), value),
            "additionalProperties" if value.is_object() => {
                list_schema(listing, &format!("{subject}.*"), value)
            }
            "additionalProperties" if value == true => {}
            // Any other keyword of JSON Schema narrows what is valid.
            _ => listing.requires(subject, format!("{keyword} {value}")),
        }
    }
}
