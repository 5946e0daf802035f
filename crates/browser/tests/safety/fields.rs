use pagehand::ErrorKind::{Denied, InvalidInput, NotFound, SensitiveField};
use pagehand::Secrets;
use pagehand_testing::{Bench, builder};
use serde_json::{Value, json};

async fn with_secrets(file: Value) -> Bench {
    Bench::with(builder().secrets(Secrets::from_json(file.to_string().as_bytes()).unwrap())).await
}

fn fill(text: &str, value: &str) -> Value {
    json!({"text": text, "value": value})
}

#[tokio::test]
async fn a_secret_goes_only_into_the_fields_that_it_is_for() {
    let secret = |value| json!({"value": value, "hosts": "127.0.0.1"});
    let kept = json!({"value": "tr0ub4dor", "hosts": "127.0.0.1", "fields": "sensitive"});
    let bench =
        with_secrets(json!({"kept": kept, "password": secret("hunter22"), "user": secret("ana.silva")}))
            .await;
    bench
        .show(
            "<input aria-label=Title><textarea aria-label=Comment></textarea><div contenteditable aria-label=Post>.</div>
             <input type=password aria-label=Password><script>oninput=e=>/tr0|hun/.test(e.target.value??e.target.innerText)&&hit(e.target.ariaLabel)</script>",
        )
        .await;
    for (tool, field) in [("fill", "Comment"), ("write", "Comment"), ("fill", "Post")] {
        bench.refused(tool, fill(field, "See $password"), Denied).await;
    }
    // A field whose value is withheld, since an edited secret is in it, has not become a password field.
    bench.ok("fill", fill("Title", "$user")).await;
    bench.ok("press", json!({"text": "Title", "key": "x"})).await;
    bench.refused("fill", fill("Title", "$kept"), Denied).await;
    bench.refused("select", json!({"text": "Title", "option": "$kept"}), Denied).await;
    bench.ok("fill", fill("Comment", "I am $user")).await;
    bench.saw(&[]).await;
    bench.ok("fill", fill("Password", "$kept")).await;
}

#[tokio::test]
async fn a_secret_is_chosen_in_a_list_or_taken_back() {
    let secret = |value| json!({"value": value, "hosts": "127.0.0.1"});
    let bench = with_secrets(json!({"account": secret("Zurich Main"), "closed": secret("Geneva Old")})).await;
    bench
        .show(
            "<input id=c role=combobox aria-label=Account aria-controls=l><ul id=l role=listbox hidden></ul>
             <input id=d aria-label=Branch list=s><datalist id=s><option>Bern<option>Zurich Main</datalist>
             <button onclick=hit(c.value+'|'+d.value)>Tell</button><script>
             c.onclick = c.oninput = () => { l.hidden = false; l.innerHTML = ['Bern', 'Zurich Main']
                 .filter(x => x.startsWith(c.value || 'B')).map(x => '<li role=option>' + x).join('') };
             c.onkeydown = e => { if (e.key == 'Escape') l.hidden = true };
             l.onclick = e => { c.value = e.target.textContent; l.hidden = true }</script>",
        )
        .await;
    for (option, expected) in
        [("$closed", "|"), ("$account", "Zurich Main|Zurich Main"), ("Bern", "Bern|Bern")]
    {
        for field in ["Account", "Branch"] {
            let reply = bench.call("select", json!({"text": field, "option": option})).await;
            assert_eq!(reply.error(), (option == "$closed").then_some(NotFound), "{reply}");
            assert!(!reply.text().contains("Zurich") && !reply.text().contains("Geneva"), "{reply}");
        }
        bench.ok("click", json!({"text": "Tell"})).await;
        bench.saw(&[expected]).await;
    }
}

#[tokio::test]
async fn a_field_is_judged_by_what_stands_around_it() {
    let bench = Bench::new().await;
    let boxes = |name: &str, count, more: &str| {
        (0..count).map(|n| format!("<span><input id={name}{n} {more}></span>")).collect::<String>()
    };
    let html = format!(
        "<form><h1>Check your phone</h1><p>Enter the code</p><div>{}</div></form>
         <form><fieldset><legend>Card number</legend>{}</fieldset></form><form><p>Today's word</p>{}</form>
         <form><label>City <input></label><label>PIN code <input id=post></label></form><form><label>PIN code <input id=bank></label></form>",
        boxes("a", 6, "size=1"),
        boxes("b", 4, "maxlength=4 size=4"),
        boxes("c", 5, "maxlength=1 size=1"),
    );
    bench.show(html).await;
    for (id, is_sensitive) in
        [("a0", true), ("a5", true), ("b2", true), ("c3", false), ("post", false), ("bank", true)]
    {
        let reply = bench.call("fill", json!({"selector": format!("#{id}"), "value": "7"})).await;
        assert_eq!(reply.error(), is_sensitive.then_some(SensitiveField), "{id}: {reply}");
    }
}

#[tokio::test]
async fn the_host_declares_fields_sensitive_or_ordinary() {
    let page =
        "<input class=tax aria-label='Tax id' value=leak><input class=plain aria-label='Security code'>
                <input class=plain type=password aria-label=Password>";
    let bench = Bench::with(builder().sensitive_fields(".tax").ordinary_fields(".plain, .tax")).await;
    assert!(!bench.show(page).await.contains("leak"));
    bench.ok("fill", fill("Security code", "A-17")).await;
    for field in ["Tax id", "Password"] {
        bench.refused("fill", fill(field, "A-17"), SensitiveField).await;
    }
    let mistaken = Bench::with(builder().sensitive_fields("..tax")).await;
    let failure = mistaken.refused("open", json!({"url": mistaken.site.page(page)}), InvalidInput).await;
    assert!(failure.contains("..tax") && !failure.contains("leak"), "{failure}");
}
