//! Knows a request again that has carried a secret. A page's "retry" button can send a sign-in once more
//! after its form has gone, and only the request shows that.

use std::{collections::VecDeque, hash::BuildHasher, sync::Arc};

use pelorus_core::SecretFilter;
use rustc_hash::FxBuildHasher;

/// The longest body that the browser reports. A sign-in's is far shorter.
pub(super) const LONGEST_BODY: i64 = 16 << 10;
const REMEMBERED: usize = 64;

/// The requests of one tab that have carried a secret.
#[derive(Default)]
pub(crate) struct SecretRequests {
    /// Set by the first step in the tab.
    pub filter: Option<Arc<dyn SecretFilter>>,
    digests: VecDeque<u64>,
}

impl SecretRequests {
    pub(super) fn note(&mut self, url: &str, body: &str) {
        let carries = |filter: &dyn SecretFilter| filter.carries_typed_secret(url) || filter.carries_typed_secret(body);
        if self.filter.as_deref().is_some_and(carries) {
            self.digests.push_front(FxBuildHasher.hash_one((url, body)));
            self.digests.truncate(REMEMBERED);
        }
    }

    pub(super) fn has(&self, url: &str, body: &str) -> bool {
        self.digests.contains(&FxBuildHasher.hash_one((url, body)))
    }
}
