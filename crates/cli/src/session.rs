//! Gives a command a browser session, and closes the browser afterwards.

use pagehand::{Error, Session};

use crate::options::Options;
use crate::signals::until_interrupted;
use crate::terminal::{Terminal, confirm, is_interactive};
use crate::{live_view, setup};

/// Runs `work` in a new session. The browser is closed whether `work` succeeds, fails or is interrupted.
///
/// `can_ask` chooses the default policy, as for [`setup::builder`].
pub(crate) async fn in_session<T>(
    options: &Options,
    can_ask: bool,
    work: impl AsyncFnOnce(&Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let terminal = Terminal::new(options);
    let builder = setup::builder(options, can_ask)?
        .live_view(move |invitation| live_view::invite(terminal, invitation));
    let browser = if is_interactive() { builder.approver(confirm) } else { builder }.build()?;
    let session = browser.session().await?;
    let result = until_interrupted(work(&session)).await.flatten();
    terminal.notices(&session.take_notices());
    browser.close().await;
    result
}
