//! `pelorus mcp`, driven by the official TypeScript client.

use pelorus_testkit::{Pelorus, Running, SampleApp, Site, find_ref, tools};
use serde_json::{Value, json};

use crate::support::{long_page, watched};

pub struct Client(pub Running);

impl Client {
    pub fn connect(pelorus: &Pelorus, flags: &[&str]) -> Self {
        tools::installed("node_modules/@modelcontextprotocol/sdk");
        let relay = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/interfaces/mcp-client.mjs");
        Self(pelorus.program("node", &[relay]).args([pelorus.binary()]).args(["mcp"]).args(flags).spawn())
    }

    pub fn ask(&mut self, request: &Value) -> Value {
        self.0.send(&format!("{request}\n"));
        serde_json::from_str(&self.0.wait_for_stdout("")).unwrap()
    }

    /// The text of a result, or of a tool error.
    #[expect(clippy::needless_pass_by_value, reason = "callers write the arguments in place")]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask(&json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }
}

#[test]
fn the_tool_list_is_short() {
    let pelorus = Pelorus::new();
    let list = Client::connect(&pelorus, &[]).ask(&Value::Null);
    assert!(list["tools"].as_array().unwrap().len() <= 20);
    for tool in list["tools"].as_array().unwrap() {
        let only_reads = ["find", "read", "snapshot", "screenshot", "wait"].contains(&tool["name"].as_str().unwrap());
        assert_eq!(tool["annotations"]["readOnlyHint"] == true, only_reads, "{tool}");
    }
    let tokens = tiktoken_rs::o200k_base().unwrap().encode_ordinary(&list.to_string()).len();
    assert!(tokens < 1500, "{tokens} tokens");
}

#[test]
fn actions_return_their_diff_and_a_refusal_says_what_to_do() {
    let site = Site::page(
        r#"<input aria-label=Name><button onclick="this.after('Hello ' + document.querySelector('input').value)">Greet</button>"#,
    );
    let (pelorus, watch) = watched();
    let mut client = Client::connect(&pelorus, &[]);
    client.call("open", json!({"url": site.url("/")})).unwrap();
    let page = client.call("snapshot", json!({})).unwrap();
    client.call("fill", json!({"ref": find_ref(&page, "textbox"), "text": "Ada"})).unwrap();
    assert!(client.call("click", json!({"ref": find_ref(&page, "button")})).unwrap().contains("Hello Ada"));
    assert!(client.call("click", json!({"ref": "e999"})).unwrap_err().contains("take a snapshot"));
    assert!(client.call("act", json!({"steps": "fill Name Bo; click Greet"})).unwrap().contains("Hello Bo"));
    assert!(client.call("find", json!({"text": "hello bo"})).unwrap().contains("Hello Bo"));
    assert!(client.call("read", json!({})).unwrap().contains("Hello Bo"));
    assert!(client.call("find", json!({"query": "Bo"})).unwrap_err().contains("it takes no \"query\""));
    assert!(client.call("click", json!({})).unwrap_err().contains("missing field `ref`"));
    assert!(client.call("command", json!({"line": "tabs"})).unwrap().contains(&site.url("/")));
    assert_eq!(client.ask(&json!({"name": "screenshot"}))["content"][0]["mimeType"], "image/png");
    client.0.finish().exits(0);
    watch.browser().wait_for_end();
}

#[test]
fn a_large_snapshot_comes_in_pages_that_miss_nothing() {
    let site = Site::page(&long_page());
    let pelorus = Pelorus::new();
    let mut client = Client::connect(&pelorus, &[]);
    client.call("open", json!({"url": site.url("/")})).unwrap();
    let mut pages = vec![client.call("snapshot", json!({})).unwrap()];
    while let Some((_, rest)) = pages.last().unwrap().split_once("offset ") {
        let offset: usize = rest.split(|letter: char| !letter.is_ascii_digit()).next().unwrap().parse().unwrap();
        pages.push(client.call("snapshot", json!({"offset": offset})).unwrap());
    }
    assert!(pages.len() > 1 && pages.iter().all(|page| page.len() < 40_000));
    assert_eq!(pages.concat().matches("link \"Item ").count(), 3000);
}

#[test]
fn navigate_signs_in_with_secrets_that_the_caller_never_sees() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let said =
        Client::connect(&pelorus, &["--url", &app.url("/")]).call("navigate", json!({"url": "/dashboard"})).unwrap();
    assert!(said.contains("reached") && said.contains("Signed in as") && !said.contains(SampleApp::PASSWORD), "{said}");
}

