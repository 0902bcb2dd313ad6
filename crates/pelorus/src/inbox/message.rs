//! Reads a message's recipients, text and links.

use std::sync::LazyLock;

use linkify::{LinkFinder, LinkKind};
use mail_parser::{MessageParser, PartType, decoders::html::html_to_text};
use pelorus_navigator::{Mail, MailLink};
use regex::Regex;
use url::Url;

static ANCHOR: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?is-u)<a\s(?u:[^>]*?)href\s*=\s*(?u:"([^"]*)"|'([^']*)'|([^ \t\r\n>]+))(?u:[^>]*>(.*?))</a"#).ok()
});
/// The tags at which a line ends, so that a code in a box of its own is a line of its own.
static BLOCK: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?i-u)</?(?:div|p|td|tr|li|pre|h[1-6])\b").ok());

pub(super) fn parse(raw: &[u8]) -> Option<Mail> {
    let message = MessageParser::default().parse(raw)?;
    let addresses =
        [message.to(), message.cc(), message.bcc()].into_iter().flatten().flat_map(mail_parser::Address::iter);
    let mut mail = Mail {
        recipients: addresses.filter_map(|recipient| Some(recipient.address()?.to_owned())).collect(),
        subject: message.subject().unwrap_or_default().to_owned(),
        ..Mail::default()
    };
    for part in &message.parts {
        match &part.body {
            PartType::Text(text) => add_text(&mut mail, text),
            PartType::Html(html) => {
                for anchor in ANCHOR.as_ref()?.captures_iter(html) {
                    let (_, [address, text]) = anchor.extract();
                    add_link(&mut mail, &html_to_text(text), &html_to_text(address));
                }
                add_text(&mut mail, &html_to_text(&BLOCK.as_ref()?.replace_all(html, "<br>$0")));
            }
            _ => {}
        }
    }
    Some(mail)
}

fn add_text(mail: &mut Mail, text: &str) {
    for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
        if span.kind().is_some() {
            add_link(mail, "", span.as_str());
        } else {
            mail.text.push_str(span.as_str());
        }
    }
    mail.text.push('\n');
}

/// A link that is in the message twice is kept once, with its text.
fn add_link(mail: &mut Mail, text: &str, address: &str) {
    let Ok(url) = Url::parse(address.trim()) else { return };
    match mail.links.iter_mut().find(|known| known.url == url) {
        Some(known) if known.text.is_empty() => text.clone_into(&mut known.text),
        Some(_) => {}
        None => mail.links.push(MailLink { text: text.to_owned(), url }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_encoded_html_message_gives_its_lines_and_links() {
        let raw = "To: Ada <ada@example.test>\r\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\r\n\
            Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
            <style>p { color: #123456 }</style><div>Code</div><div><b>482</b>913</div><A class=3Db href=3D\"https://exa=\r\n\
            mple.test/in?a=3D1&amp;t=3D2\">Sign <b>in</b></A> or https://example.test/in?a=3D1&amp;t=3D2";
        let mail = super::parse(raw.as_bytes()).unwrap();
        assert_eq!((mail.subject.as_str(), &mail.recipients[..]), ("Grüße", &["ada@example.test".to_owned()][..]));
        assert!(
            mail.text.lines().any(|line| line.trim() == "482913") && !mail.text.contains("123456"),
            "{}",
            mail.text
        );
        let links: Vec<_> = mail.links.iter().map(|link| (link.text.as_str(), link.url.as_str())).collect();
        assert_eq!(links, [("Sign in", "https://example.test/in?a=1&t=2")]);
    }
}
