//! Settings by their names, as text. The JSON bridge's options and the program's flags are both made from this table.

use std::path::Path;

use pagehand_sanitize::{Error, ErrorKind};

use super::Builder;
use crate::config::ColorScheme;
use crate::storage_state::StorageState;

/// One setting of a [`Builder`].
#[derive(Debug)]
pub struct Setting {
    /// That of its method, and its key in JSON. Its flag has `-` for `_`.
    pub name: &'static str,
    /// What it takes.
    pub takes: Takes,
    /// The name of its value and its help, if it has a flag.
    pub flag: Option<(&'static str, &'static str)>,
    /// Whether a context may have its own.
    pub(crate) is_per_context: bool,
    apply: fn(Builder, &str) -> Result<Builder, Error>,
}

/// How many values a [`Setting`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// `true` or `false`.
    Switch,
    /// One text.
    One,
    /// Any number of texts.
    Many,
}

/// In the order in which they are applied.
#[rustfmt::skip]
pub const SETTINGS: &[Setting] = &[
    one("viewport", viewport).flag("WxH[@SCALE]", "The size of the viewport, such as 390x844@3 [default: 1280x800]"),
    one("scale", |builder, text| Ok(builder.scale(text.parse().map_err(|_| invalid("Give a number."))?))),
    switch("mobile", |builder, text| Ok(builder.mobile(text == "true")))
        .flag("", "Lay pages out as a phone does, with a touch screen"),
    switch("touch", |builder, text| Ok(builder.touch(text == "true"))),
    one("locale", |builder, text| Ok(builder.locale(text)))
        .flag("TAG", "The language and formats of pages, such as de-DE [default: the machine's]"),
    one("timezone", |builder, text| Ok(builder.timezone(text)))
        .flag("NAME", "The time zone of pages, such as Europe/Berlin [default: the machine's]"),
    one("user_agent", |builder, text| Ok(builder.user_agent(text))).flag("TEXT", "The user agent [default: the browser's]"),
    one("color_scheme", color_scheme),
    one("save_state", |builder, text| Ok(builder.save_state(text)))
        .flag("FILE", "Write cookies and local storage here as they change"),
    one("state", state).flag("FILE", "Load cookies and local storage, in Playwright's storageState format, into a throwaway profile"),
    one("proxy", |builder, text| Ok(builder.proxy(text)))
        .flag("URL", "Send every request through http://user:password@host:port, https:// or socks5://"),
    many("http_auth", |builder, text| pair(text, "USER:$secret").map(|(user, password)| builder.http_auth(user, password)))
        .flag("USER:$SECRET", "Sign in by HTTP authentication, on that secret's hosts"),
    many("header", |builder, text| pair(text, "NAME: $secret").map(|(name, value)| builder.header(name, value)))
        .flag("NAME:$SECRET", "Add a header to the requests for that secret's hosts"),
    one("trace", |builder, text| Ok(builder.trace(text)))
        .flag("DIR", "Record each call with a picture, to step through in DIR/index.html"),
    one("har", |builder, text| Ok(builder.har(text))).flag("FILE", "Record the requests, as HAR 1.2"),
    switch("har_bodies", |builder, text| Ok(builder.har_bodies(text == "true"))),
    switch("har_cookies", |builder, text| Ok(builder.har_cookies(text == "true"))),
    one("cdp_target", |builder, text| Ok(builder.cdp_target(text)))
        .flag("ID", "Work in this open tab of an attached browser, and leave it open"),
    many("trust_cert", |builder, text| Ok(builder.trust_cert(text))).of_browser()
        .flag("PEM", "Trust this certificate, or this authority's"),
    switch("require_profile", |builder, text| Ok(builder.require_profile(text == "true"))).of_browser(),
    many("chrome_arg", |builder, text| Ok(builder.chrome_arg(text))).of_browser()
        .flag("ARG", "Add an argument to the browser's command line"),
];

impl Setting {
    /// Sets one value. No error quotes it, since it may be a password.
    pub fn apply(&self, builder: Builder, text: &str) -> Result<Builder, Error> {
        (self.apply)(builder, text)
    }

    const fn flag(self, value_name: &'static str, help: &'static str) -> Self {
        Self { flag: Some((value_name, help)), ..self }
    }

    const fn of_browser(self) -> Self {
        Self { is_per_context: false, ..self }
    }
}

const fn one(name: &'static str, apply: fn(Builder, &str) -> Result<Builder, Error>) -> Setting {
    Setting { name, takes: Takes::One, flag: None, is_per_context: true, apply }
}

const fn many(name: &'static str, apply: fn(Builder, &str) -> Result<Builder, Error>) -> Setting {
    Setting { takes: Takes::Many, ..one(name, apply) }
}

const fn switch(name: &'static str, apply: fn(Builder, &str) -> Result<Builder, Error>) -> Setting {
    Setting { takes: Takes::Switch, ..one(name, apply) }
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

/// The state itself as JSON, or its file. The file that is to be saved need not be there yet.
fn state(mut builder: Builder, text: &str) -> Result<Builder, Error> {
    let path = Path::new(text);
    let state = match text.trim_start().starts_with('{') {
        true => StorageState::from_json(text.as_bytes())?,
        false if builder.config.context.save_state.as_deref() == Some(path) && !path.exists() => {
            builder.config.context.saves_to_its_state = true;
            StorageState::default()
        }
        false => StorageState::load(path)?,
    };
    Ok(builder.state(state))
}

fn pair<'a>(text: &'a str, form: &str) -> Result<(&'a str, &'a str), Error> {
    let (name, value) =
        text.split_once(':').filter(|(_, value)| !value.trim().is_empty()).ok_or_else(|| {
            invalid(&format!("Write {form}. In a shell, put it in single quotes, which keep the $."))
        })?;
    Ok((name.trim(), value.trim()))
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
