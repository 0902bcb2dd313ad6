//! A secret that comes back is masked everywhere, and masking changes no verdict.

use std::{fs, path::Path};

use pelorus_testkit::{Model, Pelorus, Reply, SampleApp, Site};

const PASSWORD: &str = r#"Kestrel "9&/é+bollard"#;
const TOKEN: &str = "tk-Halyard/5812";
/// What stays the same in each encoding of the secrets above.
const TRACES: [&str; 4] = ["kestrel", "bollard", "halyard", "windlass"];

/// Echoes what is typed in every way that a page can.
const GOSSIP: &str = r#"<title>Console</title><h1>Console</h1>
    <label>Password <input id=p type=password></label><label>Token <input id=t></label>
    <button onclick="echo()">Apply</button><div id=out></div><script>
    function echo() {
      const [both, query] = [p.value + " " + t.value, new URLSearchParams({ p: p.value, t: t.value })];
      document.title = both;
      history.replaceState(0, "", "/?" + query + '#' + encodeURIComponent(both));
      out.innerHTML = "<p></p><p></p><a>Link</a><button></button><p></p>";
      const [plain, json, link, button, toast] = out.children;
      plain.textContent = button.ariaLabel = button.dataset.held = both;
      json.textContent = JSON.stringify({ both });
      link.href = "/next?" + query;
      toast.textContent = "Saving " + both;
      setTimeout(() => toast.remove(), 300);
      console.error(both);
      fetch("/missing?" + query);
      setTimeout(() => { throw new Error(both) });
    }</script>"#;

fn all_files(folder: &Path) -> Vec<(String, String)> {
    let read = |path: &Path| {
        vec![(path.display().to_string(), String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())]
    };
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                all_files(&path)
            } else if path.is_file() {
                read(&path)
            } else {
                Vec::new()
            }
        })
        .collect()
}

#[track_caller]
fn assert_clean(texts: &[(String, String)]) {
    for (place, text) in texts {
        for line in text.to_lowercase().lines() {
            assert!(!TRACES.iter().any(|trace| line.contains(trace)), "a secret is in {place}: {line}");
        }
    }
}

