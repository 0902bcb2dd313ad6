//! Saves what Chromium reports of some pages, so that rules about pages can be tested without a browser.
//!
//! `cargo run -p pelorus-browser --example save-facts PAGES.toml` reads a table of names and HTML, and writes `PAGES.jsonl` with a line
//! `[name, facts]` for each. In the facts, the page's address is `http://site.test/PAGE`.

use std::{collections::BTreeMap, error::Error, fs, path::PathBuf};

use pelorus_aria::Snapshot;
use pelorus_browser::{Browser, BrowserOptions, ContextOptions};
use pelorus_core::{Action, BoundAction, Page};
use pelorus_testkit::Site;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a TOML file of pages")?);
    let pages: BTreeMap<String, String> = toml::from_str(&fs::read_to_string(&path)?)?;
    let site = pages.iter().fold(Site::builder(), |site, (name, html)| site.page(&format!("/{name}"), html)).start();
    let executable = std::env::var_os("PELORUS_BROWSER").map(PathBuf::from);
    let browser = Browser::start(&BrowserOptions { executable, ..BrowserOptions::default() }).await?;
    let mut page = browser.context(ContextOptions::default()).await?.page().await?;
    let mut lines = Vec::new();
    for name in pages.keys() {
        let url = site.url(&format!("/{name}"));
        page.act(&BoundAction::new(Action::Open { url: url.clone() }, &Snapshot::default())?).await?;
        let line = serde_json::to_string(&(name, page.facts().await?))?;
        let line = line.replace(&format!("\"{url}\""), "\"http://site.test/PAGE\"");
        lines.push(line.replace(&site.url("/"), "http://site.test/") + "\n");
    }
    browser.close().await;
    Ok(fs::write(path.with_extension("jsonl"), lines.concat())?)
}
