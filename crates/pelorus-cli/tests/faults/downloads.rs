//! No page fills the disk.

use std::{convert::Infallible, fs};

use axum::{Router, body::Body, http::header::CONTENT_TYPE, routing::get};
use futures::{StreamExt, stream};
use pelorus_testkit::{Pelorus, Site};

/// `/small.zip` has 0.6 MB, and `/endless.zip` has 2 MB and then stalls.
fn archives() -> Site {
    let endless = async || {
        let start = stream::iter([Ok::<_, Infallible>(vec![0_u8; 2_000_000])]);
        ([(CONTENT_TYPE, "application/zip")], Body::from_stream(start.chain(stream::pending())))
    };
    Site::builder()
        .page("/", "<a href=/small.zip>Small</a> <a href=/endless.zip>Endless</a>")
        .file("/small.zip", "application/zip", vec![0; 600_000])
        .router(Router::new().route("/endless.zip", get(endless)))
        .start()
}

fn saved(pelorus: &Pelorus, folder: &str) -> Vec<String> {
    let files = fs::read_dir(pelorus.dir().join(folder)).into_iter().flatten();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn downloads_stop_at_the_limit_for_all_together() {
    let (site, pelorus) = (archives(), Pelorus::new());
    pelorus.ok(&["open", &site.url("/"), "--download-limit", "1"]);
    pelorus.run(&["click", "Small"]).says("downloaded");
    pelorus.run(&["click", "Small"]).says("the download limit is 1 MB");
    pelorus.run(&["click", "Endless"]).says("the download limit is 1 MB");
    pelorus.ok(&["close"]);
    assert_eq!(saved(&pelorus, ".pelorus/downloads"), ["small.zip"]);
}

#[test]
fn a_probe_keeps_only_a_whole_download_that_was_asked_for() {
    let (site, pelorus) = (archives(), Pelorus::new());
    assert_eq!(pelorus.run(&["navigate", &site.url("/small.zip"), "--json"]).exits(1).json()["code"], "no-page");
    assert!(saved(&pelorus, ".pelorus/downloads").is_empty());
    pelorus.run(&["navigate", &site.url("/small.zip"), &site.url("/endless.zip"), "--downloads", "files"]).exits(1);
    assert_eq!(saved(&pelorus, "files"), ["small.zip"]);
}
