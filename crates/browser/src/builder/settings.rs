//! The settings for what pages see, how they are reached, and what is kept of a session.

use std::path::PathBuf;

use super::Builder;
use crate::config::ColorScheme;
use crate::storage_state::StorageState;

impl Builder {
    /// The size of the viewport and the screen, in CSS pixels. Each side is from 50 to 8,192.
    ///
    /// Default: 1280 by 800 in a hidden browser, and the window's own size in any other.
    pub fn viewport(mut self, width: u32, height: u32) -> Self {
        self.config.context.device.viewport = Some((width, height));
        self
    }

    /// How many device pixels make a CSS pixel, from 0.25 to 8.
    ///
    /// Default: 1.
    pub fn scale(mut self, scale: f64) -> Self {
        self.config.context.device.scale = Some(scale);
        self
    }

    /// Lays pages out as a phone does, by their `viewport` meta tag, and says so in the client hints. The user agent
    /// stays as it is.
    ///
    /// Default: a desktop's layout.
    pub fn mobile(mut self, mobile: bool) -> Self {
        self.config.context.device.is_mobile = mobile;
        self
    }

    /// Whether pages see a touch screen. The agent's input is still a mouse's.
    ///
    /// Default: as [`mobile`](Self::mobile).
    pub fn touch(mut self, touch: bool) -> Self {
        self.config.context.device.touch = Some(touch);
        self
    }

    /// A language tag such as `de-DE`, for `navigator.language`, `Accept-Language` and `Intl`.
    ///
    /// Default: the machine's.
    pub fn locale(mut self, tag: impl Into<String>) -> Self {
        self.config.context.device.locale = Some(tag.into().trim().replace('_', "-"));
        self
    }

    /// A time zone such as `Europe/Berlin`. If the browser does not know it, no page opens.
    ///
    /// Default: the machine's.
    pub fn timezone(mut self, name: impl Into<String>) -> Self {
        self.config.context.device.timezone = Some(name.into().trim().to_owned());
        self
    }

    /// The `User-Agent` header and `navigator.userAgent`, in workers too. The client hints follow it.
    ///
    /// Default: the browser's own.
    pub fn user_agent(mut self, text: impl Into<String>) -> Self {
        self.config.context.device.user_agent = Some(text.into());
        self
    }

    /// What `prefers-color-scheme` matches.
    ///
    /// Default: the browser's own.
    pub fn color_scheme(mut self, scheme: ColorScheme) -> Self {
        self.config.context.device.color_scheme = Some(scheme);
        self
    }

    /// Logins to load before the first request. A [notice](crate::Notice::StateNotLoaded) names any part that
    /// was not loaded. Each context and private session starts with a copy. The browser is then
    /// [isolated](Self::isolated), so that they never enter the saved profile.
    ///
    /// Default: none.
    pub fn state(mut self, state: StorageState) -> Self {
        self.config.context.state = Some(state);
        self
    }

    /// Writes the logins to this file, for its owner only, within a second of each change and at the end. It holds only
    /// the sites that were given or visited, and whatever the [state](Self::state) had that could not be loaded.
    /// A context or a private session that inherits the file writes `NAME-ID.json`, with its
    /// [id](crate::Session::id).
    ///
    /// Default: they are not written.
    pub fn save_state(mut self, path: impl Into<PathBuf>) -> Self {
        (self.config.context.save_state, self.config.context.saves_to_its_state) = (Some(path.into()), false);
        self
    }

    /// Sends every request through a proxy, those to loopback too: `http://user:password@host:3128`, `https://…`
    /// or `socks5://…`. The password may be the `$name` of a secret for the proxy's host. A
    /// [fence](crate::Policy::only) still holds, and the proxy hears of no host outside it.
    ///
    /// Default: the machine's own route.
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.config.context.proxy = Some(url.into());
        self
    }

    /// Answers the challenges of HTTP authentication. `password` is the `$name` of a [secret](Self::secrets), and
    /// only that secret's hosts are answered. Each call adds a login.
    ///
    /// Default: none, so a challenge is declined.
    pub fn http_auth(mut self, user: impl Into<String>, password: impl Into<String>) -> Self {
        self.config.context.credentials.logins.push((user.into(), password.into()));
        self
    }

    /// Adds a header to requests. `value` names a [secret](Self::secrets), as `Bearer $token` does, and only that
    /// secret's hosts are sent it: by `open`, and in the requests that their own pages start. Each call adds a header.
    ///
    /// Default: none.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.config.context.credentials.headers.push((name.into(), value.into()));
        self
    }

    /// Keeps a trace in this folder: `steps.jsonl`, pictures, and an `index.html` that shows them. The trace of an
    /// earlier run moves to `earlier-N` in it. Of several sessions with one folder, the later ones write to `session-ID` in it.
    ///
    /// Default: no trace.
    pub fn trace(mut self, folder: impl Into<PathBuf>) -> Self {
        self.config.context.trace = Some(folder.into());
        self
    }

    /// Keeps the requests in this file, as HAR 1.2. That of an earlier run moves to `NAME-earlier-N.har`. Of several sessions with one file, the later ones write
    /// `NAME-ID.har`.
    ///
    /// Default: no HAR.
    pub fn har(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.context.har = Some(path.into());
        self
    }

    /// Keeps the values of cookies in the [HAR](Self::har). Whoever has the file can then sign in.
    ///
    /// Default: only their names.
    pub fn har_cookies(mut self, keep: bool) -> Self {
        self.config.context.har_cookies = keep;
        self
    }

    /// Keeps in the [HAR](Self::har) each response that is text of up to 1 MiB, masked as a request's body is.
    ///
    /// Default: only its size and type.
    pub fn har_bodies(mut self, keep: bool) -> Self {
        self.config.context.har_bodies = keep;
        self
    }

    /// Works in an open tab of a browser that runs already, and leaves it open. `id` is its CDP target id.
    /// See [`Host::adopt`](crate::host::Host::adopt). No context or private session inherits it.
    ///
    /// Default: a new tab.
    pub fn cdp_target(mut self, id: impl Into<String>) -> Self {
        self.config.context.cdp_target = Some(id.into());
        self
    }

    /// Trusts the certificates in this PEM or DER file: an authority's, or a server's own. Chromium keeps trust
    /// for a whole profile, so it holds for every context. Each call adds a file.
    ///
    /// Default: the system's authorities alone.
    pub fn trust_cert(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.browser.certificate_files.push(path.into());
        self
    }

    /// Fails to launch, with `BrowserUnavailable`, while another browser has the saved profile.
    ///
    /// Default: a throwaway profile stands in, with a [notice](crate::Notice::ProfileInUse).
    pub fn require_profile(mut self, require: bool) -> Self {
        self.config.browser.requires_profile = require;
        self
    }
}
