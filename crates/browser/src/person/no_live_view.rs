//! What stands in for the live view without its feature: nobody is invited, and no file is offered.

use std::path::PathBuf;
use std::sync::Arc;

use pagehand_procedures::Store;
use pagehand_sanitize::Error;

use super::Handoff;
use crate::page::Blocklist;

#[derive(Clone, Default)]
pub(crate) struct Inviter {}

pub(super) struct LiveView {}

impl Inviter {
    pub(super) fn is_set(&self) -> bool {
        false
    }

    pub(super) async fn invite(&self, _: &Arc<Handoff>) -> Result<(), Error> {
        Ok(())
    }
}

impl LiveView {
    pub(super) fn new(_: Blocklist, _: Arc<dyn Store>) -> Self {
        Self {}
    }
}

impl Handoff {
    pub(crate) fn private_download_dir(&self) -> Option<PathBuf> {
        None
    }

    pub(crate) fn offer_download(&self, _: Result<PathBuf, String>) {}

    pub(super) fn deny_private_downloads(&self) {}
}
