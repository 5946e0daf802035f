//! A command by its name, for the host's own and for those whose generated types are too strict.

use chromiumoxide_types::{Command, Method, MethodId};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct RawCommand {
    #[serde(skip)]
    method: MethodId,
    params: Value,
}

impl RawCommand {
    /// A key of `params` that is null is left out, since Chromium would refuse it.
    pub(crate) fn new(method: impl Into<MethodId>, params: Value) -> Self {
        let mut params = if let Value::Object(params) = params { params } else { Default::default() };
        params.retain(|_, value| !value.is_null());
        Self { method: method.into(), params: params.into() }
    }
}

impl Method for RawCommand {
    fn identifier(&self) -> MethodId {
        self.method.clone()
    }
}

impl Command for RawCommand {
    type Response = Value;
}
