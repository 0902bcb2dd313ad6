use pelorus_aria::{Node, Snapshot, Toggle};

/// What playwright-core 1.66.1 wrote for `tricky.html` in Chromium, with `ariaSnapshot({ mode: "ai" })`.
pub const CAPTURED: &str = include_str!("fixtures/tricky.playwright.yaml");

fn captured(name: &str) -> Node {
    let snapshot = Snapshot::parse(CAPTURED).unwrap();
    snapshot.nodes.into_iter().find(|node| node.name == name).unwrap_or_else(|| panic!("nothing is named {name}"))
}

fn ref_of(node: &Node) -> Option<String> {
    node.reference.map(String::from)
}

fn error(text: &str) -> String {
    Snapshot::parse(text).unwrap_err().to_string()
}

#[test]
fn a_ref_inside_a_name_or_text_is_no_ref() {
    assert_eq!(ref_of(&captured("Delete [ref=e9]")).unwrap(), "e2");
    assert_eq!(ref_of(&captured("see [ref=e3] here")), None);
}

#[test]
fn an_escaped_quote_does_not_end_a_name() {
    let button = captured("x\" [ref=e1] [cursor=pointer]");
    assert_eq!(ref_of(&button).unwrap(), "e3");
    assert!(!button.clickable);
}

#[test]
fn a_name_between_slashes_reads_with_or_without_quotes() {
    assert_eq!(ref_of(&captured("/api/")).unwrap(), "e4");
    // Earlier versions of Playwright leave it bare.
    let bare = Snapshot::parse("- button /api/ [ref=e2]\n- link /a [ref=e7] b/ [ref=e3]: c/d").unwrap();
    assert_eq!((&*bare.nodes[0].name, &*bare.nodes[1].name), ("/api/", "/a [ref=e7] b/"));
    assert_eq!(ref_of(&bare.nodes[1]).unwrap(), "e3");
}

#[test]
fn a_key_in_single_quotes_is_read() {
    assert_eq!(ref_of(&captured("It's due: today")).unwrap(), "e5");
}

#[test]
fn escapes_are_decoded_and_a_lone_surrogate_is_replaced() {
    assert!(captured("a\x7fb").is_text());
    assert_eq!(captured("half \u{fffd} pair").role, "button");
    assert_eq!(Snapshot::parse(r#"- text: "\ud83c\udf3b""#).unwrap().nodes[0].name, "🌻");
}

#[test]
fn a_half_ticked_box_is_not_ticked() {
    assert_eq!(captured("Select all").states.checked, Some(Toggle::Mixed));
}

#[test]
fn properties_belong_to_their_element() {
    let town = captured("Town");
    assert_eq!((town.value.as_deref(), town.placeholder.as_deref()), (Some("Oban"), Some("Where: exactly")));
    assert_eq!(captured("Read on").url.unwrap(), "/a?b=1");
    assert_eq!(ref_of(&captured("Pay")).unwrap(), "f1e2");
}

#[test]
fn of_playwrights_refs_only_controls_and_pointers_are_interactive() {
    let snapshot = Snapshot::parse(CAPTURED).unwrap();
    let generic = snapshot.nodes.iter().filter(|node| node.role == "generic" && node.is_interactive());
    assert_eq!(generic.filter_map(ref_of).collect::<Vec<_>>(), ["e12"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = Snapshot::parse(CAPTURED).unwrap();
    let saved = format!("\u{feff}```yaml\r\n{}```", CAPTURED.replace('\n', "  \r\n\r\n"));
    assert_eq!(Snapshot::parse(&saved).unwrap(), clean);
    assert_eq!(Snapshot::parse(&CAPTURED.replace('\n', "  # checked\r")).unwrap(), clean);
    assert_eq!(Snapshot::parse(&CAPTURED.replace("  ", "\t")).unwrap(), clean);
}

#[test]
fn a_line_that_cannot_be_read_is_an_error_with_its_number() {
    for line in [
        "button \"No dash\"",
        "- button \"Not closed [ref=e2]",
        "- button \"Bad\" [ref=x]",
        "- button \"Twice\" [ref=e2] [ref=e3]",
        "- button \"Again\" [ref=e1]",
        "- button \"Cut\" [ref=e2",
        "- button \"Trailing\" words",
        "- checkbox [checked=maybe]",
        "- text: \"bad \\q escape\"",
        "- 'button \"Not closed\"",
        "    - button \"Under a leaf\"",
    ] {
        assert!(error(&format!("- link \"Fine\" [ref=e1]\n\n{line}")).starts_with("line 3: "), "{line}");
    }
}

#[test]
fn json_and_an_empty_file_are_told_apart() {
    assert!(error(" \n").contains("empty"));
    assert!(error("{\"elements\": []}").contains("JSON"));
}
