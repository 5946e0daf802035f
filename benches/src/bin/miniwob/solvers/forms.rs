//! Tasks on plain buttons, links and fields.

use crate::Result;
use crate::agent::Agent;
use crate::view::View;

pub async fn click_named(agent: &mut Agent, start: &View) -> Result {
    let [name] = start.parse(r#"^Click on the .*?"(.*)""#)?;
    agent.finish(start.find(|entry| entry.name == name && entry.role != "textbox")?).await
}

pub async fn click_choices(agent: &mut Agent, start: &View) -> Result {
    let [names] = start.parse(r"^Select (.*) and click Submit")?;
    for name in names.split(", ").filter(|&name| name != "nothing") {
        agent.click(start.named(name)?).await?;
    }
    agent.finish("Submit").await
}

pub async fn choose_list(agent: &mut Agent, start: &View) -> Result {
    let [names] = start.parse(r"^Select (.*) from the (?:scroll )?list")?;
    let list = start.first("combobox").or_else(|_| start.first("listbox"))?;
    agent.select(list, &names.split(", ").collect::<Vec<_>>()).await?;
    agent.finish("Submit").await
}

pub async fn enter_text(agent: &mut Agent, start: &View) -> Result {
    let [text] = start.parse(r#"^Enter "(.*)" into"#)?;
    submit(agent, start, "textbox", text).await
}

pub async fn enter_date(agent: &mut Agent, start: &View) -> Result {
    let [month, day, year] = start.parse(r"^Enter (\d\d)/(\d\d)/(\d{4})")?;
    submit(agent, start, "date", &format!("{year}-{month}-{day}")).await
}

pub async fn enter_time(agent: &mut Agent, start: &View) -> Result {
    let [hour, minute, half] = start.parse(r"^Enter (\d+):(\d\d)\s([AP])M")?;
    let hour = hour.parse::<u32>()? % 12 + if half == "P" { 12 } else { 0 };
    submit(agent, start, "time", &format!("{hour:02}:{minute}")).await
}

pub async fn read_table(agent: &mut Agent, start: &View) -> Result {
    let [key] = start.parse(r"^Enter the value of (.*) into")?;
    let [value] = start.parse(&format!(r"^\| {} \| (.*) \|$", regex::escape(key)))?;
    submit(agent, start, "textbox", value).await
}

pub async fn multi_layouts(agent: &mut Agent, start: &View) -> Result {
    let [genre, director, year] = start.parse(r"^Search for (.*) movies directed by (.*) from year (\d+)")?;
    let year_label = if start.named("Year").is_ok() { "Year" } else { "Date" };
    for (label, value) in [("Genre", genre), ("Director", director), (year_label, year)] {
        agent.fill(start.find(|entry| entry.name.contains(label))?, value).await?;
    }
    agent.finish(start.find(|entry| entry.role != "textbox")?).await
}

async fn submit(agent: &mut Agent, start: &View, role: &str, value: &str) -> Result {
    agent.fill(start.first(role)?, value).await?;
    agent.finish("Submit").await
}
