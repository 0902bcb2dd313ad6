//! `pelorus install`: fetches a browser, and tries it.

use indicatif::{ProgressBar, ProgressStyle};
use pelorus::{BrowserOptions, Failure, InstallOptions, Pelorus, Release, Settings, Url, install_browser};

use crate::{config::Config, exit::Exit, output::Printer, signals};

pub async fn run(release: Release, index: Option<Url>, config: &Config, printer: &Printer) -> Result<Exit, Failure> {
    let BrowserOptions { headed, proxy, no_sandbox, executable: named, .. } = config.browser_settings().browser;
    let options = InstallOptions { release, headed, index, proxy };
    // indicatif draws only on a terminal.
    let bar = ProgressBar::no_length();
    if let Ok(style) = ProgressStyle::with_template("{bar:30} {bytes}/{total_bytes}, {bytes_per_sec}") {
        bar.set_style(style);
    }
    let progress = |received, total: Option<u64>| {
        bar.set_length(total.unwrap_or(received));
        bar.set_position(received);
    };
    let installed = signals::until_signal(async { Ok(install_browser(&options, progress).await?) }).await;
    bar.finish_and_clear();
    let installed = installed?;

    // Without a window, so that it can be tried where there is no display.
    let browser = BrowserOptions { executable: Some(installed.path.clone()), no_sandbox, ..BrowserOptions::default() };
    let pelorus = Pelorus::new(Settings { browser, ..Settings::default() })?;
    signals::until_signal(async { Ok(pelorus.check_browser().await?) }).await?;
    installed.remove_others();

    let verb = if installed.fetched { "installed" } else { "already installed:" };
    let place = installed.path.display();
    printer.result(&format!("{verb} Chrome for Testing {} at {place}", installed.version), &installed);
    if let Some(named) = named {
        printer.note(&format!("the settings name the browser {}, which is used instead", named.display()));
    }
    Ok(Exit::Done)
}
