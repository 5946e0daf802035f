//! What a script can ask for, in terms that fit every tool.

#[derive(Clone)]
pub enum Target {
    /// A ref from a reply.
    Ref(String),
    /// A visible text.
    Text(String),
    /// The field that has this label.
    Label(String),
    /// The control that has this role, and whose name starts so.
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
    /// Fills an empty code editor, which would indent typed lines again.
    Paste(Target, String),
    /// Adds to the end of an editor's content.
    Append(Target, String),
    Press(String),
    WaitFor(String),
    /// Searches the controls for any of these words, or lists all where the tool has no search.
    List(Vec<String>),
    /// Searches the page's text for the first passage that has these words, at least.
    Read(String),
    /// Searches the page's text for every such passage.
    ReadAll(String),
}

impl Target {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn control(role: &str, name: &str) -> Self {
        Self::Control(role.to_owned(), name.to_owned())
    }

    pub fn label(label: &str) -> Self {
        Self::Label(label.to_owned())
    }
}

impl Step {
    /// The text that the step expects to be on the page.
    pub fn sought_text(&self) -> Option<&str> {
        match self {
            Self::Choose(_, text) | Self::WaitFor(text) | Self::Read(text) | Self::ReadAll(text) => {
                Some(text)
            }
            Self::Click(target)
            | Self::RightClick(target)
            | Self::Check(target)
            | Self::Fill(target, _)
            | Self::Submit(target, _)
            | Self::Paste(target, _)
            | Self::Append(target, _) => match target {
                Target::Text(text) | Target::Label(text) | Target::Control(_, text) => Some(text),
                Target::Ref(_) => None,
            },
            Self::Open(_) | Self::Press(_) | Self::List(_) => None,
        }
    }
}
