//! `export`: a file of pelorus's, in the form that another tool takes.

use std::collections::BTreeMap;

use pelorus::{Error, Failure, Pelorus, Recipe};
use serde_json::json;

use crate::{
    cli::{Export, ExportFormat},
    config::Config,
    exit::{Exit, usage},
    output::Printer,
    signals,
};

pub async fn run(Export { file, format, url }: Export, config: &Config, printer: &Printer) -> Result<Exit, Failure> {
    match (format, url) {
        (ExportFormat::CookiesTxt, None) => {
            let text = Pelorus::export_cookies_txt(&file)?;
            printer.result(&text, &json!({ "cookies_txt": text }));
        }
        (ExportFormat::CookiesTxt, Some(_)) => {
            return Err(usage("cookies-txt has every site's cookies; leave out --url"));
        }
        (ExportFormat::Playwright, url) => {
            let recipe = Recipe::read(&file).map_err(Error::from)?;
            let recipe =
                recipe.ok_or_else(|| usage(format!("{} holds no recipe; `record` writes one", file.display())))?;
            let resolver = Pelorus::new(config.unplanned_settings()?)?;
            let start = url.map(|url| resolver.resolve(&url)).transpose()?;
            let test = recipe.to_playwright(start.as_ref()).map_err(Error::from)?;
            printer.result(test.trim_end(), &json!({ "test": test }));
        }
        (ExportFormat::Headers, url) => {
            let url = url.or_else(|| config.options.base_url.clone());
            let url = url.ok_or_else(|| usage("say which address the headers are for, with --url URL"))?;
            let pelorus = Pelorus::new(config.unplanned_settings()?)?;
            let headers = signals::until_signal(async { Ok(pelorus.export_headers(&file, &url).await?) }).await?;
            let lines: Vec<_> = headers.iter().map(|(name, value)| format!("{name}: {value}")).collect();
            printer.result(&lines.join("\n"), &json!({ "headers": BTreeMap::from_iter(headers) }));
        }
    }
    Ok(Exit::Done)
}
