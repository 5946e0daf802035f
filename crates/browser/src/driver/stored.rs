//! Storing, editing and listing procedures.

use std::sync::Arc;

use pagehand_procedures::internal::{check_storable, mask_json};
use pagehand_procedures::{EditProcedure, Procedure, Store};
use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Error, ErrorKind, Secrets};
use serde_json::json;

use super::Services;
use crate::output::{Output, Report};

pub(super) async fn store_procedure(services: &Services, procedure: Procedure) -> Result<Output, Error> {
    check_storable(&json!(procedure), services.secrets())?;
    let reply = format!("Stored {}. Run it with run_procedure.", quoted(procedure.name()));
    with_store(services, move |store| store.insert(&procedure)).await.map(|()| Report::saying(reply))
}

pub(super) async fn edit_procedure(services: &Services, edit: EditProcedure) -> Result<Output, Error> {
    let EditProcedure { description, params, steps, rename, .. } = &edit;
    let parts = json!({"rename": rename, "description": description, "params": params, "steps": steps});
    check_storable(&parts, services.secrets())?;
    let name = |name: &str| quoted(&services.secrets().mask(name));
    let deleted = format!("Deleted {}.", name(&edit.name));
    Ok(Report::saying(match with_store(services, move |store| store.edit(&edit)).await? {
        Some(stored) => format!("Stored {}.", name(stored.procedure().name())),
        None => deleted,
    }))
}

/// A person may have imported a procedure that holds a secret.
pub(super) async fn list(services: &Services, offset: usize) -> Result<Output, Error> {
    let stored = with_store(services, |store| store.list()).await?;
    let lines =
        stored.iter().map(|stored| mask_json(&stored.summary(), services.secrets()).to_string()).collect();
    Ok(Report::paged(
        lines,
        offset,
        services.budget(),
        "No procedure is stored. Store one with store_procedure.",
    ))
}

/// An error about a stored procedure may quote any part of it.
pub(super) fn masked(error: Error, secrets: &Secrets) -> Error {
    let message = secrets.mask(error.message()).into_owned();
    if message == error.message() { error } else { Error::new(error.kind(), message) }
}

pub(super) async fn with_store<T: Send + 'static>(
    services: &Services,
    work: impl FnOnce(&dyn Store) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    call_store(&services.store, services.secrets(), work).await
}

/// A host's store may block, or panic.
pub(crate) async fn call_store<T: Send + 'static>(
    store: &Arc<dyn Store>,
    secrets: &Secrets,
    work: impl FnOnce(&dyn Store) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let store = Arc::clone(store);
    let done = tokio::task::spawn_blocking(move || work(&*store)).await;
    let done = done.map_err(|error| {
        Error::new(ErrorKind::Storage, format!("The store failed: {error}.")).caused_by(error)
    });
    done.flatten().map_err(|error| masked(error, secrets))
}
