//! Values and gestures that pages take in ways of their own.

use pagehand::ErrorKind;
use pagehand_testing::Bench;
use serde_json::json;

#[tokio::test]
async fn a_ref_is_refused_once_the_model_may_have_forgotten_it() {
    let bench = Bench::new().await;
    bench.show("<button onclick=hit('go')>Go</button>").await;
    let toolset = bench.session.toolset();
    toolset.forget();
    assert_eq!(toolset.call("browser_click", json!({"ref": 1})).await.error(), Some(ErrorKind::NotFound));
    toolset.call("browser_snapshot", json!({})).await;
    assert_eq!(toolset.call("browser_click", json!({"ref": 1})).await.error(), None);
    bench.saw(&["go"]).await;
}

#[tokio::test]
async fn a_number_may_be_reformatted_but_not_changed() {
    let bench = Bench::new().await;
    bench
        .show(
            "<html lang=en><input aria-label=Kept oninput=\"if(value=='1234.5')value='1,234.50'\">
             <input aria-label=Cut oninput=\"value=value.replace(/[.,]/g,'')\">",
        )
        .await;
    assert!(bench.ok("fill", json!({"text": "Kept", "value": "1234.5"})).await.contains("1,234.50"));
    bench.refused("fill", json!({"text": "Cut", "value": "12.5"}), ErrorKind::NotOperable).await;
}

#[tokio::test]
async fn option_adds_to_a_list_and_options_is_all_that_it_holds() {
    let bench = Bench::new().await;
    let tell = "hit([...selectedOptions].map(o=>o.text).join('+'))";
    bench.show(format!("<select multiple aria-label=Tags onchange=\"{tell}\"><option selected>a<option>b<option>c</select>")).await;
    bench.ok("select", json!({"text": "Tags", "option": "b"})).await;
    bench.ok("select", json!({"text": "Tags", "options": ["c"]})).await;
    bench.saw(&["a+b", "c"]).await;
}

#[tokio::test]
async fn a_tab_moves_on_and_a_press_is_held() {
    let bench = Bench::new().await;
    bench
        .show(
            "<input aria-label=First onchange=hit(value)><input onchange=hit(value)>
             <button onpointerdown='t=setTimeout(()=>hit(\"held\"),200)' onpointerup=clearTimeout(t)>Hold</button>",
        )
        .await;
    bench.ok("write", json!({"text": "First", "value": "a\tb"})).await;
    bench.ok("click", json!({"text": "Hold", "hold_ms": 900})).await;
    bench.saw(&["a", "b", "held"]).await;
}

#[tokio::test]
async fn a_list_that_its_click_replaces_is_not_reported_as_untouched() {
    let bench = Bench::new().await;
    bench.show("<div><button onclick=\"parentNode.innerHTML='<h2>Fonts</h2><button>Poppins</button>'\">Inter</button></div>").await;
    let reply =
        bench.refused("select", json!({"text": "Inter", "option": "Poppins"}), ErrorKind::NotOperable).await;
    assert!(reply.contains("was clicked") && reply.contains("button \"Poppins\""), "{reply}");
}

#[tokio::test]
async fn only_a_field_outside_the_tab_order_may_hand_the_focus_to_its_neighbour() {
    let bench = Bench::new().await;
    let pair = |name, index| {
        format!(
            "<p><input aria-label={name} tabindex={index} onfocus=nextSibling.focus()><input onchange=hit(value)>"
        )
    };
    bench.show(pair("Copy", 0) + &pair("To", -1)).await;
    bench.refused("fill", json!({"text": "Copy", "value": "Ben"}), ErrorKind::NotOperable).await;
    bench.ok("fill", json!({"text": "To", "value": "Ana", "submit": true})).await;
    bench.saw(&["Ana"]).await;
}
