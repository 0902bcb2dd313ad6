//! The widgets of jQuery UI.

use super::reading::{nth, number, quoted, read, reference};
use crate::error::Result;
use crate::run::Hands;

pub fn expand_and_submit(hands: &Hands, _: &str) -> Result<()> {
    hands.click("Section #")?;
    hands.submit()
}

/// Opens one tab or section after another until the link shows.
pub fn link_in_some_tab(hands: &Hands, task: &str) -> Result<()> {
    let [link] = quoted(task)?;
    let tabs = hands.with_role("tab")?;
    hands.search(&link, |turn| hands.on("click", nth(&tabs, turn)?, &[]))?;
    hands.on_named("click", &link)
}

pub fn tab(hands: &Hands, task: &str) -> Result<()> {
    let [name] = read(task, r"(Tab #\d)")?;
    hands.on_named("click", &name)
}

pub fn dialog_button(hands: &Hands, task: &str) -> Result<()> {
    let [name] = quoted(task)?;
    hands.on_named("click", if name == "x" { "Close" } else { &name })
}

pub fn menu_path(hands: &Hands, task: &str) -> Result<()> {
    let [parents, leaf] = read(task, "Select (?:(.*)>)?(.*)")?;
    parents.split_terminator('>').try_for_each(|item| hands.on_named("hover", item))?;
    hands.on_named("click", &leaf)
}

pub fn tree(hands: &Hands, task: &str) -> Result<()> {
    let [name] = quoted(task)?;
    let mut opened = Vec::new();
    hands.search(&name, |_| {
        let closed = hands
            .controls(|node| node.role == "generic" && node.name.is_empty() && !opened.contains(&node.reference))?;
        let folder = nth(closed, 0)?;
        opened.push(folder.reference);
        hands.on("click", &folder, &[])
    })?;
    hands.on_named("click", &name)
}

pub fn autocomplete(hands: &Hands, task: &str) -> Result<()> {
    let [start, end] = read(task, r#""(.*?)"(?: and ends with "(.*?)")?"#)?;
    hands.act(&["type", "@textbox", &start])?;
    let fits = hands.controls(|node| node.name.starts_with(&start) && node.name.ends_with(&end))?;
    hands.on("click", &nth(fits, 0)?, &[])?;
    hands.submit()
}

/// Chooses a day of 2016 in an open calendar.
pub(super) fn pick_day(hands: &Hands, month: &str, day: &str) -> Result<()> {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let [shown] = read(&hands.text()?, r"([A-Z][a-z]{2})[a-z]*\s2016")?;
    let (shown, wanted) = (MONTHS.iter().take_while(|it| **it != shown).count() + 1, number::<usize>(month)?);
    (0..shown.abs_diff(wanted)).try_for_each(|_| hands.click(if wanted < shown { "Prev" } else { "Next" }))?;
    hands.on_named("click", day.trim_start_matches('0'))
}

pub fn calendar(hands: &Hands, task: &str) -> Result<()> {
    let [month, day] = read(task, r"(\d+)/(\d+)")?;
    hands.click("textbox")?;
    pick_day(hands, &month, &day)?;
    hands.submit()
}

pub fn spinner(hands: &Hands, task: &str) -> Result<()> {
    let [minus, clicks] = read(task, r"(-?)(\d+)")?;
    let arrows = hands.controls(|node| node.role != "spinbutton" && node.name != "Submit")?;
    (0..number::<u8>(&clicks)?).try_for_each(|_| hands.on("click", nth(&arrows, minus.len())?, &[]))?;
    hands.submit()
}

pub fn slider(hands: &Hands, task: &str) -> Result<()> {
    let [wanted] = read(task, r"(-?\d+)")?;
    hands.on("click", nth(hands.controls(|node| node.role == "generic")?.iter().rev(), 0)?, &[])?;
    let [shown] = read(&hands.text()?, r"(?m)^(-?\d+)$")?;
    let distance = number::<i32>(&wanted)? - number::<i32>(&shown)?;
    (0..distance.abs())
        .try_for_each(|_| hands.act(&["press", if distance < 0 { "ArrowLeft" } else { "ArrowRight" }]))?;
    hands.submit()
}

pub fn drag_item(hands: &Hands, task: &str) -> Result<()> {
    let [name, place, position] = read(task, r"Drag (\S+) (?:to the )?(top|bottom|up|down|(\d))")?;
    let items = hands.controls(|node| !node.name.is_empty() && node.name != "START")?;
    let from = items.iter().take_while(|item| item.name != name).count();
    let to = match &*place {
        "top" => 0,
        "bottom" => items.len().saturating_sub(1),
        "up" => from.saturating_sub(1),
        "down" => from + 1,
        _ => number::<usize>(&position)? - 1,
    };
    hands.on("drag", nth(&items, from)?, &[&reference(nth(&items, to)?)])
}

pub fn sort_numbers(hands: &Hands, _: &str) -> Result<()> {
    for place in 0..3 {
        let items = hands.controls(|node| node.name.parse::<i32>().is_ok())?;
        let least = nth(items.iter().skip(place).min_by_key(|item| item.name.parse::<i32>().ok()), 0)?;
        if least != nth(&items, place)? {
            hands.on("drag", least, &[&reference(nth(&items, place)?)])?;
        }
    }
    hands.submit()
}
