//! What each kind of caller may ask for.

use pelorus_aria::{Ref, SnapshotOptions};
use pelorus_core::{Action, Code, Failure, Locator};
use serde::{Deserialize, Serialize};

use super::request::Request;
use crate::Pelorus;

const PROBE: &str = "test a part of an attribute's value";

/// Who is behind a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// The user, or a program that the user wrote. The first web address that it opens becomes the credentials' origin.
    User,
    /// A model, which a page may have talked into anything. It opens only http and https addresses, uploads only
    /// [`Settings::allow_files`](crate::Settings::allow_files), and names no other file. It runs script only if
    /// [`Pelorus::lets_agent_run_script`].
    Agent,
}

impl Trust {
    /// Refuses a request that this caller may not make.
    pub(super) fn admit(self, request: &Request, pelorus: &Pelorus) -> Result<(), Failure> {
        if self == Self::User {
            return Ok(());
        }
        let bounds = &pelorus.rules().bounds;
        for url in request.urls() {
            bounds.admit_from_caller(Action::Open { url: pelorus.resolve(url)?.into() })?;
        }
        // No wildcard, so that each new request has to say whether an agent may make it.
        let forbidden = match request {
            Request::Open { session, .. } => session.is_some().then_some("load a session file"),
            Request::Navigate { expect, .. } => expect.recipe.is_some().then_some("name a recipe file"),
            // The words of a task allow the files and hosts that they name.
            Request::Run { .. } => Some("give a task"),
            Request::Read { target, .. } | Request::Screenshot { target, .. } => {
                target.iter().any(Locator::probes_attributes).then_some(PROBE)
            }
            Request::Action(action) if action.targets().into_iter().any(Locator::probes_attributes) => Some(PROBE),
            Request::Extract { .. } => Some("call the user's model"),
            Request::Js { .. } | Request::Mock { .. } if request.runs_script() && !pelorus.lets_agent_run_script() => {
                let what = if matches!(request, Request::Js { .. }) {
                    "run script"
                } else {
                    "mock a body, which may hold script,"
                };
                return Err(Self::refusal(&format!(
                    "{what} where there are secrets or logins, unless the user allows script"
                )));
            }
            Request::Save { .. } => Some("write a session file"),
            Request::Record { .. } => Some("write a recipe file"),
            Request::Snapshot(options) => tests_attribute(options, &pelorus.settings().snapshot)
                .then_some("test an attribute's value; use a ref, tag, id or class"),
            Request::Action(Action::Upload { files, .. }) => {
                bounds
                    .admit_from_caller(Action::Upload { r#ref: Ref { frame: 0, element: 0 }, files: files.clone() })?;
                None
            }
            Request::Close => Some("close the browser"),
            // Each step of `act` is admitted as it is taken.
            Request::Action(_)
            | Request::Act { .. }
            | Request::Find { .. }
            | Request::Tabs
            | Request::NewTab { .. }
            | Request::CloseTab { .. }
            | Request::Js { .. }
            | Request::Pdf
            | Request::Console { .. }
            | Request::Requests { .. }
            | Request::Exchange { .. }
            | Request::Mock { .. }
            | Request::ClearMocks { .. }
            | Request::Emulate { .. } => None,
        };
        forbidden.map_or(Ok(()), |what| Err(Self::refusal(what)))
    }

    /// The failure for an agent that has tried to do this, such as `run script`.
    pub fn refusal(what: &str) -> Failure {
        Failure::new(Code::RequestNotAllowed, format!("an agent may not {what}"))
    }
}

/// Whether `[value^="a"]` matches would spell out a typed secret, letter by letter. The user's own selectors may do so.
fn tests_attribute(asked: &SnapshotOptions, configured: &SnapshotOptions) -> bool {
    fn selectors(options: &SnapshotOptions) -> impl Iterator<Item = &String> {
        let SnapshotOptions { include, include_tags, include_classes, exclude, exclude_tags, exclude_classes, .. } =
            options;
        let lists = [include, include_tags, include_classes, exclude, exclude_tags, exclude_classes];
        lists.into_iter().flatten().chain(&options.scope)
    }
    selectors(asked).any(|selector| selector.contains('=') && selectors(configured).all(|own| own != selector))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Settings;

    #[test]
    fn an_agent_is_kept_from_files_script_and_other_schemes() {
        let snapshot = SnapshotOptions { exclude: vec!["[role=banner]".to_owned()], ..SnapshotOptions::default() };
        let pelorus =
            Pelorus::new(Settings { snapshot, password: Some("slack-water".into()), ..Settings::default() }).unwrap();
        let forbidden = Some(Code::RequestNotAllowed);
        let cases = [
            (json!({"command": "open", "url": "example.com"}), None),
            (json!({"command": "open", "url": "file:///notes.txt"}), Some(Code::UrlNotAllowed)),
            (json!({"command": "action", "verb": "open", "url": "about:blank"}), Some(Code::UrlNotAllowed)),
            (json!({"command": "navigate", "urls": ["example.com", "data:,a"]}), Some(Code::UrlNotAllowed)),
            (json!({"command": "open", "url": "example.com", "session": "s.json"}), forbidden),
            (json!({"command": "navigate", "urls": ["example.com"], "expect": {"recipe": "r.toml"}}), forbidden),
            (json!({"command": "action", "verb": "upload", "ref": "e1", "files": ["a"]}), Some(Code::FileNotAllowed)),
            (json!({"command": "run", "task": "Upload a"}), forbidden),
            (json!({"command": "js", "code": "1"}), forbidden),
            (
                json!({"command": "mock", "mock": {"pattern": "/a", "answer": {"reply": {"status": 200, "body": [49]}}}}),
                forbidden,
            ),
            (json!({"command": "mock", "mock": {"pattern": "/a", "answer": {"reply": {"status": 500}}}}), None),
            (json!({"command": "new_tab", "url": "file:///notes.txt"}), Some(Code::UrlNotAllowed)),
            (json!({"command": "screenshot", "ref": "css=[value^=a]"}), forbidden),
            (json!({"command": "save", "file": "s.json"}), forbidden),
            (json!({"command": "snapshot", "scope": "[value^=a]"}), forbidden),
            (json!({"command": "snapshot", "include": ["[value^=a]"]}), forbidden),
            (json!({"command": "snapshot", "scope": "main", "exclude": ["[role=banner]"]}), None),
        ];
        for (json, code) in cases {
            let request = serde_json::from_value(json).unwrap();
            assert_eq!(Trust::Agent.admit(&request, &pelorus).err().map(|failure| failure.code), code, "{request:?}");
            assert_eq!(Trust::User.admit(&request, &pelorus), Ok(()));
        }
    }
}
