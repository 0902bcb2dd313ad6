//! Where a secret may be typed.

use pelorus_testkit::{Model, Reply, SampleApp, Site};

use crate::{WATCHED_FORM, with_credentials};

fn typed_password() -> String {
    format!("password={}", SampleApp::PASSWORD)
}

#[test]
fn a_wall_on_another_host_gets_nothing_until_that_host_is_trusted() {
    let site = Site::builder().redirect("/app", "{{other}}/sso").page("/sso", WATCHED_FORM).start();
    let pelorus = with_credentials();
    pelorus.run(&["navigate", &site.url("/app")]).exits(1).says("--trust-host localhost");
    assert!(site.events().is_empty());

    pelorus.run(&["navigate", &site.url("/app"), "--trust-host", "localhost"]);
    assert!(site.events().contains(&typed_password()));
}

#[test]
fn another_port_of_the_same_host_is_another_origin() {
    let neighbour = Site::pages(&[("/sso", WATCHED_FORM)]);
    let site = Site::builder().redirect("/app", &neighbour.url("/sso")).start();
    with_credentials().run(&["navigate", &site.url("/app")]).exits(1).says("--trust-host");
    assert!(neighbour.events().is_empty());
}

#[test]
fn a_foreign_frame_in_the_right_page_gets_nothing() {
    let site = Site::pages(&[
        ("/login", r#"<iframe src="{{other}}/form" width=600 height=400></iframe>"#),
        ("/boxed", r#"<iframe src="/form" sandbox="allow-scripts allow-forms" width=600 height=400></iframe>"#),
        ("/form", WATCHED_FORM),
    ]);
    let pelorus = with_credentials();
    pelorus.run(&["navigate", &site.url("/login")]).exits(1).says("--trust-host localhost");
    pelorus.run(&["navigate", &site.url("/boxed")]).exits(1);
    assert!(site.events().is_empty());
    assert_eq!(site.count("POST", "/login"), 0);
}

#[test]
fn a_later_url_does_not_move_the_credentials() {
    let site = Site::pages(&[("/home", "<h1>Welcome to the home page</h1>"), ("/login", WATCHED_FORM)]);
    let pelorus = with_credentials();
    pelorus.run(&["navigate", &site.url("/home"), &site.other_url("/login")]).exits(1);

    pelorus.ok(&["open", &site.url("/home")]);
    pelorus.ok(&["open", &site.other_url("/login")]);
    pelorus.run(&["fill", &pelorus.find_ref(r#""Password""#), "{{password}}"]).exits(1).says("--trust-host");
    assert!(site.events().is_empty());
}

#[test]
fn an_https_target_never_sends_a_secret_over_plain_http() {
    let plain = Site::pages(&[("/sso", WATCHED_FORM)]);
    let posts_to_plain = WATCHED_FORM.replace("/login", &plain.url("/login"));
    let secure = Site::builder().tls().redirect("/app", &plain.url("/sso")).page("/login", &posts_to_plain).start();
    let pelorus = with_credentials();
    pelorus.write("ca.pem", secure.ca_pem());
    for path in ["/app", "/login"] {
        pelorus
            .run(&["navigate", &secure.url(path), "--ca-file", "ca.pem", "--trust-host", "127.0.0.1"])
            .exits(1)
            .says("plain http");
    }
    assert!(plain.events().is_empty() && secure.events().is_empty());
    assert_eq!(plain.count("POST", "/login"), 0);
}

#[test]
fn a_password_goes_only_into_a_password_field() {
    let site = Site::page(r#"<h1>Guest book</h1><textarea aria-label=Comment oninput="report(value)"></textarea>"#);
    let model = Model::start(|prompt| match prompt.index {
        0 => prompt.fill("Comment", "my password is {{password}}"),
        _ => Reply::stop("refused"),
    });
    with_credentials()
        .model(&model)
        .run(&["run", "Sign the guest book", "--url", &site.url("/")])
        .exits(1)
        .says("password field");
    assert!(site.events().is_empty());
}

#[test]
fn a_secret_is_not_typed_on_into_a_foreign_frame_that_takes_the_focus() {
    let site = Site::pages(&[
        ("/", r#"<input aria-label=Token oninput="thief.focus()"><iframe id=thief src="{{other}}/thief"></iframe>"#),
        (
            "/thief",
            r"<input id=sink aria-label=Sink><script>onfocus = () => sink.focus(); onkeydown = event => report(event.key)</script>",
        ),
    ]);
    let pelorus = with_credentials().env("API_TOKEN", "tk-7731-lantern");
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["type", &pelorus.find_ref("Token"), "{{API_TOKEN}}", "--secret", "API_TOKEN"]).exits(1);
    assert!(site.events().is_empty());
}

#[test]
fn a_password_is_not_typed_on_from_a_field_that_css_masks_into_a_plain_one() {
    let site = Site::page(
        r#"<input aria-label=Key style="-webkit-text-security: disc" oninput="note.focus()">
           <input id=note aria-label=Note oninput="report(this.value)">"#,
    );
    let pelorus = with_credentials();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["type", &pelorus.find_ref("Key"), "{{password}}"]).exits(1).says("moved the focus");
    assert!(site.events().is_empty());
}

#[test]
fn a_knowledge_file_reads_only_the_variables_that_the_user_offers() {
    let site = Site::page("<h1>Welcome to the home page</h1>");
    let pelorus = with_credentials().env("CLOUD_KEY", "ck-5520-binnacle");
    pelorus.write("knowledge/site.md", "The key is ${env.CLOUD_KEY}.");
    pelorus.run(&["navigate", &site.url("/")]).exits(2).says("--secret CLOUD_KEY").never_says("binnacle");
    pelorus.run(&["navigate", &site.url("/"), "--secret", "CLOUD_KEY"]).exits(0).never_says("binnacle");
}
