//! The collector's answers. Nodes come as a flat list, since nesting would meet the depth limits
//! of CDP and of the JSON parser long before a page's.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::appearance::Appearance;
use crate::dom::{Bounds, Display, Dom, Facts, Key, Kind, NodeData, NodeId, Rect, Scroll};
use crate::rows::{Placement, Undrawn};
use crate::scope::{ControlQuery, PAGE_SIZE, Scope, expression};

/// A live page, or a part of one, as a script in it found it.
///
/// Any host that can evaluate JavaScript can take one, with no CDP: evaluate [`Capture::page_script`] or
/// [`Capture::controls_script`], and decode the string that it gives. Such a capture declares what no script can
/// see, which is closed shadow roots and click listeners, and holds no field's value.
///
/// ```no_run
/// use pagehand_dom_reader::{Capture, Markdown};
///
/// # fn evaluate(_: &str) -> String { String::new() }
/// let capture = Capture::decode(&evaluate(&Capture::page_script()))?;
/// println!("{}", Markdown::of(capture.dom().root(), &pagehand_sanitize::Secrets::none()));
/// # Ok::<(), pagehand_dom_reader::CollectorError>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Wire")]
#[non_exhaustive]
pub struct Capture {
    /// The part of the page that the scope asked for.
    #[doc(hidden)]
    pub dom: Dom,
    /// How many elements the scope found, of which the subjects may be a part.
    #[doc(hidden)]
    pub total: usize,
    /// How many of them come before the subjects.
    #[doc(hidden)]
    pub offset: usize,
    /// Whether there is more text than the capture holds.
    #[doc(hidden)]
    pub more: bool,
    /// Whether a modal dialog is open, in a capture of controls.
    #[doc(hidden)]
    pub has_modal: bool,
    /// Where a [`Scope::Lead`] starts.
    #[doc(hidden)]
    pub start: Start,
    /// About what share of the page a [`Scope::Head`] holds, unless it is all of it.
    #[doc(hidden)]
    pub share: Option<f64>,
    /// How much of the page is in the viewport.
    #[doc(hidden)]
    pub scroll: Option<Scroll>,
    /// The highest key so far. A control with a higher one appeared later.
    #[doc(hidden)]
    pub last_key: Key,
    /// The controls in its text, if those were asked for.
    #[doc(hidden)]
    pub controls: Option<Box<Capture>>,
}

/// Where the first text of a page was taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Start {
    /// The top of the page.
    #[default]
    Top,
    /// The main content.
    Main,
    /// The element that the address's fragment names.
    Anchor,
}

/// What the collector has chosen to show of a new page.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OverviewCapture {
    /// The text, in the order in which it is shown. The controls in it have their keys.
    pub parts: Vec<Capture>,
    /// Those controls, the first of the list and a few more, in the order of the list.
    pub controls: Capture,
    /// Which of them belong to the main content, and are worth telling of though its text has no room for them.
    pub following: Vec<Key>,
    /// Which of them lie around the main content, the most useful first.
    pub around: Vec<Key>,
    /// Where the text starts.
    pub start: Start,
    /// Which of the parts were cut short.
    pub cut_parts: Vec<usize>,
    /// Whether text around the main content is left out.
    #[serde(default)]
    pub skips_site: bool,
}

/// What differs between the collector's `remember` call and its `changes` call.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Delta {
    /// The controls that are new or may have changed.
    pub controls: Capture,
    /// Those of them that are sent only in case they have changed.
    #[serde(default)]
    pub suspects: Vec<Key>,
    /// Those that a reply only counts.
    #[serde(default)]
    pub minor: Vec<Key>,
    /// What is new, with what lies around it. An open dialog's comes first.
    pub texts: Vec<Capture>,
    /// The other controls in those.
    pub beside: Capture,
    /// Whether more is new than they hold.
    #[serde(default)]
    pub has_more: bool,
    /// Whether a canvas in view shows something else.
    #[serde(default)]
    pub redrawn: bool,
    /// Controls that an earlier capture described and that are no longer shown.
    pub gone: Vec<Key>,
    /// How many other controls are no longer shown.
    pub gone_unlisted: usize,
    /// How many runs of text are no longer shown.
    pub removed_texts: usize,
    /// Whether some of the old text is in a new order.
    pub reordered: bool,
    /// Whether the page's markup changed at all.
    pub restyled: bool,
    /// Whether the page scrolled.
    pub scrolled: bool,
    /// The control that took the focus.
    pub focused: Option<Key>,
    /// What the browser says is wrong with that control, where its form refused to be sent.
    #[serde(default)]
    pub complaint: String,
    /// Whether the address's fragment names a rendered element.
    pub anchored: bool,
    /// The control that got the last input.
    pub pressed: Option<Key>,
    /// How the look of that control has changed.
    pub look: Option<LookChange>,
    /// The same around the point of the first press, which need not be on a control.
    pub look_at_point: Option<LookChange>,
    /// Whether a modal dialog was open before.
    #[serde(default)]
    pub had_modal: bool,
    /// Whether one is open now.
    #[serde(default)]
    pub has_modal: bool,
}

