//! Whether an address is the one that was asked for.

use globset::{GlobBuilder, GlobMatcher};
use pelorus_core::Site;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

/// The languages of ISO 639-1, then the countries that sites commonly use in their place.
const LOCALES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de \
    dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io \
    is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt \
    my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn \
    so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu \
    at au cn cz dk gb gr jp mx nz ua us";

/// Where a page is, seen from the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// On the target URL.
    Target,
    /// On another page of a site whose root is the target.
    BelowRoot,
    /// Anywhere else.
    Elsewhere,
}

impl Place {
    pub(crate) fn of(url: &Url, target: &Url) -> Self {
        if !Site::of(target).map_or(url.scheme() == target.scheme(), |site| site.contains(url) || site.upgrades_to(url))
        {
            return Self::Elsewhere;
        }
        let (path, wanted) = (segments(url), segments(target));
        let same_path =
            path == wanted || path.split_first().is_some_and(|(first, rest)| is_locale(first) && rest == wanted);
        let same_query = target.query_pairs().all(|pair| url.query_pairs().any(|other| other == pair));
        let same_fragment =
            fragment(target).is_none_or(|wanted| fragment(url).is_some_and(|has| same_route(&has, &wanted)));
        if same_path && same_query && same_fragment {
            Self::Target
        } else if is_root(target) {
            Self::BelowRoot
        } else {
            Self::Elsewhere
        }
    }
}

pub(crate) fn is_root(url: &Url) -> bool {
    segments(url).is_empty() && url.query().is_none_or(str::is_empty) && fragment(url).is_none()
}

/// Whether the URL is a deeper page of the target's own path.
pub(crate) fn is_below(url: &Url, target: &Url) -> bool {
    let (path, wanted) = (segments(url), segments(target));
    url.origin() == target.origin() && !wanted.is_empty() && path.len() > wanted.len() && path.starts_with(&wanted)
}

/// Whether two addresses name the same page, whatever their queries.
pub(crate) fn same_page(one: &Url, other: &Url) -> bool {
    let route = |url| fragment(url).map(|route| route.split('?').next().unwrap_or_default().to_owned());
    one.host() == other.host()
        && one.port() == other.port()
        && segments(one) == segments(other)
        && route(one) == route(other)
}

