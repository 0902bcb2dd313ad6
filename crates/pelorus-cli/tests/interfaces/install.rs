//! `pelorus install`, against a server that has the files of Chrome for Testing's index, and `pelorus skill`.

use std::{
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use pelorus_testkit::{Output, Pelorus, Site, tools};
use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::finding::{assert_uses, bare_machine, real_browser};

const PLATFORMS: [&str; 6] = ["linux-arm64", "linux64", "mac-arm64", "mac-x64", "win32", "win64"];
const PRODUCTS: [&str; 2] = ["chrome", "chrome-headless-shell"];
const VERSIONS: [&str; 3] = ["151.0.7900.1", "152.0.7977.54", "153.0.8001.0"];

fn archive(path: &str, script: &str) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(path, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
    write!(archive, "#!/bin/sh\n{script}\n").unwrap();
    archive.finish().unwrap().into_inner()
}

fn working(folder: &str, product: &str) -> Vec<u8> {
    archive(&format!("{folder}/{product}"), &real_browser())
}

/// The index, and the archives on a server of their own, as they are published.
struct Mirror {
    index: Site,
    storage: Site,
}

impl Mirror {
    fn new(archive: impl Fn(&str, &str) -> Vec<u8>) -> Self {
        let path =
            |version: &str, platform: &str, product: &str| format!("/{version}/{platform}/{product}-{platform}.zip");
        let mut storage = Site::builder();
        for version in VERSIONS {
            for (product, platform) in PRODUCTS.into_iter().flat_map(|product| PLATFORMS.map(|it| (product, it))) {
                let content = archive(&format!("{product}-{platform}"), product);
                storage = storage.file(&path(version, platform, product), "application/zip", content);
            }
        }
        let storage = storage.start();
        let [old, stable, beta] = VERSIONS.map(|version| {
            let links =
                |product| PLATFORMS.map(|it| json!({"platform": it, "url": storage.url(&path(version, it, product))}));
            let downloads: Value = PRODUCTS.into_iter().map(|product| (product, json!(links(product)))).collect();
            json!({"version": version, "revision": "1", "downloads": downloads})
        });
        let unbuilt = json!({"version": "113.0.5672.63", "revision": "1", "downloads": {"chrome": []}});
        let escaping = json!({"version": "../../x", "revision": "1", "downloads": {}});
        let channels = json!({"channels": {"Stable": stable, "Beta": beta, "Dev": escaping}});
        let files = [
            ("last-known-good-versions-with-downloads", channels),
            ("latest-versions-per-milestone-with-downloads", json!({"milestones": {"113": unbuilt, "151": old}})),
            (VERSIONS[2], beta),
        ];
        let index = files.into_iter().fold(Site::builder(), |site, (name, content)| {
            site.file(&format!("/cft/{name}.json"), "application/json", content.to_string())
        });
        Self { index: index.start(), storage }
    }

    fn install(&self, pelorus: &Pelorus, arguments: &[&str]) -> Output {
        pelorus.command(&["install", "--index", &self.index.url("/cft/")]).args(arguments).run()
    }
}

fn cache(pelorus: &Pelorus) -> PathBuf {
    pelorus.root().join("home/.cache/pelorus/browsers")
}

fn cached(pelorus: &Pelorus) -> Vec<String> {
    let entries = fs::read_dir(cache(pelorus)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_fetched_browser_is_found_and_is_fetched_once() {
    let (mirror, pelorus, site) = (Mirror::new(working), bare_machine(), Site::page("<h1>Here</h1>"));
    let installed = mirror.install(&pelorus, &["--json"]).exits(0).json();
    assert_eq!((&installed["version"], &installed["fetched"]), (&json!("152.0.7977.54"), &json!(true)));
    let program = Path::new(installed["path"].as_str().unwrap());
    assert!(program.starts_with(cache(&pelorus)));
    assert_uses(&pelorus, program);
    pelorus.ok(&["navigate", &site.url("/"), "--expect-text", "Here"]);

    mirror.install(&pelorus, &[]).exits(0).says("already installed");
    assert_eq!(mirror.storage.requests().len(), 1);
    // One that has lost its program is fetched again.
    fs::remove_file(program).unwrap();
    mirror.install(&pelorus, &[]).exits(0).never_says("already");
    assert!(program.is_file());
}

#[test]
fn a_release_replaces_the_others_of_its_kind() {
    let (mirror, pelorus) = (Mirror::new(working), bare_machine());
    mirror.install(&pelorus, &["beta", "--headed"]).exits(0);
    mirror.install(&pelorus, &["153.0.8001.0"]).exits(0);
    assert_eq!(cached(&pelorus), ["chrome-153.0.8001.0", "chrome-headless-shell-153.0.8001.0"]);
    mirror.install(&pelorus, &["151"]).exits(0);
    assert_eq!(cached(&pelorus), ["chrome-153.0.8001.0", "chrome-headless-shell-151.0.7900.1"]);
}

#[test]
fn one_that_does_not_start_is_explained_and_the_older_one_still_serves() {
    let lacking = "echo 'x: error while loading shared libraries: libnss3.so: gone' >&2";
    let (broken, pelorus) = (Mirror::new(|folder, name| archive(&format!("{folder}/{name}"), lacking)), bare_machine());
    let older = Mirror::new(working).install(&pelorus, &["151", "--json"]).exits(0).json();
    broken.install(&pelorus, &[]).exits(2).says("needs the library libnss3.so");
    assert_uses(&pelorus, Path::new(older["path"].as_str().unwrap()));
}

#[test]
fn a_release_that_is_not_there_is_named() {
    let (mirror, pelorus) = (Mirror::new(working), bare_machine());
    let cases = [
        ("latest", "give stable, beta"),
        ("99", "does not list the release 99"),
        ("152.0.1.1", "152.0.1.1.json answered with the status 404"),
        ("113", "has no chrome-headless-shell for linux"),
        ("dev", "a version is not four numbers"),
    ];
    for (release, words) in cases {
        mirror.install(&pelorus, &[release]).exits(2).says(words);
    }
    assert_eq!(mirror.install(&pelorus, &["99", "--json"]).json()["code"], "install-failed");
    assert!(mirror.storage.requests().is_empty());
}

#[test]
fn a_bad_archive_leaves_nothing_behind() {
    let whole = working("shell", "chrome-headless-shell");
    let mut damaged = whole.clone();
    damaged[70] ^= 1;
    let cases = [
        whole[..whole.len() / 2].to_vec(),
        damaged,
        b"<h1>Log in to this network</h1>".to_vec(),
        archive("shell/README", ""),
        archive("../escaped/chrome-headless-shell", ""),
    ];
    for content in cases {
        let pelorus = bare_machine();
        Mirror::new(|_, _| content.clone()).install(&pelorus, &[]).exits(2).says("could not unpack");
        assert_eq!(cached(&pelorus), [""; 0]);
    }
}

#[test]
fn the_skill_is_the_one_in_the_repository() {
    let skill = fs::read_to_string(tools::repository().join("skills/pelorus/SKILL.md")).unwrap();
    assert_eq!(Pelorus::new().ok(&["skill"]), skill);
}