#[test]
fn planted_secrets_are_in_nothing_that_a_job_writes_or_sends() {
    let site = Site::page(GOSSIP);
    for (ending, code) in [(Reply::done("applied"), 0), (Reply::stop("gave up"), 1)] {
        let model = Model::start(move |prompt| match prompt.index {
            0 => prompt
                .fill(r#""Password""#, "{{password}}")
                .and(prompt.fill(r#""Token""#, "{{TOKEN}}"))
                .and(prompt.click("Apply")),
            _ => ending.clone(),
        });
        let pelorus = Pelorus::new().credentials("purser", PASSWORD).env("TOKEN", TOKEN).model(&model);
        let summary = pelorus.write("summary.md", "");
        let pelorus = pelorus.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", summary);
        let notes = pelorus.root().join("notes");
        let job = ["run", "Apply my settings", "--url", &site.url("/"), "-vv", "--json", "--secret", "TOKEN"];
        pelorus.write("knowledge/console.md", "- api_key: windlass-20417");
        let output =
            pelorus.run(&[&job[..], &["--junit", "junit.xml", "--recipe", "recipe.toml"]].concat()).exits(code);
        fs::rename(pelorus.dir().join("knowledge"), notes).unwrap();
        pelorus.ok(&["report"]);

        let prompts = model.prompts();
        assert!(prompts.last().unwrap().text().contains("{{password}} {{TOKEN}}"), "the echo should be there, masked");
        let mut texts = all_files(&pelorus.dir());
        assert!(texts.iter().any(|(path, _)| path.contains(".html")), "the report should be among the files");
        texts.extend(["home", "tmp", "run"].iter().flat_map(|folder| all_files(&pelorus.root().join(folder))));
        texts.extend(prompts.iter().map(|prompt| ("a prompt".to_owned(), prompt.body.to_string())));
        texts.extend([("stdout".to_owned(), output.stdout), ("stderr".to_owned(), output.stderr)]);
        assert_clean(&texts);
    }
    assert!(
        site.requests().iter().any(|request| request.field("p").as_deref() == Some(PASSWORD)),
        "the page should have had it"
    );
}

#[test]
fn planted_secrets_are_in_nothing_that_a_kept_open_browser_prints() {
    let site = Site::page(GOSSIP);
    let pelorus = Pelorus::new().credentials("purser", PASSWORD).env("TOKEN", TOKEN);
    pelorus.ok(&["open", &site.url("/")]);
    let [password, token, apply] = [r#""Password""#, r#""Token""#, "Apply"].map(|line| pelorus.find_ref(line));
    let commands: [&[&str]; 10] = [
        &["fill", &password, "{{password}}"],
        &["fill", &token, "{{TOKEN}}", "--secret", "TOKEN"],
        &["click", &apply],
        &["snapshot"],
        &["snapshot", "--format", "json"],
        &["tabs"],
        &["js", "[p.value, t.value, location.href]"],
        &["js", "(() => { throw new Error(p.value) })()"],
        &["js", "alert(t.value)"],
        &["snapshot"],
    ];
    let printed = commands.map(|command| {
        let output = pelorus.run(command);
        (command.join(" "), output.stdout + &output.stderr)
    });
    assert!(printed[3].1.contains("{{password}} {{TOKEN}}"), "{}", printed[3].1);
    assert_clean(&printed);
}

#[test]
fn wait_cannot_be_used_to_spell_out_an_echoed_secret() {
    let site = Site::page(&format!("<p>The key is {}</p>", SampleApp::PASSWORD));
    let pelorus = crate::with_credentials();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["wait", "The key is"]);
    pelorus.run(&["wait", &format!("is {}", &SampleApp::PASSWORD[..4]), "--timeout", "2"]).exits(1);
}

#[test]
fn a_password_that_is_a_common_word_garbles_nothing() {
    let site = Site::pages(&[(
        "/admin/",
        r#"<h1>Site administration</h1><p>Signed in as admin.</p><a href="/admin/users">admin tools</a>"#,
    )]);
    let pelorus = Pelorus::new().credentials("admin", "admin");
    let verdict = pelorus
        .run(&["navigate", &site.url("/admin/"), "--json", "--expect-text", "Signed in as admin"])
        .exits(0)
        .json();
    assert_eq!(verdict["final_url"], site.url("/admin/"));
    pelorus.ok(&["open", &site.url("/admin/")]);
    pelorus.run(&["snapshot"]).says("Site administration").says(r#"link "admin tools" [ref="#).never_says("{{");
}

#[test]
fn a_secret_in_the_address_or_the_expected_text_changes_no_verdict() {
    let path = format!("/{}", SampleApp::PASSWORD);
    let site = Site::pages(&[(&path, &format!("<h1>The key of the day is {}</h1>", SampleApp::PASSWORD))]);
    let expected = format!("is {}", SampleApp::PASSWORD);
    crate::with_credentials()
        .run(&["navigate", &site.url(&path), "--expect-text", &expected])
        .exits(0)
        .never_says(SampleApp::PASSWORD);
}

#[test]
fn control_characters_from_a_page_never_reach_the_terminal() {
    let site = Site::page(
        r#"<h1></h1><button onclick="alert(noise)">Ring</button><script>
        const noise = "a\x1b]0;owned\x07\x1b[2J\x9b1m\x08\x7fz";
        document.title = document.querySelector("h1").textContent = noise</script>"#,
    );
    let pelorus = Pelorus::new();
    let mut printed = vec![pelorus.run(&["open", &site.url("/")])];
    let ring = pelorus.find_ref("Ring");
    let commands: [&[&str]; 6] = [
        &["snapshot"],
        &["snapshot", "--format", "json"],
        &["tabs"],
        &["js", "noise"],
        &["js", "throw noise"],
        &["click", &ring],
    ];
    printed.extend(commands.map(|command| pelorus.run(command)));
    for output in printed {
        let text = output.stdout + &output.stderr;
        assert!(
            text.contains("owned") && !text.chars().any(|letter| letter.is_control() && letter != '\n'),
            "{text:?}"
        );
    }
}
