//! Writes requests as an HTTP Archive (HAR 1.2).

use std::{
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use jiff::Timestamp;
use serde_json::{Value, json};
use url::Url;

use super::exchange::{Body, Exchange};
use crate::{
    files::{FileError, write_private},
    traffic::RequestState,
};

const END: &str = "\n]}}\n";

/// A HAR file that is whole after each addition, so a run that is killed leaves one that opens.
pub struct HarFile {
    path: PathBuf,
    /// With whether it has an entry yet.
    file: Mutex<(File, bool)>,
}

impl HarFile {
    /// How many bytes of each body it holds.
    pub const BODY_LIMIT: usize = 1 << 20;

    /// Replaces the file with an empty archive, which only its owner can read.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        let creator = json!({"name": "pelorus", "version": env!("CARGO_PKG_VERSION")});
        write_private(path, format!(r#"{{"log":{{"version":"1.2","creator":{creator},"entries":[{END}"#).as_bytes())?;
        let open = || {
            let mut file = File::options().write(true).open(path)?;
            seek_to_end_of_entries(&mut file).map(|()| file)
        };
        let file = open().map_err(|cause| FileError::Write { path: path.to_owned(), cause })?;
        Ok(Self { path: path.to_owned(), file: Mutex::new((file, false)) })
    }

    pub(crate) fn append(&self, exchanges: &[Exchange]) -> Result<(), FileError> {
        let (file, has_entry) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = exchanges.iter().try_for_each(|exchange| {
            let comma = if std::mem::replace(has_entry, true) { "," } else { "" };
            file.write_all(format!("{comma}\n{}{END}", entry(exchange)).as_bytes())?;
            seek_to_end_of_entries(file)
        });
        written.map_err(|cause| FileError::Write { path: self.path.clone(), cause })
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
        let har = HarFile::create(&path).unwrap();
        for (added, total) in [(0, 0), (2, 2), (0, 2), (1, 3)] {
            har.append(&vec![Exchange::default(); added]).unwrap();
            let archive: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            assert_eq!(archive["log"]["entries"].as_array().unwrap().len(), total);
        }
    }
}
