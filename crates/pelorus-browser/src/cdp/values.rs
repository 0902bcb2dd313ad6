//! JavaScript values and exceptions, in the form in which the protocol describes them.

use pelorus_core::PageError;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;

/// V8 keeps at most this many characters of a string in a preview, and cuts the middle out of a longer one.
const LONGEST_PREVIEWED_STRING: usize = 100;

/// The reply to an evaluation.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evaluated {
    pub result: RemoteValue,
    pub exception_details: Option<Exception>,
}

/// A value in the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RemoteValue {
    r#type: String,
    subtype: Option<String>,
    value: Option<Box<RawValue>>,
    description: Option<String>,
    preview: Option<Preview>,
    pub object_id: Option<String>,
}

/// The first few properties of an object.
#[derive(Deserialize)]
struct Preview {
    overflow: bool,
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    r#type: String,
    #[serde(default)]
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Exception {
    #[serde(rename = "exceptionId")]
    pub id: i64,
    pub execution_context_id: Option<i64>,
    text: String,
    #[serde(rename = "exception")]
    thrown: Option<RemoteValue>,
    stack_trace: Option<StackTrace>,
    #[serde(default)]
    url: String,
    line_number: i64,
    column_number: i64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StackTrace {
    pub call_frames: Vec<CallFrame>,
}

/// Lines and columns count from 0.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CallFrame {
    pub url: String,
    pub line_number: i64,
    pub column_number: i64,
}

impl Evaluated {
    /// The result, unless the script threw.
    pub fn into_result(self) -> Result<RemoteValue, PageError> {
        self.exception_details.map_or(Ok(self.result), |exception| Err(PageError::Script(exception.message())))
    }

    pub fn value<T: DeserializeOwned>(self) -> Result<T, PageError> {
        self.into_result()?.to_json()
    }
}

impl RemoteValue {
    /// `undefined`, and whatever else JSON has no form for, reads as `null`.
    pub fn to_json<T: DeserializeOwned>(&self) -> Result<T, PageError> {
        serde_json::from_str(self.value.as_deref().map_or("null", RawValue::get))
            .map_err(|error| PageError::Script(error.to_string()))
    }

    /// Whether it is an object of this kind, such as `node` or `promise`.
    pub fn is(&self, subtype: &str) -> bool {
        self.subtype.as_deref() == Some(subtype)
    }

    pub fn is_function(&self) -> bool {
        self.r#type == "function"
    }

    pub fn is_string(&self) -> bool {
        self.r#type == "string"
    }

    /// As a console shows it, and an error without its stack.
    pub fn describe(&self) -> String {
        let description = self.description.as_deref().unwrap_or(&self.r#type);
        match (self.subtype.as_deref(), &self.value, &self.preview) {
            (Some("null"), ..) => "null".to_owned(),
            (Some("error"), ..) => description.split("\n    at ").next().unwrap_or_default().to_owned(),
            (_, Some(json), _) => serde_json::from_str(json.get()).unwrap_or_else(|_| json.to_string()),
            (Some("array"), _, Some(preview)) => format!("[{}]", preview.list(Property::describe)),
            (None, _, Some(preview)) => {
                let fields = preview.list(|field| format!("{}: {}", field.name, field.describe()));
                if description == "Object" { format!("{{{fields}}}") } else { format!("{description} {{{fields}}}") }
            }
            _ => description.to_owned(),
        }
    }
}

impl Preview {
    fn list(&self, describe: impl Fn(&Property) -> String) -> String {
        let more = self.overflow.then(|| "…".to_owned());
        self.properties.iter().map(describe).chain(more).collect::<Vec<_>>().join(", ")
    }
}

impl Property {
    fn describe(&self) -> String {
        match self.r#type.as_str() {
            // What is left of a secret that V8 has cut is found by no mask.
            _ if self.value.encode_utf16().count() >= LONGEST_PREVIEWED_STRING => "…".to_owned(),
            "string" => format!("\"{}\"", self.value),
            kind if self.value.is_empty() => kind.to_owned(),
            _ => self.value.clone(),
        }
    }
}

impl Exception {
    pub fn is_rejection(&self) -> bool {
        self.text.starts_with("Uncaught (in promise)")
    }

    /// What was thrown, without its stack.
    pub fn message(&self) -> String {
        self.thrown.as_ref().map_or_else(|| self.text.clone(), RemoteValue::describe)
    }

    /// Where it was thrown. A syntax error has a place, and no calls.
    pub fn stack(&self) -> StackTrace {
        let Self { url, line_number, column_number, .. } = self;
        let place = CallFrame { url: url.clone(), line_number: *line_number, column_number: *column_number };
        self.stack_trace.clone().unwrap_or(StackTrace { call_frames: vec![place] })
    }
}
