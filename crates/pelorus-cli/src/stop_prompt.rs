//! What a person at a terminal is asked when the loop stops.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use async_trait::async_trait;
use console::Style;
use pelorus::{Help, HelpRequest, Pelorus, SecretString, User};
use pelorus_platform::system::read_terminal_line;

use crate::output::{Printer, Stream, excerpt, one_line, stdio};

/// Lets stops be answered, if someone is there to see the question and to type.
pub fn attach(runtime: Pelorus, printer: &Printer) -> Pelorus {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        runtime.with_user(Arc::new(Prompt { printer: printer.clone() }))
    } else {
        runtime
    }
}

struct Prompt {
    printer: Printer,
}

#[async_trait]
impl User for Prompt {
    async fn help(&self, request: &HelpRequest) -> Help {
        self.show(request);
        loop {
            let Some(choice) = ask("Your choice: ").await else { return Help::Quit };
            let help = match choice.to_lowercase().as_str() {
                "s" | "supply" => supply(&request.missing).await,
                "h" | "hint" => ask("Hint: ").await.filter(|hint| !hint.is_empty()).map(Help::Hint),
                "w" | "window" if request.window => Some(Help::Window),
                "q" | "quit" => Some(Help::Quit),
                _ => None,
            };
            if let Some(help) = help {
                return help;
            }
        }
    }

    async fn wait_for_window(&self) -> bool {
        let answer = ask("Finish in the window, then press Enter here (q gives up): ").await;
        answer.is_some_and(|answer| !answer.eq_ignore_ascii_case("q"))
    }
}

impl Prompt {
    fn show(&self, request: &HelpRequest) {
        // With `--json`, the reason has just been printed.
        if !self.printer.json {
            self.printer.error(&one_line(&request.stop.reason));
        }
        self.printer.plain(Stream::Err, &format!("The page is at {}", one_line(&request.url)));
        if !request.diff.is_empty() {
            self.printer.diff(Stream::Err, "  ", &excerpt(&request.diff));
        }
        let wanted = if request.missing.is_empty() { "a secret".to_owned() } else { request.missing.join(" and ") };
        let ways = [
            Some(("s", format!("supply {wanted} (hidden input)"))),
            Some(("h", "give a hint".to_owned())),
            request.window.then(|| ("w", "finish by hand in a browser window".to_owned())),
            Some(("q", "quit".to_owned())),
        ];
        for (key, way) in ways.into_iter().flatten() {
            self.printer.styled(Stream::Err, &[(Style::new().bold(), &format!("  [{key}] ")), (Style::new(), &way)]);
        }
    }
}

/// A value left empty stays as it was.
async fn supply(missing: &[String]) -> Option<Help> {
    let names = match missing {
        [] => vec![ask("Its name, such as password: ").await.filter(|name| !name.is_empty())?],
        names => names.to_vec(),
    };
    let mut values = Vec::new();
    for name in names {
        let question = format!("{name}: ");
        // A user name is no secret, and a slip in it costs one of the few tries.
        let value = if name == "username" {
            ask(&question).await?
        } else {
            tokio::task::spawn_blocking(|| rpassword::prompt_password(question)).await.ok()?.ok()?
        };
        if !value.is_empty() {
            values.push((name, SecretString::from(value)));
        }
    }
    (!values.is_empty()).then_some(Help::Values(values))
}

async fn ask(question: &str) -> Option<String> {
    stdio::write(Stream::Err, question);
    Some(read_terminal_line().await?.trim().to_owned())
}
