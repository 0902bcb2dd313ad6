//! Fields, and what has to be read to fill them.

use super::reading::{nth, number, quoted, read};
use crate::error::Result;
use crate::run::Hands;

/// Fills the last text field, and submits.
fn answer(hands: &Hands, text: &str) -> Result<()> {
    let fields = hands.controls(|node| ["textbox", "spinbutton"].contains(&node.role_name()))?;
    hands.on("fill", &nth(fields.iter().rev(), 0)?.clone(), &[text])?;
    hands.submit()
}

fn fill_in_order(hands: &Hands, texts: &[String]) -> Result<()> {
    hands.with_role("textbox")?.iter().zip(texts).try_for_each(|(field, text)| hands.on("fill", field, &[text]))
}

fn value_of(hands: &Hands, field: usize) -> Result<String> {
    Ok(nth(hands.with_role("textbox")?, field)?.value.unwrap_or_default())
}

pub fn text(hands: &Hands, task: &str) -> Result<()> {
    let [text] = quoted(task)?;
    answer(
        hands,
        &if task.contains("upper case") {
            text.to_uppercase()
        } else if task.contains("lower case") {
            text.to_lowercase()
        } else {
            text
        },
    )
}

pub fn password(hands: &Hands, task: &str) -> Result<()> {
    let [password] = quoted(task)?;
    fill_in_order(hands, &[password.clone(), password])?;
    hands.submit()
}

pub fn log_in(hands: &Hands, task: &str) -> Result<()> {
    fill_in_order(hands, &quoted::<2>(task)?)?;
    hands.on_named("click", "Login")
}

pub fn date(hands: &Hands, task: &str) -> Result<()> {
    let [month, day, year] = read(task, r"(\d+)/(\d+)/(\d+)")?;
    answer(hands, &format!("{year}-{month}-{day}"))
}

pub fn time(hands: &Hands, task: &str) -> Result<()> {
    let [hour, minute, half] = read(task, r"(\d+):(\d+) ([AP]M)")?;
    answer(hands, &format!("{:02}:{minute}", number::<u8>(&hour)? % 12 + if half == "PM" { 12 } else { 0 }))
}

pub fn copy(hands: &Hands, task: &str) -> Result<()> {
    let [position] = read(task, r"(\d)").unwrap_or(["1".to_owned()]);
    let (full, empty): (Vec<_>, _) = hands.with_role("textbox")?.into_iter().partition(|field| field.value.is_some());
    hands.on("click", nth(&full, number::<usize>(&position)? - 1)?, &[])?;
    hands.act(&["press", "Control+a"])?;
    hands.act(&["press", "Control+c"])?;
    hands.on("click", nth(&empty, 0)?, &[])?;
    hands.act(&["press", "Control+v"])?;
    hands.submit()
}

pub fn last_word(hands: &Hands, _: &str) -> Result<()> {
    let [word] = read(&value_of(hands, 0)?, r"(\w+)\W*$")?;
    answer(hands, &word)
}

pub fn nth_word(hands: &Hands, task: &str) -> Result<()> {
    let [position] = read(task, r"(\d+)")?;
    let [paragraph] = read(&hands.text()?, r#""Submit"\.\s+(.*)"#)?;
    answer(hands, nth(paragraph.split(' '), number::<usize>(&position)? - 1)?.trim_matches(['.', ',']))
}

pub fn arithmetic(hands: &Hands, _: &str) -> Result<()> {
    let [left, operator, right] = read(&hands.text()?, r"(\d+) ([-+x]) (\d+) =")?;
    let (left, right): (i32, i32) = (number(&left)?, number(&right)?);
    let result = match &*operator {
        "+" => left + right,
        "-" => left - right,
        _ => left * right,
    };
    answer(hands, &result.to_string())
}

fn cell_beside(hands: &Hands, key: &str) -> Result<String> {
    read(&hands.text()?, &format!(r"(?m)^{} \| (.*)", regex::escape(key))).map(|[value]| value)
}

pub fn table_value(hands: &Hands, task: &str) -> Result<()> {
    let [key] = read(task, "value of (.*) into")?;
    answer(hands, &cell_beside(hands, &key)?)
}

pub fn table_values(hands: &Hands, _: &str) -> Result<()> {
    for field in hands.with_role("textbox")? {
        let key = field.label.as_ref().unwrap_or(&field.name).trim_end_matches(':');
        hands.on("fill", &field, &[&cell_beside(hands, key)?])?;
    }
    hands.submit()
}

pub fn film_search(hands: &Hands, task: &str) -> Result<()> {
    let values: [String; 3] = read(task, r"for (.*) movies directed by (.*) from year (\d+)")?;
    for (label, value) in ["Genre", "Director", "Year"].into_iter().zip(values) {
        hands.fill(&format!("{label} >> textbox"), &value)?;
    }
    hands.on_named("click", "Submit")
}

pub fn guess(hands: &Hands, _: &str) -> Result<()> {
    let (mut low, mut high) = (0, 9);
    while low <= high {
        let guess = i32::midpoint(low, high);
        answer(hands, &guess.to_string())?;
        match hands.text()? {
            text if text.contains("is higher") => low = guess + 1,
            text if text.contains("is lower") => high = guess - 1,
            _ => break,
        }
    }
    Ok(())
}

pub fn scroll_to_end(hands: &Hands, task: &str) -> Result<()> {
    hands.act(&["scroll", "@textbox", if task.contains("bottom") { "100%" } else { "0%" }])?;
    hands.submit()
}

pub fn sign_agreement(hands: &Hands, task: &str) -> Result<()> {
    let Ok([name, button]) = quoted(task) else { return hands.on_named("click", "Cancel") };
    hands.act(&["scroll", "@textbox", "100%"])?;
    hands.fill(r#"textbox "Name""#, &name)?;
    hands.on_named("click", &button)
}
