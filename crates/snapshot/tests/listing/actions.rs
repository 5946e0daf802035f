use pagehand_dom_reader::internal::Delta;
use pagehand_snapshot::internal::Description;
use pagehand_snapshot::{Changes, Refs};
use serde_json::{Value, json};

use crate::outline::{answer, described};
use crate::{secrets, shown};

/// What an action did to `page`. Apart from `report`, the collector has nothing to say.
fn changes(page: &str, report: Value) -> Changes {
    let mut delta = json!({
        "controls": answer(""), "texts": [], "beside": answer(""), "gone": [], "goneUnlisted": 0, "removedTexts": 0,
        "reordered": false, "restyled": false, "scrolled": false, "focused": null, "anchored": false,
    });
    delta.as_object_mut().unwrap().extend(report.as_object().unwrap().clone());
    let delta: Delta = serde_json::from_value(delta).unwrap();
    let (mut refs, mut changes) = (Refs::new(), Changes::default());
    refs.issue(&described(page), &[]);
    changes.absorb(&delta, &Description::all(&delta.controls, &secrets()), false, &mut refs, &secrets());
    changes
}

#[test]
fn a_bullet_does_not_pass_for_an_entry_that_went_away() {
    let report = json!({"gone": [1], "goneUnlisted": 1, "texts": [answer("ul\n  li | NEW | \"Saved\"")]});
    let changes = changes("button* | \"Save\"", report);
    assert_eq!((changes.added().len(), changes.removed().len(), changes.text()), (0, 1, "- Saved"));
    assert_eq!(shown(changes.lines()), "- [1] button \"Save\"\n* Saved");
    assert_eq!(changes.remarks(), "1 more entry went away.");
}

#[test]
fn a_form_s_complaint_is_left_out_for_a_sensitive_field() {
    let report = json!({"focused": 1, "complaint": "'bob' lacks an @."});
    let open = changes("input* | aria-label=Email", report.clone());
    assert_eq!(open.text(), "The form rejects [1] textbox \"Email\". 'bob' lacks an @.");
    let secret = changes("input* | type=password | aria-label=PIN | FILLED", report);
    assert_eq!(secret.text(), "The form rejects [1] textbox \"PIN\".");
}

#[test]
fn an_action_that_only_moved_the_focus_says_so() {
    let changes = changes("input* | aria-label=Email", json!({"focused": 1, "scrolled": true}));
    assert!(changes.is_empty() && changes.scrolled());
    assert_eq!(changes.remarks(), "Nothing changed. The focus is on ref 1.");
}
