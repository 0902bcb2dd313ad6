//! Session files that go to and come from other tools.

use pelorus_testkit::*;
use serde_json::json;

use crate::token_app::*;

/// Has Playwright load the file and write it anew. Returns the heading that it saw.
fn through_playwright(pelorus: &Pelorus, url: &str) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sessions/playwright.mjs");
    tools::installed("node_modules/playwright-core");
    pelorus.program("node", &[script, tools::browser().to_str().unwrap(), FILE, url]).run().exits(0).stdout
}

#[test]
fn playwright_is_signed_in_to_django_by_our_file_and_we_by_its_own() {
    let (django, pelorus) = (Django::start(), Pelorus::new().credentials(Django::USERNAME, Django::PASSWORD));
    let url = django.url("/admin/auth/user/");
    navigate(&pelorus, &url, &[]).exits(0);
    assert_eq!(through_playwright(&pelorus, &url), "Select user to change");
    navigate(&with_only(&pelorus.read(FILE)), &url, &[]).exits(0);
    assert_eq!(django.posts().len(), 1);
}

#[test]
fn storage_with_dates_and_bytes_survives_the_way_through_playwright() {
    for store in [LOCAL_STORAGE, INDEXED_DB] {
        let (site, pelorus) = (TokenApp { rotates: true, ..TokenApp::in_store(store) }.start(), with_credentials());
        navigate(&pelorus, &site.url("/app"), &[]).exits(0);
        assert_eq!(through_playwright(&pelorus, &site.url("/app")), "Inbox");
        navigate(&with_only(&pelorus.read(FILE)), &site.url("/app"), &["--expect-text", "Inbox"]).exits(0);
    }
}

#[test]
fn playwright_restores_session_storage_as_the_manual_shows() {
    let (site, pelorus) =
        (TokenApp { rotates: true, ..TokenApp::in_store(SESSION_STORAGE) }.start(), with_credentials());
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
    let manual = std::fs::read_to_string(tools::repository().join("docs/sessions.md")).unwrap();
    let restore = manual.split("```").find(|block| block.contains("addInitScript")).unwrap().trim_start_matches("js");
    let (playwright, browser) = (tools::installed("node_modules/playwright-core/index.mjs"), tools::browser());
    // The second visit needs the token that the first got.
    let script = format!(
        "import {{ chromium }} from {};
        const browser = await chromium.launch({{ executablePath: {} }});
        {restore}
        const page = await context.newPage();
        for (const visit of [1, 2]) {{ await page.goto('{}'); await page.getByText('Inbox').waitFor(); }}
        await browser.close();",
        json!(playwright),
        json!(browser),
        site.url("/app"),
    );
    pelorus.write("restore.mjs", script);
    pelorus.program("node", &["restore.mjs"]).run().exits(0);
}

#[test]
fn playwright_opens_a_file_that_has_crypto_keys() {
    let (site, pelorus) = (TokenApp::in_store(ENCRYPTED).start(), with_credentials());
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
    assert_eq!(through_playwright(&pelorus, &Site::page("<h1>Elsewhere</h1>").url("/")), "Elsewhere");
}

#[test]
fn a_file_in_the_dialect_of_agent_browser_is_read() {
    let site = Site::page(
        "<h1>The tide tables for this week</h1><script>report(document.cookie + ' ' + localStorage.a + ' ' + sessionStorage.b)</script>",
    );
    let cookie = json!({
        "name": "id", "value": "7", "domain": "127.0.0.1", "path": "/", "expires": -1.0,
        "size": 3, "httpOnly": false, "secure": false, "session": true,
    });
    let origin = json!({
        "origin": site.url(""),
        "localStorage": [{"name": "a", "value": "1"}],
        "sessionStorage": [{"name": "b", "value": "2"}],
    });
    navigate(&with_only(&json!({"cookies": [cookie], "origins": [origin]}).to_string()), &site.url("/"), &[]).exits(0);
    assert_eq!(site.events()[0], "id=7 1 2");
}
