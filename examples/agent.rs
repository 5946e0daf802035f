//! A complete agent loop against a chat API.
//!
//! | Variable | Holds |
//! |---|---|
//! | `CHAT_API` | `anthropic`, `openai` (Chat Completions) or `openai_responses` |
//! | `CHAT_MODEL`, `CHAT_KEY` | The model's name, and the API key |
//! | `CHAT_URL` | The endpoint, if it is not the vendor's own |
//!
//! With no `CHAT_API`, a scripted server on loopback plays the model, in each shape in turn.

use pagehand::{Shape, Toolset};
use pagehand_examples::{Failure, dockets, http, model};
use pagehand_testing::Site;
use serde_json::{Value, json};

const MAX_TURNS: usize = 20;

struct Api {
    shape: Shape,
    url: String,
    model: String,
    key: String,
}

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let site = Site::start();
    let task = model::task(&dockets::serve(&site));
    let apis = match std::env::var("CHAT_API") {
        Ok(name) => vec![Api::from_environment(name.parse()?)?],
        Err(_) => {
            println!("CHAT_API is not set, so a scripted server on loopback plays the model.");
            let scripted = |shape| Api {
                shape,
                url: model::serve(&site, shape),
                model: "script".into(),
                key: "none".into(),
            };
            [Shape::Anthropic, Shape::OpenAi, Shape::OpenAiResponses].map(scripted).into()
        }
    };

    let browser = pagehand_testing::builder().launch().await?;
    for api in apis {
        println!("\n{}: {task}", api.shape);
        let toolset = browser.session().await?.toolset().without(["handoff", "resume", "pick"])?;
        let answer = run_agent(&api, &toolset, &task).await?;
        println!("{answer}");
        assert!(answer.contains("25-cv-0342"));
    }
    browser.close().await?;
    Ok(())
}

async fn run_agent(api: &Api, toolset: &Toolset, task: &str) -> Result<String, Failure> {
    let tools = toolset.definitions(api.shape);
    let mut conversation = vec![json!({"role": "user", "content": task})];
    for _ in 0..MAX_TURNS {
        let response = tokio::task::block_in_place(|| api.complete(&conversation, &tools))?;
        api.shape
            .calls(&response)?
            .iter()
            .for_each(|call| println!("  {} {}", call.name(), call.arguments()));

        let results = toolset.answer(api.shape, &response).await?;
        let said = api.said(&response);
        if results.is_empty() {
            return Ok(said.iter().map(|message| text(&message["content"])).collect());
        }
        conversation.extend(said.into_iter().chain(results));
    }
    Err(format!("The model had no answer after {MAX_TURNS} turns.").into())
}

impl Api {
    fn from_environment(shape: Shape) -> Result<Self, Failure> {
        let vendor = match shape {
            Shape::Anthropic => "https://api.anthropic.com/v1/messages",
            Shape::OpenAi => "https://api.openai.com/v1/chat/completions",
            Shape::OpenAiResponses => "https://api.openai.com/v1/responses",
            other => return Err(format!("{other} is no chat API.").into()),
        };
        let variable = |name| std::env::var(name).map_err(|_| format!("Set {name}."));
        let url = variable("CHAT_URL").unwrap_or_else(|_| vendor.to_owned());
        Ok(Self { shape, url, model: variable("CHAT_MODEL")?, key: variable("CHAT_KEY")? })
    }

    fn complete(&self, conversation: &[Value], tools: &[Value]) -> Result<Value, Failure> {
        let mut body = json!({"model": self.model, "tools": tools});
        body[if self.shape == Shape::OpenAiResponses { "input" } else { "messages" }] = conversation.into();
        if self.shape == Shape::Anthropic {
            body["max_tokens"] = 4096.into();
            let headers = [("x-api-key", self.key.clone()), ("anthropic-version", "2023-06-01".into())];
            return http::post(&self.url, &headers, &body);
        }
        http::post(&self.url, &[("authorization", format!("Bearer {}", self.key))], &body)
    }

    /// The model's turn, as it goes into the conversation.
    fn said(&self, response: &Value) -> Vec<Value> {
        match self.shape {
            Shape::Anthropic => vec![json!({"role": "assistant", "content": response["content"]})],
            Shape::OpenAi => vec![response["choices"][0]["message"].clone()],
            _ => response["output"].as_array().cloned().unwrap_or_default(),
        }
    }
}

fn text(content: &Value) -> String {
    let parts = content.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect()
}
