//! Small applications of several screens.

use super::reading::{nth, number, quoted, read};
use crate::error::Result;
use crate::run::Hands;

pub fn search_engine(hands: &Hands, task: &str) -> Result<()> {
    const RESULTS_ON_A_PAGE: usize = 3;
    let [words, position] = read(task, r#""(.*?)".* the (\d+)"#)?;
    let position = number::<usize>(&position)? - 1;
    hands.fill("textbox", &words)?;
    hands.on_named("click", "Search")?;
    (0..position / RESULTS_ON_A_PAGE).try_for_each(|_| hands.on_named("click", ">"))?;
    hands.on("click", &nth(hands.with_role("link")?, position % RESULTS_ON_A_PAGE)?, &[])
}

pub fn phone_book(hands: &Hands, task: &str) -> Result<()> {
    let [name, detail] = read(task, r"Find (\S+) .* their (phone|email|address)")?;
    for _ in 1..5 {
        if hands.text()?.lines().any(|line| line == name) {
            break;
        }
        hands.on_named("click", ">")?;
    }
    hands.click(&format!("{}: >> [ref=", &detail[1..]))
}

pub fn email(hands: &Hands, task: &str) -> Result<()> {
    let [sender] = read(task, r"email by (\S+)")?;
    hands.on_named("click", &sender)?;
    if let Ok([reply]) = quoted(task) {
        hands.on_named("click", "Reply")?;
        hands.fill("textbox", &reply)?;
        hands.click("send")
    } else if let Ok([recipient]) = read(task, r"forward that email to (\w+)") {
        hands.on_named("click", "Forward")?;
        hands.fill("textbox", &recipient)?;
        hands.click("send")
    } else {
        hands.click(if task.contains("trash") { "trash" } else { "star" })
    }
}

pub fn social_media(hands: &Hands, task: &str) -> Result<()> {
    let [user, action] = read(task, r#"user (@\w+).*"(.*)""#)?;
    let after_user = |text: &str| hands.click(&format!("{user} · >> {text}"));
    if ["Reply", "Retweet", "Like"].contains(&&*action) {
        return after_user(&action.to_lowercase());
    }
    after_user("more")?;
    after_user(&format!("listitem \"{action}"))
}

pub fn terminal(hands: &Hands, task: &str) -> Result<()> {
    let enter = |command: &str| hands.act(&["type", "@textbox", command]).and_then(|()| hands.act(&["press", "Enter"]));
    enter("ls")?;
    let [extension] = read(task, r"extension (\S+)").unwrap_or_default();
    let [listing] = read(&hands.text()?, r"\$ ?ls\s+(.*)")?;
    let fits = |file: &&str| if extension.is_empty() { !file.contains('.') } else { file.ends_with(&extension) };
    enter(&format!("rm {}", nth(listing.split_whitespace().filter(fits), 0)?))
}
