//! Every action, defined once. The command line, the shell, MCP and a model's tools all parse into
//! [`Action`], and its doc comments are their help texts.

use std::{fmt, path::PathBuf, str::FromStr};

use pelorus_aria::Ref;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Locator, Use};

#[cfg(feature = "clap")]
const TARGET_HELP: &str = "A ref (e12), words (\"Delete in the Ada row\"), css=SELECTOR or at=X,Y";

/// What an [`Action`] names its elements by: a [`Ref`], or a [`Locator`] that has yet to be resolved.
pub trait TargetName: FromStr<Err: std::error::Error + Send + Sync + 'static> + Clone + Send + Sync + 'static {}

impl TargetName for Ref {}
impl TargetName for Locator {}

/// Something done to a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Subcommand))]
#[serde(tag = "verb", rename_all = "snake_case")]
#[schemars(bound = "", rename = "Action")]
#[expect(missing_docs, reason = "a field's comment is sent to models, so only the unobvious have one")]
pub enum Action<T: TargetName = Ref> {
    /// Go to a URL
    #[cfg_attr(feature = "clap", command(skip))]
    Open { url: String },
    /// Go back in the tab's history
    Back,
    /// Go forward in the tab's history
    Forward,
    /// Load the page again
    Reload,
    /// Switch to a tab
    #[cfg_attr(feature = "clap", command(skip))]
    Tab {
        /// Counted from 1
        number: usize,
    },
    /// Click an element
    Click {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        /// Click twice
        #[cfg_attr(feature = "clap", arg(long))]
        #[serde(default)]
        double: bool,
        #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t, help = "The mouse button"))]
        #[serde(default)]
        button: MouseButton,
        /// Keys to hold
        #[cfg_attr(feature = "clap", arg(long = "modifier", value_enum, value_name = "KEY", ignore_case = true))]
        #[serde(default)]
        modifiers: Vec<Modifier>,
    },
    /// Move the pointer over an element
    Hover {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
    },
    /// Tick a checkbox, radio button or switch
    Check {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
    },
    /// Untick a checkbox or switch
    Uncheck {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
    },
    /// Replace the text of a field; no text clears it
    Fill {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        #[cfg_attr(feature = "clap", arg(default_value = "", hide_default_value = true, allow_hyphen_values = true))]
        #[serde(default)]
        text: String,
    },
    /// Type key by key, for fields that listen to keys
    Type {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        #[cfg_attr(feature = "clap", arg(allow_hyphen_values = true))]
        text: String,
    },
    /// Choose options of a drop-down or list
    Select {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        /// Labels or values
        #[cfg_attr(feature = "clap", arg(required = true, value_name = "OPTION"))]
        options: Vec<String>,
    },
    /// Press a key, such as Enter or Control+a
    Press { key: String },
    /// Give files to a file input, or to the control that opens a file chooser
    Upload {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        #[cfg_attr(feature = "clap", arg(required = true, value_name = "FILE"))]
        files: Vec<PathBuf>,
    },
    /// Drag an element and drop it on a target
    Drag {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "ONTO"))]
        onto: T,
        /// Further points, for a stroke that ends at the last
        #[schemars(skip)]
        #[cfg_attr(feature = "clap", arg(value_name = "THEN"))]
        #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
        then: Vec<T>,
    },
    /// Bring an element into view, or scroll its content
    Scroll {
        #[schemars(with = "String")]
        #[cfg_attr(feature = "clap", arg(value_name = "TARGET", help = TARGET_HELP))]
        r#ref: T,
        /// up, down, left, right or N%
        #[schemars(with = "Option<String>")]
        #[serde(default)]
        to: Option<Scroll>,
    },
    /// Answer an alert, confirm or prompt dialog
    Dialog {
        #[cfg_attr(feature = "clap", arg(value_enum))]
        answer: DialogAnswer,
        /// For a prompt
        #[serde(default)]
        text: Option<String>,
    },
    /// Wait until the page shows a text
    Wait { text: String },
}

impl Action {
    /// A plain click.
    pub fn click(r#ref: Ref) -> Self {
        Self::Click { r#ref, double: false, button: MouseButton::Left, modifiers: Vec::new() }
    }

    /// The control that it gives a value or a state, which the step's own line then tells.
    pub fn field_set(&self) -> Option<Ref> {
        match self {
            Self::Check { r#ref } | Self::Uncheck { r#ref } | Self::Fill { r#ref, .. } | Self::Select { r#ref, .. } => {
                Some(*r#ref)
            }
            _ => None,
        }
    }

    /// The refs that it acts on, in order.
    pub fn refs(&self) -> Vec<Ref> {
        self.targets().into_iter().copied().collect()
    }
}

impl From<Action> for Action<Locator> {
    fn from(action: Action) -> Self {
        let Ok(action) = action.try_map(|reference| Ok::<_, std::convert::Infallible>(reference.into()));
        action
    }
}

impl<T: TargetName> Action<T> {
    /// The action's name, as a command and as a tool.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Open { .. } => "open",
            Self::Back => "back",
            Self::Forward => "forward",
            Self::Reload => "reload",
            Self::Tab { .. } => "tab",
            Self::Click { .. } => "click",
            Self::Hover { .. } => "hover",
            Self::Check { .. } => "check",
            Self::Uncheck { .. } => "uncheck",
            Self::Fill { .. } => "fill",
            Self::Type { .. } => "type",
            Self::Select { .. } => "select",
            Self::Press { .. } => "press",
            Self::Upload { .. } => "upload",
            Self::Drag { .. } => "drag",
            Self::Scroll { .. } => "scroll",
            Self::Dialog { .. } => "dialog",
            Self::Wait { .. } => "wait",
        }
    }

