//! The applications of `evals/apps/apps.toml`, and the checks on each.

use std::collections::BTreeMap;
use std::fs;

use clap::ValueEnum;
use pelorus_testkit::tools;
use regex::Regex;
use serde::Deserialize;

use super::proxy::Fault;
use crate::error::{Error, Result};

/// A state in which an application is probed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Working,
    BundleMissing,
    BundleThrows,
    ApiFails,
    NoSuchRoute,
}

/// What a visitor gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Truth {
    /// The page shows its content, so it must be reached.
    Works,
    /// It must not be reached.
    Fails,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct App {
    pub name: String,
    pub front_end: String,
    /// The page to probe.
    pub path: String,
    /// A path at which it has no page.
    no_such_route: String,
    /// Expressions for the paths of its main script, and of the API behind the page.
    bundle: String,
    api: String,
    /// A path that answers once it is ready, if that is later than when it listens.
    pub ready: Option<String>,
    #[serde(default)]
    pub signs_in: bool,
    /// More arguments for `navigate`.
    #[serde(default)]
    pub args: Vec<String>,
    /// The checks in which the page does not do what is usual: work when it is left alone, and otherwise fail.
    #[serde(default)]
    truth: BTreeMap<Check, Truth>,
    pub crawl: Option<Crawl>,
}

/// What a crawl of an application must find.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crawl {
    /// Expressions for the addresses that it links to, and that do not work as it comes.
    #[serde(default)]
    pub broken: Vec<String>,
    /// Expressions for the lines of its data that it writes whenever one of its pages is viewed.
    #[serde(default)]
    pub written_on_view: Vec<String>,
    pub faults: Vec<PlantedFault>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlantedFault {
    /// An expression for the paths that meet it.
    pub paths: String,
    pub fault: Fault,
    /// An expression for the addresses of the pages that it breaks.
    pub breaks: String,
}

impl App {
    /// Those with these names, or all.
    pub fn load(names: &[String]) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct File {
            app: Vec<App>,
        }
        let path = tools::repository().join("evals/apps/apps.toml");
        let text = fs::read_to_string(&path).map_err(Error::in_file(&path))?;
        let mut apps = toml::from_str::<File>(&text).map_err(Error::in_file(&path))?.app;
        if let Some(unknown) = names.iter().find(|name| apps.iter().all(|app| app.name != **name)) {
            return Err(Error::in_file(&path)(format!("has no application named {unknown}")));
        }
        apps.retain(|app| names.is_empty() || names.contains(&app.name));
        Ok(apps)
    }

    pub fn path_for(&self, check: Check) -> &str {
        if check == Check::NoSuchRoute { &self.no_such_route } else { &self.path }
    }

    pub fn faults_for(&self, check: Check) -> Result<Vec<(Regex, Fault)>> {
        let (paths, fault) = match check {
            Check::Working | Check::NoSuchRoute => return Ok(Vec::new()),
            Check::BundleMissing => (&self.bundle, Fault::Missing),
            Check::BundleThrows => (&self.bundle, Fault::Throws),
            Check::ApiFails => (&self.api, Fault::ServerError),
        };
        Ok(vec![(Regex::new(paths)?, fault)])
    }

    pub fn truth(&self, check: Check) -> Truth {
        let usual = if check == Check::Working { Truth::Works } else { Truth::Fails };
        self.truth.get(&check).copied().unwrap_or(usual)
    }
}
