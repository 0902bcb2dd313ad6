//! The `pelorus` crate, called in this process.

use pelorus::{Action, BrowserOptions, OpenBrowser, Pelorus, Settings, SnapshotOptions};
use pelorus_testkit::tools;
use tokio::runtime::{Builder, Runtime};

use super::Tool;
use crate::error::{Error, Result};

pub struct Library {
    browser: OpenBrowser,
    runtime: Runtime,
}

impl Library {
    pub fn start() -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let browser = BrowserOptions { executable: Some(tools::browser()), ..BrowserOptions::default() };
        let browser = runtime.block_on(Pelorus::new(Settings { browser, ..Settings::default() })?.start())?;
        Ok(Self { browser, runtime })
    }
}

impl Tool for Library {
    fn name(&self) -> &'static str {
        "pelorus library"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.runtime.block_on(self.browser.open(url, None))?;
        Ok(())
    }

    fn snapshot(&mut self) -> Result<String> {
        let options = SnapshotOptions::default();
        let snapshot = async { Ok::<_, pelorus::Error>(self.browser.driver().await?.snapshot(&options).await?) };
        Ok(self.runtime.block_on(snapshot)?.render(&options))
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        let reference = reference.parse().map_err(|_| Error::Wrong(format!("{reference} is no ref")))?;
        Ok(self.runtime.block_on(self.browser.perform(Action::click(reference)))?.reaction.to_string())
    }
}
