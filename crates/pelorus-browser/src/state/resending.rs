//! Knows a request again that has carried a secret. A page's "retry" button can send a login once more
//! after its form has gone, and only the request shows that.

use std::{collections::VecDeque, hash::BuildHasher};

use pelorus_core::SecretFilter;
use rustc_hash::FxBuildHasher;

/// The longest body that the browser reports. A login's is far shorter.
pub(crate) const LONGEST_BODY: i64 = 16 << 10;
const REMEMBERED: usize = 64;

/// The requests of one tab that have carried a secret.
#[derive(Default)]
pub(crate) struct SecretRequests {
    digests: VecDeque<u64>,
}

impl SecretRequests {
    pub fn note(&mut self, filter: &dyn SecretFilter, url: &str, body: &str) {
        if filter.carries_typed_secret(url) || filter.carries_typed_secret(body) {
            self.digests.push_front(FxBuildHasher.hash_one((url, body)));
            self.digests.truncate(REMEMBERED);
        }
    }

    pub fn has(&self, url: &str, body: &str) -> bool {
        self.digests.contains(&FxBuildHasher.hash_one((url, body)))
    }
}