/// A change of a control that shows only in its classes or its icons.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct LookChange {
    /// The classes that are new on it, on its wrapper or inside it.
    pub gained: Vec<String>,
    /// Those that are gone.
    pub lost: Vec<String>,
    /// What became of its icons.
    pub icon: Option<IconChange>,
}

/// What became of a control's icons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum IconChange {
    /// There are more.
    Came,
    /// There are fewer.
    Went,
    /// There are others.
    Changed,
}

/// Why the collector gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CollectorError {
    /// The element that the call named has left the page.
    #[error("the element is no longer in the page")]
    Gone,
    /// The selector is not valid.
    #[error("the selector is not valid CSS")]
    Selector,
    /// This selector, by which the host declared fields sensitive or ordinary, is not valid.
    #[error("the host declared fields by the selector {0:?}, which is not valid CSS")]
    FieldSelector(String),
    /// The script threw, or its answer is malformed. The text may hold words of the page.
    #[error("the collector failed: {0}")]
    Fault(String),
}

impl Capture {
    /// A JavaScript expression that captures all that is rendered.
    ///
    /// It changes no node and makes no request, but keeps its notes in a global variable. Evaluate it in an
    /// isolated world where there is one, since the page can otherwise tamper with them.
    pub fn page_script() -> String {
        expression(&Scope::Page)
    }

    /// A JavaScript expression that captures one page of the numbered list: 150 controls from `offset` on.
    pub fn controls_script(offset: usize) -> String {
        expression(&Scope::Controls(ControlQuery::new(offset, PAGE_SIZE)))
    }

    /// Decodes what one of the scripts gave. The format is private, and goes with this version of the crate.
    ///
    /// # Errors
    ///
    /// If the script failed, or `answer` is not its answer.
    pub fn decode(answer: &str) -> Result<Self, CollectorError> {
        open_envelope(answer)
    }

    /// The part of the page that was captured.
    pub fn dom(&self) -> &Dom {
        &self.dom
    }
}

/// Decodes the answer to any call of the collector.
pub fn open_envelope<T: DeserializeOwned>(answer: &str) -> Result<T, CollectorError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    enum Envelope<T> {
        Ok(T),
        Gone(serde::de::IgnoredAny),
        Selector(serde::de::IgnoredAny),
        FieldSelector(String),
        Fault(String),
    }

    match serde_json::from_str(&repair_surrogates(answer)) {
        Ok(Envelope::Ok(value)) => Ok(value),
        Ok(Envelope::Gone(_)) => Err(CollectorError::Gone),
        Ok(Envelope::Selector(_)) => Err(CollectorError::Selector),
        Ok(Envelope::FieldSelector(selector)) => Err(CollectorError::FieldSelector(selector)),
        Ok(Envelope::Fault(message)) => Err(CollectorError::Fault(message)),
        Err(error) => Err(CollectorError::Fault(format!("its answer is malformed: {error}"))),
    }
}

