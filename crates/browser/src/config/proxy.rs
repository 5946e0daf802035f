//! A proxy's address. No message here quotes it, since it may hold a password.

use pagehand_sanitize::internal::percent_decode;
use pagehand_sanitize::{Error, Secrets};
use url::Url;

use super::invalid;

#[derive(Clone)]
pub(crate) struct Proxy {
    /// `http`, `https` or `socks5`.
    pub(crate) scheme: &'static str,
    /// `host:port`.
    pub(crate) authority: String,
    /// The user and the password, either of which may name a secret.
    pub(super) login: Option<(String, String)>,
}

impl Proxy {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let malformed = || {
            invalid(
                "The proxy is no address such as http://user:password@host:3128. Its scheme is http, https or \
                 socks5, and any /, ?, # or % in its password is percent-encoded.",
            )
        };
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
        let (scheme, default_port) = match scheme.to_ascii_lowercase().as_str() {
            "http" => ("http", 80),
            "https" => ("https", 443),
            // Chromium always has a SOCKS proxy resolve names.
            "socks5" | "socks5h" => ("socks5", 1080),
            _ => return Err(malformed()),
        };
        // Under a scheme that it does not know, the parser drops no default port.
        let url = Url::parse(&format!("proxy://{rest}")).map_err(|_| malformed())?;
        if !matches!(url.path(), "" | "/") || url.query().is_some() || url.fragment().is_some() {
            return Err(malformed());
        }
        let host =
            url.host_str().and_then(|host| url::Host::parse(host).ok()).ok_or_else(malformed)?.to_string();
        // Chromium reads these as the marks of a list of proxies.
        if host.contains([';', ',', '=']) {
            return Err(malformed());
        }
        let decoded = |part| percent_decode(part).into_owned();
        let has_login = !url.username().is_empty() || url.password().is_some();
        let login = has_login.then(|| (decoded(url.username()), decoded(url.password().unwrap_or_default())));
        Ok(Self { scheme, authority: format!("{host}:{}", url.port().unwrap_or(default_port)), login })
    }

    pub(super) fn check(&self, is_fenced: bool, secrets: &Secrets) -> Result<(), Error> {
        if self.scheme == "socks5" && self.login.is_some() {
            return Err(invalid("Chromium cannot sign in to a SOCKS proxy. Use its http address."));
        }
        if self.scheme == "https" && is_fenced {
            return Err(invalid("A fence holds with an http or socks5 proxy, and not with an https one."));
        }
        if self.login.is_some() && self.login(secrets).is_none() {
            return Err(invalid(
                "The proxy's login names a secret that is not for the proxy's host. For an http proxy, write that \
                 host with http:// in the secret's hosts.",
            ));
        }
        Ok(())
    }

    pub(crate) fn has_login(&self) -> bool {
        self.login.is_some()
    }

    /// The user and the password, with the values of any secrets.
    pub(crate) fn login(&self, secrets: &Secrets) -> Option<(String, String)> {
        let (user, password) = self.login.as_ref()?;
        super::credentials::expand_login(
            user,
            password,
            &format!("{}://{}", self.scheme, self.authority),
            secrets,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gives_its_server_and_its_decoded_login() {
        let parts = |text| {
            let proxy = Proxy::parse(text).unwrap();
            (format!("{}://{}", proxy.scheme, proxy.authority), proxy.login)
        };
        assert_eq!(parts("Proxy.test:3128"), ("http://proxy.test:3128".to_owned(), None));
        assert_eq!(parts("socks5h://[::1]"), ("socks5://[::1]:1080".to_owned(), None));
        let login = Some(("ana".to_owned(), "p@s/s".to_owned()));
        assert_eq!(parts("https://ana:p@s%2Fs@proxy.test:80/"), ("https://proxy.test:80".to_owned(), login));
    }

    #[test]
    fn a_bad_address_is_refused_and_not_quoted() {
        for text in ["", "ftp://a:plum@b", "http://a:plum/9@b", "http://a:plum@b:port", "http://a:plum@b;c"] {
            assert!(!Proxy::parse(text).err().expect(text).to_string().contains("plum"));
        }
    }
}
