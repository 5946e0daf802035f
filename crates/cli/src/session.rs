//! Gives a command a browser session, and closes the browser afterwards.

use pagehand::{Error, Session};

use crate::options::Options;
use crate::setup::Asking;
use crate::signals::until_interrupted;
use crate::terminal::{Terminal, confirm, is_interactive};
use crate::{live_view, setup};

/// Runs `work` in a new session. The browser is closed whether `work` succeeds, fails or is interrupted.
///
/// `asking` chooses the default policy.
pub(crate) async fn in_session<T>(
    options: &Options,
    asking: Asking,
    work: impl AsyncFnOnce(&Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let terminal = Terminal::new(options);
    let builder =
        setup::builder(options, asking)?.live_view(move |invitation| live_view::invite(terminal, invitation));
    let browser = if is_interactive() { builder.approver(confirm) } else { builder }.build()?;
    let session = browser.session().await?;
    let result = until_interrupted(work(&session)).await.flatten();
    terminal.notices(&session.take_notices());
    first_failure(terminal, result, browser.close().await)
}

/// The result of a command whose browser has been `closed`. Of two failures, the second is a warning.
pub(crate) fn first_failure<T>(
    terminal: Terminal,
    result: Result<T, Error>,
    closed: Result<(), Error>,
) -> Result<T, Error> {
    if let (Err(_), Err(second)) = (&result, &closed) {
        terminal.warn(second.message());
    }
    result.and_then(|value| closed.map(|()| value))
}
