use crate::Read;

use pelorus_testkit::Visit;

const SHOP: &str = "<nav class=top><a href=/home>Home</a></nav><form aria-label=Order><p>Pick one</p>\
                    <div><input aria-label=First><input aria-label=Last></div></form><div role=status></div>\
                    <iframe title=Help srcdoc='<p>Intro</p><aside><button>Ask</button></aside>'></iframe>";

#[test]
fn a_scope_is_a_ref_or_css_in_any_frame() {
    let page = Visit::page(SHOP);
    page.shows(&["--scope", &page.pelorus.find_ref("Home")], r#"- link "Home" [ref]"#);
    page.shows(&["--scope", "form p"], "- Pick one");
    page.shows(&["--scope", "aside button"], "- iframe \"Help\":\n  - button \"Ask\" [ref]");
}

#[test]
fn a_scope_keeps_names_that_come_from_outside_it() {
    Visit::page("<label for=t>Town</label><div><input id=t></div>")
        .shows(&["--scope", "div"], r#"- textbox "Town" [ref]"#);
}

#[test]
fn a_selector_that_is_wrong_or_matches_nothing_is_named() {
    let page = Visit::page(SHOP);
    for (flag, selector) in [("--scope", "#absent"), ("--scope", "e999"), ("--include", "p[")] {
        page.pelorus.run(&["snapshot", flag, selector]).exits(1).says(selector);
    }
}

#[test]
fn elements_are_excluded_by_css_tag_class_or_role() {
    let page = Visit::page(SHOP);
    for flags in [
        ["--exclude", "body > .top"],
        ["--exclude-tag", "nav"],
        ["--exclude-class", "top"],
        ["--exclude-role", "navigation"],
    ] {
        let snapshot = page.snapshot(&flags);
        assert!(!snapshot.contains("Home") && snapshot.contains("Pick one"), "{snapshot}");
    }
}

#[test]
fn elements_are_included_by_css_tag_class_or_role() {
    let page = Visit::page("<p class=note>Plain</p>");
    for flags in [
        ["--include", "body > p"],
        ["--include-tag", "p"],
        ["--include-class", "note"],
        ["--include-role", "paragraph"],
    ] {
        page.shows(&flags, "- paragraph [ref]: Plain");
    }
}

#[test]
fn addresses_empty_elements_and_groups_come_on_request() {
    let page = Visit::page(SHOP);
    let usual = page.snapshot(&[]);
    for (flag, sign) in [("--urls", "- /url: /home"), ("--include-empty", "- status"), ("--group-fields", "- group:")] {
        assert!(!usual.contains(sign) && page.snapshot(&[flag]).contains(sign), "{flag}");
    }
}

#[test]
fn the_configuration_file_sets_what_flags_override() {
    let page = Visit::page("<button>Weigh the anchor</button><p>Text</p>");
    page.pelorus.write("pelorus.toml", "[snapshot]\ninteractive = true\nmax_name_length = 6\n");
    assert_eq!(page.snapshot(&[]).matches("button \"Weigh…\"").count(), 1);
    page.shows(&["--max-name-length", "80"], r#"- button "Weigh the anchor" [ref]"#);
}

#[test]
fn a_token_limit_says_what_it_left_out() {
    let page = Visit::page(&"<p><button>Order</button></p>".repeat(200));
    let snapshot = page.snapshot(&["--max-tokens", "200"]);
    assert!(snapshot.lines().count() < 20 && snapshot.contains("--offset"), "{snapshot}");
}

#[test]
fn one_long_text_keeps_to_the_limit_and_can_be_read_to_its_end() {
    let page = Visit::page(&format!("<p>{}anchor</p>", "chain ".repeat(5000)));
    let start = page.snapshot(&["--max-tokens", "600"]);
    assert!(start.len() < 3000 && start.contains("--offset 2"), "{start}");
    let rest = page.snapshot(&["--offset", "2"]);
    assert!(rest.ends_with("anchor\n"));
    assert_eq!((start + &rest).matches("chain").count(), 5000);
}

#[test]
fn a_written_snapshot_reads_back_as_it_was() {
    let page = Visit::page(SHOP);
    let written = page.snapshot(&["--urls"]);
    page.pelorus.write("page.yaml", &written);
    assert_eq!(page.snapshot(&["--from", "page.yaml", "--urls"]), written);
}
