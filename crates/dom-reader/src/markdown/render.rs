//! The walk that says what each node is in Markdown.

mod code;
mod entries;
mod hidden;
mod inline;
mod pictures;

use std::collections::{HashMap, HashSet};

use pagehand_sanitize::Secrets;

use self::code::CodeBlock;
use super::blocks::{Blocks, Break};
use super::line::Line;
use super::run::{Place, Run};
use super::style::Style;
use super::table::{Part, Table};
use super::{Markdown, PassageKind};
use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Key, Kind, Node};
use crate::gap::Gap;
use crate::links::CleanUrls;
use crate::visible::{Step, Walk};

/// How the address of a link is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Addresses {
    Whole,
    /// Without the page's own origin, and only the first time.
    Short,
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Options<'a> {
    pub(super) addresses: Addresses,
    /// The controls that get lines of their own, with the words that those show.
    pub(super) entries: Option<&'a HashMap<Key, String>>,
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

struct List {
    /// The next item's number and the step from it, if the list is ordered.
    counter: Option<(i64, i64)>,
    /// How many of its items are open.
    open_items: usize,
}

impl<'a> Renderer<'a> {
    fn new(root: Node<'a>, options: Options<'a>, secrets: &'a Secrets) -> Self {
        Self {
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
            if let Step::Enter(node) = step
                && self.place_entry(node)
            {
                walk.skip_inside();
                continue;
            }
            match step {
                // A chart often draws its points transparent, and labels them all the same.
                Step::Enter(node) if node.is_shape() => {
                    if pictures::is_chart_mark(node) && self.code.is_none() {
                        self.chart_mark(node);
                    }
                    walk.skip_inside();
                }
                Step::Enter(node) if node.is_unpainted() => {
                    self.note_unpainted(node, node);
                    walk.skip_inside();
                }
                Step::Enter(node) if self.is_self_anchor_mark(node) => walk.skip_inside(),
                Step::Enter(node) if self.repeats_neighbour(node) => walk.skip_inside(),
                Step::Enter(node) if hidden::is_concealed(node) && self.withhold(node) => walk.skip_inside(),
                Step::Enter(node) if node.kind() == Kind::Text => self.text(node),
                Step::Enter(node) if node.tag() == "math" => {
                    self.formula(node);
                    walk.skip_inside();
                }
                Step::Enter(node) if node.appears(Appearance::BLANK_LINE) && self.code.is_some() => {
                    self.blank_line();
                    walk.skip_inside();
                }
                Step::Enter(node) if pictures::is_mute_icon(node) => {
                    self.run.separate_words();
                    self.icon(node);
                    walk.skip_inside();
                }
                Step::Enter(node) => self.enter(node),
                Step::Leave(node) => {
                    while let Some((_, exit)) = self.exits.pop_if(|(open, _)| *open == node) {
                        self.leave(node, exit);
                    }
                }
            }
        }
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

    fn enter(&mut self, node: Node<'a>) {
        if node.kind() == Kind::Document {
            self.documents.push(without_fragment(&node.data().text));
            self.exits.push((node, Exit::Document));
        }
        if hidden::is_concealed(node) {
            self.restyle(node, self.style.as_hidden());
        }
        if self.code.is_some() {
            self.enter_in_code(node);
        } else if self.is_one_line() || !self.enter_structure(node) {
            self.enter_box(node);
        }
        if !node.is(Facts::INVISIBLE) {
            self.enter_inline(node);
        }
    }

    /// Opens the Markdown block that `node` is, if it is one.
    fn enter_structure(&mut self, node: Node<'a>) -> bool {
        if let Some(part) = Part::of(node) {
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
                self.blocks.write(PassageKind::Prose, &Line { text: "---".into(), markup: Vec::new() });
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
            (_, "br") => return self.run.line_break(),
            (Display::Block, "dl" | "fieldset" | "figure" | "p") | (Display::Table, _) => Break::Paragraph,
            (Display::Block | Display::ListItem | Display::TableRow | Display::TableRowGroup, _) => {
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

    fn enter_list(&mut self, node: Node<'a>) {
        // Editors nest a list directly in another, where a browser indents it all the same.
        let is_loose = self.lists.last().is_some_and(|list| list.open_items == 0);
        if is_loose {
            self.block(node, Break::Line, Exit::Container);
            self.blocks.open_item("  ".into());
        }
        self.block(node, Break::Paragraph, Exit::List);
        let counter = (node.tag() == "ol").then(|| {
            let start = node.integer("start").map(i64::from);
            match node.attribute("reversed") {
                None => (start.unwrap_or(1), 1),
                Some(_) => {
                    let count =
                        || node.laid_out_children().filter(|child| child.tag() == "li").count() as i64;
                    (start.unwrap_or_else(count), -1)
                }
            }
        });
        self.lists.push(List { counter, open_items: 0 });
    }

    fn enter_item(&mut self, node: Node<'a>) {
        self.block(node, Break::Line, Exit::Container);
        let mut marker = String::from("- ");
        if let Some(list) = self.lists.last_mut() {
            list.open_items += 1;
            if let Some((next, step)) = &mut list.counter {
                let number = node.integer("value").map_or(*next, i64::from);
                *next = number + *step;
                marker = format!("{number}. ");
            }
        }
        self.exits.push((node, Exit::Item));
        self.blocks.open_item(marker);
    }

    fn enter_table_part(&mut self, node: Node<'a>, part: Part) -> bool {
        // Rows that are read on their own make a table too.
        let starts_table = part == Part::Table || (node == self.root && part != Part::Cell);
        if starts_table
            && self.table.is_none()
            && let Some(table) = Table::survey(node)
        {
            self.block(node, Break::Paragraph, Exit::Table);
            self.table = Some(table);
        }
        match part {
            _ if self.table.is_none() => return false,
            Part::Table => {}
            Part::RowGroup => self.exits.push((node, Exit::RowGroup)),
            Part::Row if !self.in_row => {
                self.block(node, Break::Line, Exit::Row);
                self.in_row = true;
            }
            Part::Cell if self.in_row => {
                self.end_cell(None);
                self.exits.push((node, Exit::Cell));
                self.in_cell = true;
            }
            Part::Row | Part::Cell => return false,
        }
        true
    }

    fn leave(&mut self, node: Node<'a>, exit: Exit) {
        match exit {
            Exit::Space => self.run.separate_words(),
            Exit::Break(gap) => self.separate(gap),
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
            Exit::Table => self.table = None,
            Exit::RowGroup => {
                if let Some(table) = &mut self.table {
                    table.end_row_group();
                }
            }
            Exit::Row => {
                self.end_cell(None);
                self.in_row = false;
                if let Some((kind, row)) = self.table.as_mut().and_then(Table::end_row) {
                    self.blocks.write(kind, &row);
                }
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

    /// Ends a cell, or else makes one of whatever lay between two cells.
    fn end_cell(&mut self, cell: Option<Node<'a>>) {
        self.end_cell_icons();
        self.in_cell = false;
        let content = self.run.finish(Place::Cell, self.secrets);
        if let Some(table) = self.table.as_mut().filter(|_| cell.is_some() || !content.text.is_empty()) {
            table.cell(content, cell);
        }
    }

    /// Puts `gap` on both sides of `node`, and `exit` before the second.
    fn block(&mut self, node: Node<'a>, gap: Break, exit: Exit) {
        self.separate(gap);
        self.exits.extend([(node, Exit::Break(gap)), (node, exit)]);
    }

    fn separate(&mut self, gap: Break) {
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
