//! The settings. Each field is at once a flag, a `PELORUS_` variable and a key of `pelorus.toml`.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    path::{Component, Path, PathBuf},
};

use pelorus_aria::SnapshotOptions;
use serde::Deserialize;

use super::values::{Address, Seconds};

#[derive(Clone, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of the command line")]
pub struct Options {
    /// What a path such as /admin is resolved against
    #[arg(long, global = true, value_name = "URL", hide_short_help = true)]
    pub base_url: Option<String>,
    /// The folder of notes for the model [default: knowledge]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub knowledge: Option<PathBuf>,
    /// Leave no run log or shell history
    #[arg(long, global = true, hide_short_help = true)]
    pub incognito: bool,

    /// Load this session if it exists, and write it once a target is reached [without FILE: output/session.json]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Signing in")]
    #[arg(num_args = 0..=1, default_missing_value = "output/session.json")]
    pub session: Option<PathBuf>,
    /// Let planners type the variable NAME as {{NAME}} (repeatable)
    #[arg(long = "secret", global = true, value_name = "NAME", value_delimiter = ',', help_heading = "Signing in")]
    pub secrets: Vec<String>,
    /// Another host where secrets may be typed, such as a sign-in provider (repeatable)
    #[arg(long = "trust-host", global = true, value_name = "HOST", value_delimiter = ',', help_heading = "Signing in")]
    pub trust_hosts: Vec<String>,
    /// HTTP authentication for the target; safer as PELORUS_BASIC_AUTH
    #[arg(long, global = true, value_name = "USER:PASSWORD", help_heading = "Signing in", hide_short_help = true)]
    #[expect(clippy::doc_markdown, reason = "help texts are not Markdown")]
    pub basic_auth: Option<String>,
    /// A header for requests to the target's origin (repeatable)
    #[arg(long = "header", global = true, value_name = "NAME: VALUE", help_heading = "Signing in")]
    #[arg(hide_short_help = true)]
    pub headers: Vec<String>,

    /// openai/…, anthropic/…, gemini/…, openrouter/… or ollama/…; with none, no model is called
    #[arg(long, global = true, value_name = "NAME", help_heading = "Model")]
    pub model: Option<String>,
    /// Send the model's name to this OpenAI-compatible base (…/v1)
    #[arg(long, global = true, value_name = "URL", help_heading = "Model")]
    pub model_url: Option<String>,
    /// Constrain replies to a JSON schema in place of tools, for small local models
    #[arg(long, global = true, help_heading = "Model", hide_short_help = true)]
    pub model_schema: bool,
    /// How long one request to the model may take [default: 120]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Model", hide_short_help = true)]
    pub model_timeout: Option<Seconds>,
    /// The size of one prompt [default: 4000]
    #[arg(long, global = true, value_name = "N", help_heading = "Model", hide_short_help = true)]
    pub prompt_tokens: Option<NonZeroUsize>,
    /// Another host that the model may open (repeatable)
    #[arg(long = "allow-host", global = true, value_name = "HOST", value_delimiter = ',', help_heading = "Model")]
    #[arg(hide_short_help = true)]
    pub allow_hosts: Vec<String>,
    /// A file or folder that the model or an MCP caller may upload (repeatable)
    #[arg(long = "allow-file", global = true, value_name = "PATH", help_heading = "Model", hide_short_help = true)]
    pub allow_files: Vec<PathBuf>,

    /// How long one URL, task or command may take [default: 30, or 300 with a model]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits")]
    pub timeout: Option<Seconds>,
    /// How many steps one URL or task may take [default: 50]
    #[arg(long, global = true, value_name = "N", help_heading = "Limits")]
    pub max_steps: Option<NonZeroU32>,
    /// How many tokens one URL or task may spend
    #[arg(long, global = true, value_name = "N", help_heading = "Limits", hide_short_help = true)]
    pub token_limit: Option<u64>,
    /// How many URLs are probed at once [default: 4]
    #[arg(long, global = true, value_name = "N", help_heading = "Limits")]
    pub jobs: Option<NonZeroUsize>,
    /// How long to wait for a server that is still starting
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits")]
    pub wait_up: Option<Seconds>,
    /// End a kept-open browser that has had no command for this long; 0 never does [default: 1800]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits", hide_short_help = true)]
    pub idle_timeout: Option<Seconds>,

