use std::num::NonZeroUsize;

use pelorus_core::{
    CrawlSummary, Link, Raw,
    SkipReason::{self, Changes, Download, Excluded, LogsIn, LogsOut, OverLimit, Sampled},
    Vault,
};
use url::Url;

use super::*;
use crate::UrlPattern;

const ORIGIN: &str = "https://example.com";

fn url(path: &str) -> Url {
    Url::parse(ORIGIN).unwrap().join(path).unwrap()
}

fn link(path: &str) -> Link {
    Link { url: url(path).into(), ..Link::default() }
}

fn frontier(rules: CrawlRules) -> Frontier {
    Frontier::new(rules, [&url("/")], true)
}

fn follow(frontier: &mut Frontier, links: Vec<Link>) -> Vec<String> {
    let found = frontier.follow(&Raw::new(url("/")), &Raw::new(links));
    found.iter().map(|url| url.as_str().replace(ORIGIN, "")).collect()
}

fn summary(frontier: &Frontier) -> CrawlSummary {
    Vault::default().redact(frontier.summary())
}

fn reason(link: Link) -> Option<SkipReason> {
    let mut frontier = frontier(CrawlRules::default());
    let followed = follow(&mut frontier, vec![link]);
    let reason = summary(&frontier).skipped.first().map(|link| link.reason);
    assert_eq!(followed.is_empty(), reason.is_some());
    reason
}

#[test]
fn an_address_shows_what_a_link_does() {
    let cases = [
        (
            Some(LogsOut),
            "/logout /users/sign_out /#/logout /index.php?action=logout /?logout=1 /abmelden /auth/logOff.do",
        ),
        (Some(LogsIn), "/login /users/sign_in?next=/a"),
        (
            Some(Changes),
            "/orders/7/delete /orders/delete/7 /deleteUser.php?id=7 /#/orders/7/cancel /orders/7/archive /cart/add/7 \
             /vote?id=7 /a?action=trash&post=7 /a?do=frobnicate /a?delete=7 /a?_method=DELETE /a?_wpnonce=5f3a \
             /a?csrf_token=abc /a?token=abc /a?sesskey=x /?lang=de /?style=split /notifications/mark-all-read /cache/clear \
             /todos/7/toggle /?add-to-cart=7",
        ),
        (Some(Download), "/report.pdf /a/b.tar.gz /orders/export /orders?format=csv /files/7/download /r/raw/main/x"),
        (
            None,
            "/orders/7 /orders/7/edit /orders/new /admin/auth/ /admin/auth/user/add/ /admin/auth/user/1/change/ \
             /archive /archive/2024 /runs/7 /settings /downloads /blog/how-to-delete-your-account /a?action=view&id=7 \
             /a?next=/logout /a?page_token=abc /a?sort=name /about.html /users/ada.lovelace /projects/7/issues/add \
             /issues?state=closed /deleted-items",
        ),
    ];
    for (expected, paths) in cases {
        for path in paths.split(' ') {
            assert_eq!(reason(link(path)), expected, "{path}");
        }
    }
}

#[test]
fn so_do_its_markup_and_its_text() {
    let attributes = [
        ("data-method", "delete", Some(Changes)),
        ("data-turbo-method", "post", Some(Changes)),
        ("data-turbo-confirm", "Sure?", Some(Changes)),
        ("data-remote", "true", Some(Changes)),
        ("hx-delete", "/x", Some(Changes)),
        ("onclick", "return confirm('Sure?')", Some(Changes)),
        ("download", "", Some(Download)),
        ("id", "logout-link", Some(LogsOut)),
        ("data-method", "GET", None),
        ("hx-get", "/x", None),
        ("rel", "nofollow", None),
    ];
    for (name, value, expected) in attributes {
        assert_eq!(
            reason(Link { attributes: vec![(name.to_owned(), value.to_owned())], ..link("/x") }),
            expected,
            "{name}"
        );
    }
    let texts = [
        ("Sign out", Some(LogsOut)),
        ("Se déconnecter", Some(LogsOut)),
        ("Delete this order", Some(Changes)),
        ("Eintrag löschen", Some(Changes)),
        ("Why you should never delete a backup", None),
    ];
    for (text, expected) in texts {
        assert_eq!(reason(Link { text: text.to_owned(), ..link("/x") }), expected, "{text}");
    }
}

#[test]
fn an_address_that_one_link_shows_to_do_harm_is_not_followed_by_another() {
    let mut frontier = frontier(CrawlRules::default());
    assert!(follow(&mut frontier, vec![link("/bye"), Link { text: "Log out".to_owned(), ..link("/bye") }]).is_empty());
    assert!(follow(&mut frontier, vec![link("/bye")]).is_empty());
}