/// Replaces each escaped half of a surrogate pair in JSON with U+FFFD. JavaScript strings may hold
/// them, and `serde_json` rejects the whole text for one.
pub fn repair_surrogates(json: &str) -> Cow<'_, str> {
    if !json.contains("\\ud") && !json.contains("\\uD") {
        return Cow::Borrowed(json);
    }
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(found) =
        json.as_bytes().get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\'))
    {
        at += found;
        at += match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => 12,
            Some(0xD800..=0xDFFF) => {
                repaired.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    repaired
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    title: String,
    nodes: Vec<NodeRecord>,
    subjects: Vec<u32>,
    limits: Vec<String>,
    last_key: Key,
    scroll: Option<Scroll>,
    total: Option<usize>,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    more: bool,
    #[serde(default)]
    has_modal: bool,
    #[serde(default)]
    start: Start,
    share: Option<f64>,
    controls: Option<Box<Capture>>,
}

/// A parent's index, a kind, facts, a tag or text, and whatever else there is to say.
#[derive(Deserialize)]
struct NodeRecord(i64, u8, u32, String, #[serde(default)] Option<Box<Extras>>);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Extras {
    #[serde(rename = "a")]
    attributes: Vec<String>,
    #[serde(rename = "b")]
    bounds: Option<Bounds>,
    key: Option<Key>,
    slot: Option<u32>,
    labels: Vec<u32>,
    labelled_by: Vec<u32>,
    row: Option<u32>,
    heading: Option<u32>,
    heading_is_foreign: bool,
    caption: Option<u32>,
    rect: Option<Rect>,
    scroll: Option<Scroll>,
    selector: Option<String>,
    suggestions: Vec<String>,
    before: Option<String>,
    after: Option<String>,
    /// Generated text that an icon font draws as a picture.
    ligature: Option<String>,
    appearance: u32,
    row_digest: Option<u32>,
    drawing: Option<String>,
    rank: Option<u32>,
    undrawn: Option<Undrawn>,
}

impl TryFrom<Wire> for Capture {
    type Error = &'static str;

    fn try_from(wire: Wire) -> Result<Self, Self::Error> {
        let count = wire.nodes.len();
        let id = |index: u32| if (index as usize) < count { Ok(NodeId(index)) } else { Err("no such node") };
        let mut records = wire.nodes.into_iter();
        let Some(NodeRecord(-1, 17, _, url, more)) = records.next() else {
            return Err("the first node is no document");
        };
        let mut dom = Dom::new(url);
        dom.nodes.reserve(count);
        if let Some(more) = more {
            more.fill(dom.data_mut(NodeId(0)), id)?;
        }

        let (mut generated, mut rows) = (Vec::new(), HashMap::new());
        for NodeRecord(parent, kind, facts, text, more) in records {
            // Every edge that a walk follows points backwards, so the tree has no cycle.
            let earlier = |index: i64| match u32::try_from(index) {
                Ok(index) if (index as usize) < dom.nodes.len() => Ok(NodeId(index)),
                _ => Err("a node precedes its parent"),
            };
            let parent = earlier(parent)?;
            let slot =
                more.as_ref().and_then(|more| more.slot).map(|slot| earlier(slot.into())).transpose()?;
            let (kind, display) = kind_of(kind)?;
            if slot.is_some()
                && (dom.node(parent).data().inner.is_none() || !matches!(kind, Kind::Element | Kind::Text))
            {
                return Err("only the child of a host can be assigned");
            }
            let facts = Facts::from_bits_truncate(facts);
            let node = dom.append(parent, NodeData { kind, display, facts, text, ..NodeData::default() });
            if let Some(slot) = slot {
                dom.assign(node, slot);
            }
            if let Some(mut more) = more {
                generated.extend(more.before.take().map(|text| (node, text, true, Appearance::empty())));
                generated.extend(more.ligature.take().map(|text| (node, text, true, Appearance::LIGATURE)));
                generated.extend(more.after.take().map(|text| (node, text, false, Appearance::empty())));
                if more.rank.is_some() || more.undrawn.is_some() {
                    rows.insert(node, Placement { rank: more.rank, undrawn: more.undrawn });
                }
                more.fill(dom.data_mut(node), id)?;
            }
        }
        dom.subjects = wire.subjects.into_iter().map(id).collect::<Result<_, _>>()?;
        dom.join_split_rows(&mut rows);
        dom.arrange_rows(&rows);
        for (element, text, before, appearance) in generated {
            // A host's generated text stands around its shadow tree.
            let shadow_root =
                dom.node(element).rendered_children().next().filter(|root| root.kind() == Kind::ShadowRoot);
            let parent = shadow_root.map_or(element, |root| root.id);
            let facts = Facts::GENERATED;
            dom.append(parent, NodeData { kind: Kind::Text, facts, appearance, text, ..NodeData::default() });
            dom.data_mut(parent).children.rotate_right(usize::from(before));
        }
        dom.title = wire.title;
        dom.limits = wire.limits;
        let total = wire.total.unwrap_or(dom.subjects.len());
        Ok(Self {
            dom,
            total,
            offset: wire.offset,
            more: wire.more,
            has_modal: wire.has_modal,
            start: wire.start,
            share: wire.share,
            scroll: wire.scroll,
            last_key: wire.last_key,
            controls: wire.controls,
        })
    }
}

impl Extras {
    fn fill(
        self,
        node: &mut NodeData,
        id: impl Fn(u32) -> Result<NodeId, &'static str>,
    ) -> Result<(), &'static str> {
        (node.key, node.bounds) = (self.key, self.bounds);
        node.appearance = Appearance::from_bits_truncate(self.appearance);
        if self.row_digest.is_some() {
            node.rare_mut().row_digest = self.row_digest;
        }
        if self.drawing.is_some() {
            node.rare_mut().drawing = self.drawing;
        }
        let mut words = self.attributes.into_iter();
        node.attributes = std::iter::from_fn(|| words.next().zip(words.next())).collect();
        if self.rect.is_some()
            || self.caption.is_some()
            || !self.labels.is_empty()
            || !self.labelled_by.is_empty()
        {
            let rare = node.rare_mut();
            rare.labels = self.labels.into_iter().map(&id).collect::<Result<_, _>>()?;
            rare.labelled_by = self.labelled_by.into_iter().map(&id).collect::<Result<_, _>>()?;
            rare.row = self.row.map(&id).transpose()?;
            rare.heading = self.heading.map(&id).transpose()?;
            rare.heading_is_foreign = self.heading_is_foreign;
            rare.caption = self.caption.map(&id).transpose()?;
            (rare.rect, rare.scroll, rare.selector) = (self.rect, self.scroll, self.selector);
            rare.suggestions = self.suggestions;
        }
        Ok(())
    }
}

