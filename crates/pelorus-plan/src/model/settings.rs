//! Turns a model's name, and the user's variables, into the addresses and keys to use.

use std::{collections::BTreeMap, time::Duration};

use genai::adapter::AdapterKind;
use pelorus_core::{Code, PlanError, Remedy, Term, parse_address};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{Endpoint, chat::Chat, compatible::Compatible, hosted::Hosted, ollama::Ollama, price::Price};

/// The variables that may hold a key.
pub const KEY_VARIABLES: &[&str] = &[
    OWN_KEY,
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "OPENROUTER_API_KEY",
    "OLLAMA_API_KEY",
    JEV_KEY,
];

/// The variables that say where requests go. A file that was merely found must not set them.
pub const ADDRESS_VARIABLES: &[&str] = &[
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "GEMINI_BASE_URL",
    "OPENROUTER_BASE_URL",
    "OLLAMA_HOST",
    JEV_ADDRESS,
    JEV_VERSION,
];

const OWN_KEY: &str = "PELORUS_MODEL_KEY";
const JEV_KEY: &str = "TYPESAFE_API_KEY";
const JEV_ADDRESS: &str = "TYPESAFE_BASE_URL";
const JEV_VERSION: &str = "TYPESAFE_MODEL";
const JEV_TIMEOUT: Duration = Duration::from_secs(8);
const OLLAMA_PORT: u16 = 11434;

/// The instructions and tools take most of this, so a smaller prompt would show no page.
pub(super) const SMALLEST_PROMPT: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Api {
    Genai(AdapterKind),
    /// Spoken directly, since genai changes its models' names.
    OpenRouter,
    /// Spoken directly, since genai can't turn off its silent truncation.
    Ollama,
}

struct Provider {
    prefix: &'static str,
    api: Api,
    keys: &'static [&'static str],
    address_variable: &'static str,
    address: &'static str,
    /// What the provider's own SDK adds to the address.
    path: &'static str,
}

const PROVIDERS: [Provider; 5] = [
    Provider {
        prefix: "openai/",
        api: Api::Genai(AdapterKind::OpenAIResp),
        keys: &["OPENAI_API_KEY"],
        address_variable: "OPENAI_BASE_URL",
        address: "https://api.openai.com/v1",
        path: "",
    },
    Provider {
        prefix: "anthropic/",
        api: Api::Genai(AdapterKind::Anthropic),
        keys: &["ANTHROPIC_API_KEY"],
        address_variable: "ANTHROPIC_BASE_URL",
        address: "https://api.anthropic.com",
        path: "v1/",
    },
    Provider {
        prefix: "gemini/",
        api: Api::Genai(AdapterKind::Gemini),
        keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        address_variable: "GEMINI_BASE_URL",
        address: "https://generativelanguage.googleapis.com",
        path: "v1beta/",
    },
    Provider {
        prefix: "openrouter/",
        api: Api::OpenRouter,
        keys: &["OPENROUTER_API_KEY"],
        address_variable: "OPENROUTER_BASE_URL",
        address: "https://openrouter.ai/api/v1",
        path: "chat/completions",
    },
    Provider {
        prefix: "ollama/",
        api: Api::Ollama,
        keys: &["OLLAMA_API_KEY"],
        address_variable: "OLLAMA_HOST",
        address: "localhost",
        path: "api/chat",
    },
];

/// Which model to ask, and how.
#[derive(Clone, Debug)]
pub struct ModelSettings {
    /// Such as `anthropic/claude-haiku-5-5`, perhaps after `jev:`. With `url`, any name that the server knows.
    pub name: String,
    /// The base of an OpenAI-compatible server.
    pub url: Option<String>,
    /// The values of [`KEY_VARIABLES`] and [`ADDRESS_VARIABLES`].
    pub variables: BTreeMap<String, SecretString>,
    /// Constrain replies to a JSON Schema with the page's refs, in place of offering tools.
    pub reply_schema: bool,
    /// The most tokens in the prompt for one decision. Unset, it follows the provider.
    pub prompt_tokens: Option<usize>,
    /// What tokens cost, for a provider that does not say.
    pub price: Option<Price>,
    /// How long one request may take.
    pub timeout: Duration,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            url: None,
            variables: BTreeMap::new(),
            reply_schema: false,
            prompt_tokens: None,
            price: None,
            timeout: Duration::from_mins(2),
        }
    }
}

impl ModelSettings {
    /// The default budget for one decision of a hosted provider's model.
    pub const HOSTED_PROMPT: usize = 24_000;
    /// The default for a model on the user's own server, which reads slowly and has a small window.
    pub const LOCAL_PROMPT: usize = 4000;

    /// The language model's name, without `jev:`.
    pub(super) fn llm_name(&self) -> &str {
        let name = self.name.trim();
        name.strip_prefix("jev:").unwrap_or(name)
    }

    /// The provider that the name starts with, and the rest of the name.
    fn provider(&self) -> Option<(&'static Provider, &str)> {
        PROVIDERS.iter().find_map(|provider| Some((provider, self.llm_name().strip_prefix(provider.prefix)?)))
    }

    pub(super) fn budget(&self) -> Result<usize, PlanError> {
        let is_hosted = self.url.is_none() && self.provider().is_some_and(|(provider, _)| provider.api != Api::Ollama);
        match self.prompt_tokens {
            Some(..SMALLEST_PROMPT) => Err(invalid(format!("a prompt needs at least {SMALLEST_PROMPT} tokens"))
                .with_remedy(Remedy::Raise(Term::PromptTokens))),
            Some(tokens) => Ok(tokens),
            None => Ok(if is_hosted { Self::HOSTED_PROMPT } else { Self::LOCAL_PROMPT }),
        }
    }