    /// Show the browser's window
    #[arg(long, alias = "show", short = 's', global = true, help_heading = "Browser")]
    pub headed: bool,
    /// Show no window, whatever the configuration says
    #[arg(long, global = true, conflicts_with = "headed", help_heading = "Browser", hide_short_help = true)]
    #[serde(skip)]
    pub headless: bool,
    /// The browser's program [default: found on the machine]
    #[arg(long, global = true, value_name = "PATH", help_heading = "Browser", hide_short_help = true)]
    pub browser: Option<PathBuf>,
    /// Use a running browser at this debugging address, and leave it running
    #[arg(long, global = true, value_name = "URL", help_heading = "Browser")]
    pub cdp_url: Option<Address>,
    /// Borrow a browser from a Selenium Grid or WebDriver server
    #[arg(long, global = true, value_name = "URL", conflicts_with = "cdp_url", help_heading = "Browser")]
    #[arg(hide_short_help = true)]
    pub grid: Option<Address>,
    /// Send the browser's requests through this proxy
    #[arg(long, global = true, value_name = "URL", help_heading = "Browser", hide_short_help = true)]
    pub proxy: Option<Address>,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, global = true, value_name = "FILE", help_heading = "Browser", hide_short_help = true)]
    pub ca_file: Option<PathBuf>,
    /// Where downloads are saved [default: .pelorus/downloads]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Browser", hide_short_help = true)]
    pub downloads: Option<PathBuf>,

    #[arg(skip)]
    pub snapshot: Option<SnapshotOptions>,
}

impl Options {
    /// These options, with `lower` filling in what they leave unset.
    pub fn over(self, mut lower: Self) -> Self {
        fn list<T>(upper: Vec<T>, lower: Vec<T>) -> Vec<T> {
            if upper.is_empty() { lower } else { upper }
        }
        if self.cdp_url.is_some() || self.grid.is_some() {
            (lower.cdp_url, lower.grid) = (None, None);
        }
        Self {
            base_url: self.base_url.or(lower.base_url),
            knowledge: self.knowledge.or(lower.knowledge),
            incognito: self.incognito || lower.incognito,
            session: self.session.or(lower.session),
            secrets: list(self.secrets, lower.secrets),
            trust_hosts: list(self.trust_hosts, lower.trust_hosts),
            basic_auth: self.basic_auth.or(lower.basic_auth),
            headers: list(self.headers, lower.headers),
            model: self.model.or(lower.model),
            model_url: self.model_url.or(lower.model_url),
            model_schema: self.model_schema || lower.model_schema,
            model_timeout: self.model_timeout.or(lower.model_timeout),
            prompt_tokens: self.prompt_tokens.or(lower.prompt_tokens),
            allow_hosts: list(self.allow_hosts, lower.allow_hosts),
            allow_files: list(self.allow_files, lower.allow_files),
            timeout: self.timeout.or(lower.timeout),
            max_steps: self.max_steps.or(lower.max_steps),
            token_limit: self.token_limit.or(lower.token_limit),
            jobs: self.jobs.or(lower.jobs),
            wait_up: self.wait_up.or(lower.wait_up),
            idle_timeout: self.idle_timeout.or(lower.idle_timeout),
            headed: self.headed || (lower.headed && !self.headless),
            headless: self.headless,
            browser: self.browser.or(lower.browser),
            cdp_url: self.cdp_url.or(lower.cdp_url),
            grid: self.grid.or(lower.grid),
            proxy: self.proxy.or(lower.proxy),
            ca_file: self.ca_file.or(lower.ca_file),
            downloads: self.downloads.or(lower.downloads),
            snapshot: self.snapshot.or(lower.snapshot),
        }
    }

    /// Which of the settings that could run a program, or send secrets or files elsewhere, are set.
    pub fn sensitive(&self) -> Vec<&'static str> {
        let leaves_folder = |path: &Option<PathBuf>| path.as_deref().is_some_and(|path| !stays_in_folder(path));
        let all = [
            ("browser", self.browser.is_some()),
            ("cdp_url", self.cdp_url.is_some()),
            ("grid", self.grid.is_some()),
            ("proxy", self.proxy.is_some()),
            ("ca_file", self.ca_file.is_some()),
            ("model_url", self.model_url.is_some()),
            ("secrets", !self.secrets.is_empty()),
            ("trust_hosts", !self.trust_hosts.is_empty()),
            ("allow_hosts", !self.allow_hosts.is_empty()),
            ("allow_files", !self.allow_files.is_empty()),
            ("a session outside the folder", leaves_folder(&self.session)),
            ("knowledge outside the folder", leaves_folder(&self.knowledge)),
            ("downloads outside the folder", leaves_folder(&self.downloads)),
        ];
        all.into_iter().filter_map(|(what, is_set)| is_set.then_some(what)).collect()
    }

    /// Makes the paths of a file's options relative to that file's folder.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        // A bare program name is looked up on PATH.
        let browser = self.browser.as_mut().filter(|program| program.components().count() > 1);
        let single = [&mut self.session, &mut self.knowledge, &mut self.ca_file, &mut self.downloads];
        for path in single.into_iter().flatten().chain(browser).chain(&mut self.allow_files) {
            *path = folder.join(&path);
        }
        self
    }
}

/// Whether the path leads to a place under the working folder, by whatever links it has.
fn stays_in_folder(path: &Path) -> bool {
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    let real = |path: &Path| path.canonicalize().ok();
    is_plain && real(nearest).zip(real(Path::new("."))).is_some_and(|(place, folder)| place.starts_with(folder))
}
