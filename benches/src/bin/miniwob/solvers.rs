//! One script for each task. Each starts from the reply to `browser_open`, which holds the instruction.

mod apps;
mod dragging;
mod forms;
mod widgets;

use std::pin::Pin;

use crate::Result;
use crate::agent::Agent;
use crate::view::View;

type Solving<'a> = Pin<Box<dyn Future<Output = Result> + 'a>>;

pub struct Task {
    pub name: &'static str,
    pub solve: for<'a> fn(&'a mut Agent, &'a View) -> Solving<'a>,
}

macro_rules! tasks {
    ($($name:literal => $solver:path,)*) => {
        &[$(Task { name: $name, solve: |agent, start| Box::pin($solver(agent, start)) }),*]
    };
}

pub const TASKS: &[Task] = tasks! {
    "book-flight" => apps::book_flight,
    "choose-date" => widgets::choose_date,
    "choose-list" => forms::choose_list,
    "click-button" => forms::click_named,
    "click-checkboxes" => forms::click_choices,
    "click-collapsible-2" => widgets::find_link_in_tabs,
    "click-dialog-2" => widgets::click_dialog,
    "click-link" => forms::click_named,
    "click-menu" => widgets::click_menu,
    "click-option" => forms::click_choices,
    "click-scroll-list" => forms::choose_list,
    "click-tab-2" => widgets::find_link_in_tabs,
    "drag-box" => dragging::drag_box,
    "drag-items" => dragging::drag_items,
    "drag-items-grid" => dragging::drag_items_grid,
    "drag-sort-numbers" => dragging::sort_numbers,
    "email-inbox" => apps::email_inbox,
    "enter-date" => forms::enter_date,
    "enter-text" => forms::enter_text,
    "enter-time" => forms::enter_time,
    "multi-layouts" => forms::multi_layouts,
    "multi-orderings" => forms::multi_layouts,
    "navigate-tree" => widgets::navigate_tree,
    "phone-book" => apps::phone_book,
    "read-table" => forms::read_table,
    "search-engine" => apps::search_engine,
    "social-media" => apps::social_media,
    "use-autocomplete" => widgets::use_autocomplete,
    "use-slider" => widgets::use_slider,
    "use-spinner" => widgets::use_spinner,
};
