//! The tools as a model is shown them.

mod browse;

use serde_json::{Map, Value, json};

use crate::action::{DECLARATIONS, Declaration, Effect};
use crate::schema;

/// Arguments that suit a caller who works from pictures. The tool list has no room for them, but any call may give them.
const UNLISTED: [(&str, &[&str]); 4] =
    [("screenshot", &["zoom"]), ("press", &["hold_ms"]), ("drag", &["via"]), ("scroll", &["by", "x", "y"])];

/// The definition of one tool. [`Action::parse`](crate::Action::parse) reads a call of it.
///
/// Names and the meaning of arguments are stable. Descriptions may be reworded, and optional arguments added.
///
/// ```
/// use pagehand_procedures::Tool;
///
/// // A model that may only look.
/// let tools = Tool::subset(Tool::is_read_only);
/// assert_eq!(tools[0].to_anthropic()["name"], "browser_read");
/// assert_eq!(Tool::browse(&tools).to_openai()["function"]["name"], "browse");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    name: String,
    description: String,
    input_schema: Value,
    effect: Effect,
}

impl Tool {
    /// Every tool.
    pub fn all() -> Vec<Self> {
        let define = |&Declaration { name: action, effect, description, .. }| {
            let mut input_schema = schema::of_action(action).clone();
            schema::visit(&mut input_schema, &mut compact);
            if let Some((_, unlisted)) = UNLISTED.iter().find(|(name, _)| *name == action)
                && let Some(properties) = input_schema["properties"].as_object_mut()
            {
                properties.retain(|name, _| !unlisted.contains(&name.as_str()));
            }
            let name =
                if action.ends_with("_procedure") { action.into() } else { format!("browser_{action}") };
            Self { name, description: description.into(), input_schema, effect }
        };
        DECLARATIONS.iter().map(define).collect()
    }

    /// The tools that are `wanted`, with descriptions that name none of the others.
    pub fn subset(wanted: impl FnMut(&Self) -> bool) -> Vec<Self> {
        let (mut tools, others): (Vec<_>, Vec<_>) = Self::all().into_iter().partition(wanted);
        let holds = |sentence: &&str| !others.iter().any(|other| sentence.contains(&other.name));
        for tool in &mut tools {
            let kept: String = tool.description.split_inclusive(". ").filter(holds).collect();
            tool.description = kept.trim_end().to_owned();
        }
        tools
    }

    /// One `browse` tool with an `action` argument, in place of the `browser_*` tools among `tools`.
    ///
    /// The procedure tools are not part of it: offer them beside it.
    pub fn browse(tools: &[Self]) -> Self {
        browse::fold(tools)
    }

    /// The tool's name, such as `browser_click`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the tool does, in words for a model.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The same where tools go by their names without `browser_`. It is no part of the public API.
    #[doc(hidden)]
    pub fn description_without_prefixes(&self) -> String {
        self.description.replace(" without browser_", "").replace("browser_", "")
    }

    /// The JSON Schema of the tool's arguments: a plain object of under 5,000 bytes, with no `$ref`, `oneOf` or list
    /// of types. Only the `to` of `browse` has an `anyOf`.
    pub fn input_schema(&self) -> &Value {
        &self.input_schema
    }

    /// Whether the tool leaves everything as it was.
    pub fn is_read_only(&self) -> bool {
        self.effect == Effect::ReadOnly
    }

    /// Whether the tool may change or lose something for good, as a click on "Delete" does.
    pub fn is_destructive(&self) -> bool {
        self.effect == Effect::Destructive
    }

    /// An entry of MCP's `tools/list`. A read-only tool has no `destructiveHint`, which has no meaning there.
    pub fn to_mcp(&self) -> Value {
        let annotations = match self.effect {
            Effect::ReadOnly => json!({"readOnlyHint": true}),
            Effect::NonDestructive | Effect::Destructive => {
                json!({"readOnlyHint": false, "destructiveHint": self.is_destructive()})
            }
        };
        json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": self.input_schema,
            "annotations": annotations,
        })
    }

    /// An entry of `tools` in Anthropic's Messages API.
    pub fn to_anthropic(&self) -> Value {
        json!({"name": self.name, "description": self.description, "input_schema": self.input_schema})
    }

    /// An entry of `tools` in OpenAI's Chat Completions API. It is not strict, which is the default there.
    pub fn to_openai(&self) -> Value {
        let function =
            json!({"name": self.name, "description": self.description, "parameters": self.input_schema});
        json!({"type": "function", "function": function})
    }

    /// An entry of `tools` in OpenAI's Responses API.
    ///
    /// It sets `strict` to false. Left out, that API would make the schema strict, and so make every
    /// optional argument required.
    pub fn to_openai_responses(&self) -> Value {
        json!({
            "type": "function",
            "name": self.name,
            "description": self.description,
            "parameters": self.input_schema,
            "strict": false,
        })
    }

    /// An entry of `functionDeclarations` in Google's Gemini API.
    pub fn to_gemini(&self) -> Value {
        json!({"name": self.name, "description": self.description, "parametersJsonSchema": self.input_schema})
    }
}

/// Drops what a model does not need, since it reads the list on every turn.
fn compact(schema: &mut Map<String, Value>) {
    schema::remove_property(schema, "locator");
    schema.retain(|keyword, value| match keyword.as_str() {
        "description" | "minLength" => false,
        "minimum" => *value != 0,
        "maximum" => *value != u32::MAX,
        _ => true,
    });
}
