//! Everything that a job can be told, already resolved from flags, variables and files.

use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf, time::Duration};

use pelorus_aria::SnapshotOptions;
use pelorus_browser::BrowserOptions;
use pelorus_core::Emulation;
use pelorus_navigator::KnowledgeSources;
use pelorus_plan::ModelSettings;
use secrecy::SecretString;
use url::Url;

/// The settings of a job. The library reads no variable or configuration file by itself.
#[derive(Clone)]
pub struct Settings {
    /// Which browser to use, and how to start it.
    pub browser: BrowserOptions,
    /// A Selenium Grid or WebDriver server to borrow the browser from, in place of starting one.
    pub grid: Option<Url>,
    /// How many of the grid's browsers a list spreads over. Unset, it is those that are free, up to `jobs`.
    pub grid_sessions: Option<NonZeroUsize>,
    /// Running browsers that a list spreads over, besides the one at [`BrowserOptions::cdp_url`].
    pub more_cdp_urls: Vec<Url>,
    /// How pages are read around each action.
    pub snapshot: SnapshotOptions,
    /// The model to ask when no embedded planner decides. Without one, none is called.
    pub model: Option<ModelSettings>,
    /// Where the user's notes on the site are.
    pub knowledge: KnowledgeSources,
    /// What a path such as `/admin` is resolved against.
    pub base_url: Option<Url>,

    /// A URL on the site that the credentials belong to. Unset, it is the job's first URL.
    pub home: Option<Url>,
    /// `{{username}}`.
    pub username: Option<String>,
    /// `{{password}}`.
    pub password: Option<SecretString>,
    /// The base32 key or `otpauth:` URL from which `{{totp}}` is computed.
    pub totp_secret: Option<SecretString>,
    /// Other values that a planner may type as `{{NAME}}`.
    pub secrets: BTreeMap<String, SecretString>,
    /// Shell commands by the name of a secret, which may be `username`, `password` or `totp`. Each is run when its
    /// secret is first needed, and the first line that it prints is the value.
    pub secret_commands: BTreeMap<String, String>,
    /// A text in the caption of the provider or method to log in with, where a page has several.
    pub via: Option<String>,
    /// Where mailed codes and links arrive: `imaps://USER:PASSWORD@HOST/FOLDER`, or the address of Mailpit.
    pub inbox: Option<Url>,
    /// The user name and password for HTTP authentication. Unset, the two above answer a challenge.
    pub basic_auth: Option<(String, SecretString)>,
    /// Headers for the requests to the credentials' origin.
    pub headers: Vec<(String, SecretString)>,
    /// The session file: loaded if it exists, and written once a target is reached.
    pub session: Option<PathBuf>,

    /// Hosts besides the target where secrets may be typed, on any port.
    pub trust_hosts: Vec<String>,
    /// Hosts besides the target and the trusted ones that a planner may open.
    pub allow_hosts: Vec<String>,
    /// Files, and folders of files, that a planner may upload, besides those that its task names.
    pub allow_files: Vec<PathBuf>,
    /// Where downloads are saved. Unset, they are refused.
    pub downloads: Option<PathBuf>,
    /// How many bytes one browser may download in all.
    pub download_limit: u64,
    /// Whether an agent may run script, and mock a body, although there are secrets or logins that a script could take.
    pub allow_script: bool,

    /// What the browser emulates from its start.
    pub emulation: Emulation,
    /// A file that gets every request as HAR, with secrets masked.
    pub har: Option<PathBuf>,

    /// Texts that the page must show at the end.
    pub expect_text: Vec<String>,
    /// A glob that the final URL must match, in place of the target.
    pub expect_url: Option<String>,
    /// Texts that the page must not show at the end.
    pub reject_text: Vec<String>,
    /// Globs for the addresses or messages of a page's problems that are never fatal.
    pub ignore: Vec<String>,
    /// Whether every problem of the site's own is fatal.
    pub strict: bool,
    /// The recipe file: replayed if it exists, and written after success.
    pub recipe: Option<PathBuf>,

    /// How long one URL or task may take, not counting time spent waiting for the user.
    /// Unset, it is 30 seconds, or 5 minutes with a model.
    pub timeout: Option<Duration>,
    /// How many steps one URL or task may take.
    pub max_steps: u32,
    /// How many tokens one URL or task may spend on models.
    pub token_limit: Option<u64>,
    /// How many URLs are probed at once.
    pub jobs: usize,
    /// How long to keep trying a server that refuses connections or answers 502, 503 or 504.
    pub wait_up: Duration,
}

impl Settings {
    /// The command line's session file where none is named. Writing it also adds it to a `.gitignore` beside it.
    pub const DEFAULT_SESSION: &str = "output/session.json";
    /// The usual [`timeout`](Self::timeout).
    pub const TIMEOUT: Duration = Duration::from_secs(30);
    /// The usual [`timeout`](Self::timeout) with a model.
    pub const TIMEOUT_WITH_MODEL: Duration = Duration::from_mins(5);

    /// The [`timeout`](Self::timeout) where none is set.
    pub fn usual_timeout(has_model: bool) -> Duration {
        if has_model { Self::TIMEOUT_WITH_MODEL } else { Self::TIMEOUT }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            browser: BrowserOptions::default(),
            grid: None,
            grid_sessions: None,
            more_cdp_urls: Vec::new(),
            snapshot: SnapshotOptions::default(),
            model: None,
            knowledge: KnowledgeSources::default(),
            base_url: None,
            home: None,
            username: None,
            password: None,
            totp_secret: None,
            secrets: BTreeMap::new(),
            secret_commands: BTreeMap::new(),
            via: None,
            inbox: None,
            basic_auth: None,
            headers: Vec::new(),
            session: None,
            trust_hosts: Vec::new(),
            allow_hosts: Vec::new(),
            allow_files: Vec::new(),
            downloads: None,
            download_limit: 1_000_000_000,
            allow_script: false,
            emulation: Emulation::default(),
            har: None,
            expect_text: Vec::new(),
            expect_url: None,
            reject_text: Vec::new(),
            ignore: Vec::new(),
            strict: false,
            recipe: None,
            timeout: None,
            max_steps: 200,
            token_limit: None,
            jobs: 4,
            wait_up: Duration::ZERO,
        }
    }
}
