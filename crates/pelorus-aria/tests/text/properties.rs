//! Random trees and damaged files. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these into a longer fuzzing run.

use std::{collections::HashSet, env};

use pelorus_aria::{Diff, Format, Node, Ref, Role, Snapshot, SnapshotOptions, Toggle};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use yaml_rust2::{Yaml, YamlLoader};

use crate::reading::CAPTURED;

/// What YAML or the line grammar gives a meaning to.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "\n", "\r", "\t", "- ", "-", ":", ": ", " #", "\"", "'", "\\", "/", "[", "]", "{", "}", "|", ">", "&", "*", "!",
    "%", "@", "`", "?", ",", "=", "~", "button", "text", "value", "/url", "WebArea", " [ref=e1]", "[checked]", "null",
    "true", "1", "0x1f", "1e3", ".", "2031-04-17", "\\u", "\\ud83c", "\\x", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}",
    "\x1b", "\0", "é", "🌻", "word", "---",
];
const ROLES: [Role; 7] =
    [Role::Text, Role::Button, Role::Generic, Role::Textbox, Role::Checkbox, Role::Heading, Role::Combobox];

fn config() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if env::var_os("PROPTEST_RNG_SEED").is_some() {
        config
    } else {
        ProptestConfig { rng_seed: RngSeed::Fixed(7), ..config }
    }
}

fn page_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(PIECES).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 1..6).prop_map(|pieces| pieces.concat())
}

fn node() -> impl Strategy<Value = Node> {
    let texts = [(); 3].map(|()| option::of(page_text()));
    let toggle = select(&[Toggle::Off, Toggle::On, Toggle::Mixed][..]);
    (select(&ROLES[..]), 0..4_u32, page_text(), texts, toggle, any::<[bool; 2]>()).prop_map(
        |(role, depth, text, [name, label, value], toggle, [has_ref, disabled])| {
            if role == Role::Text {
                return Node::text(text, depth);
            }
            let name = name.unwrap_or_default();
            let mut node = Node { role, depth, name, label, value, ..Node::default() };
            node.reference = has_ref.then_some(Ref { frame: depth, element: 0 });
            node.clickable = has_ref && !role.is_control();
            node.states.checked = role.is_checkable().then_some(toggle);
            node.states.disabled = disabled;
            node
        },
    )
}

fn tree() -> impl Strategy<Value = Snapshot> {
    vec(node(), 0..12).prop_map(|drafts| {
        let mut nodes = vec![Node { role: Role::Root, ..Node::default() }];
        for (mut node, number) in drafts.into_iter().zip(1..) {
            let above = nodes.last().unwrap();
            node.depth = (node.depth + 1).min(above.depth + u32::from(!above.is_text()));
            node.reference = node.reference.map(|reference| Ref { element: number, ..reference });
            nodes.push(node);
        }
        Snapshot { nodes, ..Snapshot::default() }
    })
}

/// The strings of a YAML document, in order. A snapshot has no other scalars.
fn strings(yaml: &Yaml) -> Vec<&str> {
    match yaml {
        Yaml::String(text) => vec![text],
        Yaml::Array(items) => items.iter().flat_map(strings).collect(),
        Yaml::Hash(entries) => entries.iter().flat_map(|(key, value)| [key, value]).flat_map(strings).collect(),
        other => panic!("{other:?} is no string"),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_tree_parses_back_equal_so_no_text_forges_a_node_or_a_ref(tree in tree()) {
        let text = tree.render(&SnapshotOptions::default());
        prop_assert_eq!(Snapshot::parse(&text).unwrap(), tree, "{}", text);
    }

    #[test]
    fn any_tree_is_valid_yaml_that_keeps_its_text_and_steers_no_terminal(tree in tree(), flat: bool) {
        let text = tree.render(&SnapshotOptions { flat, ..SnapshotOptions::default() });
        let documents = YamlLoader::load_from_str(&text).unwrap();
        let strings = strings(&documents[0]);
        for node in &tree.nodes {
            let page_text = node.value.as_ref().or(node.is_text().then_some(&node.name));
            prop_assert!(page_text.is_none_or(|text| strings.contains(&&**text)), "{}", text);
        }
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
    }

    #[test]
    fn a_long_name_is_cut_to_a_key_that_yaml_allows(name in page_text(), limit in select(&[0, 1, 80, 5000][..])) {
        let button = Node { role: Role::Button, name: name.repeat(2000), ..Node::default() };
        let tree = Snapshot { nodes: vec![button, Node::text("inside", 1)], ..Snapshot::default() };
        let text = tree.render(&SnapshotOptions { max_name_length: limit, ..SnapshotOptions::default() });
        prop_assert!(YamlLoader::load_from_str(&text).is_ok());
    }

    #[test]
    fn a_damaged_file_is_refused_by_line_or_reads_as_something_that_can_be_written(
        edits in vec((any::<Index>(), 0..6_usize, option::of(page_text())), 1..4),
    ) {
        let mut chars: Vec<char> = CAPTURED.chars().collect();
        for (at, removed, added) in edits {
            let at = at.index(chars.len());
            chars.splice(at..(at + removed).min(chars.len()), added.unwrap_or_default().chars());
        }
        let text: String = chars.into_iter().collect();
        match Snapshot::parse(&text) {
            Err(error) => prop_assert!((1..=text.split(['\n', '\r']).count()).contains(&error.line)),
            Ok(snapshot) => {
                let written = snapshot.render(&SnapshotOptions { max_name_length: 0, ..SnapshotOptions::default() });
                prop_assert!(YamlLoader::load_from_str(&written).is_ok(), "{}", written);
                let essence = |snapshot: &Snapshot| -> Vec<_> {
                    snapshot.nodes.iter().map(|node| (node.role_name().to_owned(), node.name.clone(), node.reference)).collect()
                };
                prop_assert_eq!(essence(&Snapshot::parse(&written).unwrap()), essence(&snapshot));
                let json = snapshot.render(&SnapshotOptions { format: Format::Json, ..SnapshotOptions::default() });
                prop_assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok());
            }
        }
    }

    #[test]
    fn a_diff_is_empty_only_if_the_pages_read_the_same(before in tree(), after in tree()) {
        let diff = |before, after| Diff::between(before, after, &HashSet::new());
        prop_assert!(diff(&before, &before).is_empty());
        let names = |tree: &Snapshot| {
            let mut names: Vec<_> = tree.nodes.iter().map(|node| node.name.clone()).collect();
            names.sort();
            names
        };
        prop_assert!(names(&before) == names(&after) || !diff(&before, &after).is_empty());
    }
}
