//! Turns a [`Config`] into the library's [`Settings`].

use std::{collections::BTreeMap, num::NonZero, path, time::Duration};

use pelorus::{
    BrowserOptions, KnowledgeSources, ModelSettings, Pelorus, Request, SecretString, Settings, SnapshotOptions,
};
use pelorus_core::{PASSWORD, TOTP, USERNAME, parse_address};
use pelorus_plan::{ADDRESS_VARIABLES, KEY_VARIABLES};
use url::Url;

use super::{Config, ConfigError, environment::PREFIX};
use crate::runs;

impl Config {
    pub fn settings(&self) -> Result<Settings, ConfigError> {
        let base = self.unplanned_settings()?;
        if let Some(folder) = self.options.knowledge.as_ref().filter(|folder| !folder.exists()) {
            return Err(ConfigError::value("knowledge", format!("{} does not exist", folder.display())));
        }
        Ok(Settings { model: self.model()?, knowledge: self.knowledge(base.base_url.as_ref()), ..base })
    }

    /// With no model or knowledge, which a plain click neither needs nor should fail over.
    pub fn unplanned_settings(&self) -> Result<Settings, ConfigError> {
        let options = self.options.clone();
        let defaults = self.browser_settings();
        let secret = |name: &str| self.variable(name).map(SecretString::from);
        let named_secret = |name: String| match secret(&name) {
            Some(value) => Ok((name, value)),
            None if name.contains('=') => Err(ConfigError::value("--secret", "give a variable's name, not its value")),
            None => Err(ConfigError::SecretUnset(name)),
        };
        let timeout = options.timeout.map(|seconds| seconds.0);
        if timeout == Some(Duration::ZERO) {
            return Err(ConfigError::value("--timeout", "give more than 0 seconds"));
        }
        let browsers = options.grid_sessions.filter(|_| options.grid.is_some());
        let browsers = browsers.map_or(1 + defaults.more_cdp_urls.len(), NonZero::get);
        // The browser has a working folder of its own.
        let downloads = path::absolute(options.downloads.unwrap_or_else(runs::downloads_folder)).ok();
        Ok(Settings {
            snapshot: self.snapshot(),
            base_url: self.base_url()?,
            username: self.variable("PELORUS_USERNAME").map(str::to_owned),
            password: secret("PELORUS_PASSWORD"),
            totp_secret: secret("PELORUS_TOTP_SECRET"),
            secrets: options.secrets.into_iter().map(named_secret).collect::<Result<_, _>>()?,
            secret_commands: options
                .secret_commands
                .iter()
                .map(|line| secret_command(line))
                .collect::<Result<_, _>>()?,
            via: options.via,
            inbox: options.inbox.as_deref().map(inbox).transpose()?,
            basic_auth: options.basic_auth.as_deref().map(basic_auth).transpose()?,
            headers: options.headers.iter().map(|line| header(line)).collect::<Result<_, _>>()?,
            session: options.session,
            trust_hosts: options.trust_hosts,
            allow_hosts: options.allow_hosts,
            allow_files: options.allow_files,
            allow_script: options.allow_script,
            emulation: self.options.emulation(),
            har: options.har,
            ignore: options.ignore,
            strict: options.strict,
            downloads,
            download_limit: options.download_limit.map_or(defaults.download_limit, |mb| mb.saturating_mul(1_000_000)),
            timeout,
            max_steps: options.max_steps.map_or(defaults.max_steps, NonZero::get),
            token_limit: options.token_limit,
            jobs: options.jobs.map_or(defaults.jobs.saturating_mul(browsers), NonZero::get),
            wait_up: options.wait_up.map_or(defaults.wait_up, |seconds| seconds.0),
            ..defaults
        })
    }

    /// Only which browser to use, which no other setting's fault can spoil.
    pub fn browser_settings(&self) -> Settings {
        let options = self.options.clone();
        let mut cdp_urls = options.cdp_url.into_iter().map(|address| address.0);
        let browser = BrowserOptions {
            executable: options.browser.map(|program| program.0),
            headed: options.headed,
            cdp_url: cdp_urls.next(),
            attach: options.attach,
            profile: options.profile,
            proxy: options.proxy.map(|address| address.0),
            ca_file: options.ca_file,
            no_sandbox: options.no_sandbox,
        };
        Settings {
            browser,
            grid: options.grid.map(|address| address.0),
            grid_sessions: options.grid_sessions,
            more_cdp_urls: cdp_urls.collect(),
            ..Settings::default()
        }
    }

    pub fn snapshot(&self) -> SnapshotOptions {
        self.options.snapshot.clone().unwrap_or_default()
    }