#[test]
fn a_record_that_has_a_link_to_delete_it_is_still_a_page() {
    let delete = Link {
        attributes: vec![("data-method".to_owned(), "delete".to_owned())],
        text: "Delete".to_owned(),
        ..link("/orders/7")
    };
    let mut frontier = frontier(CrawlRules::default());
    assert_eq!(follow(&mut frontier, vec![delete, link("/orders/7")]), ["/orders/7"]);
}

#[test]
fn each_page_of_the_origin_is_followed_once() {
    let paths = "/a /a/ /a#top /a?utm_source=x /#top /#/ /#/b /#!/c /d?x=1&y=2 /d?y=2&x=1 https://example.net/e \
        https://example.com:81/f http://example.com/g mailto:a@example.com";
    let mut frontier = frontier(CrawlRules::default());
    assert_eq!(follow(&mut frontier, paths.split(' ').map(link).collect()), ["/a", "/#/b", "/#!/c", "/d?x=1&y=2"]);
    assert_eq!(summary(&frontier), CrawlSummary::default());
}

#[test]
fn pages_of_one_shape_are_sampled() {
    let name = |number: usize| {
        format!("{}{}", ["al", "bo", "cy", "di", "ed"][number % 5], ["a", "e", "i", "o", "u", "y"][number / 5])
    };
    let cases: [(&dyn Fn(usize) -> String, usize); 11] = [
        (&|number| format!("/orders/{number}"), 3),
        (&|number| format!("/#/orders/{number}/items"), 3),
        (&|number| format!("/orders/{number}-{}", name(number)), 3),
        (&|number| format!("/commit/{:08x}", 0xa1b2_c300 + number), 3),
        (&|number| format!("/calendar?month=2027-{number}"), 3),
        (&|number| format!("/list?sort={}", name(number)), 3),
        (&|number| format!("/users/{}", name(number)), 3),
        (&|number| format!("/item{number}"), 3),
        (&|number| "/a".repeat(number + 1), 3),
        (&|number| format!("/{}", name(number)), 30),
        (&|number| format!("/index.php?page={}", name(number)), 30),
    ];
    for (path, expected) in cases {
        let mut frontier = frontier(CrawlRules::default());
        let followed = follow(&mut frontier, (0..30).map(|number| link(&path(number))).collect());
        assert_eq!((followed.len(), summary(&frontier).count(Sampled)), (expected, 30 - expected), "{}", path(1));
    }

    let mut frontier = frontier(CrawlRules::default());
    let sections = |is_navigation| {
        (0..30).map(|number| Link { is_navigation, ..link(&format!("/admin/{}", name(number))) }).collect()
    };
    assert_eq!(follow(&mut frontier, sections(false)).len(), 3);
    assert_eq!(follow(&mut frontier, sections(true)).len(), 27);
    assert_eq!(summary(&frontier), CrawlSummary::default());
}

#[test]
fn globs_and_the_limit_bound_a_crawl() {
    let globs = |glob| vec![UrlPattern::new(glob).unwrap()];
    let rules = CrawlRules { max_pages: 3, only: globs("/admin/*"), skip: globs("*/logs"), ..CrawlRules::default() };
    let mut frontier = frontier(rules);
    let links = || ["/blog", "/admin/logs", "/admin/a", "/#/admin/b", "/admin/c"].map(link).to_vec();
    assert_eq!(follow(&mut frontier, links()), ["/admin/a", "/#/admin/b"]);
    assert!(follow(&mut frontier, links()).is_empty());
    assert_eq!([Excluded, OverLimit].map(|reason| summary(&frontier).count(reason)), [2, 1]);
}

#[test]
fn each_page_is_in_one_shard_and_a_sampled_shape_is_not_split() {
    let three = NonZeroUsize::new(3).unwrap();
    let shard_of = |per_pattern, path: &str| {
        let shard = |index| {
            frontier(CrawlRules {
                per_pattern,
                shard: NonZeroUsize::new(index).zip(Some(three)),
                ..CrawlRules::default()
            })
        };
        let owners: Vec<_> = (1..=3).filter(|index| shard(*index).is_in_shard(&url(path))).collect();
        assert_eq!(owners.len(), 1, "{path}");
        owners[0]
    };
    let shards = |per_pattern| {
        (0..30)
            .map(|number| shard_of(per_pattern, &format!("/orders/{number}")))
            .collect::<std::collections::HashSet<_>>()
    };
    assert_eq!((shards(0).len(), shards(3).len()), (3, 1));
}
