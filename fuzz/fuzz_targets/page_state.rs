//! A tab's state, under any sequence of CDP events. Each line is a method, a space and its parameters.
#![no_main]

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../../crates/browser/src/page/state/mod.rs"]
mod state;

use std::time::{Duration, Instant};

use libfuzzer_sys::fuzz_target;
use pagehand_sanitize::internal::Consent;
use pagehand_sanitize::{Policy, Secrets};
use serde_json::value::RawValue;

use self::state::{Effect, Environment, PageEvent, State};

const SECRET: &str = "tr0ub4dor";

fuzz_target!(|input: &str| {
    let mut secrets = Secrets::none();
    secrets.insert("pin", SECRET, ["example.com"]).unwrap();
    let mut now = Instant::now();
    let mut state = State::new("main", now);
    state.settle.begin(now);
    for (method, params) in input.lines().filter_map(|line| line.split_once(' ')) {
        let Ok(params) = serde_json::from_str::<&RawValue>(params) else { continue };
        let Some(event) = PageEvent::decode(method, params) else { continue };
        now += Duration::from_millis(300);
        let (is_private, log_before) = (params.get().len() % 5 == 0, state.log.lines());
        let is_paused = matches!(event, PageEvent::RequestPaused(_));
        let env = Environment {
            now,
            session: "tab",
            is_main_session: params.get().len() % 7 != 0,
            is_private,
            has_window: true,
            is_pdf_viewer_barred: false,
            reads_remote_frames: input.len().is_multiple_of(2),
            secrets: &secrets,
            allows: &|url| !url.contains("evil"),
            passage: &|url, initiators| Consent::default().passage(&Policy::standard(), url, initiators),
        };
        let effects = state.apply(event, &env);
        state.settle.verdict(now);

        let answers = effects.iter().filter(|effect| {
            matches!(
                effect,
                Effect::SendRequest { .. }
                    | Effect::ContinueRequest(_)
                    | Effect::AbortRequest(_)
                    | Effect::BlockRequest(_)
            )
        });
        assert!(!is_paused || answers.count() == 1, "a paused request is answered once");
        assert!(!is_private || state.log.lines() == log_before, "nothing is logged in private");
        assert!(!state.log.lines().iter().any(|line| line.contains(SECRET)), "the log holds no secret");
        assert!(state.dialog.as_ref().is_none_or(|dialog| !dialog.message.contains(SECRET)));
    }
});
