//! The embedded planner signs in on forms of every build, with one submission and no model.

use pelorus_testkit::{Pelorus, Site};

use crate::gate::{FIELDS, Gate, NAME, PASSWORD, form_to, impostor, member, posts};

#[track_caller]
fn signs_in_once(gate: &Gate) {
    member().run(&["navigate", &gate.url("/private")]).exits(0).never_says(PASSWORD);
    let posts = posts(gate);
    assert!(matches!(posts.as_slice(), [only] if only.contains(NAME)), "{posts:?}");
}

#[test]
fn a_plain_form_is_reported_step_by_step() {
    let gate = Gate::plain();
    member()
        .run(&["navigate", &gate.url("/private")])
        .exits(0)
        .says(r#"FILL role:textbox "Password" "{{password}}""#)
        .says(r#"CLICK role:button "Verder""#);
}

#[test]
fn a_wrong_password_is_submitted_once_and_the_pages_answer_is_shown() {
    for page in [form_to("/in"), format!("{FIELDS}<button onclick=send()>Verder</button>")] {
        let gate = Gate::showing(&page);
        let verdict = impostor().run(&["navigate", &gate.url("/private"), "--json"]).exits(1).json();
        assert_eq!((&verdict["outcome"], &verdict["kind"]), (&"stopped".into(), &"credentials".into()));
        assert!(verdict["diff"].as_str().unwrap().contains("Nope"), "{verdict}");
        assert_eq!(posts(&gate).len(), 1);
    }
}

#[test]
fn buttons_that_show_the_password_or_lead_to_a_provider_are_passed_over() {
    let others = "<button type=button onclick=\"report('wrong')\">Toon</button>";
    let gate = Gate::showing(&format!(
        "<form method=post action=/in>{FIELDS}{others}<button>Verder</button><button formaction=/elders>Via werkgever</button></form>"
    ));
    signs_in_once(&gate);
    assert_eq!((gate.events().len(), gate.count("POST", "/in")), (0, 1));
}

#[test]
fn fields_with_no_form_are_sent_by_their_button() {
    signs_in_once(&Gate::showing(&format!(
        "<h1>ログイン</h1>{FIELDS}<button aria-pressed=false>👁</button><div style=cursor:pointer onclick=send()>続ける</div>"
    )));
}

#[test]
fn a_form_with_no_button_is_sent_with_enter() {
    signs_in_once(&Gate::showing(&format!("<div onkeydown=\"if (event.key == 'Enter') send()\">{FIELDS}</div>")));
}

#[test]
fn a_button_that_waits_for_keys_is_woken() {
    signs_in_once(&Gate::showing(&format!(
        "<div onkeydown='go.disabled = false'>{FIELDS}</div><button id=go disabled onclick=send()>Verder</button>"
    )));
}

#[test]
fn a_field_that_is_read_only_until_focused_is_filled() {
    signs_in_once(&Gate::showing(&form_to("/in").replace("<input", "<input readonly onfocus='this.readOnly = false'")));
}

#[test]
fn a_form_in_shadow_roots_is_found() {
    let field = |input: &str| format!("<span><template shadowrootmode=open>{input}</template></span>");
    signs_in_once(&Gate::showing(&format!(
        "<form>{}{}<button type=button onclick=send()>Verder</button></form>",
        field("<input>"),
        field("<input type=password>")
    )));
}

#[test]
fn a_form_in_a_frame_is_found() {
    let site = Site::builder().page("/frame", &form_to("/in target=_top"));
    signs_in_once(&Gate::on(site, "<h1>Haven</h1><iframe src=/frame></iframe>"));
}

#[test]
fn the_search_and_sign_up_forms_beside_it_are_left_alone() {
    let search = "<form action=/zoek><input name=q><button>Zoek</button></form>";
    let sign_up = "<h2>Nieuw</h2><form method=post action=/nieuw><input type=email><input type=password><input type=password><button>Ok</button></form>";
    signs_in_once(&Gate::showing(&format!("{search}{sign_up}{}", form_to("/in"))));
}

#[test]
fn a_trap_for_robots_is_left_empty() {
    let trap = "<input name=email style='position: absolute; left: -9999px'><input name=b";
    let gate = Gate::showing(&form_to("/in").replace("<input name=b", trap));
    signs_in_once(&gate);
    assert_eq!(posts(&gate), [format!("a={NAME}&email=&b={PASSWORD}")]);
}

#[test]
fn an_optional_field_such_as_a_domain_is_left_empty() {
    signs_in_once(&Gate::showing(&form_to("/in").replace("<button", "<input name=realm aria-label=Domein><button")));
}

#[test]
fn a_form_whose_name_field_takes_nothing_is_not_sent() {
    let gate = Gate::showing(&form_to("/in").replace("name=a", "name=a readonly"));
    member().run(&["navigate", &gate.url("/private")]).exits(1).says("read-only");
    assert_eq!(posts(&gate), [""; 0]);
}

#[test]
fn a_password_alone_is_enough_for_a_gate_that_asks_no_name() {
    let gate = Gate::showing("<form method=post action=/in><input type=password name=p><button>Verder</button></form>");
    Pelorus::new().env("PELORUS_PASSWORD", PASSWORD).ok(&["navigate", &gate.url("/private")]);
}

#[test]
fn a_sign_in_that_lands_on_a_missing_page_asks_for_the_target_again() {
    let script =
        "fetch('/api', { method: 'POST', body: a.value + b.value }).then(() => location = '/missing'); return false";
    signs_in_once(&Gate::showing(&format!("<form onsubmit=\"{script}\">{FIELDS}<button>Verder</button></form>")));
}

#[test]
fn a_slow_sign_in_is_waited_for() {
    signs_in_once(&Gate::showing(&format!(
        "{FIELDS}<button onclick=\"fetch('/_delay/6500').then(send)\">Verder</button>"
    )));
}

#[test]
fn a_captcha_or_an_unknown_required_field_stops_before_anything_is_submitted() {
    for (field, kind) in
        [("<input name=captcha_answer>", "captcha"), ("<input required aria-label=Afdeling>", "missing_knowledge")]
    {
        let gate =
            Gate::showing(&format!("<form method=post action=/login>{FIELDS}{field}<button>Verder</button></form>"));
        assert_eq!(member().run(&["navigate", &gate.url("/private"), "--json"]).exits(1).json()["kind"], kind);
        assert_eq!(posts(&gate), [""; 0]);
    }
}

#[test]
fn a_password_field_that_only_appears_on_focus_is_found() {
    let stand_in = "<input value=Wachtwoord onfocus='this.hidden = true; form.b.hidden = false; form.b.focus()'><input hidden name=b";
    signs_in_once(&Gate::showing(&form_to("/in").replace("<input name=b", stand_in)));
}

#[test]
fn a_button_that_waits_for_the_field_to_be_left_or_for_the_server_is_waited_for() {
    let form = form_to("/in").replace("<button", "<a href=/reset>Vergeten?</a><button id=go disabled");
    for enabling in ["go.disabled = false", "fetch('/_delay/3500').then(() => go.disabled = false)"] {
        signs_in_once(&Gate::showing(&form.replace("name=b", &format!("name=b onblur=\"{enabling}\""))));
    }
}

#[test]
fn a_form_that_its_script_empties_is_filled_again() {
    let script = "<script>addEventListener('input', () => fetch('/_delay/50').then(() => document.forms[0].reset()), { once: true })</script>";
    signs_in_once(&Gate::showing(&(form_to("/in") + script)));
}

#[test]
fn a_welcome_that_counts_down_beside_the_form_is_no_refusal() {
    let script = "fetch('/api', { method: 'POST', body: a.value + b.value }).then(() => setTimeout(() => location = '/private', 3000)); return false";
    signs_in_once(&Gate::showing(&format!("<form onsubmit=\"{script}\">{FIELDS}<button>Verder</button></form>")));
}

#[test]
fn an_outage_is_not_blamed_on_the_credentials_of_any_url() {
    let by_script = format!(
        "<form onsubmit=\"fetch('/down', {{ method: 'POST' }}); return false\">{FIELDS}<button>Verder</button></form>"
    );
    for (status, page) in [(500, form_to("/down")), (429, by_script)] {
        let gate = Gate::on(Site::builder().status("/down", status, "<h1>Later</h1>"), &page);
        let output =
            member().run(&["navigate", &gate.url("/private"), &gate.url("/private?page=2"), "--json"]).exits(1);
        for verdict in output.json_lines() {
            assert_eq!([&verdict["code"], &verdict["kind"]], ["sign-in-unavailable", "blocked"], "{verdict}");
        }
        assert_eq!(posts(&gate).len(), 1);
    }
}

#[test]
fn open_signs_in_on_the_way_if_it_is_asked_to() {
    let (gate, pelorus) = (Gate::plain(), member());
    pelorus.run(&["open", &gate.url("/private")]).exits(0).says("Welkom");
    pelorus.run(&["open", &gate.url("/private"), "--sign-in"]).exits(0).says("tide tables are inside");
    pelorus.run(&["reload"]).exits(0).never_says("Welkom");
    pelorus.run(&["open", &gate.url("/missing"), "--sign-in"]).exits(0).says("404");
    let refused = impostor();
    refused.run(&["open", &gate.url("/private"), "--sign-in"]).exits(1).says("did not get in");
    refused.run(&["snapshot"]).exits(0).says("Nope");
    assert_eq!(posts(&gate).len(), 2);
}

#[test]
fn a_notice_that_takes_the_place_of_the_form_is_not_the_target() {
    for notice in ["<h1>Approve the request on your phone</h1>", "<h1>Account gesperrt</h1><button>Back</button>"] {
        let script = format!(
            "fetch('/api', {{ method: 'POST' }}).then(() => document.body.innerHTML = '{notice}'); return false"
        );
        let page = format!("<form onsubmit=\"{script}\">{FIELDS}<button>Log in</button></form>");
        let site = Site::builder().page("/reports", &page).page("/api", "").start();
        member().run(&["navigate", &site.url("/reports")]).exits(1).says("did not get in");
        assert_eq!(posts(&site).len(), 1);
    }
}

#[test]
fn the_sites_own_form_goes_before_its_one_provider() {
    let choices = "<h1>Log in</h1><button onclick='own.hidden = false'>Use a password</button><a href=/sso>Continue with Acme</a>";
    let gate = Gate::showing(&format!("{choices}<div id=own hidden>{}</div>", form_to("/in")));
    signs_in_once(&gate);
    assert_eq!(gate.count("GET", "/sso"), 0);
}
