//! Checks what a job needs, by trying it, and says how to fix what fails.

use console::Style;
use pelorus::{BrowserOptions, Pelorus};
use pelorus_browser::{Browser, ContextOptions, find_browser};
use pelorus_core::Code;
use pelorus_plan::Model;
use serde::Serialize;

use crate::{
    config::{Config, ConfigError},
    failure::{Exit, Failure},
    grid::Lease,
    output::{Printer, Stream},
    signals,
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
            Err(failure) => Self { check, status: Health::Failed, detail: failure.message },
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
    let mut lease = Lease::default();
    let checked = signals::until_signal(async {
        let browser = Finding::of("browser", check_browser(&usable, &mut lease).await);
        let sandbox = check_sandbox(&usable, browser.status == Health::Ok);
        tell(browser);
        tell(sandbox);
        tell(Finding::of("model", check_model(&usable).await));
        Ok(())
    })
    .await;
    lease.release().await;
    checked.map(|()| exit)
}

fn check_config(config: &Config) -> Result<String, Failure> {
    let settings = pelorus::Settings { model: None, ..config.settings()? };
    let given = [
        settings.username.is_some().then_some("a user name"),
        settings.password.is_some().then_some("a password"),
        settings.totp_secret.is_some().then_some("a TOTP secret"),
    ];
    Pelorus::new(settings)?;
    let given: Vec<_> = given.into_iter().flatten().collect();
    Ok(if given.is_empty() {
        "valid; to sign in, set PELORUS_USERNAME and PELORUS_PASSWORD".to_owned()
    } else {
        format!("valid, with {}", given.join(" and "))
    })
}

async fn check_browser(config: &Config, lease: &mut Lease) -> Result<String, Failure> {
    let unusable = |error| Failure::new(Code::Browser, error);
    let mut options = config.browser();
    *lease = Lease::take(config, &mut options).await?;
    let place = match &options {
        BrowserOptions { cdp_url: Some(address), .. } => address.origin().ascii_serialization(),
        BrowserOptions { executable: Some(program), .. } => program.display().to_string(),
        BrowserOptions { headed, .. } => find_browser(*headed).map_err(unusable)?.display().to_string(),
    };
    let browser = Browser::start(&options).await.map_err(unusable)?;
    // A browser may start and yet be unable to run a renderer.
    let version = async {
        pelorus_core::Page::evaluate(&mut browser.context(ContextOptions::default()).await?.page().await?, "1").await?;
        browser.version().await
    }
    .await;
    browser.close().await;
    Ok(format!("{} at {place}", version?))
}

fn check_sandbox(config: &Config, browser_works: bool) -> Finding {
    let grid_decides = config.options.grid.as_ref().is_some_and(|grid| !crate::grid::lacks_sandbox(&grid.0));
    let (status, detail) = if config.options.cdp_url.is_some() || grid_decides {
        (Health::Ok, "up to whoever started the browser")
    } else if rustix::process::geteuid().is_root() {
        (Health::Warning, "off, because Chromium has none for root; run pelorus as an ordinary user")
    } else if browser_works {
        (Health::Ok, "on")
    } else {
        (Health::Warning, "not tried, since no browser ran; it needs user namespaces, or the package chromium-sandbox")
    };
    Finding { check: "sandbox", status, detail: detail.to_owned() }
}

async fn check_model(config: &Config) -> Result<String, Failure> {
    let Some(settings) = config.model()? else {
        return Ok("none named, so only the embedded planners decide; --model adds one".to_owned());
    };
    let unusable = |error: pelorus_core::PlanError| Failure::from(error);
    Model::new(&settings).map_err(unusable)?.check().await.map_err(unusable)?;
    Ok(format!("{} answers", settings.name))
}
