//! A session's secrets, to which the host may add while it runs.

use std::ops::Deref;
use std::sync::OnceLock;

use pagehand_sanitize::{Error, Secrets};

use super::invalid;

/// How often the host may add a secret to one session.
const MAX_ADDITIONS: usize = 1000;

/// It derefs to the latest version. Earlier ones are kept, so that a call may borrow one across an `await`.
/// A clone starts from the latest, and shares no later addition.
#[derive(Default)]
pub(crate) struct SessionSecrets {
    secrets: Secrets,
    version: usize,
    next: OnceLock<Box<Self>>,
}

impl SessionSecrets {
    /// Adds a secret, or gives one a new value.
    pub(crate) fn set(&self, name: &str, value: &str, hosts: &[String]) -> Result<(), Error> {
        self.amend(|secrets| {
            let mut secrets = secrets.clone();
            secrets.set(name, value, hosts).map(|()| Some(secrets))
        })
    }

    /// Makes what `change` gives the latest version, if it gives one.
    pub(crate) fn amend(
        &self,
        change: impl Fn(&Secrets) -> Result<Option<Secrets>, Error>,
    ) -> Result<(), Error> {
        loop {
            let latest = self.latest();
            let Some(secrets) = change(&latest.secrets)? else { return Ok(()) };
            if latest.version == MAX_ADDITIONS {
                return Err(invalid(format!(
                    "A session takes {MAX_ADDITIONS} added secrets at most. Start another."
                )));
            }
            let next = Self { secrets, version: latest.version + 1, next: OnceLock::new() };
            if latest.next.set(Box::new(next)).is_ok() {
                return Ok(());
            }
        }
    }

    /// A number that changes with each addition.
    pub(crate) fn version(&self) -> usize {
        self.latest().version
    }

    fn latest(&self) -> &Self {
        let mut latest = self;
        while let Some(next) = latest.next.get() {
            latest = next;
        }
        latest
    }
}

impl Deref for SessionSecrets {
    type Target = Secrets;

    fn deref(&self) -> &Secrets {
        &self.latest().secrets
    }
}

impl From<Secrets> for SessionSecrets {
    fn from(secrets: Secrets) -> Self {
        Self { secrets, version: 0, next: OnceLock::new() }
    }
}

impl Clone for SessionSecrets {
    fn clone(&self) -> Self {
        Secrets::clone(self).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_value_is_typed_the_old_stays_masked_and_a_clone_learns_neither() {
        let (secrets, hosts) = (SessionSecrets::default(), ["example.com".to_owned()]);
        let other = secrets.clone();
        secrets.set("code", "481516", &hosts).unwrap();
        secrets.set("$code", "234200", &hosts).unwrap();
        assert_eq!(secrets.expand("$code", "https://example.com").unwrap().expose(), "234200");
        assert_eq!(secrets.mask("481516 234200"), "$code $code");
        assert!(other.is_empty());
    }

    #[test]
    fn additions_are_bounded() {
        let secrets = SessionSecrets::default();
        let added = (0..2000).take_while(|n| secrets.set("code", &format!("v{n:05}"), &[]).is_ok()).count();
        assert_eq!(added, MAX_ADDITIONS);
    }
}
