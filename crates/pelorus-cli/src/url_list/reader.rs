//! Reads a list of any kind, and the sitemaps that an index names.

use std::{collections::HashSet, io, path::Path};

use flate2::read::MultiGzDecoder;
use pelorus::{Failure, Pelorus, Settings};
use pelorus_core::{Site, read_bytes, read_text_from};
use url::Url;

use super::{
    entry::{Entry, InvalidLine},
    fetch::Fetcher,
    lines,
    sitemap::{self, Sitemap},
    source::{Source, is_web},
    table,
};
use crate::exit::usage;

/// The sitemap protocol's own limit.
const LARGEST_LIST: u64 = 50 << 20;
const MOST_SITEMAPS: usize = 1000;
const MOST_URLS: usize = 1_000_000;
const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];

/// Adds to a job's URLs. A bad line fails the whole list before any is probed.
pub struct ListReader<'a> {
    settings: &'a Settings,
    resolver: &'a Pelorus,
    fetcher: Option<Fetcher<'a>>,
    /// All so far, made absolute.
    pub urls: Vec<String>,
    /// The site that the credentials belong to, if a list from the web would otherwise have decided that.
    pub home: Option<Url>,
}

impl<'a> ListReader<'a> {
    /// Starts with the URLs that the user has typed.
    pub fn new(urls: Vec<String>, settings: &'a Settings, resolver: &'a Pelorus) -> Self {
        Self { settings, resolver, fetcher: None, urls, home: None }
    }

    pub async fn read(&mut self, name: &Path) -> Result<(), Failure> {
        // Sitemaps overlap, and an index may name itself.
        let (mut seen_sources, mut seen_pages) = (HashSet::new(), HashSet::new());
        let mut waiting = vec![Source::named(name)];
        while let Some(source) = waiting.pop() {
            if !seen_sources.insert(source.clone()) {
                continue;
            }
            let invalid = |cause: InvalidLine| usage(format!("{source}, {cause}"));
            let text = self.text_of(&source).await?;
            if !text.trim_start().starts_with('<') {
                let table = table::parse(&text, source.is_named_csv()).transpose();
                for entry in table.unwrap_or_else(|| lines::parse(&text)).map_err(invalid)? {
                    let url = self.resolve(&entry, &source).map_err(invalid)?;
                    self.add(url, &source)?;
                }
                continue;
            }
            match sitemap::parse(&text).map_err(invalid)? {
                Sitemap::Pages(entries) => {
                    for entry in entries {
                        let url = self.resolve(&entry, &source).map_err(invalid)?;
                        if seen_pages.insert(url.clone()) {
                            self.add(url, &source)?;
                        }
                    }
                }
                Sitemap::Index(entries) if seen_sources.len() + waiting.len() + entries.len() > MOST_SITEMAPS => {
                    return Err(usage(format!("{source} leads to over {MOST_SITEMAPS} sitemaps; name some of them")));
                }
                Sitemap::Index(entries) => {
                    for Entry { line, text } in entries.into_iter().rev() {
                        waiting.push(source.join(text.trim()).ok_or_else(|| invalid(not_on_web(line)))?);
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, url: Url, source: &Source) -> Result<(), Failure> {
        if let (Source::Web(list), true) = (source, self.urls.is_empty()) {
            self.home = Some(self.settings.base_url.as_ref().unwrap_or(list).clone());
        }
        if self.urls.len() >= MOST_URLS {
            return Err(usage(format!("{source} brings the list to over {MOST_URLS} URLs; probe it in parts")));
        }
        self.urls.push(url.into());
        Ok(())
    }

    fn resolve(&self, Entry { line, text }: &Entry, source: &Source) -> Result<Url, InvalidLine> {
        let (line, text) = (*line, text.trim());
        let url = match source {
            Source::Web(list) if text.starts_with('/') && self.settings.base_url.is_none() => {
                list.join(text).map_err(|error| error.to_string())
            }
            _ => self.resolver.resolve(text).map_err(|error| error.to_string()),
        };
        let url = url.map_err(|cause| InvalidLine { line, cause })?;
        if matches!(source, Source::Web(_)) && !is_web(&url) { Err(not_on_web(line)) } else { Ok(url) }
    }

    async fn text_of(&mut self, source: &Source) -> Result<String, Failure> {
        let name = source.to_string();
        let bytes = match source {
            Source::File(path) if path == Path::new("-") => {
                return Ok(read_text_from(io::stdin(), Path::new("stdin"), LARGEST_LIST)?);
            }
            Source::File(path) => read_bytes(path, LARGEST_LIST)?,
            Source::Web(url) => self.fetch(url).await.map_err(|failure| Failure {
                message: format!("could not fetch {name}: {}", failure.message),
                ..failure
            })?,
        };
        let text: Box<dyn io::Read> = if bytes.starts_with(&GZIP_MARK) {
            Box::new(MultiGzDecoder::new(&bytes[..]))
        } else {
            Box::new(&bytes[..])
        };
        Ok(read_text_from(text, Path::new(&name), LARGEST_LIST)?)
    }

    /// A list may lie anywhere, so its server gets secrets only if the user has named that site otherwise.
    async fn fetch(&mut self, url: &Url) -> Result<Vec<u8>, Failure> {
        let first = if self.home.is_none() { self.urls.first().and_then(|first| first.parse().ok()) } else { None };
        let home = first.as_ref().or(self.settings.base_url.as_ref()).and_then(Site::of);
        let fetcher = match &mut self.fetcher {
            Some(fetcher) => fetcher,
            none => none.insert(Fetcher::new(self.settings)?),
        };
        fetcher.get(url, home.as_ref(), LARGEST_LIST).await
    }
}

fn not_on_web(line: usize) -> InvalidLine {
    InvalidLine { line, cause: "a list from the web may name only http and https addresses".to_owned() }
}
