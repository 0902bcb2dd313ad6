//! From options to a browser that answers.

use std::{iter, sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use pelorus_core::PageError;
use pelorus_platform::system;
use serde::de::IgnoredAny;

use super::{
    error::{FailedStart, LaunchError},
    find, own_browser,
    process::Process,
    program::{Program, is_headless_shell},
    remote,
    version::BrowserVersion,
};
use crate::{cdp::Transport, events, options::BrowserOptions, state::Shared};

const START_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Started {
    pub shared: Arc<Shared>,
    pub version: BrowserVersion,
    /// Unset if someone else started the browser.
    pub process: Option<Process>,
}

pub(crate) async fn start(options: &BrowserOptions) -> Result<Started, LaunchError> {
    let started = match &options.cdp_url {
        Some(_) if options.attach || options.profile.is_some() => return Err(LaunchError::RemoteProfile),
        None if options.attach && (options.proxy.is_some() || options.ca_file.is_some()) => {
            return Err(LaunchError::OwnNetwork);
        }
        None if options.attach => {
            let transport = own_browser::attach(options.profile.as_deref()).await?;
            greet(transport, options).await.map_err(|error| LaunchError::NoConsent(error.to_string()))?
        }
        Some(_) if options.ca_file.is_some() => return Err(LaunchError::ForeignAuthority),
        Some(address) => greet(remote::attach(address).await?, options).await.map_err(|error| LaunchError::Attach {
            host: address.host_str().unwrap_or_default().to_owned(),
            cause: error.to_string(),
        })?,
        None => start_here(options).await?,
    };
    if let Some(warning) = started.version.warning() {
        tracing::warn!("{warning}");
    }
    Ok(started)
}

/// A browser that the user has named is the only one tried. One that is too old serves only if no other does.
async fn start_here(options: &BrowserOptions) -> Result<Started, LaunchError> {
    let headed = options.headed;
    if headed && !system::has_display() {
        return Err(LaunchError::NoDisplay);
    }
    let programs = match options.executable.clone().filter(|program| !(headed && is_headless_shell(program))) {
        Some(named) => Box::new(iter::once(Program::at(named))),
        None => find::candidates(headed),
    };
    let (mut tried, mut too_old) = (Vec::new(), None);
    for program in programs {
        match try_program(program, options).await? {
            Ok(started) if started.version.warning().is_none() => return Ok(started),
            Ok(started) => too_old = too_old.or(Some(started)),
            Err(failed) => {
                tracing::info!("{failed}");
                tried.push(failed);
            }
        }
    }
    too_old.ok_or(if tried.is_empty() {
        LaunchError::NotFound { headed }
    } else {
        LaunchError::NotStarted { tried, headed }
    })
}

/// The outer error is one that any other program would meet too.
async fn try_program(program: Program, options: &BrowserOptions) -> Result<Result<Started, FailedStart>, LaunchError> {
    let (process, transport) = match Process::start(program, options)? {
        Ok(running) => running,
        Err(failed) => return Ok(Err(failed)),
    };
    Ok(match greet(transport, options).await {
        Ok(started) => Ok(Started { process: Some(process), ..started }),
        Err(_) => Err(process.failure().await),
    })
}

async fn greet(transport: Transport, options: &BrowserOptions) -> Result<Started, PageError> {
    let shared = events::follow(transport, options.proxy.clone());
    let (IgnoredAny, version) = tokio::try_join!(
        shared.browser.ask_within(START_TIMEOUT, events::auto_attach()),
        shared.browser.ask_within(START_TIMEOUT, GetVersionParams::default()),
    )?;
    shared.version.get_or_init(|| BrowserVersion::clone(&version));
    Ok(Started { shared, version, process: None })
}
