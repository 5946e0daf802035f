//! Reading, listing and acting, in a real browser.

mod changes;
mod data;
mod economy;
mod entering;
#[cfg(unix)]
mod evaluated;
mod generated;
mod grids;
mod hidden;
mod identity;
mod interruptions;
mod listing;
mod meaning;
mod messages;
mod naming;
mod pdf;
mod procedures;
mod reading;
#[cfg(unix)]
mod real_pages;
mod refs;
mod settling;
mod shortcuts;

/// A host with a declarative shadow root.
fn shadow(mode: &str, inside: &str, light: &str) -> String {
    format!("<div><template shadowrootmode={mode}>{inside}</template>{light}</div>")
}
