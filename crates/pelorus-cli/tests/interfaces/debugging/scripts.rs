//! `js`, and who may run it.

use pelorus_testkit::{Pelorus, Site, Visit};
use serde_json::{Value, json};

use crate::mcp::Client;

#[test]
fn code_may_await_declare_again_take_an_element_and_return_one() {
    let visit = Visit::page(
        "<button id=save data-n=7>Save</button><iframe srcdoc='<input aria-label=Name value=Ada>'></iframe>",
    );
    for _ in 0..2 {
        assert_eq!(visit.pelorus.js("const answer = await fetch('/'); answer.status"), 200);
    }
    assert_eq!(visit.pelorus.js("const n = await 2; return n + 1"), 3);
    assert_eq!(visit.pelorus.js("async () => save.id"), "save");
    assert_eq!(visit.command(&["js", "element => element.dataset.n", "Save"]).json(), "7");
    assert_eq!(visit.command(&["js", "async (field) => field.value", "css=input"]).json(), "Ada");
    let line = format!("button \"Save\" [ref={}]", visit.pelorus.find_ref("Save"));
    assert_eq!(visit.pelorus.js("save"), json!(line));
    assert_eq!(visit.pelorus.js("[save]"), json!([r#"<button id="save">Save</button>"#]));
    visit.pelorus.run(&["js", "1", "Save"]).exits(1).says("must be a function");
    let shell = visit.pelorus.command(&["shell", &visit.site.url("/")]).stdin("js 'it => it.id + 1' Save\n");
    shell.run().exits(0).says("\"save1\"");
}

#[test]
fn mcp_runs_script_only_with_no_secret_or_session_or_if_the_user_allows_it() {
    let site = Site::page("<title>Tides</title>");
    let (plain, with_secret) = (Pelorus::new(), Pelorus::new().credentials("ada", "slack-water"));
    let cases: [(&Pelorus, &[&str], bool); 5] = [
        (&plain, &[], true),
        (&plain, &["--session", "session.json"], false),
        (&plain, &["--profile", "profile"], false),
        (&with_secret, &[], false),
        (&with_secret, &["--allow-script"], true),
    ];
    for (pelorus, flags, may) in cases {
        let mut client = Client::connect(pelorus, flags);
        let list = client.ask(&Value::Null);
        assert_eq!(list["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == "js"), may, "{flags:?}");
        if may {
            client.call("open", json!({"url": site.url("/")})).unwrap();
        }
        let title = client.call("js", json!({"code": "document.querySelector('title').text"}));
        assert_eq!(
            title.map_err(|refusal| refusal.contains("may not run script")),
            may.then(|| "\"Tides\"".to_owned()).ok_or(true)
        );
        let mocked = client.call("command", json!({"line": "mock /app.js --body 'report(1)'"}));
        assert_eq!(mocked.is_ok(), may, "{mocked:?}");
        client.0.finish().exits(0);
    }
}
