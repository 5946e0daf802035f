//! The options for what pages see, how they are reached, and what is kept of a session.

use std::path::PathBuf;

use pagehand_sanitize::Error;

use super::Builder;
use super::setting::{Json, Setting, Takes, invalid, named, options};
use crate::config::ColorScheme;
use crate::storage_state::StorageState;

options! {
    /// The size of the viewport and the screen, in CSS pixels. Each side is from 50 to 8,192.
    ///
    /// Default: 1280 by 800 in a hidden browser, and the window's own size in any other.
    context viewport fn(builder, width: u32, height: u32) {
        builder.config.context.device.viewport = Some((width, height));
    } => named(
        Takes::Text(viewport),
        "WxH[@SCALE]",
        "The size of the viewport, such as 390x844@3 [default: 1280x800]",
    );

    /// How many device pixels make a CSS pixel, from 0.25 to 8.
    ///
    /// Default: 1.
    context scale fn(builder, scale: f64) {
        builder.config.context.device.scale = Some(scale);
    } => named(Takes::Number(Builder::scale), "NUMBER", "How many device pixels make a CSS pixel [default: 1]");

    /// Lays pages out as a phone does, by their `viewport` meta tag, and says so in the client hints. The user agent
    /// stays as it is.
    ///
    /// Default: a desktop's layout.
    context mobile fn(builder, mobile: bool) {
        builder.config.context.device.is_mobile = mobile;
    } => named(Takes::Switch(Builder::mobile), "", "Lay pages out as a phone does, with a touch screen");

    /// Whether pages see a touch screen. The agent's input is still a mouse's.
    ///
    /// Default: as [`mobile`](Self::mobile).
    context touch fn(builder, touch: bool) {
        builder.config.context.device.touch = Some(touch);
    } => named(Takes::Switch(Builder::touch), "", "Show pages a touch screen");

    /// A language tag such as `de-DE`, for `navigator.language`, `Accept-Language` and `Intl`.
    ///
    /// Default: the machine's.
    context locale fn(builder, tag: impl Into<String>) {
        builder.config.context.device.locale = Some(tag.into().trim().replace('_', "-"));
    } => named(
        Takes::Text(|builder, text| Ok(builder.locale(text))),
        "TAG",
        "The language and formats of pages, such as de-DE [default: the machine's]",
    );

    /// A time zone such as `Europe/Berlin`. If the browser does not know it, no page opens.
    ///
    /// Default: the machine's.
    context timezone fn(builder, name: impl Into<String>) {
        builder.config.context.device.timezone = Some(name.into().trim().to_owned());
    } => named(
        Takes::Text(|builder, text| Ok(builder.timezone(text))),
        "NAME",
        "The time zone of pages, such as Europe/Berlin [default: the machine's]",
    );

    /// The `User-Agent` header and `navigator.userAgent`, in workers too. The client hints follow it.
    ///
    /// Default: the browser's own.
    context user_agent fn(builder, text: impl Into<String>) {
        builder.config.context.device.user_agent = Some(text.into());
    } => named(
        Takes::Text(|builder, text| Ok(builder.user_agent(text))),
        "TEXT",
        "The user agent [default: the browser's]",
    );

    /// What `prefers-color-scheme` matches.
    ///
    /// Default: the browser's own.
    context color_scheme fn(builder, scheme: ColorScheme) {
        builder.config.context.device.color_scheme = Some(scheme);
    } => named(
        Takes::Choice(&[("light", "Light colours"), ("dark", "Dark colours")], color_scheme),
        "SCHEME",
        "The colours that pages are asked for [default: the browser's]",
    );

    /// Writes the logins to this file, for its owner only, within a second of each change and at the end. It holds only
    /// the sites that were given or visited, and whatever the [state](Self::state) had that could not be loaded.
    /// A context or a private session that inherits the file writes `NAME-ID.json`, with its
    /// [id](crate::Session::id).
    ///
    /// Default: they are not written.
    context save_state fn(builder, path: impl Into<PathBuf>) {
        (builder.config.context.save_state, builder.config.context.saves_to_its_state) = (Some(path.into()), false);
    } => named(Takes::Path(Builder::save_state), "FILE", "Write cookies and local storage here as they change");

    /// Logins to load before the first request. A [notice](crate::Notice::StateNotLoaded) names any part that
    /// was not loaded. Each context and private session starts with a copy. The browser is then
    /// [isolated](Self::isolated), so that they never enter the saved profile.
    ///
    /// Default: none.
    context state fn(builder, state: StorageState) {
        builder.config.context.state = Some(state);
    } => named(
        Takes::Json(state),
        "FILE",
        "Load cookies and local storage, in Playwright's storageState format, into a throwaway profile",
    );

    /// Sends every request through a proxy, those to loopback too: `http://user:password@host:3128`, `https://…`
    /// or `socks5://…`. The password may be the `$name` of a secret for the proxy's host. A
    /// [fence](crate::Policy::only) still holds, and the proxy hears of no host outside it.
    ///
    /// Default: the machine's own route.
    context proxy fn(builder, url: impl Into<String>) {
        builder.config.context.proxy = Some(url.into());
    } => named(
        Takes::Text(|builder, text| Ok(builder.proxy(text))),
        "URL",
        "Send every request through http://user:password@host:port, https:// or socks5://",
    );

    /// Answers the challenges of HTTP authentication. `password` is the `$name` of a [secret](Self::secrets), and
    /// only that secret's hosts are answered. Each call adds a login.
    ///
    /// Default: none, so a challenge is declined.
    context http_auth fn(builder, user: impl Into<String>, password: impl Into<String>) {
        builder.config.context.credentials.logins.push((user.into(), password.into()));
    } => named(
        Takes::Texts(|builder, texts| add_pairs(builder, texts, "USER:$secret", Builder::http_auth)),
        "USER:$SECRET",
        "Sign in by HTTP authentication, on that secret's hosts",
    );

    /// Adds a header to requests. `value` names a [secret](Self::secrets), as `Bearer $token` does, and only that
    /// secret's hosts are sent it: by `open`, and in the requests that their own pages start. Each call adds a header.
    ///
    /// Default: none.
    context header fn(builder, name: impl Into<String>, value: impl Into<String>) {
        builder.config.context.credentials.headers.push((name.into(), value.into()));
    } => named(
        Takes::Texts(|builder, texts| add_pairs(builder, texts, "NAME: $secret", Builder::header)),
        "NAME:$SECRET",
        "Add a header to the requests for that secret's hosts",
    );

    /// Keeps a trace in this folder: `steps.jsonl`, pictures, and an `index.html` that shows them. The trace of an
    /// earlier run moves to `earlier-N` in it. Of several sessions with one folder, the later ones write to `session-ID` in it.
    ///
    /// Default: no trace.
    context trace fn(builder, folder: impl Into<PathBuf>) {
        builder.config.context.trace = Some(folder.into());
    } => named(
        Takes::Path(Builder::trace),
        "DIR",
        "Record each call with a picture, to step through in DIR/index.html",
    );

    /// Keeps the requests in this file, as HAR 1.2. That of an earlier run moves to `NAME-earlier-N.har`. Of several sessions with one file, the later ones write
    /// `NAME-ID.har`.
    ///
    /// Default: no HAR.
    context har fn(builder, path: impl Into<PathBuf>) {
        builder.config.context.har = Some(path.into());
    } => named(Takes::Path(Builder::har), "FILE", "Record the requests, as HAR 1.2");

    /// Keeps the values of cookies in the [HAR](Self::har). Whoever has the file can then sign in.
    ///
    /// Default: only their names.
    context har_cookies fn(builder, keep: bool) {
        builder.config.context.har_cookies = keep;
    } => named(Takes::Switch(Builder::har_cookies), "", "Keep the values of cookies in the HAR");

    /// Keeps in the [HAR](Self::har) each response that is text of up to 1 MiB, masked as a request's body is.
    ///
    /// Default: only its size and type.
    context har_bodies fn(builder, keep: bool) {
        builder.config.context.har_bodies = keep;
    } => named(Takes::Switch(Builder::har_bodies), "", "Keep the responses that are text in the HAR");
}

