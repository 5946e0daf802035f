//! The options that say where the browser comes from, and how it is run.

use std::ffi::OsString;
use std::path::PathBuf;

#[cfg(feature = "remote")]
use pagehand_sanitize::Error;

use super::Builder;
#[cfg(feature = "remote")]
use super::setting::invalid;
use super::setting::{Setting, Takes, named, options};
#[cfg(feature = "remote")]
use crate::config::{Remote, Source};

options! {
    /// Where the profile and the pictures of picks are kept. The folder is created for its owner only.
    ///
    /// Default: [`default_data_dir`](crate::default_data_dir).
    browser data_dir fn(builder, path: impl Into<PathBuf>) {
        builder.config.browser.data_dir = Some(path.into());
    } => named(
        Takes::Path(Builder::data_dir),
        "DIR",
        "Where the profile and the procedures are kept [default: the system's data folder]",
    ).variable("PAGEHAND_DATA_DIR");

    /// The browser to launch.
    ///
    /// Default: what [`find_browser`](crate::find_browser) finds.
    browser chrome fn(builder, path: impl Into<PathBuf>) {
        builder.config.browser.chrome = Some(path.into());
    } => named(
        Takes::Path(Builder::chrome),
        "PATH",
        "The browser to launch [default: Chrome, Chromium or Edge, where it is found]",
    ).variable("PAGEHAND_CHROME");

    /// Adds a flag to the command line of the browser. It comes after ours, so it can undo them, but
    /// `--disable-features` and `--blink-settings` add to ours.
    browser chrome_arg fn(builder, argument: impl Into<OsString>) {
        builder.config.browser.arguments.push(argument.into());
    } => named(
        Takes::Texts(|builder, texts| Ok(texts.into_iter().fold(builder, Builder::chrome_arg))),
        "ARG",
        "Add an argument to the browser's command line",
    ).plural("chrome_args");

    /// Uses a throwaway profile. One is also used, and the first reply says so, when the persistent
    /// profile is in use.
    ///
    /// Default: a persistent profile, so that logins survive.
    browser isolated fn(builder, isolated: bool) {
        builder.config.browser.isolated = isolated;
    } => named(
        Takes::Switch(Builder::isolated),
        "",
        "Use a throwaway profile, and not the saved one with its sign-ins",
    );

    /// Fails to launch, with `BrowserUnavailable`, while another browser has the saved profile.
    ///
    /// Default: a throwaway profile stands in, with a [notice](crate::Notice::ProfileInUse).
    browser require_profile fn(builder, require: bool) {
        builder.config.browser.requires_profile = require;
    } => named(Takes::Switch(Builder::require_profile), "", "Fail while another browser has the saved profile");

    /// Shows the browser's window.
    ///
    /// Default: hidden.
    browser headed fn(builder, headed: bool) {
        builder.config.browser.headed = headed;
    } => named(Takes::Switch(Builder::headed), "", "Show the browser's window");

    /// Trusts the certificates in this PEM or DER file: an authority's, or a server's own. Chromium keeps trust
    /// for a whole profile, so it holds for every context. Each call adds a file.
    ///
    /// Default: the system's authorities alone.
    browser trust_cert fn(builder, path: impl Into<PathBuf>) {
        builder.config.browser.certificate_files.push(path.into());
    } => named(Takes::Paths(Builder::trust_cert), "PEM", "Trust this certificate, or this authority's");

    /// Works in the person's own Chrome, with their logins, through pagehand's [extension](crate::extension). Each tab is
    /// a [page channel](Self::page).
    ///
    /// Default: off.
    browser extension needs "extension" fn(builder, extension: bool) {
        if extension {
            builder.config.browser.source = Source::Extension;
        } else if builder.config.browser.is_extension() {
            builder.config.browser.source = Source::Launch;
        }
    } => named(
        Takes::Switch(Builder::extension),
        "",
        "Work in your own Chrome, through the extension that `pagehand extension` sets up",
    );

    /// Attaches to a running browser, and launches none. Only tabs that pagehand opens are touched,
    /// and the browser is left running. After a dropped connection, the next `open` connects again.
    ///
    /// `url` is the browser's WebSocket (`ws`, `wss`), or an address that serves `/json/version`
    /// (`http`, `https`). A user and password in it are sent as basic authentication. `https` and
    /// `wss` need the `tls` feature, and trust the system's certificates.
    ///
    /// The socket of one page, `ws://…/devtools/page/ID`, is used as a [page channel](Self::page).
    ///
    /// Sessions have the owner's logins, unless the browser is [isolated](Self::isolated), fenced or
    /// [saves downloads](Self::download_dir): those need a context of their own.
    browser cdp needs "remote" fn(builder, url: impl Into<String>) {
        let remote = Remote { url: url.into(), is_grid: false };
        let is_page = url::Url::parse(&remote.url).is_ok_and(|url| url.path().contains("/devtools/page/"));
        builder.config.browser.source = if is_page { Source::PageSocket(remote) } else { Source::Remote(remote) };
    } => named(
        Takes::Text(|builder, url| Ok(without_source(builder)?.cdp(url))),
        "URL",
        "Attach to a running browser, and touch only our own tabs; or to one page's socket",
    );

    /// Takes the browser from a Selenium Grid, or from any WebDriver endpoint that offers CDP. It waits
    /// in the grid's queue, and deletes its session when the browser is closed, dropped or idle.
    browser grid needs "remote" fn(builder, url: impl Into<String>) {
        builder.config.browser.source = Source::Remote(Remote { url: url.into(), is_grid: true });
    } => named(
        Takes::Text(|builder, url| Ok(without_source(builder)?.grid(url))),
        "URL",
        "Take the browser from a Selenium Grid, or any WebDriver endpoint that offers CDP",
    );

    /// Adds a header to each request to the [`cdp`](Self::cdp) or [`grid`](Self::grid) address. No
    /// other host or port is sent it, and no error shows it.
    browser cdp_header needs "remote" fn(builder, name: impl Into<String>, value: impl Into<String>) {
        builder.config.browser.headers.push((name.into(), value.into()));
    } => named(
        Takes::Pairs(cdp_header),
        "NAME:VALUE",
        "A header for the cdp or grid address, such as \"Authorization: Bearer …\"",
    ).plural("cdp_headers");

    /// Works in an open tab of a browser that runs already, and leaves it open. `id` is its CDP target id.
    /// See [`Host::adopt`](crate::host::Host::adopt). No context or private session inherits it.
    ///
    /// Default: a new tab.
    context cdp_target fn(builder, id: impl Into<String>) {
        builder.config.context.cdp_target = Some(id.into());
    } => named(
        Takes::Text(|builder, text| Ok(builder.cdp_target(text))),
        "ID",
        "Work in this open tab of an attached browser, and leave it open",
    );
}

#[cfg(feature = "remote")]
fn without_source(builder: Builder) -> Result<Builder, Error> {
    match builder.config.browser.is_launched() {
        true => Ok(builder),
        false => Err(invalid("Give only one of cdp, grid, extension and a page.")),
    }
}

#[cfg(feature = "remote")]
fn cdp_header(builder: Builder, name: &str, value: &str) -> Result<Builder, Error> {
    match builder.config.browser.source {
        Source::Remote(_) | Source::PageSocket(_) => Ok(builder.cdp_header(name, value)),
        _ => Err(invalid("It goes with cdp or grid.")),
    }
}
