//! The shell, in a real terminal and from a pipe.

use pelorus_testkit::{Pelorus, SampleApp, Site, find_ref};

use crate::support::{Terminal, mode};

const PROMPT: &str = "pelorus>";
const PAGE: &str = r#"<input aria-label=Name><button onclick="this.after('Thanks'); report('sent ' + document.querySelector('input').value)">Send</button>"#;

#[test]
fn commands_and_plain_instructions_work_with_completion_and_coloured_diffs() {
    let site = Site::page(PAGE);
    let pelorus = Pelorus::new();
    let terminal = Terminal::start(&pelorus, &format!("shell {}", site.url("/")));
    terminal.answer(PROMPT, "fill Name with Ada");
    terminal.wait_for(r#"FILL role:textbox "Name" "Ada""#);
    terminal.wait_at(PROMPT);
    let send = find_ref(&terminal.screen(), "button \"Send\"");
    terminal.text("cli\tSen\t");
    terminal.answer(&format!("click {send}"), "");
    terminal.wait_for("Thanks");
    assert_eq!(site.events(), ["sent Ada"]);
    let screen = terminal.colored_screen();
    assert!(screen.lines().any(|line| line.contains("\x1b[32m") && line.contains("Thanks")), "{screen}");
    terminal.answer(PROMPT, "exit");
    terminal.wait_for("exit 0");
}

#[test]
fn no_color_turns_colours_off() {
    let site = Site::page(PAGE);
    let pelorus = Pelorus::new().env("NO_COLOR", "1");
    let terminal = Terminal::start(&pelorus, &format!("run 'Click Send' -v --url {}", site.url("/")));
    terminal.wait_for("exit 0");
    let screen = terminal.colored_screen();
    assert!(screen.contains("Thanks") && !screen.contains('\x1b'), "{screen}");
}

#[test]
fn ctrl_c_cancels_the_step_and_not_the_shell() {
    let site = Site::builder().page("/", PAGE).never("/slow").start();
    let pelorus = Pelorus::new();
    let terminal = Terminal::start(&pelorus, "shell --timeout 600");
    terminal.answer(PROMPT, &format!("open {}", site.url("/slow")));
    site.wait_for_request("/slow");
    terminal.key("C-c");
    terminal.wait_for("interrupted");
    terminal.answer(PROMPT, &format!("open {}", site.url("/")));
    terminal.wait_for("button \"Send\"");
    terminal.wait_at(PROMPT);
    terminal.key("C-d");
    terminal.wait_for("exit 0");
}

#[test]
fn history_outlasts_the_shell_and_holds_no_secret() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let terminal = Terminal::start(&pelorus, &format!("shell {}", app.url("/login")));
    terminal.wait_at(PROMPT);
    let field = |name| find_ref(&terminal.screen(), name);
    let (email, password) = (field("textbox \"Email\""), field("textbox \"Password\""));
    let lines = [
        format!("fill {password} never-told"),
        "fill Password with never-told".to_owned(),
        format!("fill {email} {}", SampleApp::PASSWORD),
        "tabs".to_owned(),
        "exit".to_owned(),
    ];
    for line in lines {
        terminal.answer(PROMPT, &line);
    }
    terminal.wait_for("exit 0");
    drop(terminal);
    let history = pelorus.read(".pelorus/history");
    assert!(!history.contains("never-told") && !history.contains(SampleApp::PASSWORD), "{history}");
    assert_eq!(mode(&pelorus.dir().join(".pelorus/history")), 0o600);

    let terminal = Terminal::start(&pelorus, "shell");
    terminal.wait_at(PROMPT);
    terminal.key("Up");
    terminal.wait_at("pelorus> tabs");
}

#[test]
fn a_piped_script_goes_on_after_an_error_and_ends_with_the_worst_status() {
    let site = Site::page(PAGE);
    let script = "# a comment\r\n\nclick e999\njs 'a' + \"b\"\nClick the Send button\n";
    let output = Pelorus::new().command(&["shell", &site.url("/")]).stdin(script).run().exits(1);
    output.says("e999 is not on the page").says("\"ab\"\n").never_says(PROMPT);
    assert_eq!(site.events(), ["sent "]);
}

#[test]
fn a_mistyped_command_is_an_error_and_a_sentence_is_not_a_command() {
    let site = Site::page(r#"<button onclick="report('saved')">Save changes</button>"#);
    let pelorus = Pelorus::new();
    let output = pelorus.command(&["shell", &site.url("/")]).stdin("fill e1 two words\nsave changes\nhelp\n").run();
    output.exits(2).says("unexpected argument 'words'").says("Tab completes");
    assert!(!pelorus.dir().join("changes").exists());
}

#[test]
fn an_option_that_a_line_cannot_obey_is_refused() {
    let output = Pelorus::new().command(&["shell"]).stdin("tabs --config other.toml\n").run();
    output.exits(2).says("--config can't be given on a line");
}

#[test]
fn navigate_sees_a_login_form_that_snapshots_are_set_to_leave_out() {
    let form = "<h1>Sign in</h1><form><input aria-label=Email><input type=password><button>Sign in</button></form>";
    let site = Site::pages(&[("/orders", form)]);
    let pelorus = Pelorus::new();
    pelorus.write("pelorus.toml", "[snapshot]\nexclude = ['form']");
    let script = format!("navigate {} --session session.json\nsnapshot\n", site.url("/orders"));
    pelorus.command(&["shell"]).stdin(&script).run().exits(1).says("stopped").never_says("textbox");
    assert!(!pelorus.dir().join("session.json").exists());
}
