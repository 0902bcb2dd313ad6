//! A secret that comes back is masked everywhere, and masking changes no verdict.

use pelorus_testkit::{Pelorus, SampleApp, Site};

#[test]
fn wait_cannot_be_used_to_spell_out_an_echoed_secret() {
    let site = Site::page(&format!("<p>The key is {}</p>", SampleApp::PASSWORD));
    let pelorus = crate::with_credentials();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["wait", "The key is"]);
    pelorus.run(&["wait", &format!("is {}", &SampleApp::PASSWORD[..4]), "--timeout", "2"]).exits(1);
}

#[test]
fn a_secret_that_is_cut_or_split_is_masked() {
    let (start, end) = SampleApp::PASSWORD.split_at(9);
    let site = Site::page(&format!("<p>Cut: {start}…<p>Split:<div>{start}</div><div>{end}</div>"));
    let pelorus = crate::with_credentials();
    for command in [&["open", &site.url("/")][..], &["snapshot"], &["read"]] {
        pelorus.run(command).says("Cut: {{password}}…").never_says(start).never_says(end);
    }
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

#[test]
fn clearing_the_field_does_not_unmask_a_password_that_is_a_word() {
    let site = Site::page(
        r#"<label>Password <input id=p type=password></label>
        <button onclick="out.textContent = `You sent ${p.value} today`">Send</button><p id=out></p>"#,
    );
    let pelorus = Pelorus::new().credentials("purser", "sunflowers");
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["act", "fill Password {{password}}; click Send"]);
    pelorus.run(&["fill", "Password", ""]).exits(0).never_says("sunflowers");
    pelorus.run(&["snapshot"]).says("You sent {{password}} today");
}

#[test]
fn braces_around_a_word_that_names_no_secret_are_plain_text_but_in_a_password_field() {
    let site = Site::page(
        "<label>Template <input oninput=report(value)></label><label>Password <input type=password oninput=report(value)></label>",
    );
    let pelorus = Pelorus::new().env("DB_PASS", "tide-Table-7");
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["fill", "Template", "{{name}}"]);
    pelorus.run(&["fill", "Password", "{{name}}"]).exits(1).says("name");
    pelorus.run(&["fill", "Template", "{{DB_PASS}}", "--secret", "DB_PASS"]).exits(1).says("password field");
    assert_eq!(site.events(), ["{{name}}"]);
}
