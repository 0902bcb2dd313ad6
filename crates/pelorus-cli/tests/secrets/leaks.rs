//! Random secrets go through every kind of output, and come out of none.

use std::{fs, path::Path};

use pelorus_testkit::{Model, Pelorus, Reply, Site};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

/// Echoes what is typed, and what it has issued, in every way that a page can.
const GOSSIP: &str = r#"<title>Console</title><h1>Console</h1>
    <label>Password <input id=p type=password></label><label>Token <input id=t></label>
    <button onclick="echo()">Apply</button><div id=out></div><script>
    document.cookie = "sessionid=COOKIE";
    const link = new URLSearchParams(location.search).get("reset_token");
    async function echo() {
      const query = new URLSearchParams({ p: p.value, t: t.value });
      await fetch("/missing?" + query, { method: "POST", body: query, headers: { Authorization: "Bearer BEARER" } });
      const all = [p.value, t.value, "COOKIE", "BEARER", link].join(" ");
      document.title = all;
      history.replaceState(0, "", "/?" + query + '#' + encodeURIComponent(all));
      out.innerHTML = "<p></p><p></p><a>Link</a><button></button><p></p>";
      const [plain, json, anchor, button, toast] = out.children;
      plain.textContent = button.ariaLabel = button.dataset.held = all;
      json.textContent = JSON.stringify({ all });
      anchor.href = "/next?" + query;
      toast.textContent = "Saving " + all;
      setTimeout(() => toast.remove(), 300);
      console.error(all);
      setTimeout(() => { throw new Error(all) });
    }</script>"#;

const ECHO: &str = "{{password}} {{TOKEN}} {{token}} {{token}} {{token}}";

#[derive(Debug)]
struct Secrets {
    password: String,
    named: String,
    /// A cookie, a bearer token, and the key of a link.
    issued: [String; 3],
    /// The part of each that is the same in every encoding.
    traces: Vec<String>,
}

fn secrets() -> impl Strategy<Value = Secrets> {
    let trace = || "[a-z]{4}[0-9][a-z]{4}[0-9]";
    let typed = || (r#"[A-Z][ "&/+é<\\%'=#日]{3}"#, trace(), r#"["&/+é<\\%'=#日]{0,2}"#);
    let issued = || (trace(), "([A-Z][a-z][0-9]){8}");
    (typed(), typed(), [issued(), issued(), issued()]).prop_map(|(password, named, issued)| Secrets {
        traces: [&password.1, &named.1].into_iter().chain(issued.iter().map(|it| &it.0)).cloned().collect(),
        password: [password.0, password.1, password.2].concat(),
        named: [named.0, named.1, named.2].concat(),
        issued: issued.map(|(trace, rest)| trace + &rest),
    })
}

impl Secrets {
    /// The site, the address to start at, and a pelorus that has the user's secrets.
    fn set_up(&self) -> (Site, String, Pelorus) {
        let [cookie, bearer, key] = &self.issued;
        let site = Site::page(&GOSSIP.replace("COOKIE", cookie).replace("BEARER", bearer));
        let url = site.url(&format!("/?reset_token={key}"));
        (site, url, Pelorus::new().credentials("purser", &self.password).env("TOKEN", &self.named))
    }

    #[track_caller]
    fn assert_absent(&self, texts: &[(String, String)]) {
        for (place, text) in texts {
            for line in text.to_lowercase().lines() {
                assert!(!self.traces.iter().any(|trace| line.contains(trace)), "a secret is in {place}: {line}");
            }
        }
    }
}

fn all_files(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| all_files(&entry.unwrap().path())).collect();
    }
    let text = path.is_file().then(|| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned());
    text.map(|text| (path.display().to_string(), text)).into_iter().collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_secret_is_in_what_a_job_writes_or_sends(secrets in secrets(), succeeds: bool) {
        let (site, url, pelorus) = secrets.set_up();
        let model = Model::start(move |prompt| match prompt.index {
            0 => prompt
                .fill(r#""Password""#, "{{password}}")
                .and(prompt.fill(r#""Token""#, "{{TOKEN}}"))
                .and(prompt.click("Apply"))
                .and(Reply::call("find", json!({"text": "all"}))),
            _ if succeeds => Reply::done("applied"),
            _ => Reply::stop("gave up"),
        });
        let summary = pelorus.write("summary.md", "");
        let pelorus = pelorus.model(&model).env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", summary);
        let job = ["run", "Apply my settings", "--url", &url, "-vv", "--json", "--secret", "TOKEN"];
        let files = ["--junit", "junit.xml", "--recipe", "recipe.toml"];
        pelorus.write("knowledge/console.md", format!("- api_key: {}-key", secrets.traces[0]));
        let output = pelorus.run(&[&job[..], &files].concat()).exits(i32::from(!succeeds));
        fs::rename(pelorus.dir().join("knowledge"), pelorus.root().join("notes")).unwrap();
        pelorus.ok(&["report"]);

        let prompts = model.prompts();
        assert!(prompts.last().unwrap().text().contains(ECHO), "the echo should be there, masked");
        let mut texts = all_files(&pelorus.dir());
        assert!(texts.iter().any(|(path, _)| path.contains(".html")), "the report should be among the files");
        texts.extend(["home", "tmp", "run"].iter().flat_map(|folder| all_files(&pelorus.root().join(folder))));
        texts.extend(prompts.iter().map(|prompt| ("a prompt".to_owned(), prompt.body.to_string())));
        texts.extend([("stdout".to_owned(), output.stdout), ("stderr".to_owned(), output.stderr)]);
        secrets.assert_absent(&texts);
        let has_password = |request: &pelorus_testkit::Request| request.field("p").as_ref() == Some(&secrets.password);
        assert!(site.requests().iter().any(has_password), "the page should have had it");
    }

    #[test]
    fn no_secret_is_in_what_an_open_browser_prints(secrets in secrets()) {
        let (_site, url, pelorus) = secrets.set_up();
        let commands: [&[&str]; 17] = [
            &["open", &url],
            &["fill", "Password", "{{password}}"],
            &["fill", "Token", "{{TOKEN}}", "--secret", "TOKEN"],
            &["click", "Apply"],
            &["snapshot"],
            &["snapshot", "--format", "json"],
            &["read"],
            &["act", "find all; hover Link", "--json"],
            &["record", "recipe.toml"],
            &["console"],
            &["requests", "--all"],
            &["request", "*missing*"],
            &["tabs"],
            &["js", "[p.value, t.value, location.href, document.cookie]"],
            &["js", "(() => { throw new Error(p.value) })()"],
            &["js", "alert(t.value)"],
            &["snapshot"],
        ];
        let printed = commands.map(|command| {
            let output = pelorus.run(command);
            (command[0].to_owned(), output.stdout + &output.stderr)
        });
        assert!(printed[4].1.contains(ECHO), "{}", printed[4].1);
        secrets.assert_absent(&printed);
        secrets.assert_absent(&[("the recipe".to_owned(), pelorus.read("recipe.toml"))]);
    }
}
