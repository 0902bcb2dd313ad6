//! The stable names of what can go wrong.

use serde::{Deserialize, Serialize};
use strum::EnumProperty;

/// Why something failed or stopped, as a name that programs can rely on. It displays in kebab case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
    strum::EnumMessage,
    EnumProperty,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    // The page or the site.
    /// The page answered with a status of 400 or more.
    HttpStatus,
    /// The page could not be loaded at all.
    NavigationFailed,
    /// The address gave a download, or no content.
    NoPage,
    /// The page stayed blank or showed only a spinner, and was still loading.
    NeverSettled,
    /// The browser ended on another page than the target.
    Redirected,
    /// The address does not match the expected one.
    UnexpectedUrl,
    /// The page does not show an expected text.
    TextMissing,
    /// The page shows a text that it must not.
    TextRejected,
    /// The page arrived, and does not work.
    PageBroken,
    /// The site answered 200 for an address at which it has no page.
    NotFound,
    /// The time was used up.
    Timeout,
    /// The page does not respond.
    Unresponsive,
    /// The tab crashed.
    PageCrashed,
    /// The tab has closed.
    TabClosed,
    /// The page has more elements than can be read at once.
    PageTooLarge,
    /// The caller's script threw, or is not valid.
    ScriptFailed,

    // An action.
    /// The ref names nothing on the page.
    StaleRef,
    /// Nothing on the page matches the words, the CSS or the text.
    NoMatch,
    /// Several elements match the words or the CSS.
    Ambiguous,
    /// Something lies over the element.
    Covered,
    /// The element is disabled.
    Disabled,
    /// The element's value can't be changed.
    ReadOnly,
    /// The element is inert, as behind a modal dialog.
    Inert,
    /// The element can't be seen.
    NotVisible,
    /// The element does not hold still.
    Moving,
    /// The action does not suit the element.
    Unsuitable,
    /// The action was done, and the page did not take it.
    NotTaken,
    /// A dialog blocks the page.
    DialogOpen,
    /// The address is not an http or https one.
    #[serde(alias = "url-refused")]
    UrlNotAllowed,
    /// A planner tried to open a host that the user has not allowed.
    HostNotAllowed,
    /// A planner tried to upload a file that the user has not named.
    FileNotAllowed,
    /// An agent asked for something that only the user may.
    RequestNotAllowed,

    // Logging in.
    /// The page asks for a login, and there are no credentials.
    CredentialsMissing,
    /// The login asks for a one-time code, and there is none.
    CodeMissing,
    /// The login sends a code or a link by mail, and there is no inbox, or no such message came.
    MailMissing,
    /// The one-time code has been submitted already.
    CodeSpent,
    /// The login asks for something besides the credentials.
    FieldUnknown,
    /// The login has a captcha.
    Captcha,
    /// The login was submitted, and did not get in.
    SignInRefused,
    /// The server failed on the login request, which says nothing about the credentials.
    SignInUnavailable,
    /// A login page is in the way, and no planner can pass it.
    SignInWall,
    /// The login led to a page that is not the target.
    SignInUnfinished,
    /// A refused login would have been submitted again unchanged.
    SignInUnchanged,
    /// Two logins were refused, and no more are submitted.
    SignInLimit,
    /// A planner tried a password or code that the user did not supply.
    PasswordNotSupplied,
    /// A planner tried to fill a password field that is no part of a login.
    NotASignIn,
    /// Opening the address logs the browser out.
    EndsSession,
    /// The captured session does not reach the target in a fresh context.
    SessionUnproved,
    /// There is no session to save: no page is open, or the browser is logged out.
    NothingToSave,
    /// The session has no cookie or token to export.
    NothingToExport,

    // Secrets.
    /// A placeholder has no value.
    SecretUnknown,
    /// A secret would have gone to an origin that is not trusted.
    SecretForeignOrigin,
    /// A secret would have gone over plain http, and the target is https.
    SecretPlainHttp,
    /// A password would have gone into a field that is no password field.
    SecretWrongField,

    // A task.
    /// A planner asked for the user.
    Stopped,
    /// No planner knows the next step.
    NoDecision,
    /// A planner's reply could not be used.
    ActInvalidDecision,
    /// The same step was repeated on the same page, and got nowhere.
    Repeating,
    /// The steps were used up.
    MaxSteps,
    /// The tokens were used up.
    TokenLimit,
    /// The page does not hold what was asked for.
    ExtractAbsent,
    /// The model's answer does not fit the schema.
    ExtractInvalid,

    // Bad input.
    /// The command, or a setting, is not valid.
    #[strum(props(fault = true))]
    Usage,
    /// A configuration file or variable is not valid.
    #[strum(props(fault = true))]
    Config,
    /// A URL or a pattern is not valid.
    #[strum(props(fault = true))]
    InvalidUrl,
    /// A trusted or allowed host is not a host name.
    #[strum(props(fault = true))]
    HostInvalid,
    /// The key for one-time codes is not one.
    #[strum(props(fault = true))]
    TotpKeyInvalid,
    /// The command for a secret failed, or printed nothing.
    #[strum(props(fault = true))]
    SecretCommandFailed,
    /// The inbox can't be reached or read.
    #[strum(props(fault = true))]
    InboxUnreadable,
    /// The JSON schema is not valid.
    #[strum(props(fault = true))]
    InvalidSchema,
    /// The session file can't be used.
    #[strum(props(fault = true))]
    SessionInvalid,
    /// The browser refused the session.
    #[strum(props(fault = true))]
    SessionRefused,
    /// A knowledge file can't be used.
    #[strum(props(fault = true))]
    KnowledgeInvalid,
    /// The recipe can't be used.
    #[strum(props(fault = true))]
    RecipeInvalid,
    /// The snapshot file can't be read.
    #[strum(props(fault = true))]
    SnapshotUnreadable,

    // Files and the system.
    /// A file could not be read or written.
    #[strum(props(fault = true))]
    File,
    /// The session file could not be written.
    #[strum(props(fault = true))]
    SessionNotWritten,
    /// The recipe could not be written.
    #[strum(props(fault = true))]
    RecipeNotWritten,
    /// The report could not be made.
    #[strum(props(fault = true))]
    Report,
    /// A line could not be read from the terminal.
    #[strum(props(fault = true))]
    Input,
    /// The operating system refused something that pelorus needs.
    #[strum(props(fault = true))]
    System,
    /// The command was interrupted.
    #[strum(props(fault = true))]
    Interrupted,
    /// The command was told to end.
    #[strum(props(fault = true))]
    Terminated,

    // The browser.
    /// No browser could be started or attached to.
    #[strum(props(fault = true))]
    NoBrowser,
    /// A browser could not be fetched or unpacked.
    #[strum(props(fault = true))]
    InstallFailed,
    /// The browser started, and does not work.
    #[strum(props(fault = true))]
    Browser,
    /// The browser has gone.
    #[strum(props(fault = true))]
    BrowserGone,
    /// The browser refused a command.
    #[strum(props(fault = true))]
    BrowserProtocol,
    /// The Selenium Grid gave no browser.
    #[strum(props(fault = true))]
    Grid,
    /// The browser that is kept open can't be reached.
    #[strum(props(fault = true))]
    KeptBrowser,

    // Models.
    /// The command needs a model, and none is named.
    #[strum(props(fault = true))]
    NoModel,
    /// The model's name or address is not valid.
    #[strum(props(fault = true))]
    ModelSettings,
    /// The model's key is missing or was refused.
    #[strum(props(fault = true))]
    ModelKey,
    /// The model's server can't be reached.
    #[strum(props(fault = true))]
    ModelUnreachable,
    /// The model did not answer in time.
    #[strum(props(fault = true))]
    ModelTimeout,
    /// The model's server is overloaded or down.
    #[strum(props(fault = true))]
    ModelUnavailable,
    /// The account is out of quota or credit.
    #[strum(props(fault = true))]
    ModelQuota,
    /// The model can't take even the smallest prompt.
    #[strum(props(fault = true))]
    ModelContext,
    /// The server sent something that is no chat reply.
    #[strum(props(fault = true))]
    ModelNonsense,
    /// The server refused the request.
    #[strum(props(fault = true))]
    ModelRejected,
    /// A prompt could not be made.
    #[strum(props(fault = true))]
    PromptTemplate,
    /// A program's own planner could not work.
    #[strum(props(fault = true))]
    PlannerFailed,
}

impl Code {
    /// Whether pelorus could not do its job, as against the site, the page or the task saying no.
    pub fn is_fault(self) -> bool {
        self.get_bool("fault") == Some(true)
    }

    /// The exit status: 2 for a fault, and 1 otherwise.
    pub fn exit_code(self) -> u8 {
        1 + u8::from(self.is_fault())
    }

    /// Its name, such as `stale-ref`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
