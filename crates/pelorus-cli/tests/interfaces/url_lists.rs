//! Sitemaps and CSV exports as lists of URLs.

use std::io::Write;

use pelorus_testkit::{Output, Pelorus, SampleApp, Site};

const PAGE: &str = "<h1>The tide tables for this week</h1>";

fn sitemap(root: &str, item: &str, addresses: &[String]) -> String {
    let items: Vec<_> = addresses.iter().map(|url| format!("<{item}><loc>\n{url}\n</loc></{item}>")).collect();
    format!("<?xml version='1.0' encoding='UTF-8'?><{root}>{}</{root}>", items.concat())
}

fn pages(addresses: &[String]) -> String {
    sitemap("urlset", "url", addresses)
}

fn urls(output: Output) -> Vec<String> {
    output.exits(0).json_lines().iter().map(|verdict| verdict["url"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_index_leads_to_each_page_once() {
    let site = Site::pages(&[("/a", PAGE), ("/b", PAGE), ("/c", PAGE)]);
    let [a, b, c] = ["/a", "/b", "/c"].map(|path| site.url(path));
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(pages(&[b.clone(), c.clone()]).as_bytes()).unwrap();
    let index = sitemap("sitemapindex", "sitemap", &["/one.xml", "/index.xml", "/two.xml.gz"].map(str::to_owned));
    let maps = Site::builder()
        .redirect("/sitemap.xml", "/index.xml")
        .file("/index.xml", "application/xml", index)
        .file("/one.xml", "application/xml", pages(&[a.clone(), b.clone()]))
        .file("/two.xml.gz", "application/gzip", packed.finish().unwrap())
        .tls()
        .start();
    let pelorus = Pelorus::new();
    pelorus.write("ca.pem", maps.ca_pem());
    let output = pelorus.run(&["navigate", "--urls", &maps.url("/sitemap.xml"), "--ca-file", "ca.pem", "--json"]);
    assert_eq!(urls(output), [a, b, c]);
}

#[test]
fn a_spreadsheets_export_gives_its_column_of_addresses() {
    let (site, pelorus) = (Site::pages(&[("/a", PAGE), ("/b", PAGE)]), Pelorus::new());
    pelorus.write("pages.csv", "\u{feff}Title;URL\r\n\"Tides; all\";/a\r\nBerths;/b\r\n;\r\n");
    let output = pelorus.run(&["navigate", "--urls", "pages.csv", "--base-url", &site.url(""), "--json"]);
    assert_eq!(urls(output), [site.url("/a"), site.url("/b")]);
}

#[test]
fn a_list_from_the_web_gets_no_secret_and_does_not_say_where_they_go() {
    let app = SampleApp::start();
    let lists = Site::builder().file("/list", "text/plain", app.url("/dashboard")).start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let command = || pelorus.command(&["navigate", "--urls", &lists.url("/list"), "--header", "X-Key: slack-water"]);
    command().run().exits(1);
    assert_eq!(app.submissions(), 0);
    command().args(["--base-url", &app.url("")]).run().exits(0);
    assert!(lists.requests().iter().all(|request| request.header("x-key").is_none()));
}

#[test]
fn the_sites_own_sitemap_gets_its_headers() {
    let site = Site::builder().page("/a", PAGE).file("/sitemap.xml", "text/xml", pages(&["/a".to_owned()])).start();
    let list = site.url("/sitemap.xml");
    Pelorus::new().ok(&["navigate", "--urls", &list, "--base-url", &site.url(""), "--header", "X-Key: slack-water"]);
    assert_eq!(site.wait_for_request("/sitemap.xml").header("x-key"), Some("slack-water"));
}

#[test]
fn a_list_that_cannot_be_had_is_exit_2_with_its_cause() {
    let site =
        Site::builder().page("/login", PAGE).file("/files", "text/plain", "file:///notes.txt").never("/slow").start();
    let pelorus = Pelorus::new();
    for (path, cause) in [("/none", "404"), ("/login", "may be a web page"), ("/files", "only http and https")] {
        pelorus
            .run(&["navigate", "--urls", &site.url(&format!("{path}?key=hush"))])
            .exits(2)
            .says(cause)
            .never_says("hush");
    }
    pelorus.run(&["navigate", "--urls", &site.url("/slow"), "--timeout", "0.2"]).exits(2).says("--timeout");
}
