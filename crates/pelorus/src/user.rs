//! How a stop asks the user for help.

use async_trait::async_trait;
use pelorus_core::Stop;
use secrecy::SecretString;

/// Someone who can help when the loop stops. The job's clock stands still meanwhile.
#[async_trait]
pub trait User: Send + Sync {
    /// Shows why the loop has stopped, and takes the user's choice.
    async fn help(&self, request: &HelpRequest) -> Help;

    /// A visible window is open: resolves to whether the person has finished in it, or given up.
    /// The future is dropped if the window comes to the target first.
    async fn wait_for_window(&self) -> bool;
}

/// A stop, as it is put to the user. It holds no secret.
#[derive(Clone, Debug)]
pub struct HelpRequest {
    /// What is wrong.
    pub stop: Stop,
    /// Where the browser is.
    pub url: String,
    /// How the page answered the last step.
    pub diff: String,
    /// The placeholders whose values are missing or were refused.
    pub missing: Vec<String>,
    /// Whether [`Help::Window`] can be offered.
    pub window: bool,
}

/// The user's answer to a stop.
#[derive(Clone, Debug)]
pub enum Help {
    /// Values for placeholders, by name. Under `totp` it is one code.
    Values(Vec<(String, SecretString)>),
    /// Words for the model.
    Hint(String),
    /// The person will go on in a visible window.
    Window,
    /// End the job as stopped.
    Quit,
}
