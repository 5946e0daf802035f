//! The result of a pick.

use pagehand_sanitize::Draft;
use pagehand_snapshot::{BrowserElementReference, Image};

/// The elements that a person picked, in order. It displays as a model is shown it.
///
/// ```no_run
/// # async fn ask(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// for reference in session.pick("Which invoice?").await?.references() {
///     let entry = session.relocate(reference).await?;
///     session.click(entry.reference()).await?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picks {
    pub(crate) references: Vec<BrowserElementReference>,
    pub(crate) images: Vec<Image>,
    /// How many elements left the page before they could be described.
    pub(crate) lost: usize,
    pub(crate) ending: Ending,
}

/// How a pick ended. What was picked before the end is kept, unless the person cancelled it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// By a click, or by Esc.
    Finished,
    /// The page navigated, or its tab was closed or left.
    PageChanged,
    /// The page was taken over or handed back, or the person cancelled the pick.
    Interrupted,
    /// Ten minutes passed.
    TimedOut,
}

impl Picks {
    /// The references, in the order of the clicks.
    ///
    /// A `text` has 8,000 characters at most, a `url` or a `path` 500, and a title, a role, a name or a context 200.
    /// Where several would not fit in a reply, the longest texts are shortened. Secrets are masked, and editable content
    /// is left out. Text that lies under another element counts as visible. A click inside a `data-sensitive` region
    /// picks the whole region. Open shadow roots and frames of the page's origin are entered, whatever the reach.
    pub fn references(&self) -> &[BrowserElementReference] {
        &self.references
    }

    /// The pictures of those references that have one, in order.
    ///
    /// Each shows the visible part of its element with a margin of 8 pixels, in at most 640×480 pixels and 180,000
    /// bytes. It is withheld if an input, an editor, a `data-sensitive` region or a secret would show in it, if a frame
    /// or a closed root in it cannot be searched for those, or if the element moves while it is taken.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// How it ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// How many more were picked, but left the page before they could be described.
    pub fn lost(&self) -> usize {
        self.lost
    }

    pub(crate) fn append(&mut self, later: &Self) {
        self.references.extend_from_slice(&later.references);
        self.images.extend_from_slice(&later.images);
        (self.lost, self.ending) = (self.lost + later.lost, later.ending);
    }

    /// With about `room` characters for the references.
    pub(crate) fn draft(&self, room: usize) -> Draft {
        let mut draft = Draft::new();
        draft.say(match self.references.len() {
            0 => "The person picked nothing.".to_owned(),
            1 => "The person picked this element:".to_owned(),
            count => format!("The person picked these {count} elements, in this order:"),
        });
        draft.quote(BrowserElementReference::lines(&self.references, room));
        if self.lost > 0 {
            draft.say(format!("{} more left the page before they could be described.", self.lost));
        }
        draft.say(match self.ending {
            Ending::Finished => "",
            Ending::PageChanged => {
                "The pick was cancelled, since the page navigated or its tab was closed or left."
            }
            Ending::Interrupted => "The pick was cancelled by the person or the host.",
            Ending::TimedOut => "The pick was cancelled after 10 minutes.",
        });
        if !self.references.is_empty() {
            draft.say(
                "A reference tells how things were. To act on one, find it again with browser_snapshot.",
            );
        }
        draft
    }
}
