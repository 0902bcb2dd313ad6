//! The browser's command line.

use std::{ffi::OsString, path::Path};

use pelorus_platform::system;

use crate::options::{BrowserOptions, PROXY_BYPASS, proxy_server};

const ALWAYS: &[&str] = &[
    // A pipe leaves no port for others to use, and the browser ends when its other end closes.
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--enable-automation",
    "--window-size=1280,720",
    // The browser makes no requests of its own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-edgeupdater",
    "--disable-sync",
    // A full browser would still ask Google for components and for a list of accounts. No switch stops either.
    "--component-updater=url-source=data:,",
    r#"--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}"#,
    // Tabs that are not in front keep their pace.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    // Nothing asks a person, and input is never dropped while a page waits for its first paint.
    "--allow-pre-commit-input",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--password-store=basic",
    "--use-mock-keychain",
    // Going back loads a new document, so no old ref comes back to life.
    "--disable-back-forward-cache",
    "--disable-smooth-scrolling",
    // The headless shell would put every site of a page into one process.
    "--site-per-process",
    // Containers have little shared memory.
    "--disable-dev-shm-usage",
    // One process fewer to start; on Linux it would have no sandbox of its own anyway.
    "--enable-features=NetworkServiceInProcess2",
    // A session file has one store for each origin, so storage is not partitioned. A spare process, and a
    // new frame host for every document, only cost time here.
    "--disable-features=ThirdPartyStoragePartitioning,HttpsUpgrades,PaintHolding,Translate,MediaRouter,\
     OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,\
     SpareRendererForSitePerProcess,RenderDocument",
];

const HEADLESS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--hide-scrollbars",
    "--mute-audio",
    // Without these, pages believe that there is no mouse, and leave out their hover styles.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

pub(super) fn flags(options: &BrowserOptions, profile: &Path) -> Vec<OsString> {
    let mut flags: Vec<OsString> = ALWAYS.iter().map(OsString::from).collect();
    if !options.headed {
        flags.extend(HEADLESS.iter().map(OsString::from));
    }
    // Chromium refuses to start as root with its sandbox on.
    if options.no_sandbox || system::is_root() {
        tracing::info!("the browser's sandbox is off{}", if options.no_sandbox { "" } else { ", since this is root" });
        flags.push("--no-sandbox".into());
    }
    if let Some(proxy) = &options.proxy {
        flags.push(format!("--proxy-server={}", proxy_server(proxy)).into());
        flags.push(format!("--proxy-bypass-list={PROXY_BYPASS}").into());
    }
    let mut data_dir = OsString::from("--user-data-dir=");
    data_dir.push(profile);
    flags.push(data_dir);
    flags
}
