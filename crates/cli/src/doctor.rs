//! `pagehand doctor`.

use pagehand::Error;

use crate::options::Options;

pub(crate) async fn run(options: &Options) -> Result<(), Error> {
    options.builder(false)?.launch().await?.close().await;
    Ok(())
}
