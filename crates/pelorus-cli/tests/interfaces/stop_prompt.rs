//! What a stop asks of a person at a terminal.

use pelorus_testkit::{Model, Pelorus, Reply, SampleApp, Site};

use crate::support::Terminal;

const CHOICE: &str = "Your choice:";

#[test]
fn a_corrected_password_is_typed_unseen_and_the_run_goes_on() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, "not-the-one");
    let terminal = Terminal::start(&pelorus, &format!("navigate {}", app.url("/dashboard")));
    terminal.wait_for(SampleApp::REFUSAL);
    terminal.answer(CHOICE, "s");
    terminal.answer("username:", "");
    terminal.wait_for_hidden_input();
    terminal.answer("password:", SampleApp::PASSWORD);
    terminal.wait_for("exit 0");
    let screen = terminal.screen();
    assert!(screen.matches("error: ").count() == 1 && !screen.contains(SampleApp::PASSWORD), "{screen}");
    assert_eq!(app.submissions(), 2);
}

#[test]
fn with_no_terminal_the_reason_is_printed_once_in_words() {
    let (app, pelorus) = (SampleApp::start(), Pelorus::new());
    let count = |text: &str| text.matches("no credentials").count();
    let plain = pelorus.run(&["navigate", &app.url("/dashboard")]).exits(1);
    assert_eq!((count(&plain.stdout), count(&plain.stderr)), (1, 0));
    let json = pelorus.run(&["navigate", &app.url("/dashboard"), "--json"]).exits(1);
    assert_eq!(count(&json.stderr), 1);
}

#[test]
fn a_hint_reaches_the_model_on_the_same_page() {
    let site = Site::page("<h1>Berths</h1>");
    let model = Model::replies([Reply::stop("which berth is yours?"), Reply::done("the seventh")]);
    let pelorus = Pelorus::new().model(&model);
    let terminal = Terminal::start(&pelorus, &format!("run 'Find my berth' --url {}", site.url("/")));
    terminal.wait_for("which berth is yours?");
    terminal.answer(CHOICE, "h");
    terminal.answer("Hint:", "it is number seven");
    terminal.wait_for("exit 0");
    assert!(model.prompts()[1].text().contains("it is number seven"));
    assert_eq!(site.count("GET", "/"), 1);
}

#[test]
fn quitting_is_exit_1() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new();
    let terminal = Terminal::start(&pelorus, &format!("navigate {}", app.url("/dashboard")));
    terminal.answer(CHOICE, "q");
    terminal.wait_for("exit 1");
}

#[test]
fn in_the_shell_ctrl_c_at_a_stop_returns_to_the_page() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new();
    let terminal = Terminal::start(&pelorus, "shell");
    terminal.answer("pelorus>", &format!("navigate {}", app.url("/dashboard")));
    terminal.wait_at(CHOICE);
    terminal.key("C-c");
    terminal.answer("pelorus>", "js 'at ' + location.pathname");
    terminal.wait_for("\"at /login\"");
}
