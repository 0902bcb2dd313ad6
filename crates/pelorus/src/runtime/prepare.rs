//! Checks the settings, and builds from them what every job needs.

use base64::{Engine, prelude::BASE64_STANDARD};
use pelorus_core::{PASSWORD, Scope, USERNAME, Vault};
use pelorus_navigator::{Bounds, HealthRules, Knowledge, Limits, LoginRules, Rules, UrlPattern};
use pelorus_plan::{KEY_VARIABLES, Model};
use secrecy::{ExposeSecret, SecretString};

use super::secret_command::SecretCommand;
use crate::{Error, Settings, inbox};

/// Shorter values of headers and keys are taken for labels, such as `staging` or `none`.
const SHORTEST_TOKEN: usize = 8;

pub(super) struct Prepared {
    pub settings: Settings,
    pub secrets: Vault,
    pub scope: Scope,
    pub rules: Rules,
    pub model: Option<Model>,
}

impl Prepared {
    pub fn new(mut settings: Settings) -> Result<Self, Error> {
        // CI sets a variable that has no value to nothing, and an empty password must never be submitted.
        settings.username.take_if(|name| name.is_empty());
        settings.via.take_if(|via| via.trim().is_empty());
        for secret in [&mut settings.password, &mut settings.totp_secret] {
            secret.take_if(|secret| secret.expose_secret().is_empty());
        }
        settings.knowledge.variables.extend(settings.secrets.clone());
        let scope = Scope::of_hosts(&settings.trust_hosts)?;
        let secrets = secrets_of(&settings)?;
        let has_credentials = secrets.has(USERNAME) || secrets.has(PASSWORD);
        let inbox =
            settings.inbox.as_ref().map(|url| inbox::at(url, settings.browser.ca_file.as_deref())).transpose()?;
        let rules = Rules {
            knowledge: Knowledge::load(&settings.knowledge, &secrets)?,
            expect_text: settings.expect_text.clone(),
            expect_url: settings.expect_url.as_deref().map(UrlPattern::new).transpose()?,
            wants_in: has_credentials || settings.via.is_some() || settings.session.is_some(),
            has_session: settings.session.as_ref().is_some_and(|path| path.exists()),
            login: LoginRules { via: settings.via.clone(), inbox },
            health: HealthRules::new(&settings.ignore, settings.strict, settings.reject_text.clone()),
            limits: Limits {
                timeout: settings.timeout.unwrap_or(Settings::usual_timeout(settings.model.is_some())),
                steps: settings.max_steps,
                tokens: settings.token_limit,
                wait_up: settings.wait_up,
            },
            bounds: Bounds {
                hosts: Scope::of_hosts(settings.trust_hosts.iter().chain(&settings.allow_hosts))?,
                files: settings.allow_files.clone(),
            },
        };
        let model = settings.model.as_ref().map(Model::new).transpose()?;
        Ok(Self { settings, secrets, scope, rules, model })
    }
}

fn secrets_of(settings: &Settings) -> Result<Vault, Error> {
    let secrets = Vault::default();
    let credentials =
        [(USERNAME, settings.username.as_deref().map(SecretString::from)), (PASSWORD, settings.password.clone())];
    let named = settings.secrets.iter().map(|(name, value)| (name.as_str(), value.clone()));
    for (name, value) in credentials.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(named) {
        secrets.insert(name, value);
    }
    if let Some(key) = &settings.totp_secret {
        secrets.set_totp_key(key)?;
    }
    for (name, command) in &settings.secret_commands {
        secrets.insert_source(name, SecretCommand(command.clone()));
    }
    if let Some((name, password)) = &settings.basic_auth {
        secrets.hide("basic_auth", password.expose_secret());
        secrets.hide("basic_auth", &BASE64_STANDARD.encode(format!("{name}:{}", password.expose_secret())));
    }
    for url in [&settings.browser.proxy, &settings.browser.cdp_url, &settings.grid, &settings.base_url, &settings.inbox]
        .into_iter()
        .flatten()
        .chain(&settings.more_cdp_urls)
    {
        secrets.note_address(url);
    }
    // Of `Bearer abc`, the token may come back alone.
    let headers = settings
        .headers
        .iter()
        .filter_map(|(_, value)| Some(("header", value.expose_secret().split(' ').next_back()?)));
    let variables = settings.model.iter().flat_map(|model| &model.variables);
    let keys = variables
        .filter(|(name, _)| KEY_VARIABLES.contains(&name.as_str()))
        .map(|(_, key)| ("model_key", key.expose_secret()));
    for (label, token) in headers.chain(keys).filter(|(_, token)| token.len() >= SHORTEST_TOKEN) {
        secrets.hide(label, token);
    }
    Ok(secrets)
}
