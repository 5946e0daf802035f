//! The proxy that the machine has been told to use. A fence replaces Chromium's proxy settings, and would go round it.

use std::process::{Command, Stdio};

use pagehand_sanitize::{Error, ErrorKind, Hosts};

use crate::config::Proxy;

/// In the order in which they are preferred.
const VARIABLES: [&str; 3] = ["all_proxy", "https_proxy", "http_proxy"];

/// The proxy that the allowed hosts are to be reached by, with those of them that are exempt from it.
///
/// # Errors
///
/// If there is one that a fence cannot stand in front of. It blocks.
pub(super) fn behind_fence(fence: &Hosts) -> Result<Option<(Proxy, Hosts)>, Error> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()]
            .iter()
            .find_map(|name| std::env::var(name).ok().filter(|text| !text.is_empty()))
    };
    choose(fence, variable, has_desktop_proxy)
}

fn choose(
    fence: &Hosts,
    variable: impl Fn(&str) -> Option<String>,
    has_desktop_proxy: impl FnOnce() -> bool,
) -> Result<Option<(Proxy, Hosts)>, Error> {
    let exempt = fence.exempt_from_proxy(&variable("no_proxy").unwrap_or_default());
    if exempt == *fence {
        return Ok(None);
    }
    let refuse = |what: &str| {
        let message = format!(
            "This machine has {what}, and a fence would go round it. Give an http or socks5 proxy with --proxy or \
             Builder::proxy, or set no_proxy=* to reach the allowed hosts directly."
        );
        Error::new(ErrorKind::InvalidInput, message)
    };
    match VARIABLES.into_iter().find_map(|name| Some((name, variable(name)?))) {
        Some((name, address)) => match Proxy::parse(&address) {
            Ok(proxy) if proxy.scheme != "https" && !proxy.has_login() => Ok(Some((proxy, exempt))),
            _ => Err(refuse(&format!("a proxy in {name} that is https, malformed or has a password"))),
        },
        None if variable("auto_proxy").is_some() || has_desktop_proxy() => {
            Err(refuse("a proxy in its settings"))
        }
        None => Ok(None),
    }
}

/// Whether the settings of macOS, Windows or GNOME name a proxy, or a script that chooses one.
fn has_desktop_proxy() -> bool {
    const WINDOWS_KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings";
    let (command, signs): (&[&str], &[&str]) = match std::env::consts::OS {
        "macos" => (
            &["scutil", "--proxy"],
            &["HTTPEnable : 1", "HTTPSEnable : 1", "SOCKSEnable : 1", "ProxyAutoConfigEnable : 1"],
        ),
        "windows" => {
            (&["reg", "query", WINDOWS_KEY], &["ProxyEnable REG_DWORD 0x1", "AutoConfigURL REG_SZ http"])
        }
        _ if std::env::var_os("XDG_CURRENT_DESKTOP").is_none() => return false,
        _ => (&["gsettings", "get", "org.gnome.system.proxy", "mode"], &["manual", "auto"]),
    };
    let output = Command::new(command[0]).args(&command[1..]).stdin(Stdio::null()).output();
    let said =
        output.map(|output| pagehand_sanitize::internal::fold(&String::from_utf8_lossy(&output.stdout)));
    said.is_ok_and(|said| signs.iter().any(|sign| said.contains(sign)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(fence: &str, variables: &[(&str, &str)], has_desktop_proxy: bool) -> Result<String, Error> {
        let variable = |name: &str| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, text)| (*text).to_owned())
        };
        let chosen = choose(&fence.parse().unwrap(), variable, || has_desktop_proxy)?;
        Ok(chosen.map(|(proxy, exempt)| format!("{} but {exempt}", proxy.authority)).unwrap_or_default())
    }

    #[test]
    fn allowed_hosts_go_through_the_machines_proxy_unless_they_are_exempt() {
        let variables = [("https_proxy", "http://proxy.test:3128"), ("no_proxy", ".corp.test, other.test")];
        let fence = "shop.test, localhost, wiki.corp.test, *.other.test, another.test";
        assert_eq!(
            chosen(fence, &variables, false).unwrap(),
            "proxy.test:3128 but localhost, wiki.corp.test, *.other.test"
        );
        assert_eq!(chosen("127.0.0.1", &variables, true).unwrap(), "");
        assert_eq!(chosen(fence, &[("no_proxy", "*")], true).unwrap(), "");
        assert_eq!(chosen(fence, &[], false).unwrap(), "");
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_refused_and_not_quoted() {
        let with_password =
            chosen("shop.test", &[("http_proxy", "http://ana:plum@proxy.test")], false).unwrap_err();
        assert!(with_password.message().contains("http_proxy") && !with_password.message().contains("plum"));
        assert!(chosen("shop.test", &[], true).unwrap_err().message().contains("--proxy"));
    }
}
