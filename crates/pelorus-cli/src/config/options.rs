//! The settings. Each is at once a flag, a key of `pelorus.toml` and, if it takes a value, a `PELORUS_` variable.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    path::{Path, PathBuf},
};

use clap::Args;
use pelorus::{ColorScheme, Device, Emulation, Settings, SnapshotOptions, Viewport};
use pelorus_plan::Price;

use super::{
    declare::{ANY_FILE, Field, NAMED_FILE, Properties, declare_options, stays_in_folder},
    values::{Address, Program, Seconds, one_or_many},
};

declare_options! {
    /// What a path such as /admin is resolved against
    #[arg(long, global = true, value_name = "URL", hide_short_help = true)]
    base_url: Option<String> = ANY_FILE,
    /// The folder of notes for the model [default: knowledge]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    knowledge: Option<PathBuf> = ANY_FILE,
    /// Leave no run log or shell history
    #[arg(long, global = true, hide_short_help = true)]
    incognito: bool = ANY_FILE,

    /// Load this session if it exists, and write it once a target is reached [without FILE: output/session.json]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Logging in")]
    #[arg(num_args = 0..=1, default_missing_value = Settings::DEFAULT_SESSION)]
    session: Option<PathBuf> = ANY_FILE,
    /// Let planners type the variable NAME as {{NAME}} (repeatable)
    #[arg(long = "secret", global = true, value_name = "NAME", value_delimiter = ',', help_heading = "Logging in")]
    secrets: Vec<String> = NAMED_FILE,
    /// Another host where secrets may be typed, such as a login provider (repeatable)
    #[arg(long = "trust-host", global = true, value_name = "HOST", value_delimiter = ',', help_heading = "Logging in")]
    trust_hosts: Vec<String> = NAMED_FILE,
    /// Take a secret from a command's output; NAME may be username, password or totp (repeatable)
    #[arg(long = "secret-command", global = true, value_name = "NAME=COMMAND", help_heading = "Logging in")]
    secret_commands: Vec<String> = NAMED_FILE.private(),
    /// Which of several providers or methods to take, by a part of its caption
    #[arg(long, global = true, value_name = "TEXT", help_heading = "Logging in")]
    via: Option<String> = ANY_FILE,
    /// Where mailed codes and links arrive: imaps://… or Mailpit's http://…; safer as PELORUS_INBOX
    #[arg(long, global = true, value_name = "URL", help_heading = "Logging in")]
    #[expect(clippy::doc_markdown, reason = "help texts are not Markdown")]
    inbox: Option<String> = NAMED_FILE.private(),
    /// HTTP authentication for the target; safer as PELORUS_BASIC_AUTH
    #[arg(long, global = true, value_name = "USER:PASSWORD", help_heading = "Logging in", hide_short_help = true)]
    #[expect(clippy::doc_markdown, reason = "help texts are not Markdown")]
    basic_auth: Option<String> = ANY_FILE.private().fixed_at_start(),
    /// A header for requests to the target's origin (repeatable)
    #[arg(long = "header", global = true, value_name = "NAME: VALUE", help_heading = "Logging in")]
    #[arg(hide_short_help = true)]
    headers: Vec<String> = ANY_FILE.private().fixed_at_start(),

    /// openai/…, anthropic/…, gemini/…, openrouter/… or ollama/…; with none, no model is called
    #[arg(long, global = true, value_name = "NAME", help_heading = "Model")]
    model: Option<String> = ANY_FILE,
    /// Send the model's name to this OpenAI-compatible base (…/v1)
    #[arg(long, global = true, value_name = "URL", help_heading = "Model")]
    model_url: Option<String> = NAMED_FILE.private(),
    /// Constrain replies to a JSON schema in place of tools, for small local models
    #[arg(long, global = true, help_heading = "Model", hide_short_help = true)]
    model_schema: bool = ANY_FILE,
    /// How long one request to the model may take [default: 120]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Model", hide_short_help = true)]
    model_timeout: Option<Seconds> = ANY_FILE,
    /// Dollars for a million input and output tokens, such as 0.25/2, to show what a run costs
    #[arg(long, global = true, value_name = "IN/OUT", help_heading = "Model", hide_short_help = true)]
    model_price: Option<Price> = ANY_FILE,
    /// The size of one prompt [default: 24000, or 4000 for Ollama and --model-url]
    #[arg(long, global = true, value_name = "N", help_heading = "Model", hide_short_help = true)]
    prompt_tokens: Option<NonZeroUsize> = ANY_FILE,
    /// Another host that the model may open (repeatable)
    #[arg(long = "allow-host", global = true, value_name = "HOST", value_delimiter = ',', help_heading = "Model")]
    #[arg(hide_short_help = true)]
    allow_hosts: Vec<String> = NAMED_FILE,
    /// A file or folder that the model or an MCP caller may upload (repeatable)
    #[arg(long = "allow-file", global = true, value_name = "PATH", help_heading = "Model", hide_short_help = true)]
    allow_files: Vec<PathBuf> = NAMED_FILE,
    /// Let an MCP caller run script and mock bodies, although there are secrets or logins
    #[arg(long, global = true, help_heading = "Model", hide_short_help = true)]
    allow_script: bool = NAMED_FILE,

    /// A page's problem whose address or message matches is never fatal (repeatable)
    #[arg(long, global = true, value_name = "GLOB", help_heading = "Verdicts")]
    ignore: Vec<String> = ANY_FILE,
    /// Fail a page for any problem of the site's own, such as a console error or a missing image
    #[arg(long, global = true, help_heading = "Verdicts")]
    strict: bool = ANY_FILE,

    /// How long one URL, task or command may take [default: 30, or 300 with a model]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits")]
    timeout: Option<Seconds> = ANY_FILE,
    /// How many steps one URL or task may take [default: 200]
    #[arg(long, global = true, value_name = "N", help_heading = "Limits")]
    max_steps: Option<NonZeroU32> = ANY_FILE,
    /// How many tokens one URL or task may spend
    #[arg(long, global = true, value_name = "N", help_heading = "Limits", hide_short_help = true)]
    token_limit: Option<u64> = ANY_FILE,
    /// How many URLs are probed at once [default: 4, or 4 for each of several browsers]
    #[arg(long, global = true, value_name = "N", help_heading = "Limits")]
    jobs: Option<NonZeroUsize> = ANY_FILE,
    /// How long to wait for a server that is still starting
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits")]
    wait_up: Option<Seconds> = ANY_FILE,
    /// End a kept-open browser that has had no command for this long; 0 never does [default: 1800]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits", hide_short_help = true)]
    idle_timeout: Option<Seconds> = ANY_FILE,

    /// The viewport in CSS pixels, such as 390x844
    #[arg(long, global = true, value_name = "WxH", help_heading = "Emulation", hide_short_help = true)]
    viewport: Option<Viewport> = ANY_FILE,
    /// A phone or tablet with touch, such as 'iPhone 15', 'Pixel 8' or iPad
    #[arg(long, global = true, value_name = "NAME", help_heading = "Emulation", hide_short_help = true)]
    device: Option<Device> = ANY_FILE,
    /// dark or light
    #[arg(long, global = true, value_name = "SCHEME", help_heading = "Emulation", hide_short_help = true)]
    color_scheme: Option<ColorScheme> = ANY_FILE,
    /// A language tag, such as de-DE
    #[arg(long, global = true, value_name = "TAG", help_heading = "Emulation", hide_short_help = true)]
    locale: Option<String> = ANY_FILE,
    /// A time zone, such as Asia/Tokyo
    #[arg(long, global = true, value_name = "ZONE", help_heading = "Emulation", hide_short_help = true)]
    timezone: Option<String> = ANY_FILE,
    /// Fail every request
    #[arg(long, global = true, help_heading = "Emulation", hide_short_help = true)]
    offline: bool = ANY_FILE,

    /// Show the browser's window
    #[arg(long, alias = "show", short = 's', global = true, help_heading = "Browser")]
    headed: bool = ANY_FILE.fixed_at_start(),
    /// Show no window, whatever the configuration says
    #[arg(long, global = true, conflicts_with = "headed", help_heading = "Browser", hide_short_help = true)]
    #[serde(skip)]
    headless: bool = ANY_FILE,
    /// The browser's program [default: found on the machine]
    #[arg(long, global = true, value_name = "PATH", help_heading = "Browser", hide_short_help = true)]
    browser: Option<Program> = NAMED_FILE.fixed_at_start(),
    /// Use a running browser at this debugging address, and leave it running; a list spreads over several (repeatable)
    #[arg(long, global = true, value_name = "URL", help_heading = "Browser")]
    #[serde(deserialize_with = "one_or_many")]
    cdp_url: Vec<Address> = NAMED_FILE.private().fixed_at_start(),
    /// Work in a tab of your own running Chrome, with its logins, once you allow that in its prompt
    #[arg(long, global = true, conflicts_with_all = ["cdp_url", "grid"], help_heading = "Browser", hide_short_help = true)]
    attach: bool = NAMED_FILE.fixed_at_start(),
    /// Keep cookies and storage in this folder between runs
    #[arg(long, global = true, value_name = "DIR", help_heading = "Browser", hide_short_help = true)]
    profile: Option<PathBuf> = NAMED_FILE.fixed_at_start(),
    /// Write every request to this HAR file, with secrets masked
    #[arg(long, global = true, value_name = "FILE", help_heading = "Browser", hide_short_help = true)]
    har: Option<PathBuf> = NAMED_FILE.fixed_at_start(),
    /// Borrow a browser from a Selenium Grid or WebDriver server
    #[arg(long, global = true, value_name = "URL", conflicts_with = "cdp_url", help_heading = "Browser")]
    #[arg(hide_short_help = true)]
    grid: Option<Address> = NAMED_FILE.private().fixed_at_start(),
    /// How many of the grid's browsers a list spreads over [default: those that are free, up to --jobs]
    #[arg(long, global = true, value_name = "N", help_heading = "Browser", hide_short_help = true)]
    grid_sessions: Option<NonZeroUsize> = ANY_FILE,
    /// Send the browser's requests through this proxy
    #[arg(long, global = true, value_name = "URL", help_heading = "Browser", hide_short_help = true)]
    proxy: Option<Address> = NAMED_FILE.private().fixed_at_start(),
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, global = true, value_name = "FILE", help_heading = "Browser", hide_short_help = true)]
    ca_file: Option<PathBuf> = NAMED_FILE.fixed_at_start(),
    /// Turn the browser's sandbox off, on a machine that allows none
    #[arg(long, global = true, help_heading = "Browser", hide_short_help = true)]
    no_sandbox: bool = NAMED_FILE.fixed_at_start(),
    /// Where downloads are saved [default: .pelorus/downloads]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Browser", hide_short_help = true)]
    downloads: Option<PathBuf> = ANY_FILE.fixed_at_start(),
    /// How many megabytes one browser may download in all [default: 1000]
    #[arg(long, global = true, value_name = "MB", help_heading = "Limits", hide_short_help = true)]
    download_limit: Option<u64> = ANY_FILE.fixed_at_start(),

    #[arg(skip)]
    snapshot: Option<SnapshotOptions> = ANY_FILE,
}

