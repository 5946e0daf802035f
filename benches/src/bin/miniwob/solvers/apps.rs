//! Tasks on small applications, with several screens or many like records.

use super::widgets::pick_date;
use crate::Result;
use crate::agent::Agent;
use crate::view::{Entry, View};

pub async fn book_flight(agent: &mut Agent, start: &View) -> Result {
    let [best, from, to] = start.parse(r"^Book the (\w+) one-way flight from: (.*) to: (.*) on ")?;
    for (field, place) in [("From:", from), ("To:", to)] {
        let offered = agent.fill(start.named(field)?, place).await?;
        agent.click(offered.find(|entry| entry.role == "listitem" && entry.name.contains(place))?).await?;
    }
    pick_date(agent, start, start.named("Departure Date")?).await?;
    let results = agent.click("Search").await?;
    let offers: Vec<_> =
        results.entries.iter().filter_map(|entry| Some((entry, entry.name.split_once('$')?.1))).collect();
    let mut costs = Vec::new();
    if best == "cheapest" {
        for (_, price) in &offers {
            costs.push(price.parse::<u32>()?);
        }
    } else {
        for [hours, minutes] in results.parse_all(r"(\d+)h (\d+)m") {
            costs.push(60 * hours.parse::<u32>()? + minutes.parse::<u32>()?);
        }
    }
    let (_, (offer, _)) =
        costs.iter().zip(offers).min_by_key(|(cost, _)| **cost).ok_or("no flight is offered")?;
    agent.finish(offer).await
}

pub async fn email_inbox(agent: &mut Agent, start: &View) -> Result {
    let [sender, wish] = start.parse(r"^Find the email by (.*?) and (.*)")?;
    let is_theirs = |text: &str| text.starts_with(&format!("{sender} "));
    if let Some(icon) =
        ["trash", "star"].into_iter().find(|icon| wish.starts_with(&format!("click the {icon}")))
    {
        let icon = find_listed(agent, start, |entry| entry.name == icon && is_theirs(&entry.place)).await?;
        return agent.finish(&icon).await;
    }
    let email = find_listed(agent, start, |entry| is_theirs(&entry.name)).await?;
    let opened = agent.click(&email).await?;
    let (button, [text]) = match start.parse(r#"with the text "(.*)"\.$"#) {
        Ok(text) => ("Reply", text),
        Err(_) => ("Forward", start.parse(r"forward that email to (.*)\.$")?),
    };
    let form = agent.click(opened.named(button)?).await?;
    agent.fill(form.first("textbox")?, text).await?;
    agent.finish(form.find(|entry| entry.name.starts_with("send"))?).await
}

pub async fn social_media(agent: &mut Agent, start: &View) -> Result {
    let [user, action] = start.parse(r#"^For the user (\S+), click on the "(.*)" button"#)?;
    let is_icon = matches!(action, "Reply" | "Retweet" | "Like");
    let name = if is_icon { action.to_lowercase() } else { "more".to_owned() };
    let is_theirs = |entry: &Entry| entry.place.split(' ').any(|word| word == user);
    let icon = find_listed(agent, start, |entry| entry.name == name && is_theirs(entry)).await?;
    let menu = agent.click(&icon).await?;
    if is_icon { Ok(()) } else { agent.finish(menu.find(|entry| entry.name.starts_with(action))?).await }
}

pub async fn search_engine(agent: &mut Agent, start: &View) -> Result {
    let [query, rank] = start.parse(r#"enter "(.*?)" and .* click the (\d+)"#)?;
    let mut skipped = rank.parse::<usize>()? - 1;
    agent.fill(start.first("textbox")?, query).await?;
    let mut view = agent.click(("button", "Search")).await?;
    loop {
        let mut results = view.all("link");
        results.retain(|link| link.name.contains(char::is_alphabetic));
        if let Some(result) = results.get(skipped) {
            return agent.finish(*result).await;
        }
        skipped -= results.len();
        agent.click(view.named(">")?).await?;
        view = agent.snapshot().await?;
    }
}

pub async fn phone_book(agent: &mut Agent, start: &View) -> Result {
    let [name, detail] = start.parse(r"^Find (.*) in the contact book and click on their (\w+)")?;
    let mut view = start.clone();
    while view.parse::<0>(&format!("^#+ {}$", regex::escape(name))).is_err() {
        view = agent.click(("link", ">")).await?;
    }
    let contact = agent.read().await?;
    let [value] = contact.parse(&format!("(?i)^{detail}: (.*)"))?;
    agent.finish(value).await
}

/// Looks in the whole list for what the first entries lack.
async fn find_listed(agent: &mut Agent, start: &View, test: impl Fn(&Entry) -> bool) -> Result<Entry> {
    match start.find(&test) {
        Ok(entry) => Ok(entry.clone()),
        Err(_) => agent.snapshot().await?.find(test).cloned(),
    }
}
