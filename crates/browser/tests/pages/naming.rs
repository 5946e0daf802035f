//! The names of controls that have none, and where entries are said to be.

use pagehand_testing::Bench;
use serde_json::json;

#[tokio::test]
async fn a_guess_takes_the_best_words_at_hand_and_works_as_a_target() {
    let bench = Bench::new().await;
    let long = "word ".repeat(40);
    for (html, name) in [
        (
            "<div><label>Licence</label><div><div role=combobox class=dropdown ID>MIT</div></div></div>",
            "Licence",
        ),
        ("<section><h2>Body</h2><div contenteditable class=notranslate ID></div></section>", "Body"),
        (
            "<section aria-labelledby=t><div><h2 id=t>Intro</h2><button>Fold</button></div><div>
               <div style=position:absolute;pointer-events:none>Write here</div><div contenteditable ID></div></div></section>",
            "Intro",
        ),
        (
            "<section aria-labelledby=t><h2 id=t>Post</h2><input><b>Notes</b><div contenteditable ID></div></section>",
            "Notes",
        ),
        (
            "<section aria-labelledby=t><h2 id=t>Order 7</h2><b>Reply</b><div contenteditable ID></div></section>",
            "Reply",
        ),
        ("<p>Least<div><b>0</b><b>10k</b><div role=slider ID></div></div>", "Least"),
        ("<input type=radio>4K <input type=radio ID>8K", "8K"),
        ("<label for=c>Country</label><select id=c hidden></select><div tabindex=0>Peru</div><p><b>City</b><input ID>", "City"),
        ("<p>Step two</p><div role=combobox aria-labelledby=l ID><span id=l>Country</span></div>", "Country"),
        ("<p>Town: <input name=f1 ID> Street: <input name=f2>", "Town"),
        ("<table><tr><td>Town<td><input name=f1 ID></table>", "Town"),
        ("<input name=first><input type=checkbox name=keep ID> Remember me", "Remember me"),
        ("<h2>Name</h2><input ID><label>First</label><input><label>Last</label><button>Go</button>", "First"),
        ("<input><br><label>First</label><!-- next --><br><input ID><br><label>Last</label>", "Last"),
        ("<input name=hours> h <input name=minutes ID> min", "minutes"),
        ("<input><label>Town</label><input ID><small>Optional</small>", "Town"),
        ("<input placeholder=Search> Weight <input ID> kg", "Weight"),
        ("<label>Weight</label><div><input ID> kg</div>", "Weight"),
        ("Red <input type=radio> Blue <input type=radio ID>", "Blue"),
        ("Colour: <input type=radio ID> Red <input type=radio> Blue", "Red"),
        ("<form><h1>Sign in</h1><input name=user ID><input name=realm></form>", "user"),
        ("<p>Welcome back.</p><input name=query ID>", "query"),
        ("<div><p>Town <input></p><p><input name=zip ID></p></div>", "zip"),
        ("<div role=menu aria-expanded=false>Projects</div><div role=combobox ID>Owners</div>", "Owners"),
        ("<div role=combobox class=dropdown ID><b>Labels</b><p hidden>bug</div>", "Labels"),
        (
            "<div class=tool ID><svg aria-hidden=true width=9 height=9><title>Share</title></svg></div>",
            "Share",
        ),
        ("<button ID>\n<i class='fa fa-trash'></i>\n</button>", "trash"),
        ("<button ID><i style='font-family:Material Icons'>arrow_back</i></button>", "arrow back"),
        (&format!("<button ID>{long}</button>"), &format!("{}…", long[..99].trim_end())),
    ] {
        bench.show(html.replace("ID", "style=min-height:20px onclick=hit('it')")).await;
        bench.ref_of(name).await;
        bench.ok("click", json!({"text": name})).await;
        bench.saw(&["it"]).await;
    }
}

#[tokio::test]
async fn a_field_keeps_its_ref_when_its_prompt_or_the_words_before_it_change() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div role=combobox onclick=\"textContent='Chosen';hit('list')\">Choose</div>
             <p><b>Town</b><input onclick=\"this.before('Too short');hit('town')\"></p>",
        )
        .await;
    assert_eq!(bench.list().await, "[1] combobox \"Choose\" guessed\n[2] textbox \"Town\" guessed");
    for reference in [1, 1, 2, 2] {
        bench.ok("click", json!({"ref": reference})).await;
    }
    bench.saw(&["list", "list", "town", "town"]).await;
}

#[tokio::test]
async fn fill_prefers_what_can_be_filled() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div role=tabpanel tabindex=0 aria-label=Notes>x</div><input aria-label='Notes to self' disabled>
             <input aria-label='Notes to all' oninput=hit(value)>
             <p>Town <input name=city placeholder='For example Lund' oninput=hit(value)>",
        )
        .await;
    bench.ok("fill", json!({"text": "Notes", "value": "a"})).await;
    bench.ok("fill", json!({"text": "Town", "value": "b"})).await;
    bench.saw(&["a", "b"]).await;
}

#[tokio::test]
async fn an_entry_is_never_said_to_be_in_a_neighbour() {
    let bench = Bench::new().await;
    bench
        .show(
            "<main><div><div><h2>Billing</h2></div><p>Monthly</p><button>Help</button></div>
             <section><h2>News</h2><p>None</p></section><p><button>Help</button></main>
             <h2>Comments</h2><footer><button>Help</button></footer>
             <ul><li>Products<ul><li><a href=/a>Docs</a><li><a href=/b>Pricing</a></ul></ul><nav><a href=/c>Docs</a></nav>",
        )
        .await;
    let snapshot = bench.session.snapshot().await.unwrap();
    let places: Vec<_> = snapshot.entries().iter().filter_map(|entry| entry.context()).collect();
    assert_eq!(places, ["Billing", "main", "contentinfo", "Products", "navigation"], "{snapshot}");
}

#[tokio::test]
async fn a_switch_or_a_field_at_the_end_of_a_setting_s_row_is_named_by_its_title() {
    let bench = Bench::new().await;
    let switch = "<label style='display:inline-block;width:40px;height:20px;background:gray'>\
                  <input type=checkbox style='opacity:0;width:0;height:0'><span></span></label>";
    let rows = [
        format!("<span>Show number</span>{switch}"),
        format!(
            "<div><div>Weekly digest</div><div>Sends a summary of the week each Monday.</div></div>{switch}"
        ),
        "<div><div>Quiet hours</div><div>No message is sent during these.</div></div><input>".to_owned(),
    ];
    bench.show(rows.map(|row| format!("<div style=display:flex>{row}</div>")).concat()).await;
    let snapshot = bench.session.snapshot().await.unwrap();
    let names: Vec<_> = snapshot.entries().iter().map(|entry| entry.name()).collect();
    assert_eq!(names, ["Show number", "Weekly digest", "Quiet hours"]);
}
