//! Sends progress notifications for a call that has a progress token.

use std::convert::Infallible;
use std::time::Duration;

use pagehand::{Event, Session};
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::time::{Instant, timeout_at};

/// How often a call reports progress while no step begins.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// Reports each step of a run as it begins, and the current action at every heartbeat.
pub(super) async fn report(session: &Session, context: &RequestContext<RoleServer>) -> Infallible {
    if let Some(token) = context.meta.get_progress_token() {
        let (mut events, mut message) = (session.events(), None);
        let (mut count, mut next) = (0.0, Instant::now() + HEARTBEAT);
        loop {
            match timeout_at(next, events.next()).await {
                Ok(Some(Event::Action { name, step: Some(step), .. })) => {
                    message = Some(format!("{step}: {name}"))
                }
                Ok(Some(Event::Action { name, .. })) => {
                    message = Some(name.to_string());
                    continue;
                }
                Ok(Some(_)) => continue,
                Ok(None) => break,
                Err(_) => {}
            }
            (count, next) = (count + 1.0, Instant::now() + HEARTBEAT);
            let mut progress = ProgressNotificationParam::new(token.clone(), count);
            progress.message.clone_from(&message);
            context.peer.notify_progress(progress).await.ok();
        }
    }
    std::future::pending().await
}