/// Whether a fragment is the `wanted` one. A query inside a hash route may gain parameters, as any other query may.
fn same_route(fragment: &str, wanted: &str) -> bool {
    fn parts(fragment: &str) -> (&str, Vec<&str>) {
        let (route, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        (route.trim_end_matches('/'), query.split('&').filter(|pair| !pair.is_empty()).collect())
    }
    let ((route, query), (wanted_route, wanted_query)) = (parts(fragment), parts(wanted));
    route == wanted_route && wanted_query.iter().all(|pair| query.contains(pair))
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn segments(url: &Url) -> Vec<String> {
    url.path().split('/').filter(|segment| !segment.is_empty()).map(decoded).collect()
}

fn fragment(url: &Url) -> Option<String> {
    url.fragment().map(|fragment| decoded(fragment.trim_end_matches('/'))).filter(|fragment| !fragment.is_empty())
}

/// Such as `en`, `pt-BR`, `zh_Hans` or `es-419`.
fn is_locale(segment: &str) -> bool {
    let mut parts = segment.split(['-', '_']);
    let is_subtag = |part: &str| match part.len() {
        2 => part.bytes().all(|byte| byte.is_ascii_alphabetic()),
        3 => part.bytes().all(|byte| byte.is_ascii_digit()),
        _ => ["hans", "hant", "latn", "cyrl"].contains(&part.to_lowercase().as_str()),
    };
    parts.next().is_some_and(|first| LOCALES.split(' ').any(|locale| locale.eq_ignore_ascii_case(first)))
        && parts.all(is_subtag)
}

/// A glob for the address that a page is expected at.
#[derive(Clone, Debug)]
pub struct UrlPattern(GlobMatcher);

/// An expected address that is no glob.
#[derive(Debug, thiserror::Error)]
#[error("the pattern must be a glob such as '**/orders/*': {0}")]
pub struct InvalidPattern(#[from] globset::Error);

impl UrlPattern {
    /// Reads a glob for a whole URL or for its path, in which `*` also matches a slash.
    pub fn new(glob: &str) -> Result<Self, InvalidPattern> {
        Ok(Self(GlobBuilder::new(glob.trim()).backslash_escape(true).build()?.compile_matcher()))
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.glob().glob()
    }

    /// The query counts only if the glob has one: `**/orders` must not match `/login?next=/orders`.
    pub(crate) fn matches(&self, url: &Url) -> bool {
        let mut bare = url.clone();
        if !self.as_str().contains(['?', '=', '&']) {
            bare.set_query(None);
            bare.set_fragment(url.fragment().and_then(|route| route.split('?').next()));
        }
        let starts = [Position::BeforeScheme, Position::BeforeHost, Position::BeforePath];
        let ends = [Position::AfterFragment, Position::AfterQuery, Position::AfterPath];
        let mut forms = starts.into_iter().flat_map(|start| ends.map(|end| &bare[start..end]));
        forms.any(|form| {
            let closed = form.trim_end_matches('/');
            [form, closed, &format!("{closed}/"), &decoded(form)].into_iter().any(|form| self.0.is_match(form))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(target: &str, url: &str) -> Place {
        Place::of(&url.parse().unwrap(), &target.parse().unwrap())
    }

    #[test]
    fn https_www_a_slash_and_a_locale_leave_the_url_the_same() {
        for url in [
            "https://example.com/docs",
            "http://www.example.com/docs/",
            "https://www.example.com/pt-BR/docs?from=x#top",
            "https://example.com:8443/%64ocs",
        ] {
            assert_eq!(place("http://example.com/docs", url), Place::Target, "{url}");
        }
    }

    #[test]
    fn a_hash_route_may_gain_a_query() {
        assert_eq!(place("http://example.com/#/logs", "http://example.com/#/logs/?page=1"), Place::Target);
        assert_eq!(place("http://example.com/#/logs?a=1", "http://example.com/#/logs?page=1&a=1"), Place::Target);
        assert_eq!(place("http://example.com/#/logs?page=2", "http://example.com/#/logs?page=1"), Place::Elsewhere);
    }

    #[test]
    fn any_other_difference_is_elsewhere() {
        for (target, url) in [
            ("https://example.com/docs", "http://example.com/docs"),
            ("http://example.com/docs", "http://example.com:81/docs"),
            ("http://example.com/docs", "http://example.com/ui/docs"),
            ("http://example.com/docs", "http://example.com/no-access/docs"),
            ("http://example.com/docs", "http://example.com/docs/intro"),
            ("http://example.com/docs?page=2", "http://example.com/docs?page=1"),
            ("http://example.com/#/admin", "http://example.com/#/login"),
            ("http://example.com/", "http://example.net/"),
        ] {
            assert_eq!(place(target, url), Place::Elsewhere, "{target} -> {url}");
        }
    }

    #[test]
    fn a_root_may_lead_to_any_page_of_its_site() {
        assert_eq!(place("http://example.com", "https://example.com/home"), Place::BelowRoot);
    }

    #[test]
    fn a_glob_matches_the_url_or_its_path_but_not_a_return_address() {
        let matches = |glob, url: &str| UrlPattern::new(glob).unwrap().matches(&url.parse().unwrap());
        for glob in ["**/orders/*", "/orders/*", "*orders*", "http://example.com/orders/7/", "*/7?tab=*"] {
            assert!(matches(glob, "http://example.com/orders/7?tab=paid"), "{glob}");
        }
        assert!(!matches("**/orders", "http://example.com/login?next=/orders"));
    }
}
