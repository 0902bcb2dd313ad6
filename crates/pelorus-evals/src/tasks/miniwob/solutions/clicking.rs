//! Buttons, links, boxes and lists.

use super::reading::{nth, number, quoted, read};
use crate::error::Result;
use crate::run::Hands;

pub fn only_button(hands: &Hands, _: &str) -> Result<()> {
    hands.click("button ")
}

pub fn button_one(hands: &Hands, _: &str) -> Result<()> {
    hands.on_named("click", "ONE")
}

pub fn both_buttons(hands: &Hands, task: &str) -> Result<()> {
    button_one(hands, task)?;
    hands.on_named("click", "TWO")
}

pub fn quoted_name(hands: &Hands, task: &str) -> Result<()> {
    let [name] = quoted(task)?;
    hands.on_named("click", &name)
}

pub fn boxes(hands: &Hands, task: &str) -> Result<()> {
    let [names] = read(task, "Select (.*) and click")?;
    names.split(", ").filter(|name| *name != "nothing").try_for_each(|name| hands.on_named("check", name))?;
    hands.submit()
}

pub fn options(hands: &Hands, task: &str) -> Result<()> {
    let [names] = read(task, "Select (.*) from the")?;
    let list = nth(hands.controls(|node| ["combobox", "listbox"].contains(&node.role_name()))?, 0)?;
    hands.on("select", &list, &if list.role == "listbox" { names.split(", ").collect() } else { vec![&*names] })?;
    hands.submit()
}

pub fn widget(hands: &Hands, task: &str) -> Result<()> {
    let [kind] = quoted(task)?;
    let role = if kind.starts_with("text") { "textbox" } else { &kind };
    hands.on("click", &nth(hands.with_role(role)?, 0)?, &[])
}

pub fn focus(hands: &Hands, task: &str) -> Result<()> {
    let [position] = read(task, r"(\d)").unwrap_or(["1".to_owned()]);
    hands.on("click", &nth(hands.with_role("textbox")?, number::<usize>(&position)? - 1)?, &[])
}

pub fn odd_or_even(hands: &Hands, _: &str) -> Result<()> {
    let numbers: Vec<i32> = hands.text()?.lines().filter_map(|line| line.parse().ok()).collect();
    for (row, value) in numbers.into_iter().enumerate() {
        hands.on("click", &nth(hands.named(if value % 2 == 0 { "Even" } else { "Odd" })?, row)?, &[])?;
    }
    hands.submit()
}
