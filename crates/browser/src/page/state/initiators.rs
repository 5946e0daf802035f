//! Which origins may have started a request.
//!
//! A `Referer` says so for certain, since no page can name another origin in it. A page can withhold it, and the
//! answer is then every origin that was in a position to start the request.

use std::collections::{HashMap, VecDeque};

use pagehand_sanitize::Url;

use super::event::RequestEvent;

/// How many of the main frame's loads are remembered for a reload, or for a step through the history.
const MAX_LOADS: usize = 64;
/// The origin of a document that has none, or of one that is not known.
const OPAQUE: &str = "null";

#[derive(Default)]
pub(crate) struct Initiators {
    frames: HashMap<String, Frame>,
    /// The origins of other tabs that can navigate this one: its opener's, and opaque for any pop-up of its own.
    related: Vec<String>,
    /// The address that the agent is opening.
    opening: Option<String>,
    is_revisiting: bool,
    /// The address of each load of the main frame, with its initiators. The latest is last.
    loads: VecDeque<(String, Vec<String>)>,
}

#[derive(Default)]
struct Frame {
    /// The CDP session that reports its document. Frames of other sessions are in other processes.
    session: String,
    /// `None` for a tab's first blank page.
    origin: Option<String>,
    /// The origins in the process that has asked for its next navigation.
    requesters: Option<Vec<String>>,
    navigation: Option<Navigation>,
}

/// A navigation that has yet to commit.
struct Navigation {
    /// It stays the same over redirects.
    network_id: String,
    /// Its initiators, and then the origin of each hop.
    origins: Vec<String>,
}

impl Initiators {
    /// Notes that the agent opens `url` itself.
    pub(crate) fn open(&mut self, url: &str) {
        self.opening = Some(url.split_once('#').map_or(url, |(document, _)| document).to_owned());
    }

    /// Takes over the origins of the tab that has opened this one.
    pub(crate) fn set_opener(&mut self, origins: Vec<String>) {
        self.related = origins;
    }

    /// The origins of all that the tab shows, for a pop-up that it has opened. That can navigate it in turn.
    pub(crate) fn origins_for_popup(&mut self) -> Vec<String> {
        if !self.related.iter().any(|origin| origin == OPAQUE) {
            self.related.push(OPAQUE.to_owned());
        }
        self.origins(|_| true)
    }

    /// Those that may have started a navigation of which nothing is known.
    pub(super) fn of_unannounced(&self) -> Vec<String> {
        [self.origins(|_| true), self.related.clone()].concat()
    }

    pub(super) fn frame_attached(&mut self, frame: &str, parent: &str, session: &str) {
        let origin = self.frames.get(parent).and_then(|parent| parent.origin.clone());
        self.frames.entry(frame.to_owned()).or_insert(Frame {
            session: session.to_owned(),
            origin,
            ..Frame::default()
        });
    }

    pub(super) fn frame_removed(&mut self, frame: &str) {
        self.frames.remove(frame);
    }

    pub(super) fn navigation_requested(&mut self, frame: &str, session: &str) {
        // A pop-up's first page is asked for by its opener, while it has no origin of its own.
        let requesters =
            Some(self.origins(|frame| frame.session == session)).filter(|origins| !origins.is_empty());
        self.frames.entry(frame.to_owned()).or_default().requesters = requesters;
    }

    /// `is_revisiting` is true of a reload, and of a step through the history.
    pub(super) fn main_navigation_started(&mut self, is_revisiting: bool) {
        self.is_revisiting = is_revisiting;
    }

    pub(super) fn committed(&mut self, frame: &str, url: &str, session: &str, is_main: bool) {
        let earlier = self.frames.remove(frame).and_then(|frame| frame.origin);
        if is_main {
            self.frames.clear();
        }
        // A blank document is written by whoever made it.
        let origin = if url.starts_with("about:") { earlier } else { Some(origin_of(url)) };
        self.frames
            .insert(frame.to_owned(), Frame { session: session.to_owned(), origin, ..Frame::default() });
    }

    /// The origins that may have started a paused request, with those that have redirected a navigation to it. There
    /// are none if the agent has opened the address itself.
    pub(super) fn of(&mut self, paused: &RequestEvent, session: &str, is_main: bool) -> Vec<String> {
        let RequestEvent { r#type: kind, frame_id, network_id, request, .. } = paused;
        let referrer = request.headers.referer.as_deref().map(|referrer| vec![origin_of(referrer)]);
        if kind != "Document" {
            return referrer.unwrap_or_else(|| self.of_subresource(frame_id, session));
        }
        let frame = self.frames.entry(frame_id.clone()).or_default();
        let requesters = frame.requesters.take();
        let initiators = match frame.navigation.take().filter(|earlier| earlier.network_id == *network_id) {
            Some(redirected) => redirected.origins,
            None if is_main && self.opening.take_if(|url| *url == request.url).is_some() => Vec::new(),
            None => {
                let revisited =
                    self.loads.iter().rfind(|(url, _)| is_main && self.is_revisiting && *url == request.url);
                let known = revisited.map(|(_, initiators)| initiators.clone()).or(referrer).or(requesters);
                known.unwrap_or_else(|| self.of_unannounced())
            }
        };
        if is_main {
            self.loads.drain(..self.loads.len().saturating_sub(MAX_LOADS - 1));
            self.loads.push_back((request.url.clone(), initiators.clone()));
        }
        let origins = [&initiators[..], &[origin_of(&request.url)]].concat();
        self.frames.entry(frame_id.clone()).or_default().navigation =
            Some(Navigation { network_id: network_id.clone(), origins });
        initiators
    }

    /// A new document may send its first requests before its frame is reported to have navigated.
    fn of_subresource(&self, frame: &str, session: &str) -> Vec<String> {
        let origins: Vec<_> = match self.frames.get(frame) {
            Some(Frame { origin, navigation, .. }) => origin
                .iter()
                .chain(navigation.as_ref().and_then(|next| next.origins.last()))
                .cloned()
                .collect(),
            None => self.origins(|frame| frame.session == session),
        };
        if origins.is_empty() { vec![OPAQUE.to_owned()] } else { origins }
    }

    /// Forgets a navigation that has ended with no new document.
    pub(super) fn navigation_failed(&mut self, network_id: &str) {
        for frame in self.frames.values_mut() {
            frame.navigation.take_if(|navigation| navigation.network_id == network_id);
        }
    }

    fn origins(&self, is_wanted: impl Fn(&Frame) -> bool) -> Vec<String> {
        let mut origins: Vec<_> = self
            .frames
            .values()
            .filter(|frame| is_wanted(frame))
            .filter_map(|frame| frame.origin.clone())
            .collect();
        origins.sort();
        origins.dedup();
        origins
    }
}

fn origin_of(url: &str) -> String {
    Url::parse(url).map_or_else(|_| OPAQUE.to_owned(), |url| url.origin().ascii_serialization())
}
