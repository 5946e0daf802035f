//! Tasks that are done by dragging.

use crate::Result;
use crate::agent::Agent;
use crate::view::View;

pub async fn drag_box(agent: &mut Agent, start: &View) -> Result {
    agent.drag(start.named("s")?, start.named("L")?).await?;
    agent.finish("Submit").await
}

pub async fn drag_items(agent: &mut Agent, start: &View) -> Result {
    let [name, way] = start.parse(r"^Drag (.*?) ((?:to|up|down) .*)\.")?;
    move_item(agent, start, name, |from, count| match way {
        "to the top" => Some(0),
        "to the bottom" => Some(count - 1),
        "up by one position" => from.checked_sub(1),
        "down by one position" => Some(from + 1),
        _ => way.trim_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().ok()?.checked_sub(1),
    })
    .await
}

pub async fn drag_items_grid(agent: &mut Agent, start: &View) -> Result {
    const WIDTH: usize = 3;
    let [name, way] = start.parse(r"^Drag (.*?) ((?:to|up|down|left|right) .*)\.")?;
    let third = |first, last| if way.contains(first) { 0 } else { 1 + usize::from(way.contains(last)) };
    move_item(agent, start, name, |from, _| match way {
        "up by one" => from.checked_sub(WIDTH),
        "down by one" => Some(from + WIDTH),
        "left by one" => from.checked_sub(1),
        "right by one" => Some(from + 1),
        _ => Some(WIDTH * third("top", "bottom") + third("left", "right")),
    })
    .await
}

pub async fn sort_numbers(agent: &mut Agent, start: &View) -> Result {
    let mut view = start.clone();
    loop {
        let items = view.all("listitem");
        let numbers: Vec<i32> =
            items.iter().map(|item| item.name.parse()).collect::<std::result::Result<_, _>>()?;
        let least_from = |place| (place..numbers.len()).min_by_key(|&at| numbers[at]).unwrap_or(place);
        let Some(place) = (0..numbers.len()).find(|&place| least_from(place) != place) else {
            return agent.finish("Submit").await;
        };
        agent.drag(items[least_from(place)], items[place]).await?;
        view = agent.snapshot().await?;
    }
}

/// Drags an item onto the one whose place it is to take. `place` gets its own, and the number of items.
async fn move_item(
    agent: &mut Agent,
    start: &View,
    name: &str,
    place: impl Fn(usize, usize) -> Option<usize>,
) -> Result {
    let items = start.all("listitem");
    let from = items.iter().position(|item| item.name == name).ok_or("no item has that name")?;
    let to = place(from, items.len()).and_then(|to| items.get(to)).ok_or("there is no such place")?;
    agent.drag(items[from], *to).await.map(drop)
}
