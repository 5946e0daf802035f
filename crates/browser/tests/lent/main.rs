//! Pages that are lent: an application's view, a page's socket, and a tab of a person's Chrome.
//!
//! The tests of reading, acting and safety run through these too, with `PAGEHAND_TEST_CHANNEL`.

#![cfg(unix)]

mod extension;
mod view;

use pagehand::{Browser, Builder, Policy};

fn trusted() -> Builder {
    Browser::builder().policy(Policy::trusted())
}
