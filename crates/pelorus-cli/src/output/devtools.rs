//! Console messages and requests as text.

use pelorus::{Body, ConsoleMessage, Exchange, NetRequest, Realm, RequestState, Url};
use serde::Serialize;

use super::{printable::one_line, printer::Printer, stdio::Stream};

/// In a list. `request` gives the whole address.
const LONGEST_ADDRESS: usize = 200;

pub fn print_console(messages: &[ConsoleMessage], page: &str, left_out: usize, printer: &Printer) {
    let page = Url::parse(page).ok();
    let line = |message: &ConsoleMessage| {
        let source = message.source().map(|source| format!(" ({})", one_line(&source.relative_to(page.as_ref()))));
        // The indent keeps a message's further lines from passing for messages.
        let text = message.text.trim_end().replace('\n', "\n  ");
        format!("{}: {text}{}{}", message.level, source.unwrap_or_default(), realm(message.realm))
    };
    print_list(messages, line, "messages", left_out, printer);
}

pub fn print_requests(requests: &[NetRequest], page: &str, left_out: usize, printer: &Printer) {
    let origin = Url::parse(page).map(|page| page.origin().ascii_serialization()).unwrap_or_default();
    let line = |request: &NetRequest| {
        let path = request.url.strip_prefix(&origin).filter(|path| path.starts_with('/'));
        let address = path.unwrap_or(&request.url);
        let kept = &address[..address.floor_char_boundary(LONGEST_ADDRESS)];
        summary(request, &if kept.len() < address.len() { format!("{kept}…") } else { kept.to_owned() })
    };
    print_list(requests, line, "requests", left_out, printer);
}

fn print_list<T: Serialize>(list: &[T], line: impl Fn(&T) -> String, what: &str, left_out: usize, printer: &Printer) {
    for entry in list {
        printer.result(&line(entry), entry);
    }
    // With JSON, stdout holds only entries.
    let stream = if printer.json { Stream::Err } else { Stream::Out };
    if left_out > 0 {
        printer.plain(stream, &format!("# {left_out} more {what}; --all lists them"));
    } else if list.is_empty() {
        printer.plain(stream, &format!("no {what}"));
    }
}

pub fn print_exchange(exchange: &Exchange, printer: &Printer) {
    let mut lines = vec![summary(&exchange.request, &exchange.request.url)];
    lines.extend(exchange.request.waiting_ms.map(|time| format!("the answer began after {time} ms")));
    let sides = [
        ("request", &exchange.request_headers, &exchange.request_body),
        ("response", &exchange.response_headers, &exchange.response_body),
    ];
    for (side, headers, body) in sides {
        // The browser adds these to every request.
        let shown = headers.iter().filter(|(name, _)| !name.to_lowercase().starts_with("sec-ch-ua"));
        if !headers.is_empty() {
            lines.push(format!("{side} headers:"));
            lines.extend(shown.map(|(name, value)| format!("  {name}: {value}")));
        }
        lines.extend(section(&format!("{side} body"), body));
    }
    for message in &exchange.messages {
        lines.extend(section(if message.sent { "sent" } else { "received" }, &message.body));
    }
    printer.result(&lines.join("\n"), exchange);
}

fn section(title: &str, body: &Body) -> Option<String> {
    let indented = |text: &str| format!("{title}:\n  {}", text.trim_end().replace('\n', "\n  "));
    match body {
        Body::None => None,
        Body::Text { text, left_out: 0 } => Some(indented(text)),
        Body::Text { text, left_out } => Some(format!(
            "{}\n# cut after {} bytes, with {left_out} more; --full shows up to 5 MB",
            indented(text),
            text.len()
        )),
        Body::Binary { size } => Some(format!("{title}: {size} bytes that are not text")),
        Body::Unavailable => Some(format!("{title}: not available, since it is too large, too old or unfinished")),
    }
}

fn summary(request: &NetRequest, address: &str) -> String {
    let (NetRequest { number, method, kind, .. }, time) = (request, request.server_ms());
    let end = match &request.state {
        _ if request.has_unread_body() => None,
        RequestState::Pending => Some("pending".to_owned()),
        RequestState::Failed(error) => Some(format!("failed ({error})")),
        RequestState::Done => None,
    };
    let outcome: Vec<_> = request.status.map(|status| status.to_string()).into_iter().chain(end).collect();
    let unread = if request.has_unread_body() { " [not read to its end]" } else { "" };
    let mocked = if request.mocked { " [mocked]" } else { "" };
    one_line(&format!(
        "{number}: {method} {address} {} {kind} {time} ms{}{unread}{mocked}",
        outcome.join(" "),
        realm(request.realm)
    ))
}

fn realm(realm: Realm) -> &'static str {
    match realm {
        Realm::Page => "",
        Realm::Frame => " [iframe]",
        Realm::Worker => " [worker]",
    }
}
