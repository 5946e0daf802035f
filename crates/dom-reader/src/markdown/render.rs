//! The walk that says what each node is in Markdown.

mod code;
mod entries;
mod hidden;
mod inline;
mod lists;
mod pictures;
mod records;
mod tables;

use std::collections::HashSet;

use pagehand_sanitize::Secrets;

use self::code::CodeBlock;
use self::lists::List;
use self::records::OpenRecord;
use super::blocks::{Blocks, Break};
use super::entries::{InlineEntries, Plan};
use super::line::Line;
use super::run::{EntryText, Place, Run};
use super::style::Style;
use super::table::{Part, Table};
use super::{Markdown, PassageKind};
use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Kind, Node};
use crate::gap::Gap;
use crate::links::CleanUrls;
use crate::structure::Structure;
use crate::visible::{Step, Walk};

/// How the address of a link is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Addresses {
    /// In full.
    Whole,
    /// Without the page's own origin.
    Relative,
    /// The same, and only the first time.
    Short,
    /// Not at all.
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Options<'a> {
    pub(super) addresses: Addresses,
    /// With entries, even none, the text is the view. Without, it is plain Markdown.
    pub(super) entries: Option<&'a InlineEntries<'a>>,
    /// Whether code has only its lines that are new.
    pub(super) is_for_news: bool,
}

pub(super) fn render<'a>(root: Node<'a>, options: Options<'a>, secrets: &'a Secrets) -> Markdown {
    let mut renderer = Renderer::new(root, options, secrets);
    if root.is_laid_out() {
        match root.unpainted_ancestor() {
            Some(cause) => renderer.note_unpainted(root, cause),
            None if renderer.style.hidden && renderer.withhold(root) => {}
            None => renderer.walk(),
        }
    }
    renderer.finish()
}