#[test]
fn after_a_stop_the_page_stays_open_and_the_sign_in_is_not_repeated() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, "not-the-one");
    let mut client = Client::connect(&pelorus, &["--url", &app.url("/")]);
    assert!(client.call("navigate", json!({"url": "/dashboard"})).unwrap_err().contains("stopped"));
    let page = client.call("snapshot", json!({})).unwrap();
    assert!(page.contains(SampleApp::REFUSAL), "{page}");
    client.call("navigate", json!({"url": "/dashboard"})).unwrap_err();
    assert_eq!(app.submissions(), 1);
}

#[test]
fn a_caller_cannot_take_the_credentials_to_another_origin() {
    let (ours, theirs) = (SampleApp::start(), SampleApp::start());
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    for flags in [&["--url", &ours.url("/")][..], &[]] {
        let mut client = Client::connect(&pelorus, flags);
        client.call("navigate", json!({"url": theirs.other_url("/dashboard")})).unwrap_err();
        let field = find_ref(&client.call("snapshot", json!({})).unwrap(), "textbox \"Password\"");
        client.call("fill", json!({"ref": field, "text": "{{password}}"})).unwrap_err();
        client
            .call("command", json!({"line": format!("fill {field} {{{{password}}}} --trust-host localhost")}))
            .unwrap_err();
    }
    assert_eq!(theirs.submissions(), 0);
}

#[test]
fn a_caller_cannot_touch_local_files_or_run_script() {
    let site = Site::page(r#"<input type=file aria-label=Photo onchange="report(this.files[0].name)">"#);
    let pelorus = Pelorus::new();
    let private = format!("file://{}", pelorus.write("private.txt", "- text: private").display());
    pelorus.write("public.txt", "public");
    let mut client = Client::connect(&pelorus, &["--allow-file", "public.txt", "--session", "session.json"]);
    let photo = find_ref(&client.call("open", json!({"url": site.url("/")})).unwrap(), "Photo");
    for url in [private.as_str(), "chrome://version", "javascript:report('ran')", &format!("view-source:{private}")] {
        for tool in ["open", "navigate"] {
            let refusal = client.call(tool, json!({"url": url})).unwrap_err();
            assert!(refusal.contains("only http and https addresses may be opened"), "{refusal}");
        }
    }
    let upload = format!("upload {photo} private.txt");
    for (line, why) in [
        (upload.as_str(), "not a file that the user named"),
        ("snapshot --from private.txt", "may not name a file"),
        ("js report('ran')", "may not run script"),
        ("save out.json", "may not write a session file"),
        ("screenshot out.png", "may not name a file"),
        ("pdf out.pdf", "may not name a file"),
        ("mock /a --file private.txt", "may not name a file"),
        ("extract --schema private.txt names", "may not name a file"),
        ("navigate localhost --junit out.xml", "may not name a file"),
        ("act 'upload Photo private.txt'", "not a file that the user named"),
        ("run 'Upload private.txt'", "may not give a task"),
    ] {
        let refusal = client.call("command", json!({"line": line})).unwrap_err();
        assert!(refusal.contains(why) && !refusal.contains("--"), "{line}: {refusal}");
    }
    client.call("command", json!({"line": format!("upload {photo} public.txt")})).unwrap();
    assert_eq!(site.events(), ["public.txt"]);
}

#[test]
fn a_caller_cannot_guess_at_a_typed_secret_with_a_scope() {
    let site = Site::page(
        r#"<form><input type=password aria-label=Key oninput="this.setAttribute('value', this.value)"></form>"#,
    );
    let pelorus = Pelorus::new().credentials("ada", "slack-water");
    let mut client = Client::connect(&pelorus, &["--url", &site.url("/")]);
    let field = find_ref(&client.call("open", json!({"url": "/"})).unwrap(), "Key");
    client.call("fill", json!({"ref": field, "text": "{{password}}"})).unwrap();
    let mut scoped = |scope: &str| client.call("snapshot", json!({"scope": scope}));
    assert_eq!(scoped("[value^=s]"), scoped("[value^=x]"));
    assert!(scoped("form").unwrap().contains("Key"));
    for steps in ["click css=[value^=s]", "read css=[value^=s]"] {
        assert!(client.call("act", json!({"steps": steps})).unwrap_err().contains("may not test"));
    }
    client.call("find", json!({"text": "slack-w"})).unwrap_err();
}
