//! Addresses that are relative to the page.

use pelorus_aria::Snapshot;
use pelorus_core::Action;
use url::Url;

/// The action, with a path such as `/admin` resolved against the page that it is for.
pub(crate) fn with_absolute_url(action: Action, page: &Snapshot) -> Action {
    match action {
        Action::Open { url } if url.starts_with('/') => {
            let absolute = Url::parse(&page.url).and_then(|base| base.join(&url));
            Action::Open { url: absolute.map_or(url, String::from) }
        }
        action => action,
    }
}
