use std::collections::BTreeSet;

use pagehand_procedures::{Action, Tool};
use regex::Regex;
use serde_json::{Value, json};

#[test]
fn the_default_list_is_small() {
    let default = Tool::all()
        .into_iter()
        .filter(|tool| !["browser_upload", "browser_tabs", "browser_responses"].contains(&tool.name()));
    let bytes = default.map(|tool| tool.to_mcp()).collect::<Value>().to_string().len();
    assert!(bytes <= 15_000, "{bytes} bytes");
}

#[test]
fn no_description_names_a_tool_that_is_left_out() {
    let all = Tool::all();
    assert_eq!(Tool::subset(|_| true), all);
    for gone in &all {
        let rest = Tool::subset(|tool| tool != gone);
        assert_eq!(rest.len(), all.len() - 1);
        assert!(rest.iter().all(|tool| !tool.description().contains(gone.name())), "{}", gone.name());
    }
}

#[test]
fn a_tool_alone_still_says_what_it_does() {
    for tool in Tool::all() {
        let alone = Tool::subset(|other| *other == tool).remove(0);
        let first = tool.description().split(". ").next().unwrap();
        assert!(alone.description().starts_with(first), "{}: {}", tool.name(), alone.description());
    }
    let fill = Tool::subset(|tool| tool.name() == "browser_fill").remove(0);
    assert!(fill.description().ends_with("give a secret's placeholder ($name)."), "{}", fill.description());
}

/// Every tool, and `browse` over all of them, over none and over each alone.
fn every_definition() -> Vec<Tool> {
    let all = Tool::all();
    let subsets = all.chunks(1).chain([&all[..], &[]]);
    subsets.map(Tool::browse).chain(all.clone()).collect()
}

/// A schema and all those inside it.
fn schemas_in(root: &Value) -> Vec<&Value> {
    let (mut found, mut left) = (Vec::new(), vec![root]);
    while let Some(schema) = left.pop() {
        left.extend(schema["properties"].as_object().into_iter().flat_map(|inner| inner.values()));
        left.extend(
            [&schema["items"], &schema["additionalProperties"]].into_iter().filter(|inner| inner.is_object()),
        );
        match schema["anyOf"].as_array() {
            Some(choices) => {
                assert_eq!(
                    schema.as_object().unwrap().len(),
                    1,
                    "Gemini takes nothing beside anyOf: {schema}"
                );
                left.extend(choices);
            }
            None => found.push(schema),
        }
    }
    found
}

#[test]
fn names_suit_every_api() {
    // OpenAI's rule for a function. Anthropic's for an argument and MCP's for a tool are wider.
    let name = Regex::new("^[A-Za-z0-9_-]{1,64}$").unwrap();
    for tool in every_definition() {
        let properties =
            schemas_in(tool.input_schema()).into_iter().filter_map(|schema| schema["properties"].as_object());
        for word in properties.flat_map(|inner| inner.keys()).map(String::as_str).chain([tool.name()]) {
            assert!(name.is_match(word), "{word} in {}", tool.name());
        }
    }
    let all = Tool::all();
    assert_eq!(all.iter().map(Tool::name).collect::<BTreeSet<_>>().len(), all.len());
}

#[test]
fn descriptions_keep_to_the_limit_of_azure_openai() {
    for tool in every_definition() {
        assert!((1..=1024).contains(&tool.description().chars().count()), "{}", tool.name());
    }
}

#[test]
fn each_schema_is_small_enough_for_codex_to_keep_its_descriptions() {
    for tool in every_definition() {
        let bytes = tool.input_schema().to_string().len();
        assert!(bytes < 5_000, "{}: {bytes} bytes", tool.name());
    }
}