impl Options {
    /// These options, with `lower` filling in what they leave unset.
    pub fn over(self, mut lower: Self) -> Self {
        // Each pair is one choice, so a higher source that makes it overrules both halves.
        if self.cdp_url.is_set() || self.grid.is_set() {
            (lower.cdp_url, lower.grid) = Default::default();
        }
        lower.headed &= !self.headless;
        self.or(lower)
    }

    pub fn emulation(&self) -> Emulation {
        let Self { viewport, device, color_scheme, locale, timezone, offline, .. } = self.clone();
        Emulation { viewport, device, color_scheme, locale, timezone, offline: offline.then_some(true) }
    }

    /// What is set here that a file which is merely found may not set.
    pub fn needing_named_file(&self) -> Vec<String> {
        let set = self.changes(&Self::default()).filter(|(_, properties)| properties.needs_named_file);
        let mut options = self.clone();
        let outside = options.paths().into_iter().filter(|(_, path)| !stays_in_folder(path));
        set.map(|(key, _)| (*key).to_owned())
            .chain(outside.map(|(key, _)| format!("{key} outside the folder")))
            .collect()
    }

    /// Whether the setting with this key may hold a password.
    pub fn is_private(key: &str) -> bool {
        Self::ALL.iter().any(|(own, properties)| *own == key && properties.is_private)
    }

    /// Whether any setting that may hold a password is set.
    pub fn has_private(&self) -> bool {
        self.changes(&Self::default()).any(|(_, properties)| properties.is_private)
    }

    /// The first of these flags that a browser which was started with `running` can't obey.
    pub fn needs_restart(&self, running: &Self) -> Option<String> {
        let (key, _) = self.changes(running).find(|(_, properties)| properties.is_fixed_at_start)?;
        let grammar = Self::augment_args(clap::Command::new(""));
        let flag = grammar.get_arguments().find(|flag| flag.get_id() == key).and_then(clap::Arg::get_long);
        Some(format!("--{}", flag.unwrap_or(key)))
    }

    /// Makes the paths of a file's options relative to that file's folder.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        for (_, path) in self.paths() {
            *path = folder.join(&path);
        }
        self
    }
}
