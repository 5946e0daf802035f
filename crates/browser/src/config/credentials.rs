//! HTTP authentication and extra headers. Each names a secret, and goes only to that secret's hosts.

use pagehand_sanitize::{Error, Secrets};

use super::invalid;

/// Headers that the browser must set itself.
const RESERVED: [&str; 9] = [
    "connection",
    "content-length",
    "cookie",
    "host",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

/// Texts with placeholders. Of two that fit a request, the later one wins.
#[derive(Clone, Default)]
pub(crate) struct Credentials {
    /// Users with their passwords.
    pub(crate) logins: Vec<(String, String)>,
    /// Names with their values.
    pub(crate) headers: Vec<(String, String)>,
}

impl Credentials {
    /// No message quotes a value, which may be a password that was given in place of its placeholder.
    pub(super) fn check(&self, secrets: &Secrets) -> Result<(), Error> {
        const WHY: &str =
            "must name one of the secrets, as $name. That secret's hosts are the only ones that get it.";
        if self.logins.iter().any(|(_, password)| !secrets.mentions(password)) {
            return Err(invalid(format!("The password for HTTP authentication {WHY}")));
        }
        for (name, value) in &self.headers {
            let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
            if name.is_empty() || !name.bytes().all(is_token) || !is_one_line(value) {
                return Err(invalid(
                    "A header has a name of letters, digits and -, and a value of one line.",
                ));
            }
            let lower = name.to_ascii_lowercase();
            if RESERVED.contains(&lower.as_str()) || lower.starts_with("proxy-") {
                return Err(invalid(format!("The browser sets the header {name} itself.")));
            }
            if !secrets.mentions(value) {
                return Err(invalid(format!("The value of the header {name} {WHY}")));
            }
        }
        Ok(())
    }

    /// All the texts that may name a secret.
    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        let logins = self.logins.iter().flat_map(|(user, password)| [user, password]);
        logins.chain(self.headers.iter().map(|(_, value)| value))
    }

    /// The user and the password for a server that asks.
    pub(crate) fn login_for(&self, origin: &str, secrets: &Secrets) -> Option<(String, String)> {
        self.logins.iter().rev().find_map(|(user, password)| expand_login(user, password, origin, secrets))
    }

    /// The headers to add to a request. Each of its `initiators` must be one of the secret's hosts too, or any site
    /// could send requests in the user's name. A secret's value that would begin another line is not sent.
    pub(crate) fn headers_for(
        &self,
        url: &str,
        initiators: &[String],
        secrets: &Secrets,
    ) -> Vec<(String, String)> {
        let mut headers: Vec<(String, String)> = Vec::new();
        let is_started_by_own_hosts =
            |value| initiators.iter().all(|origin| secrets.expand(value, origin).is_ok());
        for (name, value) in self.headers.iter().filter(|(_, value)| is_started_by_own_hosts(value)) {
            let value = secrets.expand(value, url).ok().map(|value| value.expose().trim().to_owned());
            if let Some(value) = value.filter(|value| is_one_line(value)) {
                headers.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
                headers.push((name.clone(), value));
            }
        }
        headers
    }
}

/// `None` if either part names a secret that is not for `origin`.
pub(super) fn expand_login(
    user: &str,
    password: &str,
    origin: &str,
    secrets: &Secrets,
) -> Option<(String, String)> {
    let expand = |text| Some(secrets.expand(text, origin).ok()?.expose().to_owned());
    expand(user).zip(expand(password))
}

fn is_one_line(value: &str) -> bool {
    !value.contains(|c: char| c.is_control() && c != '\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets() -> Secrets {
        let mut secrets = Secrets::none();
        secrets.insert("a", "apple-1", ["a.test"]).unwrap();
        secrets.insert("b", "berry-2\r\nX-Evil: 1", ["b.test"]).unwrap();
        secrets
    }

    fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
        pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    #[test]
    fn each_goes_only_to_its_secrets_hosts_and_stays_one_line() {
        let given = Credentials {
            logins: pairs(&[("ana", "$a")]),
            headers: pairs(&[("X-Key", "Key $a"), ("X-Key", "$b")]),
        };
        assert_eq!(
            given.headers_for("https://a.test/x", &[], &secrets()),
            pairs(&[("X-Key", "Key apple-1")])
        );
        assert_eq!(given.headers_for("https://b.test/x", &[], &secrets()), []);
        assert_eq!(given.headers_for("https://c.test/a.test", &[], &secrets()), []);
        assert_eq!(given.headers_for("http://a.test/x", &[], &secrets()), []);
        for (initiator, count) in [("https://a.test", 1), ("https://c.test", 0), ("null", 0)] {
            assert_eq!(given.headers_for("https://a.test/x", &[initiator.into()], &secrets()).len(), count);
        }
        assert_eq!(given.login_for("https://a.test", &secrets()), Some(("ana".into(), "apple-1".into())));
        assert_eq!(given.login_for("https://b.test", &secrets()), None);
    }

    #[test]
    fn a_value_that_names_no_secret_is_refused_and_not_quoted() {
        for header in
            [("X-Key", "plum"), ("X-Key", "$plum"), ("Host", "$a"), ("plum x", "$a"), ("X", "$a\nplum")]
        {
            let error =
                Credentials { logins: Vec::new(), headers: pairs(&[header]) }.check(&secrets()).unwrap_err();
            assert!(!error.to_string().contains("plum"), "{error}");
        }
        assert!(
            Credentials { logins: pairs(&[("ana", "plum")]), headers: Vec::new() }.check(&secrets()).is_err()
        );
    }
}
