//! The browser's process: started on a pipe, and ended with all its children.

use std::{path::Path, process::Stdio, time::Duration};

use pelorus_platform::process::ProcessTree;
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, Command},
    task::JoinHandle,
};

use super::{
    authority, environment,
    error::{FailedStart, LaunchError, StartError},
    flags::flags,
    lasting_profile::LastingProfile,
    profile::Profile,
    program::Program,
};
use crate::{cdp::Transport, options::BrowserOptions};

/// How much of a browser's output is searched for the cause of a failed start.
const KEPT_OUTPUT: u64 = 16 << 10;

pub(crate) struct Process {
    program: Program,
    tree: ProcessTree,
    output: JoinHandle<String>,
    // After the tree, so that the browser is killed before its folders go.
    _profile: Profile,
    _lasting_profile: Option<LastingProfile>,
}

impl Process {
    /// The outer error is one that any other program would meet too.
    pub(super) fn start(
        program: Program,
        options: &BrowserOptions,
    ) -> Result<Result<(Self, Transport), FailedStart>, LaunchError> {
        if program.is_snap && options.ca_file.is_some() {
            return Ok(Err(FailedStart { program: program.path, cause: StartError::SnapAuthority }));
        }
        let profile = if program.is_snap { Profile::create_for_snap()? } else { Profile::create()? };

        let lasting = options.profile.as_deref().map(LastingProfile::open).transpose()?;

        let mut command = Command::new(&program.path);
        command.args(flags(options, lasting.as_ref().map_or(profile.path(), |lasting| &lasting.path)));
        command.env_clear().envs(environment::variables()).env("TMPDIR", profile.temp_path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        if let Some(file) = &options.ca_file {
            authority::trust(file, profile.path())?;
            command.env("HOME", profile.path());
        }
        let (mut tree, pipes) = match ProcessTree::spawn_with_pipes(command) {
            Ok(spawned) => spawned,
            Err(cause) => return Ok(Err(FailedStart { program: program.path, cause: StartError::Spawn(cause) })),
        };
        let output = tokio::spawn(start_of(tree.take_stderr()));
        profile.clear_stale();
        Ok(Ok((Self { program, tree, output, _profile: profile, _lasting_profile: lasting }, Transport::pipe(pipes))))
    }

    pub fn program(&self) -> &Path {
        &self.program.path
    }

    /// Waits for a browser that has been asked to shut down.
    pub async fn wait(&mut self) {
        self.tree.wait().await;
    }

    /// Ends the browser, with no orderly shutdown.
    pub async fn end(&mut self) {
        self.tree.end().await;
    }

    /// Ends a browser that never answered, and tells why it did not.
    pub(super) async fn failure(mut self) -> FailedStart {
        self.end().await;
        let printed = tokio::time::timeout(Duration::from_secs(1), self.output).await;
        let printed = printed.ok().and_then(Result::ok).unwrap_or_default();
        FailedStart { cause: StartError::diagnose(&printed, self.program.is_snap), program: self.program.path }
    }
}

/// Keeps the start of what the browser prints, and drains the rest so that it never blocks.
async fn start_of(stderr: Option<ChildStderr>) -> String {
    let mut start = Vec::new();
    if let Some(mut stderr) = stderr {
        (&mut stderr).take(KEPT_OUTPUT).read_to_end(&mut start).await.ok();
        tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await.ok();
    }
    String::from_utf8_lossy(&start).into_owned()
}
