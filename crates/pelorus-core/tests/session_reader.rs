//! The session reader on damaged files.
#![cfg(test)]

use pelorus_core::StorageState;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

const SESSION: &str = r#"{"cookies": [{"name": "id", "value": "hush", "domain": "a.test", "path": "/", "expires": -1,
    "httpOnly": true, "secure": true, "sameSite": "None", "partitionKey": "https://a.test"}],
  "origins": [{"origin": "https://a.test", "localStorage": [{"name": "k", "value": "hush"}],
    "indexedDB": [{"name": "db", "version": 1, "stores": [{"records": [{"key": 1, "value": "hush"}]}]}]}]}"#;

const PIECES: [&str; 12] = ["", "null", "1e999", "-0", "[", "]", "{", "}", "\"", ",", "\\ud800", "\"hush\""];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_unquoted_or_read_as_one_that_can_be_written_again(
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, prop::sample::select(&PIECES[..])), 1..3),
    ) {
        let mut text = SESSION.to_owned();
        for (start, length, piece) in edits {
            let start = start.index(text.len());
            text.replace_range(start..text.len().min(start + length), piece);
        }
        match StorageState::parse(&text) {
            Ok(state) => prop_assert!(StorageState::parse(&state.to_json().unwrap()) == Ok(state)),
            Err(error) => prop_assert!(!error.to_string().contains("hush")),
        }
    }
}

#[test]
fn every_file_that_was_cut_short_is_refused() {
    assert!(StorageState::parse(SESSION).is_ok());
    assert!((0..SESSION.len()).all(|end| StorageState::parse(&SESSION[..end]).is_err()));
}

#[test]
fn endless_nesting_is_refused_without_overflowing_the_stack() {
    let nested = "[".repeat(200_000) + &"]".repeat(200_000);
    assert!(StorageState::parse(&format!(r#"{{"origins": [{{"origin": "", "indexedDB": {nested}}}]}}"#)).is_err());
}
