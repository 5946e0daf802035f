//! Tasks on jQuery UI's widgets, and on a tree.

use std::collections::HashSet;

use crate::Result;
use crate::agent::Agent;
use crate::view::{Entry, View};

const MONTHS: &str = "January|February|March|April|May|June|July|August|September|October|November|December";

pub async fn click_dialog(agent: &mut Agent, start: &View) -> Result {
    let [label] = start.parse(r#"labeled "(.*)""#)?;
    agent.finish(("button", if label == "x" { "Close" } else { label })).await
}

pub async fn find_link_in_tabs(agent: &mut Agent, start: &View) -> Result {
    let [name] = start.parse(r#"click on the link "(.*)""#)?;
    // Tabs that an earlier episode has shown are navigation, which a new page's reply leaves to the list.
    let listed = if start.first("tab").is_ok() { start.clone() } else { agent.snapshot().await? };
    let mut view = listed.clone();
    for tab in listed.all("tab") {
        if view.named(name).is_err() {
            view = agent.click(tab).await?;
        }
    }
    agent.finish(view.named(name)?).await
}

pub async fn click_menu(agent: &mut Agent, start: &View) -> Result {
    let [path] = start.parse(r"^Select (.*)")?;
    let mut view = start.clone();
    let mut names = path.split('>');
    let last = names.next_back().ok_or("the path is empty")?;
    for name in names {
        view = agent.hover(view.named(name)?).await?;
    }
    agent.finish(view.named(last)?).await
}

pub async fn navigate_tree(agent: &mut Agent, start: &View) -> Result {
    let [name] = start.parse(r#"named "(.*)""#)?;
    let mut view = start.clone();
    let (mut closed, mut seen): (Vec<Entry>, HashSet<_>) = Default::default();
    while view.named(name).is_err() {
        // A folder has an unnamed toggle beside its name.
        let toggles = view.entries.iter().filter(|entry| entry.name == "hitarea");
        closed.extend(toggles.filter(|entry| seen.insert(entry.reference)).cloned());
        view = agent.click(&closed.pop().ok_or("every folder is open")?).await?;
    }
    agent.finish(view.named(name)?).await
}

pub async fn use_autocomplete(agent: &mut Agent, start: &View) -> Result {
    let [prefix, suffix] = start.parse(r#"starts with "(.*?)"(?: and ends with "(.*)")?"#)?;
    let offered = agent.fill("Tags", prefix).await?;
    let fits = |entry: &Entry| entry.name.starts_with(prefix) && entry.name.ends_with(suffix);
    agent.click(offered.find(|entry| entry.role == "listitem" && fits(entry))?).await?;
    agent.finish("Submit").await
}

pub async fn choose_date(agent: &mut Agent, start: &View) -> Result {
    pick_date(agent, start, start.first("textbox")?).await?;
    agent.finish("Submit").await
}

/// Opens the calendar of a field, and picks the date of the instruction.
pub async fn pick_date(agent: &mut Agent, start: &View, field: &Entry) -> Result {
    let [month, day, year] = start.parse(r"(\d\d)/0?(\d+)/(\d{4})")?;
    let wanted = 12 * year.parse::<usize>()? + month.parse::<usize>()? - 1;
    let mut view = agent.click(field).await?;
    loop {
        let [month, year] = view.parse(&format!(r"({MONTHS})\s(\d{{4}})"))?;
        let shown = 12 * year.parse::<usize>()? + MONTHS.split('|').take_while(|&own| own != month).count();
        if shown == wanted {
            return agent.click(("link", day)).await.map(drop);
        }
        view = agent.click(if shown > wanted { "Prev" } else { "Next" }).await?;
    }
}

pub async fn use_slider(agent: &mut Agent, start: &View) -> Result {
    let ([wanted], [shown]) = (start.parse(r"^Select (-?\d+)")?, start.parse(r"^\\?(-?\d+)$")?);
    let steps = wanted.parse::<i32>()? - shown.parse::<i32>()?;
    if steps != 0 {
        let key = if steps > 0 { "ArrowRight" } else { "ArrowLeft" };
        agent.press(start.named("slider handle")?, key, steps.unsigned_abs()).await?;
    }
    agent.finish("Submit").await
}

pub async fn use_spinner(agent: &mut Agent, start: &View) -> Result {
    let [wanted] = start.parse(r"^Select (-?\d+)")?;
    let wanted: i32 = wanted.parse()?;
    let mut view = start.clone();
    loop {
        let shown: i32 = view.first("spinbutton")?.value.parse()?;
        if shown == wanted {
            return agent.finish("Submit").await;
        }
        let way = if shown < wanted { "up" } else { "down" };
        view = agent.click(start.find(|entry| entry.role == "button" && entry.name.ends_with(way))?).await?;
    }
}
