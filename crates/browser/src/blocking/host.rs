//! The host's own handle, with calls that block.

use std::path::PathBuf;
use std::time::Duration;

use pagehand_sanitize::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::block_on;
use crate::StorageState;
use crate::host::{Match, Table};

/// The blocking form of [`pagehand::host::Host`](crate::host::Host), with the same errors. Clones share it.
#[derive(Clone, Debug)]
pub struct Host(pub(super) crate::host::Host);

macro_rules! calls {
    ($($name:ident$(<$value:ident>)?($($argument:ident: $kind:ty),*) -> $output:ty;)*) => {$(
        #[doc = concat!("See [`pagehand::host::Host::", stringify!($name), "`](crate::host::Host::", stringify!($name), ").")]
        pub fn $name$(<$value: DeserializeOwned + Send>)?(&self, $($argument: $kind),*) -> Result<$output, Error> {
            block_on(self.0.$name($($argument),*))?
        }
    )*};
}

impl Host {
    calls! {
        evaluate<T>(script: impl AsRef<str> + Send) -> T;
        evaluate_with<T>(function: impl AsRef<str> + Send, argument: impl Serialize + Send) -> T;
        cdp(method: impl AsRef<str> + Send, params: Value) -> Value;
        url() -> String;
        screenshot() -> Vec<u8>;
        full_page_screenshot() -> Vec<u8>;
        pdf() -> Vec<u8>;
        state() -> StorageState;
        table(selector: impl AsRef<str> + Send) -> Table;
        matches(selector: impl AsRef<str> + Send, attributes: &[&str]) -> Vec<Match>;
        download(limit: Duration) -> PathBuf;
        adopt(target_id: impl AsRef<str> + Send) -> ();
    }

    /// See [`pagehand::host::Host::add_init_script`](crate::host::Host::add_init_script).
    pub fn add_init_script(&self, script: impl Into<String>) {
        self.0.add_init_script(script);
    }

    /// See [`pagehand::host::Host::add_secret`](crate::host::Host::add_secret).
    pub fn add_secret(
        &self,
        name: impl AsRef<str>,
        value: impl AsRef<str>,
        hosts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        self.0.add_secret(name, value, hosts)
    }
}
