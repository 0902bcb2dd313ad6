//! Turns a model's name, and the user's variables, into the addresses and keys to use.

use std::{collections::BTreeMap, time::Duration};

use genai::adapter::AdapterKind;
use pelorus_core::{Code, PlanError, parse_address};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{Endpoint, chat::Chat, compatible::Compatible, hosted::Hosted, ollama::Ollama};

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

/// The variables that replace a provider's address. A file that was merely found must not set them.
pub const ADDRESS_VARIABLES: &[&str] =
    &["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GEMINI_BASE_URL", "OPENROUTER_BASE_URL", "OLLAMA_HOST", JEV_ADDRESS];

const OWN_KEY: &str = "PELORUS_MODEL_KEY";
const JEV_KEY: &str = "TYPESAFE_API_KEY";
const JEV_ADDRESS: &str = "TYPESAFE_BASE_URL";
const JEV_TIMEOUT: Duration = Duration::from_secs(8);
const OLLAMA_PORT: u16 = 11434;

/// The instructions and tools take most of this, so a smaller prompt would show no page.
pub(super) const SMALLEST_PROMPT: usize = 2000;

struct Provider {
    prefix: &'static str,
    /// `None` for Ollama, whose adapter can't turn off its silent truncation.
    adapter: Option<AdapterKind>,
    keys: &'static [&'static str],
    address_variable: &'static str,
    address: &'static str,
    /// What the provider's own SDK adds to the address.
    path: &'static str,
}

const PROVIDERS: [Provider; 5] = [
    Provider {
        prefix: "openai/",
        adapter: Some(AdapterKind::OpenAIResp),
        keys: &["OPENAI_API_KEY"],
        address_variable: "OPENAI_BASE_URL",
        address: "https://api.openai.com/v1",
        path: "",
    },
    Provider {
        prefix: "anthropic/",
        adapter: Some(AdapterKind::Anthropic),
        keys: &["ANTHROPIC_API_KEY"],
        address_variable: "ANTHROPIC_BASE_URL",
        address: "https://api.anthropic.com",
        path: "v1/",
    },
    Provider {
        prefix: "gemini/",
        adapter: Some(AdapterKind::Gemini),
        keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        address_variable: "GEMINI_BASE_URL",
        address: "https://generativelanguage.googleapis.com",
        path: "v1beta/",
    },
    Provider {
        prefix: "openrouter/",
        adapter: Some(AdapterKind::OpenRouter),
        keys: &["OPENROUTER_API_KEY"],
        address_variable: "OPENROUTER_BASE_URL",
        address: "https://openrouter.ai/api/v1",
        path: "",
    },
    Provider {
        prefix: "ollama/",
        adapter: None,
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
    /// The most tokens in the prompt for one decision.
    pub prompt_tokens: usize,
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
            prompt_tokens: 4000,
            timeout: Duration::from_mins(2),
        }
    }
}

impl ModelSettings {
    /// The language model's name, without `jev:`.
    pub(super) fn llm_name(&self) -> &str {
        let name = self.name.trim();
        name.strip_prefix("jev:").unwrap_or(name)
    }

    pub(super) fn chat(&self) -> Result<Box<dyn Chat>, PlanError> {
        if self.prompt_tokens < SMALLEST_PROMPT {
            return Err(invalid(format!("--prompt-tokens must be at least {SMALLEST_PROMPT}")));
        }
        let name = self.llm_name();
        let named = PROVIDERS.iter().find_map(|provider| Some((provider, name.strip_prefix(provider.prefix)?)));
        // A provider's key goes to another server only if the model's name asks for that provider.
        let keys = named.map_or(&[][..], |(provider, _)| provider.keys);
        let key = [OWN_KEY].iter().chain(keys).find_map(|variable| self.variable(variable));

        if let Some(base) = self.url.as_deref().filter(|_| !name.is_empty()) {
            let base = base.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
            let endpoint = Endpoint::new(join(base, "chat/completions", "--model-url")?, key, self.timeout);
            return Ok(Box::new(Compatible { endpoint, model: name.to_owned() }));
        }
        let Some((provider, model)) = named.filter(|(_, model)| !model.is_empty()) else {
            return Err(invalid(format!(
                "{:?} names no model; write openai/NAME, anthropic/NAME, gemini/NAME, openrouter/NAME or ollama/NAME, \
                 or give a name and --model-url",
                self.name
            )));
        };
        let base = self.variable(provider.address_variable).unwrap_or(provider.address);
        let mut url = join(base, provider.path, provider.address_variable)?;
        let Some(adapter) = provider.adapter else {
            // To Ollama's own clients, a bare host means its usual port, over plain http.
            if !base.contains(':') || base.ends_with(']') {
                _ = url.set_scheme("http").and(url.set_port(Some(OLLAMA_PORT)));
            }
            return Ok(Box::new(Ollama { endpoint: Endpoint::new(url, key, self.timeout), model: model.to_owned() }));
        };
        let key = key.ok_or_else(|| no_key(name, &keys.join(" or ")))?;
        Ok(Box::new(Hosted { endpoint: Endpoint::new(url, Some(key), self.timeout), adapter, model: model.to_owned() }))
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

/// `path` under `base`, which `source` set.
fn join(base: &str, path: &str, source: &str) -> Result<Url, PlanError> {
    let url = parse_address(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| invalid(format!("{source} is not an http or https address")))?;
    url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
    Ok(url)
}

fn invalid(message: String) -> PlanError {
    PlanError::new(Code::ModelSettings, message)
}

fn no_key(model: &str, variable: &str) -> PlanError {
    PlanError::new(Code::ModelKey, format!("{model} needs a key; set {variable}"))
}
