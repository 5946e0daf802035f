//! What a script can ask for, in terms that fit every tool.

#[derive(Clone)]
pub enum Target {
    /// A ref from a reply.
    Ref(String),
    /// A visible text.
    Text(String),
    /// The field that has this label.
    Label(String),
    /// A role and a name. Only pagehand's replies show a control's name without its ref.
    Control(String, String),
}

pub enum Step {
    Open(String),
    Click(Target),
    RightClick(Target),
    /// Ticks a checkbox or radio button.
    Check(Target),
    /// Chooses an option of a list that is not a native one.
    Choose(Target, String),
    /// Replaces a field's content.
    Fill(Target, String),
    /// Replaces a field's content, and presses Enter.
    Submit(Target, String),
    /// Adds to the end of an editor's content.
    Append(Target, String),
    Press(String),
    WaitFor(String),
    /// Searches the controls for any of these words, or lists all where the tool has no search.
    List(Vec<String>),
    /// Searches the page's text.
    Read(String),
}

impl Target {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn label(label: &str) -> Self {
        Self::Label(label.to_owned())
    }
}

impl Step {
    /// The text that the step expects to be on the page.
    pub fn sought_text(&self) -> Option<&str> {
        match self {
            Self::Choose(_, text) | Self::WaitFor(text) | Self::Read(text) => Some(text),
            Self::Click(target)
            | Self::RightClick(target)
            | Self::Check(target)
            | Self::Fill(target, _)
            | Self::Submit(target, _)
            | Self::Append(target, _) => match target {
                Target::Text(text) | Target::Label(text) | Target::Control(_, text) => Some(text),
                Target::Ref(_) => None,
            },
            Self::Open(_) | Self::Press(_) | Self::List(_) => None,
        }
    }
}
