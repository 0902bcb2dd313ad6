//! A snapshot that builds on the last one equals a whole one, whatever has happened to the page.
#![cfg(test)]

use pelorus_aria::{Snapshot, SnapshotOptions};
use pelorus_browser::{Browser, BrowserOptions, ContextOptions};
use pelorus_core::{Action, BoundAction, Page};
use pelorus_testkit::Site;

const ROUNDS: usize = 30;

/// A walk that selects elements builds on nothing, and this one selects none.
fn whole() -> SnapshotOptions {
    SnapshotOptions { exclude_tags: vec!["no-such-tag".to_owned()], ..SnapshotOptions::default() }
}

/// `REREADING_SEEDS=200` tries more pages.
#[tokio::test]
async fn reading_only_what_may_have_changed_gives_the_whole_snapshot() {
    let seeds = std::env::var("REREADING_SEEDS").map_or(4, |count| count.parse().unwrap());
    let site = Site::page(&format!("<body><script type=module>{}</script>", include_str!("random-changes.js")));
    let browser = Browser::start(&BrowserOptions::default()).await.unwrap();
    let mut page = browser.context(ContextOptions::default()).await.unwrap().page().await.unwrap();
    for seed in 1..=seeds {
        let open = Action::Open { url: site.url(&format!("/?{seed}#{seed}")) };
        page.act(&BoundAction::new(open, &Snapshot::default()).unwrap()).await.unwrap();
        let (mut before, mut changed) = (page.snapshot(&SnapshotOptions::default()).await.unwrap(), 0);
        for round in 0..ROUNDS {
            let controls: Vec<_> = before.nodes.iter().filter_map(|node| node.reference).collect();
            if round % 10 == 5 {
                let hover = Action::Hover { r#ref: controls[(seed * 31 + round) % controls.len()] };
                // The control may be covered, which changes nothing.
                page.act(&BoundAction::new(hover, &before).unwrap()).await.ok();
            }
            // The frame moves the hover and the focus off what has gone, which must not happen between the two reads.
            let script = "await (made => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 0, made)))))(change())";
            let made = page.evaluate(script, None).await.unwrap();
            let built = page.snapshot(&SnapshotOptions::default()).await.unwrap();
            let whole = page.snapshot(&whole()).await.unwrap();
            let difference = built.nodes.iter().zip(&whole.nodes).find(|(one, other)| one != other);
            assert!(built == whole, "seed {seed}, round {round}, after {made:?}: {difference:#?}");
            changed += usize::from(built != std::mem::replace(&mut before, whole));
        }
        assert!(changed > ROUNDS / 4, "seed {seed} changed the snapshot only {changed} times");
    }
}

#[tokio::test]
async fn a_change_of_one_line_is_read_without_entering_the_rest_of_the_page() {
    let page = format!(
        "<link rel=stylesheet href={{{{other}}}}/all.css><input type=checkbox id=lamp><span>Lit</span><p id=state>Idle</p>{}",
        "<div><a href=/>Tide</a></div>".repeat(1300)
    );
    let sheet = "input:not(:checked) + span { display: none }";
    let site = Site::builder().page("/", &page).file("/all.css", "text/css", sheet).start();
    let browser = Browser::start(&BrowserOptions::default()).await.unwrap();
    let mut page = browser.context(ContextOptions::default()).await.unwrap().page().await.unwrap();
    page.act(&BoundAction::new(Action::Open { url: site.url("/") }, &Snapshot::default()).unwrap()).await.unwrap();
    page.snapshot(&SnapshotOptions::default()).await.unwrap();
    assert!(page.rows_last_read() > 3900);
    page.evaluate("state.textContent = 'Busy', lamp.checked = true", None).await.unwrap();
    assert!(page.snapshot(&SnapshotOptions::default()).await.unwrap().shows("Lit Busy"));
    assert!(page.rows_last_read() < 15, "{}", page.rows_last_read());
}
