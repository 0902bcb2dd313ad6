//! Secrets go only where they belong, and a model that obeys a hostile page can do no harm.
#![cfg(test)]

mod hostile_model;
mod leaks;
mod masking;
mod network;
mod origins;

use pelorus_testkit::{Pelorus, SampleApp};

/// A sign-in form that tells its server of every edit, so a test sees even what is never submitted.
const WATCHED_FORM: &str = r#"<title>Sign in</title><h1>Sign in</h1>
    <form method=post action="/login" oninput="report(event.target.name + '=' + event.target.value)">
    <label>Email <input name=email autocomplete=username></label>
    <label>Password <input name=password type=password autocomplete=current-password></label>
    <button>Sign in</button></form>"#;

fn with_credentials() -> Pelorus {
    Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD)
}
