//! The toolset inside an agent of the `rig` framework. A scripted server on loopback plays the model.
//!
//! Run it with `--features pagehand-examples/rig`.

use pagehand::{Shape, Tool, Toolset};
use pagehand_examples::{Failure, dockets, model};
use pagehand_testing::Site;
use rig_agent::AgentBuilder;
use rig_core::message::{ImageMediaType, MimeType, ToolName, ToolResultContent};
use rig_core::providers::anthropic::wire::AnthropicConfig;
use rig_core::tool::{DynamicTool, ToolExecutionError, ToolOutput};
use serde_json::Value;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let site = Site::start();
    let task = model::task(&dockets::serve(&site));
    model::serve(&site, Shape::Anthropic);
    println!("A scripted server on loopback plays the model.\n{task}");

    let browser = pagehand_testing::builder().launch().await?;
    let toolset = browser.session().await?.toolset();
    let tools = toolset.tools().iter().map(|tool| for_rig(&toolset, tool)).collect::<Result<_, _>>()?;

    let client = AnthropicConfig::new("none").with_base_url(site.origin()).client();
    let agent = AgentBuilder::new(client.completion("script")).max_tokens(4096).dynamic_tools(tools).build();
    let answer = agent.prompt(task).max_turns(20).await?.output();
    println!("{answer}");
    assert!(answer.contains("25-cv-0342"));

    browser.close().await?;
    Ok(())
}

fn for_rig(toolset: &Toolset, tool: &Tool) -> Result<DynamicTool, Failure> {
    let (toolset, name) = (toolset.clone(), tool.name().to_owned());
    let schema = tool.input_schema().clone();
    Ok(DynamicTool::new(ToolName::new(tool.name())?, tool.description(), schema, move |arguments| {
        Box::pin(call(toolset.clone(), name.clone(), arguments))
    }))
}

async fn call(toolset: Toolset, name: String, arguments: Value) -> Result<ToolOutput, ToolExecutionError> {
    let reply = toolset.call(&name, arguments).await;
    if let Some(kind) = reply.error() {
        return Err(ToolExecutionError::other(kind.code()).with_model_feedback(reply.text()));
    }
    let images = reply.images().iter().map(|image| {
        ToolResultContent::image_raw(image.bytes(), ImageMediaType::from_mime_type(image.media_type()), None)
    });
    ToolOutput::content([ToolResultContent::text(reply.text())].into_iter().chain(images).collect())
}
