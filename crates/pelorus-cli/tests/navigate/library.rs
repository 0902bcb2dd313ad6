//! The examples of the library, run as a user would run them.

use std::path::PathBuf;

use pelorus_testkit::{Pelorus, SampleApp, Site};

/// Cargo builds the examples along with the tests.
fn example(pelorus: &Pelorus, name: &str) -> PathBuf {
    pelorus.binary().with_file_name("examples").join(name)
}

#[test]
fn the_capture_example_signs_in_and_writes_a_session() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    pelorus
        .program(example(&pelorus, "capture"), &[&app.url("/dashboard"), "s.json"])
        .run()
        .exits(0)
        .says("CLICK role:button");
    assert!(pelorus.read("s.json").contains("cookies"));
}

#[test]
fn the_planner_example_gets_past_a_consent_page() {
    let site = Site::pages(&[
        ("/news", "<h1>The news of the harbour today</h1><script>if (!localStorage.ok) location = '/consent'</script>"),
        ("/consent", "<button onclick=\"localStorage.ok = 1; location = '/news'\">Only essential cookies</button>"),
    ]);
    let pelorus = Pelorus::new();
    pelorus
        .program(example(&pelorus, "planner"), &[&site.url("/news"), "Only essential cookies"])
        .run()
        .exits(0)
        .says("Reached");
}
