use pagehand::vendors::{Vendor, VendorTools};
use pagehand_testing::{Bench, builder};
use serde_json::{Value, json};

use crate::{CANVAS, FORM, PASSWORD, asking, assert_has, picture, with_password};

fn click(x: u32, y: u32) -> Value {
    json!({"type": "click", "button": "left", "x": x, "y": y})
}

fn call(actions: Value, checks: Value) -> Value {
    json!({"type": "computer_call", "call_id": "c1", "status": "completed", "actions": actions, "pending_safety_checks": checks})
}

/// The output of one computer call, and the text of the message after it.
async fn answer(tools: &VendorTools, call: Value) -> (Value, String) {
    let items = tools.answer(&json!({"output": [call]})).await.unwrap();
    assert_eq!((&items[0]["type"], &items[0]["call_id"]), (&json!("computer_call_output"), &json!("c1")));
    let parts = items.get(1).and_then(|message| message["content"].as_array()).into_iter().flatten();
    (items[0].clone(), parts.filter_map(|part| part["text"].as_str()).collect())
}

async fn act(tools: &VendorTools, actions: Value) -> String {
    answer(tools, call(actions, json!([]))).await.1
}

async fn function(tools: &VendorTools, name: &str, arguments: Value) {
    let call =
        json!([{"type": "function_call", "call_id": "f1", "name": name, "arguments": arguments.to_string()}]);
    let output = tools.answer(&call).await.unwrap().remove(0);
    assert!(tools.definitions().iter().any(|tool| tool["name"] == name), "{name} is not offered");
    assert!(!output["output"].as_str().unwrap().starts_with("error["), "{output}");
}

#[tokio::test]
async fn a_list_of_actions_runs_in_order_and_stops_at_a_password() {
    let bench = Bench::with(with_password()).await;
    let tools = bench.session.toolset().for_vendor(Vendor::OpenAi);
    let (output, news) = answer(&tools, call(json!([{"type": "screenshot"}]), json!([]))).await;
    assert_eq!(picture(&output["output"]["image_url"])[(9, 9)].0, [128; 3]);
    assert_has(news, "No page is open. Call browser_open.");

    function(&tools, "browser_open", json!({"url": bench.site.page(FORM)})).await;
    let write = |text| json!({"type": "type", "text": text});
    let select_all = json!({"type": "keypress", "keys": ["CTRL", "A"]});
    let actions =
        json!([click(100, 20), select_all, write("York"), click(100, 70), write("hunter2"), click(100, 120)]);
    assert_has(act(&tools, actions).await, "error[sensitive_field]: The call stopped at step 5 of its 6.");
    let (output, news) = answer(&tools, call(json!([write("$password"), click(100, 120)]), json!([]))).await;
    bench.saw(&[&format!("York/{PASSWORD}")]).await;
    let shot = picture(&output["output"]["image_url"]);
    assert_eq!((shot.dimensions(), shot[(20, 70)].0, news.as_str()), ((1280, 800), [128; 3], ""));

    assert_has(act(&tools, json!([click(100, 220)])).await, "browser_select");
    function(&tools, "browser_select", json!({"text": "Size", "option": "Large"})).await;
    assert_has(act(&tools, json!([click(100, 170)])).await, "Sure?");
    function(&tools, "browser_dialog", json!({"accept": false})).await;
    bench.saw(&["Large", "false"]).await;

    function(&tools, "browser_open", json!({"url": bench.site.page(CANVAS)})).await;
    let path = json!([{"x": 50, "y": 100}, {"x": 300, "y": 100}, {"x": 300, "y": 200}]);
    assert_eq!(act(&tools, json!([{"type": "drag", "path": path}])).await, "");
    bench.saw(&["down 50,100 corner up 300,200"]).await;
}

#[tokio::test]
async fn a_safety_check_needs_a_person_under_the_trusted_policy_too() {
    let checks = |message: &str| json!([{"id": "s1", "code": "malicious_instructions", "message": message}]);
    let (builder, questions) = asking(builder(), "Bad");
    let bench = Bench::with(builder).await;
    bench.show(FORM).await;
    let tools = bench.session.toolset().for_vendor(Vendor::OpenAi);

    let (output, news) = answer(&tools, call(json!([click(100, 120)]), checks("Bad\npage"))).await;
    assert!(output.get("acknowledged_safety_checks").is_none());
    assert_has(news, "error[denied]");
    let asked =
        r#"warns: "Bad page" Let the agent go on (click at 100, 120, on button "Send") on http://127.0.0.1"#;
    assert_has(&questions.lock().unwrap()[0], asked);
    let mut cut_off = call(json!([click(100, 120)]), checks("Odd page"));
    cut_off["status"] = "incomplete".into();
    assert_has(answer(&tools, cut_off).await.1, "cut off");
    assert_eq!((questions.lock().unwrap().len(), bench.site.take_hits().len()), (1, 0));

    let (output, _) = answer(&tools, call(json!([click(100, 120)]), checks("Odd page"))).await;
    assert_eq!(output["acknowledged_safety_checks"], checks("Odd page"));
    bench.saw(&["Old/"]).await;
}

#[tokio::test]
async fn a_ref_counts_as_shown_only_if_its_reply_was_sent() {
    let bench = Bench::new().await;
    let tools = bench.session.toolset().for_vendor(Vendor::OpenAi);
    let page = "<body style=margin:0;height:99px onclick='this.innerHTML=`<input aria-label=Town>`'>";
    function(&tools, "browser_open", json!({"url": bench.site.page(page)})).await;
    assert_eq!(act(&tools, json!([click(300, 50)])).await, "");
    let steps: Value = json!([{"action": "snapshot"}]);
    let other_model = bench.session.toolset().call("batch", json!({"steps": steps})).await;
    let line = other_model.text().lines().find(|line| line.contains("textbox")).unwrap();
    let fill = json!({"ref": line[1..].split_once(']').unwrap().0, "value": "York"});
    let call = json!([{"type": "function_call", "call_id": "f1", "name": "browser_fill", "arguments": fill}]);
    assert_has(&tools.answer(&call).await.unwrap()[0], "No reply has shown");
    function(&tools, "browser_batch", json!({"steps": steps})).await;
    function(&tools, "browser_fill", fill).await;
}