struct Renderer<'a> {
    root: Node<'a>,
    secrets: &'a Secrets,
    options: Options<'a>,
    structure: Structure,
    plan: Plan<'a>,
    urls: CleanUrls<'a>,
    /// The addresses that have been given in short.
    given_addresses: HashSet<&'a str>,
    blocks: Blocks,
    run: Run,
    gaps: Vec<Gap>,
    /// What is left to do on leaving each open node, innermost last.
    exits: Vec<(Node<'a>, Exit)>,
    style: Style,
    /// The URLs of the open documents, without their fragments.
    documents: Vec<&'a str>,
    lists: Vec<List>,
    heading: Option<(Node<'a>, u8)>,
    table: Option<Table>,
    /// The entries of the open table's own parts, such as its scroller, which would break it.
    after_table: Vec<EntryText>,
    /// The last table that only its layout makes one. In its rows it changes places with `table`.
    drawn_table: Option<Table>,
    in_drawn_row: bool,
    /// A record, and perhaps a pair in it.
    records: Vec<OpenRecord>,
    /// The outermost open node that is new.
    new_part: Option<Node<'a>>,
    in_row: bool,
    in_cell: bool,
    /// The icons of the open cell that are written only if it has nothing else.
    cell_icons: Vec<Node<'a>>,
    code: Option<CodeBlock>,
    /// How much had been written after the last notice of faint text.
    last_faint: Option<usize>,
    /// How many characters of hidden text the block has had since its last text that is seen.
    hidden_chars: usize,
}

enum Exit {
    Space,
    Break(Break),
    /// The same, even in a record.
    LineBreak(Break),
    /// A control whose entry waits for its first content.
    Led,
    Container,
    List,
    Item,
    Heading,
    Table,
    RowGroup,
    Row,
    Cell,
    Code,
    Document,
    Style(Style),
    Link,
    /// An image that is named if no more than this has been written.
    Picture(usize),
    /// The same for a group of a chart.
    ChartMark(usize),
}

impl Exit {
    /// Whether it may add to the line that its node ends in.
    fn is_inline(&self) -> bool {
        matches!(self, Self::Led | Self::Link | Self::Style(_) | Self::Picture(_) | Self::ChartMark(_))
    }
}

/// How much of a node has been written.
enum Visit {
    Done,
    /// All but its end.
    Opened,
    /// Its start.
    Entered,
}

impl<'a> Renderer<'a> {
    fn new(root: Node<'a>, options: Options<'a>, secrets: &'a Secrets) -> Self {
        let structure = Structure::of(root);
        Self {
            plan: options.entries.map(|entries| Plan::new(root, entries, &structure)).unwrap_or_default(),
            structure,
            after_table: Vec::new(),
            drawn_table: None,
            in_drawn_row: false,
            records: Vec::new(),
            new_part: None,
            root,
            secrets,
            options,
            urls: CleanUrls::new(secrets),
            given_addresses: HashSet::new(),
            blocks: Blocks::default(),
            run: Run::default(),
            gaps: Vec::new(),
            exits: Vec::new(),
            style: inline::inherited_style(root),
            documents: vec![without_fragment(root.document_url())],
            lists: Vec::new(),
            heading: None,
            table: None,
            in_row: false,
            in_cell: false,
            cell_icons: Vec::new(),
            code: None,
            last_faint: None,
            hidden_chars: 0,
        }
    }

    fn walk(&mut self) {
        let mut walk = Walk::new(self.root);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node) => {
                    self.begin(node);
                    match self.visit(node) {
                        Visit::Done => {
                            walk.skip_inside();
                            self.end(node);
                        }
                        Visit::Opened => walk.walk_inside(std::iter::empty()),
                        Visit::Entered => {
                            if let Some(cells) = self.structure.reading_order(node) {
                                walk.walk_inside(cells.iter().map(|&cell| node.dom().node(cell)));
                            }
                        }
                    }
                }
                Step::Leave(node) => self.end(node),
            }
        }
    }

    fn begin(&mut self, node: Node<'a>) {
        if node.is(Facts::NEW) && self.new_part.is_none() {
            (self.new_part, self.run.is_writing_news) = (Some(node), true);
        }
        if node.kind() == Kind::Element {
            self.open_group(node);
        }
    }

    fn end(&mut self, node: Node<'a>) {
        if node.kind() != Kind::Text {
            // What ends in a cell belongs to it, while a record ends inside its own item of a list.
            let is_cell = self.structure.cell(node).is_some();
            while let Some((_, exit)) =
                self.exits.pop_if(|(open, exit)| *open == node && (is_cell || exit.is_inline()))
            {
                self.leave(node, exit);
            }
            self.close_group(node);
            while let Some((_, exit)) = self.exits.pop_if(|(open, _)| *open == node) {
                self.leave(node, exit);
            }
        }
        if self.new_part.take_if(|part| *part == node).is_some() {
            self.run.is_writing_news = false;
        }
    }

    fn visit(&mut self, node: Node<'a>) -> Visit {
        let placement = self.plan.placement(node);
        match node {
            _ if self.code.is_none() && self.plan.is_said(node) => self.run.separate_words(),
            // A chart often draws its points transparent, and labels them all the same.
            _ if node.is_shape() && placement.is_none() => {
                if pictures::is_chart_mark(node) && self.code.is_none() {
                    self.chart_mark(node);
                }
            }
            _ if node.is_unpainted() => {
                if self.options.entries.is_none() || !self.unpainted_controls(node) {
                    self.note_unpainted(node, node);
                }
            }
            _ if self.is_self_anchor_mark(node) || self.repeats_neighbour(node) => {}
            _ if hidden::is_concealed(node) && self.withhold(node) => {}
            _ if node.kind() == Kind::Text => self.text(node),
            _ if placement.is_some() => return self.enter(node),
            _ if node.tag() == "math" => self.formula(node),
            _ if node.appears(Appearance::BLANK_LINE) && self.code.is_some() => self.blank_line(),
            _ if pictures::is_mute_icon(node) => {
                self.run.separate_words();
                self.icon(node);
            }
            _ => return self.enter(node),
        }
        Visit::Done
    }

    /// Whether an element only numbers or draws what is read from another.
    fn repeats_neighbour(&self, node: Node<'a>) -> bool {
        let is_in_editor = self.code.as_ref().is_some_and(CodeBlock::is_editor);
        let is_decoration = is_in_editor && node.is_true("aria-hidden");
        node != self.root
            && (node.appears(Appearance::GUTTER) || is_decoration || node.is_drawing_of_formula())
    }

    fn finish(mut self) -> Markdown {
        self.separate(Break::Paragraph);
        for gap in self.root.dom().limit_gaps(self.secrets) {
            self.notice(gap);
            self.separate(Break::Line);
        }
        Markdown { gaps: self.gaps, ..self.blocks.finish() }
    }

    fn enter(&mut self, node: Node<'a>) -> Visit {
        if node.kind() == Kind::Document {
            self.documents.push(without_fragment(&node.data().text));
            self.exits.push((node, Exit::Document));
        }
        if hidden::is_concealed(node) {
            self.restyle(node, self.style.as_hidden());
        }
        let placement = self.plan.placement(node);
        // An editor's entry comes before its code.
        let precedes = placement.filter(|_| self.code.is_none() && code::is_code_block(node, false));
        if let Some(placement) = precedes {
            self.separate(Break::Line);
            self.enter_control(node, placement);
        }
        if self.code.is_some() {
            self.enter_in_code(node);
        } else if self.is_one_line() || !self.enter_structure(node) {
            self.enter_box(node);
        }
        match placement {
            Some(_) if precedes.is_some() => {}
            Some(placement) if !self.enter_control(node, placement) => return Visit::Opened,
            None if !node.is(Facts::INVISIBLE) => self.enter_inline(node),
            _ => {}
        }
        Visit::Entered
    }

    /// Opens the Markdown block that `node` is, if it is one.
    fn enter_structure(&mut self, node: Node<'a>) -> bool {
        // A grid's scroller that is read on its own holds rows, and is no part of the grid.
        let holds_rows = || {
            node.ancestors()
                .find_map(Part::of)
                .is_some_and(|part| matches!(part, Part::Table | Part::RowGroup))
        };
        if let Some(part) =
            Part::of(node).or_else(|| (node == self.root && holds_rows()).then_some(Part::Table))
        {
            return self.enter_table_part(node, part);
        }
        if self.in_row {
            return false;
        }
        if let Some(level) = node.heading_level() {
            self.block(node, Break::Paragraph, Exit::Heading);
            self.heading = Some((node, level));
            return true;
        }
        if code::is_code_block(node, node == self.root) {
            self.block(node, Break::Paragraph, Exit::Code);
            self.code = Some(CodeBlock::new(node));
            return true;
        }
        if self.is_in_record() && self.records[0].first != node.id {
            return false;
        }
        let is_inline = matches!(node.display(), Display::Inline | Display::InlineBlock);
        match (node.explicit_role(), node.tag()) {
            (Some("list"), _) | (_, "dir" | "menu" | "ol" | "ul") if !is_inline => self.enter_list(node),
            (Some("listitem"), _) | (_, "li") if !is_inline => self.enter_item(node),
            (_, "dt") => {
                self.block(node, Break::Line, Exit::Container);
                self.blocks.open_item(String::new());
            }
            (_, "dd") => {
                self.block(node, Break::Line, Exit::Container);
                self.blocks.continue_item(": ".into());
            }
            (Some("blockquote"), _) | (_, "blockquote") => {
                self.block(node, Break::Paragraph, Exit::Container);
                self.blocks.open_quote();
            }
            (_, "hr") if !node.is(Facts::INVISIBLE) => {
                self.separate(Break::Paragraph);
                self.blocks.write(PassageKind::Prose, &Line { text: "---".into(), ..Line::default() });
                self.separate(Break::Paragraph);
            }
            _ => return false,
        }
        true
    }

    /// Keeps the content of `node` apart from its neighbours, as far as its box does.
    fn enter_box(&mut self, node: Node<'a>) {
        let gap = match (node.display(), node.tag()) {
            (_, "br") if self.is_one_line() || self.in_row => return self.run.space(),
            (_, "br") if self.is_in_record() => return self.separate_items(),
            (_, "br") => return self.run.line_break(),
            (Display::Block, "dl" | "fieldset" | "figure" | "p") | (Display::Table, _) => Break::Paragraph,
            (Display::Block | Display::ListItem | Display::TableRow | Display::TableRowGroup, _)
                if !self.structure.is_in_sentence(node) =>
            {
                Break::Line
            }
            _ => {
                if node.separates_words() {
                    self.run.separate_words();
                    self.exits.push((node, Exit::Space));
                }
                return;
            }
        };
        self.separate(gap);
        self.exits.push((node, Exit::Break(gap)));
    }

    fn leave(&mut self, node: Node<'a>, exit: Exit) {
        match exit {
            Exit::Space => self.run.separate_words(),
            Exit::Break(gap) => self.separate(gap),
            Exit::LineBreak(gap) => self.break_line(gap),
            Exit::Led => self.run.end_lead(),
            Exit::Container => {
                self.separate(Break::Line);
                self.blocks.close();
            }
            Exit::List => drop(self.lists.pop()),
            Exit::Item => {
                if let Some(list) = self.lists.last_mut() {
                    list.open_items -= 1;
                }
            }
            Exit::Heading => self.end_heading(),
            Exit::Table => self.end_table(),
            Exit::RowGroup => {
                if let Some(table) = &mut self.table {
                    table.end_row_group();
                }
            }
            Exit::Row => {
                self.end_cell(None);
                self.end_row();
            }
            Exit::Cell => self.end_cell(Some(node)),
            Exit::Code => self.end_code(),
            Exit::Document => drop(self.documents.pop()),
            Exit::Style(outer) => self.style = outer,
            Exit::Link => self.end_link(node),
            Exit::Picture(written) if written == self.run.written() => self.picture(node),
            Exit::ChartMark(written) if written == self.run.written() => self.chart_mark(node),
            Exit::Picture(_) | Exit::ChartMark(_) => {}
        }
    }

    fn end_heading(&mut self) {
        let content = self.run.finish(Place::Heading, self.secrets);
        if let Some((_, level)) = self.heading.take().filter(|_| !content.text.is_empty()) {
            let mut line = Line::default();
            line.push_markup(&"###### "[usize::from(6 - level)..]);
            line.append(&content);
            self.blocks.write(PassageKind::Heading(level), &line);
        }
    }

    /// Puts `gap` on both sides of `node`, and `exit` before the second.
    fn block(&mut self, node: Node<'a>, gap: Break, exit: Exit) {
        self.break_line(gap);
        self.exits.extend([(node, Exit::LineBreak(gap)), (node, exit)]);
    }

    fn separate(&mut self, gap: Break) {
        if self.is_in_record() && !self.is_one_line() { self.separate_items() } else { self.break_line(gap) }
    }

    fn break_line(&mut self, gap: Break) {
        if let Some(code) = &mut self.code {
            code.end_line();
        } else if self.is_one_line() || self.in_row {
            self.run.space();
        } else {
            self.blocks.write(PassageKind::Prose, &self.run.finish(Place::Prose, self.secrets));
            self.blocks.separate(gap);
        }
    }

    /// Whether Markdown has no room here for a block.
    fn is_one_line(&self) -> bool {
        self.in_cell || self.heading.is_some()
    }
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(document, _)| document)
}
