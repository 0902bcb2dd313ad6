//! Checks what a job needs, by trying it, and says how to fix what fails.

use console::Style;
use pelorus::{BrowserInfo, Failure, OLDEST_CHROME, Pelorus, Sandbox};
use pelorus_plan::Model;
use serde::Serialize;

use crate::{
    config::{Config, ConfigError},
    exit::Exit,
    output::{Printer, Stream},
    signals,
    vocabulary::CommandLineTerms,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Health {
    Ok,
    Warning,
    Failed,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    status: Health,
    detail: String,
}

impl Finding {
    fn of(check: &'static str, result: Result<String, Failure>) -> Self {
        match result {
            Ok(detail) => Self { check, status: Health::Ok, detail },
            Err(failure) => Self { check, status: Health::Failed, detail: failure.words(&CommandLineTerms) },
        }
    }

    fn print(&self, printer: &Printer) {
        if printer.json {
            return printer.value(self);
        }
        let (style, word) = match self.status {
            Health::Ok => (Style::new().green(), "ok"),
            Health::Warning => (Style::new().yellow(), "warning"),
            Health::Failed => (Style::new().red(), "failed"),
        };
        let (word, check) = (format!("{word:8}"), format!("{:9}", self.check));
        printer.styled(Stream::Out, &[(style, &word), (Style::new().bold(), &check), (Style::new(), &self.detail)]);
    }
}

/// `fallback` serves the other checks when the configuration can't be read.
pub async fn examine(
    config: Result<Config, ConfigError>,
    fallback: Config,
    printer: &Printer,
) -> Result<Exit, Failure> {
    let mut exit = Exit::Done;
    let mut tell = |finding: Finding| {
        finding.print(printer);
        if finding.status == Health::Failed {
            exit = Exit::Fault;
        }
    };
    let usable = config.as_ref().ok().cloned().unwrap_or(fallback);
    tell(Finding::of("config", config.map_err(Failure::from).and_then(|config| check_config(&config))));
    signals::until_signal(async {
        let pelorus = Pelorus::new(usable.browser_settings())?;
        let browser = pelorus.check_browser().await;
        let sandbox = check_sandbox(pelorus.sandbox(), browser.is_ok());
        tell(check_browser(browser));
        tell(sandbox);
        tell(Finding::of("model", check_model(&usable).await));
        Ok(())
    })
    .await?;
    Ok(exit)
}

fn check_config(config: &Config) -> Result<String, Failure> {
    let settings = pelorus::Settings { model: None, ..config.settings()? };
    let given = [
        settings.username.is_some().then_some("a user name"),
        (settings.password.is_some() || settings.secret_commands.contains_key(pelorus_core::PASSWORD))
            .then_some("a password"),
        settings.totp_secret.is_some().then_some("a TOTP secret"),
    ];
    Pelorus::new(settings)?;
    let given: Vec<_> = given.into_iter().flatten().collect();
    Ok(if given.is_empty() {
        "valid; to log in, set PELORUS_USERNAME and PELORUS_PASSWORD".to_owned()
    } else {
        format!("valid, with {}", given.join(" and "))
    })
}

fn check_browser(tried: Result<BrowserInfo, pelorus::Error>) -> Finding {
    let warning = tried.as_ref().ok().and_then(|browser| browser.version.warning());
    let tried = tried.map(|browser| format!("{} at {}", browser.version, browser.place));
    let finding = Finding::of("browser", tried.map_err(Failure::from));
    // Its start has printed what goes wrong in an old browser.
    if warning.is_some() {
        let detail = format!("{}, which is older than Chrome {OLDEST_CHROME}", finding.detail);
        return Finding { status: Health::Warning, detail, ..finding };
    }
    finding
}

fn check_sandbox(sandbox: Sandbox, browser_works: bool) -> Finding {
    let (status, detail) = match sandbox {
        Sandbox::Unknown => (Health::Ok, "up to whoever started the browser"),
        Sandbox::Off => (Health::Warning, "off, because of --no-sandbox"),
        Sandbox::OffForRoot => {
            (Health::Warning, "off, because Chromium has none for root; run pelorus as an ordinary user")
        }
        Sandbox::On if browser_works => (Health::Ok, "on"),
        Sandbox::On => (Health::Warning, "not tried, since no browser ran"),
    };
    Finding { check: "sandbox", status, detail: detail.to_owned() }
}

async fn check_model(config: &Config) -> Result<String, Failure> {
    let Some(settings) = config.model()? else {
        return Ok("none named, so only the embedded planners decide; --model adds one".to_owned());
    };
    Model::new(&settings)?.check().await?;
    Ok(format!("{} answers", settings.name))
}
