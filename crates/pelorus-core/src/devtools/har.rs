//! Writes requests as an HTTP Archive (HAR 1.2).

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use jiff::Timestamp;
use serde_json::{Value, json};
use url::Url;

use super::exchange::{Body, Exchange};
use crate::{
    files::{FileError, write_private},
    secrets::Vault,
    traffic::RequestState,
};

const END: &str = "\n]}}\n";

/// A HAR file that is whole after each addition, so a run that is killed leaves one that opens.
pub struct HarFile {
    path: PathBuf,
    vault: Vault,
    /// With the vault's revision when the oldest entry was masked, if there is one.
    file: Mutex<(File, Option<u64>)>,
}

impl HarFile {
    /// How many bytes of each body it holds.
    pub const BODY_LIMIT: usize = 1 << 20;

    /// Replaces the file with an empty archive, which only its owner can read.
    pub fn create(path: &Path, vault: Vault) -> Result<Self, FileError> {
        let creator = json!({"name": "pelorus", "version": env!("CARGO_PKG_VERSION")});
        write_private(path, format!(r#"{{"log":{{"version":"1.2","creator":{creator},"entries":[{END}"#).as_bytes())?;
        let open = || {
            let mut file = File::options().read(true).write(true).open(path)?;
            seek_to_end_of_entries(&mut file).map(|()| file)
        };
        let file = open().map_err(|cause| FileError::Write { path: path.to_owned(), cause })?;
        Ok(Self { path: path.to_owned(), vault, file: Mutex::new((file, None)) })
    }

    pub(crate) fn append(&self, exchanges: &[Exchange]) -> Result<(), FileError> {
        let (file, masked_at) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = exchanges.iter().try_for_each(|exchange| {
            let comma = if masked_at.is_some() { "," } else { "" };
            masked_at.get_or_insert_with(|| self.vault.revision());
            file.write_all(format!("{comma}\n{}{END}", entry(exchange)).as_bytes())?;
            seek_to_end_of_entries(file)
        });
        written.map_err(|cause| FileError::Write { path: self.path.clone(), cause })
    }

    /// Masks the entries anew if there are new secrets. A page's source may hold a token before a request shows it to be one.
    pub fn mask_again(&self) {
        let (file, masked_at) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let revision = self.vault.revision();
        if masked_at.as_mut().is_some_and(|earlier| std::mem::replace(earlier, revision) != revision)
            && let Err(error) = mask_entries(file, &self.vault)
        {
            tracing::warn!("{} may hold a token, since it could not be written again: {error}", self.path.display());
        }
    }
}

impl Drop for HarFile {
    fn drop(&mut self) {
        self.mask_again();
    }
}

/// Each entry has a line, so that an archive of any size can be gone through.
fn mask_entries(file: &mut File, vault: &Vault) -> io::Result<()> {
    let mut masked = BufWriter::new(tempfile::tempfile()?);
    file.rewind()?;
    for line in BufReader::new(&*file).lines() {
        let line = line?;
        let json = line.trim_end_matches(',');
        match serde_json::from_str(json) {
            Ok(mut entry) => {
                mask_strings(&mut entry, vault);
                writeln!(masked, "{entry}{}", &line[json.len()..])?;
            }
            Err(_) => writeln!(masked, "{line}")?,
        }
    }
    let mut masked = masked.into_inner()?;
    masked.rewind()?;
    file.rewind()?;
    let length = io::copy(&mut masked, file)?;
    file.set_len(length)?;
    seek_to_end_of_entries(file)
}

fn mask_strings(value: &mut Value, vault: &Vault) {
    match value {
        Value::String(text) => vault.mask(text),
        Value::Array(items) => items.iter_mut().for_each(|item| mask_strings(item, vault)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mask_strings(field, vault)),
        _ => {}
    }
}

fn seek_to_end_of_entries(file: &mut File) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(length.saturating_sub(END.len() as u64))).map(drop)
}

fn entry(exchange: &Exchange) -> Value {
    let Exchange { request, request_headers, response_headers, .. } = exchange;
    let started = i64::try_from(exchange.started_unix_ms).ok().and_then(|time| Timestamp::from_millisecond(time).ok());
    let query: Vec<_> = Url::parse(&request.url).iter().flat_map(|url| url.query_pairs().into_owned()).collect();
    let time = request.server_ms();
    let waiting = request.waiting_ms.unwrap_or(time).min(time);
    let mut entry = json!({
        "startedDateTime": format!("{:.3}", started.unwrap_or_default()),
        "time": time,
        "request": {
            "method": request.method, "url": request.url, "httpVersion": "", "cookies": [],
            "headers": pairs(request_headers), "queryString": pairs(&query), "headersSize": -1, "bodySize": -1,
        },
        "response": {
            "status": request.status.unwrap_or(0), "statusText": "", "httpVersion": "", "cookies": [],
            "headers": pairs(response_headers), "content": content(&exchange.response_body, &request.mime),
            "redirectURL": header(response_headers, "location"), "headersSize": -1, "bodySize": -1,
        },
        "cache": {},
        "timings": {"send": 0, "wait": waiting, "receive": time - waiting},
        "_resourceType": request.kind,
    });
    if let Body::Text { text, .. } = &exchange.request_body {
        entry["request"]["postData"] = json!({"mimeType": header(request_headers, "content-type"), "text": text});
    }
    match &request.state {
        _ if request.has_unread_body() => {}
        RequestState::Failed(error) => entry["response"]["_error"] = error.to_string().into(),
        RequestState::Pending => entry["response"]["_error"] = "still pending".into(),
        RequestState::Done => {}
    }
    if request.mocked {
        entry["_mocked"] = true.into();
    }
    let messages = exchange.messages.iter().filter_map(|message| {
        let Body::Text { text, .. } = &message.body else { return None };
        Some(json!({"type": if message.sent { "send" } else { "receive" }, "opcode": 1, "data": text}))
    });
    if !exchange.messages.is_empty() {
        entry["_webSocketMessages"] = messages.collect();
    }
    entry
}

fn pairs(pairs: &[(String, String)]) -> Value {
    pairs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}

fn header<'a>(headers: &'a [(String, String)], wanted: &str) -> &'a str {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map_or("", |(_, value)| value)
}

fn content(body: &Body, mime: &str) -> Value {
    match body {
        Body::Text { text, left_out: 0 } => json!({"size": text.len(), "mimeType": mime, "text": text}),
        Body::Text { text, left_out } => json!({
            "size": text.len() + left_out, "mimeType": mime, "text": text,
            "comment": format!("{left_out} bytes are left out"),
        }),
        Body::Binary { size } => json!({"size": size, "mimeType": mime}),
        Body::None | Body::Unavailable => json!({"size": 0, "mimeType": mime}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_whole_after_each_addition() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.har");
        let vault = Vault::default();
        let har = HarFile::create(&path, vault.clone()).unwrap();
        for (added, total) in [(0, 0), (2, 2), (0, 2), (1, 3)] {
            har.append(&vec![Exchange::default(); added]).unwrap();
            vault.hide("key", &format!("secret-{added}-{total}"));
            har.mask_again();
            let archive: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            assert_eq!(archive["log"]["entries"].as_array().unwrap().len(), total);
        }
    }
}