    /// The elements that it acts on, in order.
    pub fn targets(&self) -> Vec<&T> {
        match self {
            Self::Click { r#ref, .. }
            | Self::Hover { r#ref }
            | Self::Check { r#ref }
            | Self::Uncheck { r#ref }
            | Self::Fill { r#ref, .. }
            | Self::Type { r#ref, .. }
            | Self::Select { r#ref, .. }
            | Self::Upload { r#ref, .. }
            | Self::Scroll { r#ref, .. } => vec![r#ref],
            Self::Drag { r#ref, onto, then } => [r#ref, onto].into_iter().chain(then).collect(),
            _ => Vec::new(),
        }
    }

    /// What it needs its elements for.
    pub fn target_use(&self) -> Use {
        match self {
            Self::Check { .. } | Self::Uncheck { .. } => Use::Check,
            Self::Fill { .. } | Self::Type { .. } => Use::Fill,
            Self::Select { .. } => Use::Select,
            Self::Drag { .. } | Self::Scroll { .. } | Self::Upload { .. } => Use::Move,
            _ => Use::Press,
        }
    }

    /// The same action, with its elements named in another way. `rename` gets them in order.
    pub fn try_map<U: TargetName, E>(self, mut rename: impl FnMut(T) -> Result<U, E>) -> Result<Action<U>, E> {
        Ok(match self {
            Self::Open { url } => Action::Open { url },
            Self::Back => Action::Back,
            Self::Forward => Action::Forward,
            Self::Reload => Action::Reload,
            Self::Tab { number } => Action::Tab { number },
            Self::Click { r#ref, double, button, modifiers } => {
                Action::Click { r#ref: rename(r#ref)?, double, button, modifiers }
            }
            Self::Hover { r#ref } => Action::Hover { r#ref: rename(r#ref)? },
            Self::Check { r#ref } => Action::Check { r#ref: rename(r#ref)? },
            Self::Uncheck { r#ref } => Action::Uncheck { r#ref: rename(r#ref)? },
            Self::Fill { r#ref, text } => Action::Fill { r#ref: rename(r#ref)?, text },
            Self::Type { r#ref, text } => Action::Type { r#ref: rename(r#ref)?, text },
            Self::Select { r#ref, options } => Action::Select { r#ref: rename(r#ref)?, options },
            Self::Press { key } => Action::Press { key },
            Self::Upload { r#ref, files } => Action::Upload { r#ref: rename(r#ref)?, files },
            Self::Drag { r#ref, onto, then } => Action::Drag {
                r#ref: rename(r#ref)?,
                onto: rename(onto)?,
                then: then.into_iter().map(rename).collect::<Result<_, _>>()?,
            },
            Self::Scroll { r#ref, to } => Action::Scroll { r#ref: rename(r#ref)?, to },
            Self::Dialog { answer, text } => Action::Dialog { answer, text },
            Self::Wait { text } => Action::Wait { text },
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "comments here would lengthen every tool list")]
pub enum MouseButton {
    #[default]
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "comments here would lengthen every tool list")]
pub enum Modifier {
    #[cfg_attr(feature = "clap", value(alias = "option"))]
    Alt,
    #[cfg_attr(feature = "clap", value(alias = "ctrl"))]
    Control,
    #[cfg_attr(feature = "clap", value(alias = "cmd"))]
    Meta,
    Shift,
}

impl Modifier {
    /// Whether a link clicked with this key held opens behind the current tab.
    pub fn opens_background_tab(self) -> bool {
        matches!(self, Self::Control | Self::Meta)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "comments here would lengthen every tool list")]
pub enum DialogAnswer {
    Accept,
    Dismiss,
}

/// Where to scroll a box's content.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Scroll {
    /// Up by most of its height.
    Up,
    /// Down by most of its height.
    Down,
    /// Left by most of its width.
    Left,
    /// Right by most of its width.
    Right,
    /// To this percentage of the way.
    Percent(f64),
}

/// Text that names no place to scroll to.
#[derive(Debug, thiserror::Error)]
#[error("scroll takes up, down, left, right or a share from 0% to 100%")]
pub struct InvalidScroll;

impl FromStr for Scroll {
    type Err = InvalidScroll;

    fn from_str(text: &str) -> Result<Self, InvalidScroll> {
        Ok(match text.trim().to_lowercase().as_str() {
            "up" => Self::Up,
            "down" => Self::Down,
            "left" => Self::Left,
            "right" => Self::Right,
            share => {
                let percent = share.strip_suffix('%').and_then(|number| number.parse().ok());
                Self::Percent(percent.filter(|percent| (0.0..=100.0).contains(percent)).ok_or(InvalidScroll)?)
            }
        })
    }
}

impl fmt::Display for Scroll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Up => f.write_str("up"),
            Self::Down => f.write_str("down"),
            Self::Left => f.write_str("left"),
            Self::Right => f.write_str("right"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl TryFrom<String> for Scroll {
    type Error = InvalidScroll;

    fn try_from(text: String) -> Result<Self, InvalidScroll> {
        text.parse()
    }
}

impl From<Scroll> for String {
    fn from(scroll: Scroll) -> Self {
        scroll.to_string()
    }
}