    pub(super) fn chat(&self) -> Result<Box<dyn Chat>, PlanError> {
        let (name, named) = (self.llm_name(), self.provider());
        // A provider's key goes to another server only if the model's name asks for that provider.
        let keys = named.map_or(&[][..], |(provider, _)| provider.keys);
        let key = [OWN_KEY].iter().chain(keys).find_map(|variable| self.variable(variable));

        if let Some(base) = &self.url
            && !name.is_empty()
        {
            let url = join(base, "chat/completions", "the model's address");
            let url = url.map_err(|error| error.with_remedy(Remedy::Check(vec![Term::ModelUrl])))?;
            let endpoint = Endpoint::new(url, key, self.timeout);
            return Ok(Box::new(Compatible { endpoint, model: name.to_owned(), is_open_router: false }));
        }
        let Some((provider, model)) = named.filter(|(_, model)| !model.is_empty()) else {
            let message = format!(
                "{:?} names no model; write openai/NAME, anthropic/NAME, gemini/NAME, openrouter/NAME or ollama/NAME, \
                 unless it runs on a server of your own",
                self.name
            );
            return Err(invalid(message).with_remedy(Remedy::set(Term::ModelUrl)));
        };
        if key.is_none() && provider.api != Api::Ollama {
            return Err(no_key(name, &keys.join(" or ")));
        }
        let base = self.variable(provider.address_variable).unwrap_or(provider.address);
        let base = if provider.api == Api::Ollama { &ollama_address(base) } else { base };
        let endpoint = Endpoint::new(join(base, provider.path, provider.address_variable)?, key, self.timeout);
        let model = model.to_owned();
        Ok(match provider.api {
            Api::Genai(adapter) => Box::new(Hosted { endpoint, adapter, model }),
            Api::OpenRouter => Box::new(Compatible { endpoint, model, is_open_router: true }),
            Api::Ollama => Box::new(Ollama { endpoint, model }),
        })
    }

    /// The version of Jev to ask, if the user has chosen one.
    pub(super) fn jev_version(&self) -> Option<String> {
        self.variable(JEV_VERSION).map(str::to_owned)
    }

    /// Where Jev is, if the name asks for it.
    pub(super) fn jev(&self) -> Result<Option<Endpoint>, PlanError> {
        if self.llm_name() == self.name.trim() {
            return Ok(None);
        }
        let (key, address) = (self.variable(JEV_KEY), self.variable(JEV_ADDRESS));
        if key.is_none() && address.is_none() {
            return Err(no_key("Jev", JEV_KEY));
        }
        let url = join(address.unwrap_or("https://api.typesafe.ai"), "v1/systemone", JEV_ADDRESS)?;
        Ok(Some(Endpoint::new(url, key, JEV_TIMEOUT.min(self.timeout))))
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|value| value.expose_secret().trim()).filter(|value| !value.is_empty())
    }
}

/// Reads `OLLAMA_HOST` as Ollama's own clients do.
fn ollama_address(written: &str) -> String {
    if written.contains("://") {
        return written.to_owned();
    }
    let (host, path) = written.split_once('/').unwrap_or((written, ""));
    match host {
        "ollama.com" => format!("https://{written}"),
        _ if host.starts_with(':') => format!("http://127.0.0.1{written}"),
        _ if host.contains(':') && !host.ends_with(']') => format!("http://{written}"),
        _ => format!("http://{host}:{OLLAMA_PORT}/{path}"),
    }
}

/// `path` under `base`, which `source` set. A base may end in that path already, and keeps its query.
fn join(base: &str, path: &str, source: &str) -> Result<Url, PlanError> {
    let url = parse_address(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| invalid(format!("{source} is not an http or https address")))?;
    let start = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    url.set_path(&format!("{start}/{path}"));
    Ok(url)
}

fn invalid(message: String) -> PlanError {
    PlanError::new(Code::ModelSettings, message)
}

fn no_key(model: &str, variable: &str) -> PlanError {
    PlanError::new(Code::ModelKey, format!("{model} needs a key; set {variable}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollamas_host_means_what_it_does_to_ollama() {
        for (written, address) in [
            ("ollama.com", "https://ollama.com/api/chat"),
            (":11500", "http://127.0.0.1:11500/api/chat"),
            ("gpu.example.test", "http://gpu.example.test:11434/api/chat"),
            ("gpu.example.test:443/llm", "http://gpu.example.test:443/llm/api/chat"),
            ("[::1]", "http://[::1]:11434/api/chat"),
            ("https://gpu.example.test", "https://gpu.example.test/api/chat"),
        ] {
            assert_eq!(join(&ollama_address(written), "api/chat", "").unwrap().as_str(), address);
        }
    }

    #[test]
    fn the_budget_follows_the_provider() {
        for (name, url, budget) in [
            ("anthropic/x", None, 24_000),
            ("jev:openrouter/maker/x", None, 24_000),
            ("ollama/x", None, 4000),
            ("openai/x", Some("http://localhost:8080/v1".to_owned()), 4000),
        ] {
            assert_eq!(ModelSettings { name: name.to_owned(), url, ..ModelSettings::default() }.budget(), Ok(budget));
        }
    }
}
