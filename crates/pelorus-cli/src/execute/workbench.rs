//! A browser that is started on first use, and again if it dies.

use std::{path::PathBuf, sync::Arc};

use pelorus::{OpenBrowser, Pelorus, Settings};
use pelorus_aria::Snapshot;
use pelorus_core::Code;
use serde_json::json;
use url::Url;

use super::{Caller, Way, commands::Turn};
use crate::{
    cli::Command,
    config::Options,
    failure::{Exit, Failure},
    grid::Lease,
    output::{Printer, logs},
};

pub const STARTING_AFRESH: &str = "the browser had died; starting afresh, without its tabs and cookies";

#[derive(Default)]
pub struct Workbench {
    live: Option<Live>,
    lease: Lease,
    /// The URL whose origin the credentials belong to. It outlasts a restart.
    home: Option<String>,
}

struct Live {
    browser: OpenBrowser,
    started_with: Options,
}

impl Workbench {
    /// A workbench whose credentials belong to this URL's origin, or to none.
    pub fn at_home(home: Option<String>) -> Self {
        Self { home, ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.live.is_some()
    }

    /// Carries out the command and prints its result.
    pub async fn execute(&mut self, command: Command, caller: &Caller) -> Result<Exit, Failure> {
        if command.is_close() {
            return Ok(self.close_for(&caller.printer).await);
        }
        // A browser that was killed a moment ago may not be known to be dead yet.
        let again = (self.is_open() && matches!(command, Command::Open { .. })).then(|| command.clone());
        match (self.attempt(command, caller).await, again) {
            (Err(_), Some(command)) if self.has_died() => self.attempt(command, caller).await,
            (result, _) => result,
        }
    }

    /// A PNG of the viewport.
    pub async fn picture(&mut self, refs: bool, caller: &Caller) -> Result<Vec<u8>, Failure> {
        let command = Command::Screenshot { file: PathBuf::new(), refs };
        let result = self.turn(&command, caller).await?.run_picture(refs).await;
        self.masked(result).await
    }

    /// The page as it is now, if there is one and it can be read.
    pub async fn page(&mut self) -> Option<Arc<Snapshot>> {
        self.live.as_mut()?.browser.driver().await.ok()?.current().await.ok()
    }

    /// Takes out of `text` every secret that the browser has been given.
    pub async fn mask(&mut self, text: &mut String) {
        if let Some(live) = &mut self.live
            && let Ok(driver) = live.browser.driver().await
        {
            driver.vault().mask(text);
        }
    }

    pub async fn close(&mut self) {
        if let Some(live) = self.live.take() {
            live.browser.close().await;
        }
        std::mem::take(&mut self.lease).release().await;
    }

    pub async fn close_for(&mut self, printer: &Printer) -> Exit {
        self.close().await;
        printer.result("closed", &json!({"outcome": "done"}));
        Exit::Done
    }

    async fn attempt(&mut self, command: Command, caller: &Caller) -> Result<Exit, Failure> {
        let result = Box::pin(self.turn(&command, caller).await?.run(command)).await;
        self.masked(result).await
    }

    async fn masked<T>(&mut self, result: Result<T, Failure>) -> Result<T, Failure> {
        match result {
            Err(mut failure) => {
                self.mask(&mut failure.message).await;
                Err(failure)
            }
            done => done,
        }
    }

    fn has_died(&self) -> bool {
        self.live.as_ref().is_some_and(|live| !live.browser.is_alive())
    }

    /// Readies the browser for one command.
    async fn turn<'a>(&'a mut self, command: &Command, caller: &'a Caller) -> Result<Turn<'a>, Failure> {
        let runtime = caller.runtime(command)?;
        logs::mask_for(&runtime);
        if let Some(url) = command.first_url() {
            self.admit(runtime.resolve(url)?, caller).await?;
        }
        if self.has_died() {
            caller.printer.note(STARTING_AFRESH);
            self.close().await;
        }
        let was_open = self.is_open();
        let live = match self.live.take() {
            Some(live) => live,
            None => Box::pin(self.start(caller.settings(command)?, caller)).await?,
        };
        let live = self.live.insert(live);
        if let Some(flag) = needs_restart(&caller.config.flags, &live.started_with) {
            return Err(Failure::usage(format!("the browser is already open without this {flag}; run `close` first")));
        }
        if let Some(home) = &self.home {
            live.browser.set_home(home)?;
        }
        live.browser.reconfigure(runtime);
        Ok(Turn { browser: &mut live.browser, caller, was_open })
    }

    /// Refuses a URL that the caller may not open, and makes the user's first web address the home.
    async fn admit(&mut self, url: Url, caller: &Caller) -> Result<(), Failure> {
        let is_web = matches!(url.scheme(), "http" | "https");
        if caller.way == Way::Mcp && !is_web {
            return Err(Failure::new(Code::UrlNotAllowed, "only http and https URLs can be opened"));
        }
        if caller.way != Way::Mcp && is_web && self.home.is_none() {
            self.home = Some(url.into());
            // A browser learns where its headers go as it starts. This one has not been on the web yet.
            let options = &caller.config.options;
            if !options.headers.is_empty() || options.basic_auth.is_some() {
                self.close().await;
            }
        }
        Ok(())
    }

    async fn start(&mut self, mut settings: Settings, caller: &Caller) -> Result<Live, Failure> {
        self.close().await;
        self.lease = Lease::take(&caller.config, &mut settings.browser).await?;
        let browser = Pelorus::new(settings)?.start().await?;
        Ok(Live { browser, started_with: caller.config.options.clone() })
    }
}

/// The flag, if any, that only a new browser could obey.
fn needs_restart(flags: &Options, running: &Options) -> Option<&'static str> {
    fn differs<T: PartialEq>(asked: Option<&T>, running: Option<&T>) -> bool {
        asked.is_some() && asked != running
    }
    let all = [
        ("--headed", flags.headed && !running.headed),
        ("--browser", differs(flags.browser.as_ref(), running.browser.as_ref())),
        ("--cdp-url", differs(flags.cdp_url.as_ref(), running.cdp_url.as_ref())),
        ("--grid", differs(flags.grid.as_ref(), running.grid.as_ref())),
        ("--proxy", differs(flags.proxy.as_ref(), running.proxy.as_ref())),
        ("--ca-file", differs(flags.ca_file.as_ref(), running.ca_file.as_ref())),
        ("--downloads", differs(flags.downloads.as_ref(), running.downloads.as_ref())),
        ("--basic-auth", differs(flags.basic_auth.as_ref(), running.basic_auth.as_ref())),
        ("--header", !flags.headers.is_empty() && flags.headers != running.headers),
    ];
    all.into_iter().find_map(|(flag, differs)| differs.then_some(flag))
}