fn viewport(builder: Builder, text: &str) -> Result<Builder, Error> {
    let (size, scale) = text.split_once('@').map_or((text, None), |(size, scale)| (size, Some(scale)));
    let parse = || {
        let (width, height) = size.split_once(['x', 'X', '×', ','])?;
        let builder = builder.viewport(width.trim().parse().ok()?, height.trim().parse().ok()?);
        match scale {
            Some(scale) => Some(builder.scale(scale.trim().trim_end_matches('x').parse().ok()?)),
            None => Some(builder),
        }
    };
    parse().ok_or_else(|| invalid("Write WIDTHxHEIGHT or WIDTHxHEIGHT@SCALE, such as 390x844@3."))
}

fn color_scheme(builder: Builder, text: &str) -> Result<Builder, Error> {
    match text {
        "light" => Ok(builder.color_scheme(ColorScheme::Light)),
        "dark" => Ok(builder.color_scheme(ColorScheme::Dark)),
        _ => Err(invalid("Choose light or dark.")),
    }
}

/// The file that is to be saved need not be there yet.
fn state(mut builder: Builder, json: Json<'_>) -> Result<Builder, Error> {
    let state = match json {
        Json::Text(text) => StorageState::from_json(text.as_bytes())?,
        Json::File(path) if builder.config.context.save_state.as_deref() == Some(path) && !path.exists() => {
            builder.config.context.saves_to_its_state = true;
            StorageState::default()
        }
        Json::File(path) => StorageState::load(path)?,
    };
    Ok(builder.state(state))
}

/// Calls `add` with the two halves of each text, which is written as `form` shows.
fn add_pairs(
    builder: Builder,
    texts: Vec<String>,
    form: &str,
    add: fn(Builder, String, String) -> Builder,
) -> Result<Builder, Error> {
    texts.iter().try_fold(builder, |builder, text| match text.split_once(':') {
        Some((name, value)) if !value.trim().is_empty() => {
            Ok(add(builder, name.trim().into(), value.trim().into()))
        }
        _ => Err(invalid(format!("Write {form}. In a shell, put it in single quotes, which keep the $."))),
    })
}
