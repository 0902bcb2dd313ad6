//! The arguments of `mock`, `emulate` and `tab`.

use std::{path::PathBuf, str::FromStr};

use pelorus::{Action, ColorScheme, Device, Emulation, Failure, Mock, MockAnswer, Request, Viewport};
use pelorus_core::read_bytes;

use crate::exit::usage;

#[derive(Clone, clap::Args)]
pub struct MockFlags {
    /// Such as '/api/orders*'; * stands for any text. With none, the mocks are listed
    #[arg(value_name = "GLOB")]
    pattern: Option<String>,
    /// The HTTP status [default: 200]
    #[arg(long, value_name = "N", requires = "pattern")]
    status: Option<u16>,
    /// The body
    #[arg(long, value_name = "TEXT", requires = "pattern", allow_hyphen_values = true)]
    body: Option<String>,
    /// Take the body from this file
    #[arg(long, value_name = "FILE", requires = "pattern", conflicts_with = "body")]
    pub file: Option<PathBuf>,
    /// The body's type [default: what the page asked for, or what the body looks like]
    #[arg(long, value_name = "TYPE", requires = "pattern")]
    content_type: Option<String>,
    /// Hold each request this long first. Alone, it delays the server's own answer
    #[arg(long, value_name = "MS", requires = "pattern")]
    delay: Option<u64>,
    /// Fail as a lost connection does
    #[arg(long, requires = "pattern", conflicts_with_all = ANSWER)]
    abort: bool,
    /// Remove the mock with this pattern, or all mocks
    #[arg(long, conflicts_with_all = ANSWER, conflicts_with_all = ["delay", "abort"])]
    clear: bool,
}

const ANSWER: [&str; 4] = ["status", "body", "file", "content_type"];

impl MockFlags {
    pub fn into_request(self) -> Result<Request, Failure> {
        let Self { pattern, status, body, file, content_type, delay, abort, clear } = self;
        let pattern = match pattern.map(Into::into) {
            pattern if clear => return Ok(Request::ClearMocks { pattern }),
            None => return Ok(Request::Mock { mock: None }),
            Some(pattern) => pattern,
        };
        let file = file.map(|file| read_bytes(&file, Mock::LARGEST_BODY as u64)).transpose()?;
        let body = body.map(String::into_bytes).or(file);
        let answer = if abort {
            MockAnswer::Abort
        } else if status.is_some() || body.is_some() || content_type.is_some() {
            MockAnswer::Reply { status: status.unwrap_or(200), body: body.unwrap_or_default(), content_type }
        } else if delay.is_some() {
            MockAnswer::Server
        } else {
            return Err(usage("say what the requests get: --status, --body, --file, --delay or --abort"));
        };
        Ok(Request::Mock { mock: Some(Mock { pattern, delay_ms: delay.unwrap_or(0), answer }) })
    }
}

/// Most are also options of every command. An MCP caller has no such options, so `emulate` has them as its own.
#[derive(Clone, clap::Args)]
pub struct EmulateFlags {
    /// The viewport in CSS pixels, such as 390x844
    #[arg(long, value_name = "WxH")]
    viewport: Option<Viewport>,
    /// A phone or tablet with touch, such as 'iPhone 15', 'Pixel 8' or iPad
    #[arg(long, value_name = "NAME")]
    device: Option<Device>,
    /// dark or light
    #[arg(long, value_name = "SCHEME")]
    color_scheme: Option<ColorScheme>,
    /// A language tag, such as de-DE
    #[arg(long, value_name = "TAG")]
    locale: Option<String>,
    /// A time zone, such as Asia/Tokyo
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// Fail every request
    #[arg(long)]
    offline: bool,
    /// Undo --offline
    #[arg(long, conflicts_with = "offline")]
    online: bool,
    /// First undo all that is being emulated
    #[arg(long, alias = "clear")]
    reset: bool,
}

impl From<EmulateFlags> for Request {
    fn from(flags: EmulateFlags) -> Self {
        let EmulateFlags { viewport, device, color_scheme, locale, timezone, offline, online, reset } = flags;
        let offline = (offline || online).then_some(offline);
        Self::Emulate { changes: Emulation { viewport, device, color_scheme, locale, timezone, offline }, reset }
    }
}

#[derive(Clone, clap::Args)]
pub struct TabFlags {
    /// A tab's number, counted from 1; or new, or close
    #[arg(value_name = "N|new|close")]
    which: TabChoice,
    /// For new, the page to open. For close, the tab [default: the current one]
    #[arg(value_name = "URL|N")]
    argument: Option<String>,
}

#[derive(Clone)]
enum TabChoice {
    Number(usize),
    New,
    Close,
}

impl FromStr for TabChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "new" => Ok(Self::New),
            "close" => Ok(Self::Close),
            number => number.parse().map(Self::Number).map_err(|_| "give a tab's number, new or close"),
        }
    }
}

impl TabFlags {
    pub fn into_request(self) -> Result<Request, Failure> {
        match (self.which, self.argument) {
            (TabChoice::Number(number), None) => Ok(Request::Action(Action::Tab { number })),
            (TabChoice::Number(_), Some(extra)) => Err(usage(format!("unexpected argument {extra:?}"))),
            (TabChoice::New, url) => Ok(Request::NewTab { url }),
            (TabChoice::Close, number) => {
                let read = |text: String| text.parse().map_err(|_| usage(format!("{text:?} is no tab's number")));
                Ok(Request::CloseTab { number: number.map(read).transpose()? })
            }
        }
    }
}
