//! Secrets whose values the host gives only when they are needed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Secrets;
use crate::Error;

impl Secrets {
    /// Adds a secret whose value is not known yet. A browser asks its host for it whenever an action names it, as
    /// `Builder::secret_source` describes. It can only be typed, and serves no header or proxy.
    ///
    /// # Errors
    ///
    /// As [`insert`](Self::insert).
    pub fn insert_deferred(
        &mut self,
        name: impl AsRef<str>,
        hosts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        self.add(name.as_ref(), None, hosts)
    }

    /// The names of the deferred secrets in `typed`.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn deferred_in(&self, typed: &str) -> BTreeSet<String> {
        let deferred = self.placeholders(typed).filter(|(_, secret)| secret.is_deferred);
        deferred.map(|(_, secret)| secret.placeholder[1..].to_owned()).collect()
    }

    /// These secrets with the host's answer for a deferred one, or `None` if that changes nothing. With no `value` the
    /// secret cannot be typed. Its earlier values stay masked.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn supplied(&self, name: &str, value: Option<&str>) -> Result<Option<Self>, Error> {
        let mut secrets = self.clone();
        let mut all = Arc::make_mut(&mut secrets.0).iter_mut();
        let Some(secret) = all.find(|secret| secret.is_deferred && secret.placeholder[1..] == *name) else {
            return Ok(None);
        };
        match value {
            Some(value) if value.is_empty() || value != secret.value => secret.take_value(value)?,
            None if !secret.value.is_empty() => secret.value.clear(),
            Some(_) | None => return Ok(None),
        }
        Ok(Some(secrets))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deferred_secret_is_typed_only_while_the_host_gives_it_and_stays_masked() {
        let typed =
            |secrets: &Secrets, origin| secrets.expand("$pin", origin).ok().map(|it| it.expose().to_owned());
        let mut declared = Secrets::none();
        declared.insert_deferred("pin", ["a.test"]).unwrap();
        declared.insert("user", "ana", ["a.test"]).unwrap();
        assert!(declared.deferred_in("$user $pin $pins $pin").into_iter().eq(["pin"]));
        assert!(!declared.mentions("$pin") && typed(&declared, "https://a.test").is_none());
        assert!(declared.supplied("pin", Some("")).is_err());
        assert!(declared.supplied("user", Some("ben")).unwrap().is_none());

        let given = declared.supplied("pin", Some("481516")).unwrap().unwrap();
        assert_eq!(
            ["https://a.test", "https://b.test"].map(|at| typed(&given, at)),
            [Some("481516".into()), None]
        );
        assert!(given.supplied("pin", Some("481516")).unwrap().is_none());

        let withdrawn = given.supplied("pin", None).unwrap().unwrap();
        assert_eq!((typed(&withdrawn, "https://a.test"), &*withdrawn.mask("481516")), (None, "$pin"));
    }
}
