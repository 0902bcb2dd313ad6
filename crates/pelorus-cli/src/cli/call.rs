//! Turns a parsed command into the library's request.

use std::path::{Path, PathBuf};

use pelorus::{Code, Failure, Format, Paging, Request, Trust};
use pelorus_core::read_text;
use serde_json::Value;

use super::command::Command;
use crate::{config::Config, exit::usage};

const LARGEST_SCHEMA: u64 = 1 << 20;

/// A request, and what the caller does with its response besides printing it.
pub struct Call {
    pub request: Request,
    /// Where a picture goes, or the verdicts as JUnit XML.
    pub file: Option<PathBuf>,
}

impl From<Request> for Call {
    fn from(request: Request) -> Self {
        Self { request, file: None }
    }
}

impl Command {
    /// The library decides what a caller may request. Files that only the command line reads or writes are checked here.
    pub fn into_call(self, config: &Config, trust: Trust, json: bool) -> Result<Call, Failure> {
        let admit = |file: PathBuf| if trust == Trust::User { Ok(file) } else { Err(Trust::refusal("name a file")) };
        let mut output = None;
        let request = match self {
            Self::Navigate(job) if !job.lists.is_empty() || job.shard.is_some() || job.crawl.is_on => {
                return Err(usage(
                    "--urls, --shard and --crawl are only for `pelorus navigate`, which has a browser of its own",
                ));
            }
            Self::Navigate(job) => {
                output = job.junit;
                Request::Navigate { urls: job.urls, expect: job.expectations.into() }
            }
            Self::Run(job) => {
                output = job.junit;
                Request::Run { task: job.task.unwrap_or_default(), url: job.url, expect: job.expectations.into() }
            }
            // Only a flag loads the session again, since that undoes newer cookies.
            Self::Open { url, sign_in } => {
                let session = if trust == Trust::User { config.flags.session.clone() } else { None };
                Request::Open { url, session, sign_in }
            }
            Self::Snapshot { from: Some(_), .. } => return Err(Trust::refusal("name a file")),
            Self::Snapshot { from: None, flags } => {
                let mut options = flags.apply(config.snapshot());
                if json {
                    options.format = Format::Json;
                }
                Request::Snapshot(Box::new(options))
            }
            Self::Action(action) => Request::Action(action),
            Self::Act { steps, terse } => Request::Act { steps, terse },
            Self::Find { text } => Request::Find { text },
            Self::Read { target, offset, max_tokens } => {
                Request::Read { target, paging: Paging { offset, max_tokens } }
            }
            Self::Extract { what, schema } => {
                Request::Extract { what, schema: schema.map(|file| read_json(&admit(file)?)).transpose()? }
            }
            Self::Tabs => Request::Tabs,
            Self::Tab(flags) => flags.into_request()?,
            Self::Js { code, target } => Request::Js { code, target },
            Self::Screenshot { file, target, full_page, refs } => {
                output = Some(file);
                Request::Screenshot { target, full_page, refs }
            }
            Self::Pdf { file } => {
                output = Some(file);
                Request::Pdf
            }
            Self::Console { errors, all } => Request::Console { errors, all },
            Self::Requests { pattern, failed, all } => {
                Request::Requests { pattern: pattern.map(Into::into), failed, all }
            }
            Self::Request { which, full } => Request::Exchange { which, full },
            Self::Mock(flags) => {
                flags.file.clone().map(admit).transpose()?;
                flags.into_request()?
            }
            Self::Emulate(flags) => flags.into(),
            Self::Save { file } => Request::Save { file },
            Self::Record { file } => Request::Record { file },
            Self::Close => Request::Close,
        };
        Ok(Call { request, file: output.map(admit).transpose()? })
    }
}

fn read_json(file: &Path) -> Result<Value, Failure> {
    let invalid = |cause| Failure::new(Code::File, format!("{} is not JSON: {cause}", file.display()));
    serde_json::from_str(&read_text(file, LARGEST_SCHEMA)?).map_err(invalid)
}
