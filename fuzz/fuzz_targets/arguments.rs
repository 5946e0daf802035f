//! Tool calls. The input is a tool's name, a space, and its arguments.
#![no_main]

use libfuzzer_sys::fuzz_target;
use pagehand_procedures::Action;
use pagehand_sanitize::REPLY_LIMIT;

fuzz_target!(|call: &str| {
    let Some((tool, Ok(arguments))) =
        call.split_once(' ').map(|(tool, json)| (tool, serde_json::from_str(json)))
    else {
        return;
    };
    match Action::parse(tool, arguments) {
        Ok(action) => {
            let written = serde_json::to_value(&action).expect("an action can be written");
            let again = serde_json::from_value::<Action>(written.clone());
            assert!(again.is_ok(), "{written} cannot be read back: {again:?}");
        }
        Err(error) => assert!(error.to_string().chars().count() <= REPLY_LIMIT),
    }
});
