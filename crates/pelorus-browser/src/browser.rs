//! A browser that pelorus has started or attached to.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::Duration,
};

use chromiumoxide::cdp::browser_protocol::{browser, target};
use futures::future::{join, join_all};
use pelorus_core::PageError;
use tokio::sync::Mutex;

use crate::{
    context::{Context, Owner, protocol_id},
    launch::{self, BrowserVersion, LaunchError, Process},
    options::{BrowserOptions, ContextOptions},
    state::Shared,
    storage,
};

const TIME_TO_SAVE_PROFILE: Duration = Duration::from_secs(10);

/// A Chromium that pelorus started, or one that it attached to.
pub struct Browser {
    shared: Arc<Shared>,
    version: BrowserVersion,
    program: Option<PathBuf>,
    process: Mutex<Option<Process>>,
    /// Whose profile it works in, if that lasts.
    profile_owner: Option<Owner>,
    profile: OnceLock<Context>,
}

impl Browser {
    /// Starts a browser, or attaches to the one at `cdp_url`.
    pub async fn start(options: &BrowserOptions) -> Result<Self, LaunchError> {
        let launch::Started { shared, version, process } = launch::start(options).await?;
        let program = process.as_ref().map(|process| process.program().to_owned());
        let profile_owner =
            if options.attach { Some(Owner::User) } else { options.profile.as_ref().map(|_| Owner::Pelorus) };
        Ok(Self { shared, version, program, process: Mutex::new(process), profile_owner, profile: OnceLock::new() })
    }

    /// A new, empty context. Tabs outside pelorus's contexts are never touched.
    pub async fn context(&self, options: ContextOptions) -> Result<Context, PageError> {
        Context::create(&self.shared, options).await
    }

    /// The context that jobs work in: that of the user's browser or of a lasting profile, or else a new one.
    pub async fn main_context(&self, options: ContextOptions) -> Result<Context, PageError> {
        match self.profile_owner {
            Some(owner) => Ok(self.profile.get_or_init(|| Context::of_profile(&self.shared, options, owner)).clone()),
            None => self.context(options).await,
        }
    }

    /// Whether it is the one that the user browses in.
    pub fn is_users_own(&self) -> bool {
        self.profile_owner == Some(Owner::User)
    }

    /// The browser's name and version.
    pub fn version(&self) -> &BrowserVersion {
        &self.version
    }

    /// The program, if pelorus started it.
    pub fn program(&self) -> Option<&Path> {
        self.program.as_deref()
    }

    /// Whether the browser is still there.
    pub fn is_alive(&self) -> bool {
        !self.shared.connection.is_closed()
    }

    /// The same, by asking it. One that does not answer counts as gone from then on.
    pub async fn ping(&self) -> bool {
        self.shared.ping().await
    }

    /// Ends a browser that pelorus started. Of any other, it closes only its own tabs and contexts.
    pub async fn close(&self) {
        if let Some(mut process) = self.process.lock().await.take() {
            if let Some(profile) = self.profile.get() {
                tokio::time::timeout(TIME_TO_SAVE_PROFILE, self.shut_down(profile, &mut process)).await.ok();
            }
            process.end().await;
        } else {
            let contexts = std::mem::take(&mut self.shared.state().contexts);
            let tabs: Vec<String> = self.shared.state().tabs.iter().map(|tab| tab.id.to_string()).collect();
            let closings =
                join_all(tabs.into_iter().map(|id| self.shared.browser.send(target::CloseTargetParams::new(id))));
            let disposals =
                contexts.keys().filter_map(|id| protocol_id(id)).map(target::DisposeBrowserContextParams::new);
            let disposals = join_all(disposals.map(|disposal| self.shared.browser.send(disposal)));
            tokio::time::timeout(Duration::from_secs(1), join(closings, disposals)).await.ok();
        }
        self.shared.connection.close();
    }

    /// The browser writes its cookies only every half minute, and when it shuts down in order.
    async fn shut_down(&self, profile: &Context, process: &mut Process) {
        storage::make_lasting(profile).await.ok();
        self.shared.browser.post(browser::CloseParams::default());
        process.wait().await;
    }
}
