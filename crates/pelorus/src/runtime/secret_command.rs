//! A secret that is the output of a command, as from a password manager.

use std::{process::Stdio, time::Duration};

use async_trait::async_trait;
use pelorus_core::SecretSource;
use secrecy::SecretString;
use tokio::{io::AsyncReadExt, process::Command};

/// Enough for someone to unlock their password manager.
const TIME_TO_ANSWER: Duration = Duration::from_mins(2);
/// No entry of a password manager is longer, in bytes.
const LONGEST_OUTPUT: u64 = 1 << 20;
/// How much of a failed command's complaint is shown, in characters.
const LONGEST_COMPLAINT: usize = 300;

/// A line for the system's shell. The first line that it prints is the secret, since `pass` prints notes after it.
pub(super) struct SecretCommand(pub String);

#[async_trait]
impl SecretSource for SecretCommand {
    fn id(&self) -> &str {
        &self.0
    }

    async fn fetch(&self) -> Result<SecretString, String> {
        let late = |_| format!("it did not end within {} s", TIME_TO_ANSWER.as_secs());
        tokio::time::timeout(TIME_TO_ANSWER, self.run()).await.map_err(late)?
    }
}

impl SecretCommand {
    async fn run(&self) -> Result<SecretString, String> {
        let mut command = Command::from(pelorus_platform::process::shell(&self.0));
        // Our own stdin may be an MCP client's. A password manager prompts on the terminal by itself.
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().map_err(|error| format!("it could not be started: {error}"))?;
        // An agent that the command starts may keep stderr open, so that is read only for a complaint.
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let complaint = tokio::spawn(read_some(stderr));
        let output = read_some(stdout).await;
        let status = child.wait().await.map_err(|error| error.to_string())?;
        if !status.success() {
            let complaint = complaint.await.unwrap_or_default();
            let complaint = String::from_utf8_lossy(&complaint).split_whitespace().collect::<Vec<_>>().join(" ");
            let complaint: String = complaint.chars().take(LONGEST_COMPLAINT).collect();
            return Err(format!("it ended with {status}{}{complaint}", if complaint.is_empty() { "" } else { ": " }));
        }
        complaint.abort();
        let text = String::from_utf8(output).map_err(|_| "what it printed is not UTF-8")?;
        let line = text.trim_start_matches('\u{feff}').lines().next().filter(|line| !line.trim().is_empty());
        line.map(SecretString::from).ok_or_else(|| "it printed nothing on its first line".to_owned())
    }
}

async fn read_some(pipe: Option<impl AsyncReadExt + Unpin>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(LONGEST_OUTPUT).read_to_end(&mut bytes).await.ok();
    }
    bytes
}
