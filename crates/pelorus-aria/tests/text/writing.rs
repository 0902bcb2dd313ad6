use pelorus_aria::{Format, Snapshot, SnapshotOptions};
use serde_json::{Value, json};

const ORDERS: &str = r#"- WebArea "Orders" [ref=e1]:
  - heading "Open orders" [level=1]
  - Two orders wait for payment.
  - checkbox "Select all" [checked=mixed] [ref=e2]
  - textbox "Email" [required] [ref=e3]: ada@example.test
  - combobox "Status" [ref=e4]:
    - value: Open
    - option "Open" [selected] [ref=e5]
    - option "Paid" [ref=e6]
  - generic [ref=e7]: A clickable box with no role
  - iframe "Payment":
    - button "Pay" [ref=f1e1]
"#;

fn render(options: &SnapshotOptions) -> String {
    Snapshot::parse(ORDERS).unwrap().render(options)
}

#[test]
fn our_own_text_is_written_back_to_the_letter() {
    assert_eq!(render(&SnapshotOptions::default()), ORDERS);
}

#[test]
fn json_never_calls_a_half_ticked_box_ticked_and_has_no_live_fields_from_a_file() {
    let text = render(&SnapshotOptions { format: Format::Json, ..SnapshotOptions::default() });
    let page: Value = serde_json::from_str(&text).unwrap();
    let checkbox = page["elements"].as_array().unwrap().iter().find(|element| element["ref"] == "e2").unwrap();
    assert_eq!((&checkbox["checked"], &checkbox["mixed"]), (&json!(false), &json!(true)));
    assert_eq!(checkbox.get("selector"), None);
    assert_eq!(page["title"], "Orders");
}

#[test]
fn interactive_keeps_what_has_a_ref_and_the_text_that_identifies_it() {
    let text = render(&SnapshotOptions { interactive: true, ..SnapshotOptions::default() });
    assert!(!text.contains("orders") && !text.contains("iframe"), "{text}");
    assert!(
        text.ends_with("  - generic [ref=e7]: A clickable box with no role\n  - button \"Pay\" [ref=f1e1]\n"),
        "{text}"
    );
}

#[test]
fn depth_indent_flat_and_states_shape_the_text() {
    let base = SnapshotOptions::default;
    assert_eq!(render(&SnapshotOptions { depth: Some(0), ..base() }), "- WebArea \"Orders\" [ref=e1]\n");
    assert!(
        render(&SnapshotOptions { indent: 4.try_into().unwrap(), ..base() }).contains("\n        - option \"Paid\"")
    );
    assert!(
        render(&SnapshotOptions { flat: true, ..base() }).contains("\n- combobox \"Status\" [ref=e4]: Open\n- option")
    );
    assert!(render(&SnapshotOptions { states: false, ..base() }).contains("- checkbox \"Select all\" [ref=e2]"));
}

#[test]
fn a_token_limit_says_how_to_go_on_and_the_pages_add_up() {
    let mut options = SnapshotOptions { max_tokens: Some(90), ..SnapshotOptions::default() };
    let mut pages = vec![render(&options)];
    while let Some((_, rest)) = pages.last().unwrap().split_once("--offset ") {
        options.offset = rest.split(',').next().unwrap().parse().unwrap();
        pages.push(render(&options));
    }
    assert!(pages.len() > 2);
    assert!(pages.iter().all(|page| Snapshot::parse(page).is_ok()));
    assert!(ORDERS.lines().all(|line| pages.iter().any(|page| page.contains(line))), "{pages:#?}");
}

#[test]
fn a_long_name_that_ends_in_spaces_is_cut_too() {
    let snapshot = Snapshot::parse(&format!("- button \"a{}\"", " ".repeat(2000))).unwrap();
    assert!(snapshot.render(&SnapshotOptions::default()).len() < 100);
}

#[test]
fn a_file_is_scoped_by_ref_only() {
    let scoped = |scope: &str| {
        let options = SnapshotOptions { scope: Some(scope.to_owned()), ..SnapshotOptions::default() };
        Snapshot::parse(ORDERS).unwrap().scoped(&options).map(|snapshot| snapshot.render(&options))
    };
    assert_eq!(scoped("e7").unwrap(), "- generic [ref=e7]: A clickable box with no role\n");
    assert!(scoped("e99").is_err() && scoped("form").is_err());
}
