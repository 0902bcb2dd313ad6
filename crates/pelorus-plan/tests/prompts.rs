//! The rendered prompts. A change to one shows up here for review.
#![cfg(test)]

use pelorus_aria::Snapshot;
use pelorus_core::{Code, Failure, Goal, Reaction, Situation, Step};
use pelorus_plan::prompt_for;
use serde_json::Value;

const PAGE: &str = r#"
- WebArea "Sign in" [ref=e1]:
  - textbox "Email" [ref=e2]: ada@example.test
  - button "Continue" [ref=e3]
"#;

fn request(goal: &Goal, page: &str, history: &[Step]) -> Value {
    request_within(2000, goal, page, history)
}

fn request_within(budget: usize, goal: &Goal, page: &str, history: &[Step]) -> Value {
    let situation = Situation {
        goal,
        snapshot: &Snapshot { url: "https://example.test/login".to_owned(), ..Snapshot::parse(page).unwrap() },
        dialog: None,
        history,
        secret_names: &["password".to_owned(), "username".to_owned()],
        knowledge: "The tenant is north.",
        hints: &["Use the work account".to_owned()],
        remark: None,
        sign_in: None,
        skipped: &[],
        picture: None,
    };
    prompt_for(&situation, budget).unwrap()
}

fn message(request: &Value, index: usize) -> &str {
    request["messages"][index]["content"].as_str().unwrap()
}

fn after(diff: &str, error: Option<&str>) -> Value {
    let step = Step {
        line: r#"CLICK role:button "Continue""#.to_owned(),
        reaction: Reaction { diff: diff.to_owned().into(), ..Reaction::default() },
        error: error.map(|message| Failure::new(Code::Covered, message)),
        ..Step::default()
    };
    request(&Goal::Reach("https://example.test/home".to_owned()), PAGE, &[step])
}

#[test]
fn first_step_of_a_task() {
    let request = request(&Goal::Task("Find my plan's price".to_owned()), PAGE, &[]);
    insta::assert_snapshot!(format!("{}\n---\n{}", message(&request, 0), message(&request, 1)));
}

#[test]
fn tools_of_a_task() {
    let request = request_within(4000, &Goal::Task(String::new()), PAGE, &[]);
    let tools: Vec<String> =
        request["tools"].as_array().unwrap().iter().map(|tool| tool["function"].to_string()).collect();
    insta::assert_snapshot!(tools.join("\n"));
}

#[test]
fn after_the_page_reacted() {
    insta::assert_snapshot!(message(&after("+ - No account has this address.", None), 1));
}

#[test]
fn after_nothing_changed() {
    insta::assert_snapshot!(message(&after("", None), 1));
}

#[test]
fn after_a_refused_step() {
    insta::assert_snapshot!(message(&after("", Some("e3 is covered by a banner")), 1));
}

#[test]
fn on_a_large_page() {
    let section =
        |n: u32| format!("  - heading \"Quay {n}\" [level=2]\n  - button \"Book berth {n}\" [ref=e{}]\n", n + 10);
    let page = PAGE.to_owned() + &(1..=120).map(section).collect::<String>();
    insta::assert_snapshot!(message(&request(&Goal::Instruction("reserve number 77".to_owned()), &page, &[]), 1));
}
