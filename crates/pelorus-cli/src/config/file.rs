//! Reads `pelorus.toml`.

use std::{collections::BTreeMap, path::Path};

use pelorus_core::locate_in_toml;

use super::{ConfigError, Options};

#[derive(Default)]
pub struct ConfigFile {
    pub options: Options,
    /// What `${config.a.b}` stands for in a knowledge file.
    pub scalars: BTreeMap<String, String>,
}

pub fn parse(path: &Path, text: &str) -> Result<ConfigFile, ConfigError> {
    // The parser's own report quotes the line, which may be a password put in the wrong file.
    let located = |error: toml::de::Error| {
        let (line, cause) = locate_in_toml(&error, text);
        ConfigError::Line { path: path.to_owned(), line, cause }
    };
    let options: Options = toml::from_str(text).map_err(located)?;
    let mut scalars = BTreeMap::new();
    collect_scalars("", toml::from_str(text).map_err(located)?, &mut scalars);
    scalars.retain(|key, _| !Options::is_private(key));
    Ok(ConfigFile { options: options.relative_to(path.parent().unwrap_or(Path::new(""))), scalars })
}

fn collect_scalars(prefix: &str, table: toml::Table, scalars: &mut BTreeMap<String, String>) {
    for (key, value) in table {
        let key = format!("{prefix}{key}");
        match value {
            toml::Value::Table(inner) => collect_scalars(&format!("{key}."), inner, scalars),
            toml::Value::Array(_) => {}
            toml::Value::String(text) => drop(scalars.insert(key, text)),
            other => drop(scalars.insert(key, other.to_string())),
        }
    }
}
