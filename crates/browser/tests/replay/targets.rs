use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pagehand::ErrorKind::{DialogOpen, NotFound};
use pagehand::{Policy, Question, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::{recorded, run_with, store};

#[tokio::test]
async fn a_parameter_is_never_outvoted_by_what_was_recorded_beside_it() {
    let bench = Bench::new().await;
    let link = |who| {
        format!("<p><a href=/people/{who} data-testid={who} onclick='hit(text);return false'>{who}</a>")
    };
    bench
        .show(format!(
            "<main><form>{}{}</form></main><footer>{}</footer>",
            link("Ana"),
            link("Ben"),
            link("Help")
        ))
        .await;
    bench.session.click(bench.ref_of("Ana").await).await.unwrap();
    store(&bench, recorded(&bench, 1, &[(r#""name":"Ana""#, r#""name":"<<x>>""#)]).await).await;
    bench.ok("run_procedure", run_with("Ben")).await;
    let failure = bench.refused("run_procedure", run_with("Help"), NotFound).await;
    assert!(failure.contains("edit_procedure"), "{failure}");
    bench.saw(&["Ana", "Ben"]).await;
}

#[tokio::test]
async fn a_parameter_names_a_whole_row_and_whole_words() {
    let bench = Bench::new().await;
    let row = |who| format!("<tr><td>{who}<td><button onclick=\"hit('{who}')\">Remove</button>");
    bench
        .show(format!(
            "<table>{}</table><button onclick=hit(0)>Build</button>",
            ["Cy", "Ana Maria", "Ben"].map(row).concat()
        ))
        .await;
    bench.session.click(bench.ref_of("Remove").await).await.unwrap();
    let mut steps = recorded(&bench, 1, &[("Cy", "<<x>>")]).await;
    steps[0]["optional"] = json!(true);
    steps
        .as_array_mut()
        .unwrap()
        .push(json!({"action": "click", "text": "<<x>>", "role": "button", "optional": true}));
    store(&bench, steps).await;
    for value in ["Ana", "ui", "Ben"] {
        bench.ok("run_procedure", run_with(value)).await;
    }
    bench.saw(&["Cy", "Ben"]).await;
}

#[tokio::test]
async fn the_history_tells_any_twins_apart() {
    let bench = Bench::new().await;
    let list = |text| {
        format!(
            "<div role=combobox tabindex=0 onclick=hit(innerText.trim())>{text} <svg class=icon-cog width=9 height=9></svg></div>"
        )
    };
    let add = |number| format!("<button onclick=hit({number})>Add</button>");
    bench
        .show(format!("{}{}{}{}<h2>Extras</h2>{}", list("Tags"), list("Owners"), add(1), add(2), add(3)))
        .await;
    for entry in bench.session.snapshot().await.unwrap().entries().iter().rev() {
        bench.session.click(entry.reference()).await.unwrap();
    }
    let clicked = ["3", "2", "1", "Owners", "Tags"];
    bench.saw(&clicked).await;
    bench.ok("batch", json!({"steps": recorded(&bench, 5, &[]).await})).await;
    bench.saw(&clicked).await;
}

#[tokio::test]
async fn an_element_that_is_drawn_anew_while_a_person_is_asked_is_not_its_own_twin() {
    let (was_asked, consent) = (Arc::new(AtomicBool::new(false)), Arc::new(Semaphore::new(0)));
    let approver = {
        let (was_asked, consent) = (Arc::clone(&was_asked), Arc::clone(&consent));
        move |question| {
            let (was_asked, consent) = (Arc::clone(&was_asked), Arc::clone(&consent));
            async move {
                let is_act = matches!(question, Question::Act { .. });
                was_asked.fetch_or(is_act, Ordering::SeqCst);
                !is_act || consent.acquire().await.is_ok()
            }
        }
    };
    let bench = Bench::with(builder().policy(Policy::strict()).approver(approver)).await;
    let asked = bench.site.route("/asked", move |_| {
        Response::of("text/plain", if was_asked.swap(false, Ordering::SeqCst) { "yes" } else { "" })
    });
    bench
        .show(format!(
            "<form id=f><button type=button onclick=hit('saved')>Save</button></form><script>
             const poll = async () => await (await fetch('{asked}')).text()
               ? (f.innerHTML = f.innerHTML, hit('drawn')) : setTimeout(poll, 100); poll()</script>"
        ))
        .await;
    let save = bench.ref_of("Save").await;
    let allow_once_drawn = async {
        bench.saw(&["drawn"]).await;
        consent.add_permits(1);
    };
    let (clicked, ()) = tokio::join!(async { bench.session.click(save).await }, allow_once_drawn);
    clicked.unwrap();
    bench.saw(&["saved"]).await;
    let steps = recorded(&bench, 1, &[]).await;
    assert!(!steps.to_string().contains(":position"), "{steps}");
    bench.ok("batch", json!({"steps": steps})).await;
    bench.saw(&["saved"]).await;
}

#[tokio::test]
async fn the_step_that_meets_a_leave_page_guard_is_the_one_that_fails() {
    let bench = Bench::new().await;
    let guarded = "<button>Edit</button><script>onbeforeunload=e=>e.preventDefault()</script>";
    let open = json!({"action": "open", "url": bench.site.page("<p>Elsewhere")});
    bench.show(guarded).await;
    bench.session.click(Target::text("Edit")).await.unwrap();
    let failure = bench.refused("batch", json!({"steps": [open, {"action": "read"}]}), DialogOpen).await;
    assert!(
        failure.starts_with("error[dialog_open]: step 1 ") && !failure.contains("edit_procedure"),
        "{failure}"
    );
    bench.session.dialog(true).await.unwrap();

    let mut steps = recorded(&bench, 2, &[]).await;
    steps.as_array_mut().unwrap().push(json!({"action": "read"}));
    assert!(bench.ok("batch", json!({"steps": steps})).await.contains("Elsewhere"), "with no guard");
    bench.show(guarded).await;
    bench.session.click(Target::text("Edit")).await.unwrap();
    assert!(bench.ok("batch", json!({"steps": steps})).await.contains("Elsewhere"), "with the guard");
}
