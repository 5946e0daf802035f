//! Code blocks.

use std::ops::Range;

use pagehand_sanitize::scrub;

use super::{Exit, Renderer};
use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Node};
use crate::gap::Gap;
use crate::markdown::PassageKind;
use crate::markdown::blocks::Break;
use crate::markdown::line::{Line, fence};
use crate::markdown::run::EntryText;

const MAX_LANGUAGE_BYTES: usize = 20;

/// Languages that pages give as a bare class, as rustdoc does.
const BARE_LANGUAGES: &[&str] = &[
    "bash",
    "c",
    "cpp",
    "css",
    "diff",
    "go",
    "html",
    "java",
    "javascript",
    "js",
    "json",
    "python",
    "ruby",
    "rust",
    "sh",
    "shell",
    "sql",
    "toml",
    "typescript",
    "xml",
    "yaml",
];

/// A code block that is being gathered.
#[derive(Default)]
pub(super) struct CodeBlock {
    language: String,
    text: String,
    /// Whether an editor draws it, a line to an element and indented with no-break spaces.
    is_editor: bool,
    /// Notices wait for its end, so that the code stays exact.
    pub(super) gaps: Vec<Gap>,
    /// So do the entries of the controls in it.
    pub(super) entries: Vec<EntryText>,
    pub(super) is_writing_news: bool,
    /// The bytes of `text` that are new.
    news: Vec<Range<usize>>,
}

impl CodeBlock {
    pub(super) fn new(node: Node<'_>) -> Self {
        let inner = node.child_with_tag("code");
        let ancestor = inner.into_iter().chain([node]).chain(node.ancestors().take(2));
        let mut classes = ancestor.enumerate().flat_map(|(distance, node)| {
            let classes = node.attribute("class").unwrap_or_default().split_ascii_whitespace();
            classes.map(move |class| (class, distance <= usize::from(inner.is_some())))
        });
        let language = classes.find_map(|(class, is_own)| language(class, is_own)).unwrap_or_default();
        let is_editor =
            std::iter::once(node).chain(node.ancestors().take(8)).any(|it| it.appears(Appearance::CODE));
        Self { language: language.into(), is_editor, ..Self::default() }
    }

    pub(super) fn is_editor(&self) -> bool {
        self.is_editor
    }

    pub(super) fn push_text(&mut self, node: Node<'_>) {
        let start = self.text.len();
        self.push_characters(node);
        if self.is_writing_news {
            self.news.push(start..self.text.len());
        }
    }

    /// The lines of the scrubbed `code` that hold something new.
    fn new_lines(&self, code: &str) -> String {
        let (mut news, mut start) = (self.news.iter().peekable(), 0);
        let is_new = self.text.split_inclusive('\n').map(|line| {
            while news.next_if(|new| new.end <= start).is_some() {}
            start += line.len();
            news.peek().is_some_and(|new| new.start < start)
        });
        code.split_inclusive('\n').zip(is_new).filter(|(_, is_new)| *is_new).map(|(line, _)| line).collect()
    }

    fn push_characters(&mut self, node: Node<'_>) {
        let text = node.transformed_text();
        if !self.is_editor {
            return self.push(&text);
        }
        for c in text.chars() {
            let collapses = c.is_ascii_whitespace() && !node.is(Facts::KEEPS_SPACES);
            if !(collapses && (self.text.is_empty() || self.text.ends_with([' ', '\n']))) {
                self.text.push(if collapses || c == '\u{a0}' { ' ' } else { c });
            }
        }
    }

    pub(super) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

/// Whether `node` is preformatted code. What is read on its own from inside such code is too.
pub(super) fn is_code_block(node: Node<'_>, is_root: bool) -> bool {
    let is_pre = |node: Node<'_>| {
        matches!(node.tag(), "listing" | "plaintext" | "pre" | "xmp")
            || (node.appears(Appearance::CODE) && node.sensitivity().is_none())
    };
    match node.tag() {
        _ if is_pre(node) => true,
        _ if is_root && node.ancestors().any(is_pre) => true,
        "code" if node.display() == Display::Block => {
            let first_text = node.descendants(|_| true).take(8).find(|inner| !inner.text().is_empty());
            first_text.is_some_and(|text| text.is(Facts::KEEPS_SPACES))
        }
        _ => false,
    }
}

fn language(class: &str, is_own: bool) -> Option<&str> {
    let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
    let named = prefixes.iter().find_map(|prefix| class.strip_prefix(prefix));
    named.or((is_own && BARE_LANGUAGES.contains(&class)).then_some(class)).filter(|name| {
        (1..=MAX_LANGUAGE_BYTES).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '#' | '-' | '_'))
    })
}

impl<'a> Renderer<'a> {
    pub(super) fn enter_in_code(&mut self, node: Node<'a>) {
        let Some(code) = &mut self.code else { return };
        match node.display() {
            _ if node.tag() == "br" => code.push("\n"),
            Display::Inline | Display::InlineBlock | Display::Contents => {}
            Display::TableCell if code.text.is_empty() || code.text.ends_with('\n') => {}
            Display::TableCell => code.push("\t"),
            _ => {
                code.end_line();
                self.exits.push((node, Exit::Break(Break::Line)));
            }
        }
    }

    pub(super) fn blank_line(&mut self) {
        if let Some(code) = &mut self.code {
            code.end_line();
            code.push("\n");
        }
    }

    /// Ends the fence before lines that are not drawn, so that their notice stands in their place.
    pub(super) fn interrupt_code(&mut self, gap: Gap) {
        let Some(CodeBlock { language, is_editor, .. }) = &self.code else { return };
        let rest = CodeBlock { language: language.clone(), is_editor: *is_editor, ..CodeBlock::default() };
        self.end_code();
        self.notice(gap);
        self.separate(Break::Line);
        self.code = Some(rest);
    }

    pub(super) fn end_code(&mut self) {
        let Some(block) = self.code.take() else { return };
        // A terminal fills its screen with empty lines.
        let text = if block.is_editor { block.text.trim_end() } else { &block.text };
        let code = scrub(text, self.secrets);
        let code = if self.options.is_for_news { block.new_lines(&code) } else { code };
        if !code.trim().is_empty() {
            if let Some(url) = self.run.close_link() {
                self.run.token(format!("[{url}]"));
                self.separate(Break::Line);
            }
            let fence = fence(&code, 3);
            let language = Some(block.language).filter(|language| self.secrets.mask(language) == *language);
            let mut line = Line { is_new: !block.news.is_empty(), ..Line::default() };
            line.push_markup(&format!("{fence}{}", language.unwrap_or_default()));
            line.text.extend(["\n", code.strip_suffix('\n').unwrap_or(&code), "\n"]);
            line.push_markup(&fence);
            self.blocks.write(PassageKind::Code, &line);
            self.last_faint = None;
        }
        for gap in block.gaps {
            self.notice(gap);
        }
        for entry in block.entries {
            self.run.entry(entry);
        }
    }
}
