//! The file that is written is one that works, and nothing else replaces it.

use pelorus_testkit::*;

use crate::token_app::*;

const OLD: &str = r#"{"cookies": [], "origins": []}"#;

#[test]
fn a_sign_in_that_no_file_can_hold_fails_and_leaves_the_old_file() {
    let (site, pelorus) = (TokenApp::in_store(WINDOW_NAME).start(), with_credentials());
    pelorus.write(FILE, OLD);
    assert_eq!(navigate(&pelorus, &site.url("/app"), &[]).exits(1).json()["code"], "session-unproved");
    assert_eq!(pelorus.read(FILE), OLD);
    assert_eq!(site.count("POST", "/api/sign-in"), 1);
}

#[test]
fn a_token_that_rotates_on_use_still_works_run_after_run() {
    for store in [LOCAL_STORAGE, INDEXED_DB] {
        let (site, first) = (TokenApp { rotates: true, ..TokenApp::in_store(store) }.start(), with_credentials());
        navigate(&first, &site.url("/app"), &[]).exits(0);
        let later = with_only(&first.read(FILE));
        for _ in 0..2 {
            navigate(&later, &site.url("/app"), &["--expect-text", "Inbox"]).exits(0);
        }
        assert_eq!(site.count("POST", "/api/sign-in"), 1);
    }
}

#[test]
fn an_expired_session_is_replaced_only_by_a_new_sign_in() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    let url = app.url("/dashboard");
    navigate(&pelorus, &url, &[]).exits(0);
    let expired = pelorus.read(FILE);
    app.expire_sessions();

    for helpless in [with_only(&expired), with_only(&expired).credentials(SampleApp::USERNAME, "not-the-password")] {
        navigate(&helpless, &url, &[]).exits(1);
        assert_eq!(helpless.read(FILE), expired);
    }
    navigate(&pelorus, &url, &[]).exits(0);
    navigate(&with_only(&pelorus.read(FILE)), &url, &[]).exits(0);
}

#[test]
fn a_killed_run_leaves_the_old_file_whole() {
    let (site, pelorus) = (Site::builder().never("/slow").start(), with_only(OLD));
    let running = pelorus.command(&["navigate", &site.url("/slow"), "--session", FILE]).spawn();
    site.wait_for_request("/slow");
    running.signal(Signal::KILL);
    running.finish();
    assert_eq!(pelorus.read(FILE), OLD);
}

#[test]
fn runs_that_share_a_file_leave_one_that_works() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    let url = app.url("/dashboard");
    let runs = [(); 3].map(|()| pelorus.command(&["navigate", &url, "--session", "shared/session.json"]).spawn());
    for run in runs {
        run.finish().exits(0);
    }
    assert_eq!(std::fs::read_dir(pelorus.dir().join("shared")).unwrap().count(), 1);
    navigate(&with_only(&pelorus.read("shared/session.json")), &url, &[]).exits(0);
}

#[test]
fn save_does_not_replace_a_login_with_a_logged_out_state() {
    let (app, first) = (SampleApp::start(), with_credentials());
    navigate(&first, &app.url("/dashboard"), &[]).exits(0);
    let kept = with_only(&first.read(FILE));
    kept.ok(&["open", &app.url("/about")]);
    kept.run(&["save", FILE]).exits(1).says("not logged in");
    kept.ok(&["open", &app.url("/dashboard")]);
    kept.js("document.cookie = 'sessionid=anonymous'");
    kept.run(&["save", FILE]).exits(1).says("not logged in");
    assert_eq!(kept.read(FILE), first.read(FILE));
    kept.ok(&["open", &app.url("/dashboard"), "--session", FILE]);
    kept.ok(&["save", FILE]);
}

#[test]
fn a_stopped_run_holds_the_file_no_longer_than_the_timeout() {
    let (site, pelorus) = (Site::builder().never("/slow").start(), with_credentials());
    let holder = pelorus.command(&["navigate", &site.url("/slow"), "--session", FILE, "--timeout", "600"]).spawn();
    site.wait_for_request("/slow");
    holder.signal(Signal::STOP);
    navigate(&pelorus, &site.url("/slow"), &["--timeout", "0.5"])
        .says("another run that uses session.json, and is stopped");
}