    /// How long the request may take.
    pub fn time_limit(&self, request: &Request) -> Duration {
        let usual = Settings::usual_timeout(request.is_planned() && self.options.model.is_some());
        self.options.timeout.map_or(usual, |seconds| seconds.0)
    }

    pub fn model(&self) -> Result<Option<ModelSettings>, ConfigError> {
        let options = &self.options;
        let Some(name) = options.model.clone() else {
            return match options.model_url {
                Some(_) => Err(ConfigError::value("--model-url", "name the model too, with --model")),
                None => Ok(None),
            };
        };
        for name in ADDRESS_VARIABLES.iter().filter(|name| self.variable(name) != self.trusted.get(name)) {
            tracing::warn!("{name} in .env is not used; if you trust the file, name it with `--env-file .env`");
        }
        let keys = KEY_VARIABLES.iter().map(|name| (name, self.variable(name)));
        let addresses = ADDRESS_VARIABLES.iter().map(|name| (name, self.trusted.get(name)));
        let defaults = ModelSettings::default();
        Ok(Some(ModelSettings {
            name,
            url: options.model_url.clone(),
            variables: keys
                .chain(addresses)
                .filter_map(|(name, value)| Some(((*name).to_owned(), value?.into())))
                .collect(),
            reply_schema: options.model_schema,
            prompt_tokens: options.prompt_tokens.map(NonZero::get),
            price: options.model_price,
            timeout: options.model_timeout.map_or(defaults.timeout, |seconds| seconds.0),
        }))
    }

    fn base_url(&self) -> Result<Option<Url>, ConfigError> {
        let text = self.options.base_url.as_deref().or_else(|| self.variable("EXPLORBOT_URL"));
        let resolve = |text| Pelorus::new(Settings::default())?.resolve(text);
        text.map(resolve).transpose().map_err(|error| ConfigError::value("base_url", error.to_string()))
    }

    fn knowledge(&self, base_url: Option<&Url>) -> KnowledgeSources {
        let readable = self.trusted.0.iter().filter(|(name, _)| name.starts_with(PREFIX)).chain(&self.dotenv.0);
        let base = base_url.map(|url| url.as_str().trim_end_matches('/').to_owned());
        // explorbot's files know the base URL by the last two names.
        let names = ["base_url", "web.url", "playwright.url"].map(str::to_owned);
        let mut config: BTreeMap<_, _> = self.scalars.clone();
        config.extend(names.into_iter().zip(base.into_iter().cycle()));
        KnowledgeSources {
            folder: Some(self.options.knowledge.clone().unwrap_or_else(|| "knowledge".into())),
            files: self.trusted.get("EXPLORBOT_KNOWLEDGE_FILE").map(Into::into).into_iter().collect(),
            text: self.variable("EXPLORBOT_KNOWLEDGE").map(str::to_owned),
            variables: readable.map(|(name, value)| (name.clone(), value.as_str().into())).collect(),
            config,
        }
    }
}

fn secret_command(line: &str) -> Result<(String, String), ConfigError> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    match line.split_once('=').map(|(name, command)| (name.trim(), command.trim())) {
        Some((name, command)) if is_name(name) && !command.is_empty() => {
            let credential = [USERNAME, PASSWORD, TOTP].into_iter().find(|known| known.eq_ignore_ascii_case(name));
            Ok((credential.unwrap_or(name).to_owned(), command.to_owned()))
        }
        _ => Err(ConfigError::value("--secret-command", "write it as NAME=COMMAND, such as 'password=pass show app'")),
    }
}

/// The error does not quote the address, which may hold a password.
fn inbox(text: &str) -> Result<Url, ConfigError> {
    let advice = "write it as imaps://USER:PASSWORD@HOST, with any / ? # in the password percent-encoded, or as http://HOST:PORT";
    let text = text.trim();
    let url = if text.contains("://") { Url::parse(text) } else { parse_address(text) };
    url.map_err(|_| ConfigError::value("--inbox", advice))
}

fn basic_auth(text: &str) -> Result<(String, SecretString), ConfigError> {
    let parts = text.split_once(':').map(|(user, password)| (user.to_owned(), password.into()));
    parts.ok_or_else(|| ConfigError::value("--basic-auth", "write it as USER:PASSWORD"))
}

fn header(line: &str) -> Result<(String, SecretString), ConfigError> {
    let (name, value) = line.split_once(':').unwrap_or_default();
    let (name, value) = (name.trim(), value.trim());
    if reqwest::header::HeaderName::try_from(name).is_err() || value.contains(char::is_control) {
        return Err(ConfigError::value("--header", "write it on one line as 'Name: value'"));
    }
    Ok((name.to_owned(), value.into()))
}