/// The numbers are those of `displayCode` and `Kind` in the collector.
fn kind_of(code: u8) -> Result<(Kind, Display), &'static str> {
    use Display::*;
    const DISPLAYS: [Display; 10] =
        [Inline, Block, InlineBlock, None, Contents, ListItem, Table, TableRowGroup, TableRow, TableCell];
    match code {
        16 => Ok((Kind::Text, Inline)),
        17 => Ok((Kind::Document, Block)),
        18 => Ok((Kind::ShadowRoot, Contents)),
        _ => DISPLAYS
            .get(usize::from(code))
            .map(|&display| (Kind::Element, display))
            .ok_or("unknown kind of node"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(nodes: &str) -> Result<Capture, CollectorError> {
        let document = r#"[-1,17,0,"https://example.com/"]"#;
        Capture::decode(&format!(
            r#"{{"ok":{{"title":"","nodes":[{document},{nodes}],"subjects":[],"limits":[],"lastKey":0}}}}"#
        ))
    }

    fn texts(capture: &Capture) -> String {
        capture.dom.root().descendants(|_| true).map(|node| node.text()).collect()
    }

    #[test]
    fn assigned_nodes_are_rendered_in_their_slot() {
        let nodes = r#"[0,1,0,"div"],[1,18,0,""],[2,4,0,"slot"],[1,16,0,"a",{"slot":3}],[2,16,0,"b"]"#;
        assert_eq!(texts(&decode(nodes).unwrap()), "ab");
    }

    #[test]
    fn generated_text_stands_around_the_content() {
        assert_eq!(texts(&decode(r#"[0,1,0,"a",{"before":"<","after":">"}],[1,16,0,"x"]"#).unwrap()), "<x>");
    }

    #[test]
    fn a_malformed_tree_is_an_error() {
        for nodes in [
            r#"[1,1,0,"p"]"#,
            r#"[0,99,0,"p"]"#,
            r#"[0,1,0,"p",{"labels":[7]}]"#,
            r#"[0,1,0,"p",{"slot":0}]"#,
        ] {
            assert!(matches!(decode(nodes), Err(CollectorError::Fault(_))), "{nodes}");
        }
    }

    #[test]
    fn false_is_an_answer() {
        assert_eq!(open_envelope(r#"{"ok":false}"#), Ok(false));
        assert_eq!(open_envelope::<bool>(r#"{"gone":""}"#), Err(CollectorError::Gone));
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let repaired = repair_surrogates(r#""\ud800 \ud83d\ude00 \\ud800 \udc00\ud800\ud83d\ude00""#);
        assert_eq!(
            serde_json::from_str::<String>(&repaired).unwrap(),
            "\u{fffd} 😀 \\ud800 \u{fffd}\u{fffd}😀"
        );
    }
}