#[test]
fn browse_names_each_argument_and_says_what_each_action_does() {
    let all = Tool::all();
    let browse = Tool::browse(&all);
    let guide = browse.input_schema()["properties"]["action"]["description"].as_str().unwrap();
    let guide = format!("{guide}{}", browse.description());
    assert!(browse.description().contains(" fill(T,value,submit) "), "{}", browse.description());
    assert!(guide.contains(r#"{"action":"repeat""#) && guide.contains("$name"), "{guide}");
    for tool in &all {
        let Some(action) = tool.name().strip_prefix("browser_") else { continue };
        let first = tool.description().split(". ").next().unwrap().replace("browser_", "");
        assert!(guide.contains(&format!("{action}: {first}")), "{action}: {guide}");
    }
}

#[test]
fn a_flood_of_steps_is_refused_as_a_list_and_as_a_string() {
    for steps in [json!(vec![1; 300_000]), json!(json!(vec![1; 300_000]).to_string())] {
        let error =
            pagehand_procedures::Action::parse("store_procedure", json!({"name": "big", "steps": steps}));
        assert!(error.unwrap_err().message().contains("200 steps"));
    }
    let commas = json!({"action": "fill", "text": "Note", "value": "\",".repeat(300_000)});
    assert!(
        pagehand_procedures::Action::parse("batch", json!({"steps": json!([commas]).to_string()})).is_ok()
    );
}

#[test]
fn each_root_is_a_plain_object() {
    for tool in every_definition() {
        let root = tool.input_schema();
        assert!(root["type"] == "object" && root["properties"].is_object(), "{root}");
        let mut keywords = root.as_object().unwrap().keys();
        assert!(keywords.all(|word| ["type", "properties", "required"].contains(&word.as_str())), "{root}");
    }
}

#[test]
fn each_schema_is_typed_and_whole() {
    let keywords = "type description properties required additionalProperties items minItems maxItems enum minimum maximum";
    for tool in every_definition() {
        for schema in schemas_in(tool.input_schema()) {
            for keyword in schema.as_object().unwrap().keys() {
                assert!(keywords.split(' ').any(|known| known == keyword), "{keyword} in {schema}");
            }
            // Gemini refuses a list of types.
            assert!(schema["type"].is_string(), "{schema}");
            // OpenAI refuses an array without items.
            assert_eq!(schema["type"] == "array", schema["items"].is_object(), "{schema}");
            assert!(
                schema["enum"].as_array().is_none_or(|words| !words.is_empty() && schema["type"] == "string"),
                "{schema}"
            );
            for name in schema["required"].as_array().into_iter().flatten() {
                assert!(schema["properties"][name.as_str().unwrap()].is_object(), "{name} in {schema}");
            }
            assert!(schema["properties"].get("locator").is_none(), "{schema}");
        }
    }
}

#[test]
fn mcp_hints_say_what_a_tool_may_do() {
    let hints = |name| {
        Tool::all().into_iter().find(|tool| tool.name() == name).unwrap().to_mcp()["annotations"].clone()
    };
    assert_eq!(hints("browser_read"), json!({"readOnlyHint": true}));
    // MCP takes a tool for destructive unless it says otherwise.
    assert_eq!(hints("browser_scroll"), json!({"readOnlyHint": false, "destructiveHint": false}));
    for name in ["browser_click", "browser_batch", "run_procedure", "edit_procedure"] {
        assert_eq!(hints(name), json!({"readOnlyHint": false, "destructiveHint": true}), "{name}");
    }
}

#[test]
fn each_api_gets_its_own_shape() {
    let fill = Tool::all().into_iter().find(|tool| tool.name() == "browser_fill").unwrap();
    let (name, description, text) = (fill.name(), fill.description(), json!({"type": "string"}));
    let properties = json!({
        "ref": {"type": "integer"}, "selector": text, "text": text, "role": text, "in": text, "column": text,
        "nth": {"type": "integer"}, "value": text, "submit": {"type": "boolean"},
    });
    let schema = json!({"type": "object", "properties": properties, "required": ["value"]});
    let hints = json!({"readOnlyHint": false, "destructiveHint": true});
    assert_eq!(
        fill.to_mcp(),
        json!({"name": name, "description": description, "inputSchema": schema, "annotations": hints})
    );
    assert_eq!(
        fill.to_anthropic(),
        json!({"name": name, "description": description, "input_schema": schema})
    );
    let function = json!({"name": name, "description": description, "parameters": schema});
    assert_eq!(fill.to_openai(), json!({"type": "function", "function": function}));
    assert_eq!(
        fill.to_openai_responses(),
        json!({"type": "function", "name": name, "description": description, "parameters": schema, "strict": false})
    );
}

#[test]
fn browse_offers_only_the_tools_it_was_given() {
    let only = |names: &[&str]| {
        Tool::browse(&Tool::all().into_iter().filter(|tool| names.contains(&tool.name())).collect::<Vec<_>>())
    };
    let reader = only(&["browser_read", "browser_logs", "run_procedure"]);
    assert_eq!(reader.input_schema()["properties"]["action"]["enum"], json!(["read", "logs"]));
    assert!(reader.is_read_only() && reader.input_schema()["properties"].get("url").is_none());
    let mover = only(&["browser_drag", "browser_scroll"]);
    let to = &mover.input_schema()["properties"]["to"];
    assert!(to["anyOf"][0]["properties"]["ref"].is_object(), "{to}");
    assert!(to["anyOf"][1]["description"].as_str().unwrap().contains("bottom"), "{to}");
    assert!(mover.is_destructive());
}

#[test]
fn arguments_that_the_list_leaves_out_are_taken_and_checked() {
    let to = json!({"x": 9, "y": 9});
    let cases = json!([
        ["scroll", "by", {"x": 1, "y": 2, "by": [0, 300]}, [{"by": [0, 1]}, {"x": 1, "y": 2}, {"ref": 1, "by": [0, 1], "to": "up"}]],
        ["press", "hold_ms", {"key": "a", "hold_ms": 500}, [{"key": "a", "hold_ms": 30_001}, {"key": "a", "hold_ms": 1, "times": 2}]],
        ["drag", "via", {"ref": 1, "to": to, "via": [[1, 2]]},
            [{"ref": 1, "by": [1, 1], "via": [[1, 2]]}, {"ref": 1, "to": to, "via": vec![[1, 2]; 101]}]],
        ["screenshot", "zoom", {"zoom": [0, 0, 9, 9]}, [{"zoom": [9, 9, 0, 0]}, {"zoom": [0, 0, 9]}, {"zoom": [0, 0, 9, 9], "ref": 1}]],
    ]);
    for case in cases.as_array().unwrap() {
        let (action, argument) = (case[0].as_str().unwrap(), case[1].as_str().unwrap());
        let tool = Tool::all().into_iter().find(|tool| tool.name() == format!("browser_{action}")).unwrap();
        assert!(
            tool.to_gemini()["parametersJsonSchema"]["properties"]
                .as_object()
                .unwrap()
                .get(argument)
                .is_none()
        );
        assert!(json!(Action::parse(action, case[2].clone()).unwrap()).get(argument).is_some(), "{action}");
        for wrong in case[3].as_array().unwrap() {
            assert!(Action::parse(action, wrong.clone()).is_err(), "{action} {wrong}");
        }
    }
}
