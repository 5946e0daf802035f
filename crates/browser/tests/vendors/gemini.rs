use pagehand::Shape;
use pagehand::vendors::{Vendor, VendorTools};
use pagehand_testing::{Bench, builder};
use serde_json::{Value, json};

use crate::{FORM, PASSWORD, asking, assert_has, picture, with_password};

fn said(name: &str, arguments: Value) -> Value {
    let content =
        json!({"role": "model", "parts": [{"functionCall": {"id": "g1", "name": name, "args": arguments}}]});
    json!({"candidates": [{"content": content, "finishReason": "STOP"}]})
}

async fn call(tools: &VendorTools, name: &str, arguments: Value) -> Value {
    let response =
        tools.answer(&said(name, arguments)).await.unwrap()[0]["parts"][0]["functionResponse"].clone();
    assert_eq!((&response["id"], &response["name"]), (&json!("g1"), &json!(name)));
    response
}

#[tokio::test]
async fn both_vocabularies_work_in_thousandths_of_a_dense_screen() {
    let bench = Bench::with(with_password().viewport(1000, 500).scale(2.0)).await;
    // The host opens the page, so the first point comes before any screenshot.
    let url = bench.site.page(FORM);
    bench.session.open(format!("{url}?access_token=0a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d")).await.unwrap();
    let tools = bench.session.toolset().for_vendor(Vendor::Gemini);

    let typed = call(&tools, "type_text_at", json!({"x": 100, "y": 40, "text": "Bath"})).await;
    assert_eq!(picture(&typed["parts"][0]["inlineData"]["data"]).dimensions(), (1000, 500));
    let shown = typed["response"]["url"].as_str().unwrap();
    assert!(shown.starts_with(&url) && !shown.contains("0a1b2c3d"), "{shown}");
    let refused = call(&tools, "type_text_at", json!({"x": 100, "y": 140, "text": "hunter2"})).await;
    assert_has(&refused["response"]["error"], "error[sensitive_field]");
    assert!(refused["response"]["url"].is_string() && refused["parts"].is_array());
    let secret = call(&tools, "type", json!({"text": "$password", "intent": "Sign in"})).await;
    assert!(!secret["response"].to_string().contains(PASSWORD));
    call(&tools, "click", json!({"x": 100, "y": 240})).await;
    call(&tools, "type_text_at", json!({"x": 100, "y": 40, "text": ""})).await;
    call(&tools, "mouse_down", json!({"x": 100, "y": 240})).await;
    call(&tools, "mouse_up", json!({"x": 100, "y": 240})).await;
    bench.saw(&[&format!("Bath/{PASSWORD}"), &format!("/{PASSWORD}")]).await;

    let decision = json!({"decision": "require_confirmation", "explanation": "It sends a form."});
    let flagged = call(&tools, "click", json!({"x": 100, "y": 240, "safety_decision": decision})).await;
    assert_has(&flagged["response"]["error"], "nobody to ask");
    assert!(flagged["response"].get("safety_acknowledgement").is_none() && bench.site.take_hits().is_empty());
}

#[tokio::test]
async fn a_safety_decision_is_put_to_the_approver_for_any_function() {
    let (builder, questions) = asking(builder(), "Bad");
    let bench = Bench::with(builder).await;
    let tools = bench.session.toolset().for_vendor(Vendor::Gemini);
    let decision = |words: &str| json!({"decision": "require_confirmation", "explanation": words});
    let opened =
        call(&tools, "navigate", json!({"url": bench.site.page(FORM), "safety_decision": decision("Odd")}))
            .await;
    assert_eq!(opened["response"]["safety_acknowledgement"], "true");
    for words in ["Bad", "Odd"] {
        let arguments = json!({"text": "Size", "option": "Large", "safety_decision": decision(words)});
        let response = call(&tools, "browser_select", arguments).await;
        assert_eq!(response["response"]["error"].is_string(), words == "Bad", "{response}");
    }
    bench.saw(&["Large"]).await;
    assert_eq!(questions.lock().unwrap().len(), 3);
}

#[tokio::test]
async fn the_ordinary_tools_have_a_gemini_shape() {
    let bench = Bench::new().await;
    bench.show("<p>Hello").await;
    let toolset = bench.session.toolset();
    let [tool] = &toolset.definitions(Shape::Gemini)[..] else { panic!("one tool declares all functions") };
    assert_eq!(tool["functionDeclarations"][0]["parametersJsonSchema"]["required"], json!(["url"]));
    let turns = toolset.answer(Shape::Gemini, &said("browser_screenshot", json!({}))).await.unwrap();
    let response = &turns[0]["parts"][0]["functionResponse"];
    assert_has(&response["response"]["output"], "A screenshot");
    assert_eq!(picture(&response["parts"][0]["inlineData"]["data"]).height(), 800);
}
