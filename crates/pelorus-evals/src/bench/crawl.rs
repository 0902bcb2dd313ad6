//! Crawls: of the Django admin beside a Playwright script, and of ever larger generated sites.

use std::thread;
use std::time::Duration;

use axum::Router;
use axum::extract::Path;
use axum::response::Html;
use axum::routing::get;
use pelorus_core::Verdict;
use pelorus_testkit::{Process, Site};

use super::Bench;
use super::timing::take_turns;
use crate::apps::{App, Server};
use crate::error::{Result, ensure, succeeded};
use crate::numbers::{ms, real};
use crate::table::Table;
use crate::tools::{patient, playwright_crawl, sandbox};

/// How much dearer a page of the largest site may be than one of the smallest, and still count as in proportion.
const IN_PROPORTION: f64 = 1.2;

pub fn measure(bench: &Bench) -> Result<Table> {
    let server = Server::start(&App::load(&["django".to_owned()])?[0])?;
    let (sandbox, jobs) = (server.visitor(), bench.jobs.to_string());
    let start = server.direct_url("/admin/");
    let mut urls: Vec<String> = Vec::new();
    let times = take_turns(bench.few_repetitions(), &mut [true, false], |is_pelorus| {
        let job = if *is_pelorus {
            sandbox.command(&[
                "navigate",
                &start,
                "--crawl",
                "--per-pattern",
                "0",
                "--json",
                "--max-pages",
                &bench.urls.to_string(),
            ])
        } else {
            playwright_crawl(&sandbox).args(&urls)
        };
        let output = succeeded(patient(job).args(["--jobs", &jobs]).run())?;
        if *is_pelorus {
            let url_of = |line| Ok(serde_json::from_str::<Verdict>(line)?.url);
            urls = output.stdout.lines().map(url_of).collect::<Result<_>>()?;
            urls.sort_by_key(|url| *url != start);
        }
        let answered = output.stdout.matches(r#""status":200"#).count();
        ensure(answered == bench.urls.get(), || format!("{answered} pages answered with 200 in {output}"))?;
        Ok(output.elapsed)
    })?;

    let mut table = Table::new("A crawl of the Django admin", ["Pages", "At once", "pelorus", "Playwright"]);
    table.row([urls.len().to_string(), jobs, ms(times[0]), ms(times[1])]);
    table.speed_target("A crawl", 3.0, "Playwright", times[1], times[0]);
    Ok(table)
}

pub fn measure_growth(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Crawls of large sites", ["Pages", "Time", "For each page", "pelorus's memory"]);
    let (mut costs, mut peak) = (Vec::new(), 0.0);
    for pages in [10, 4, 1].map(|part| bench.crawl_pages.get().div_ceil(part)) {
        let (time, memory) = crawl_catalogue(pages, bench.jobs.get())?;
        let time = time.as_secs_f64() * 1000.0;
        table.row([pages.to_string(), ms(time), ms(time / real(pages)), format!("{memory:.1} MB")]);
        costs.push(time / real(pages));
        peak = memory;
    }
    let growth = costs[2] / costs[0];
    table.target(
        "time grows in proportion",
        format!("{growth:.2} times the cost for each page"),
        growth <= IN_PROPORTION,
    );
    table.target("pelorus's own memory stays under 100 MB", format!("{peak:.1} MB"), peak < 100.0);
    Ok(table)
}

/// The time and the peak memory of a crawl. Each page links to 40 others, and has a link that must be skipped.
fn crawl_catalogue(pages: usize, jobs: usize) -> Result<(Duration, f64)> {
    let part = move |Path(part): Path<usize>| async move {
        let link = |other: usize| format!("<li><a href=/parts/{0}>Part {0}</a>", other % pages);
        let links: String = (1..=40).map(|step| link(part * 40 + step)).collect();
        Html(format!("<!doctype html><h1>Part {part}</h1><ul>{links}</ul><a href=/parts/{part}/delete>Delete</a>"))
    };
    let site = Site::router(Router::new().route("/parts/{part}", get(part)));
    let (sandbox, limits) = (sandbox(), [pages, jobs].map(|limit| limit.to_string()));
    let crawl = sandbox.command(&["navigate", &site.url("/parts/0"), "--crawl", "--per-pattern", "0", "--json"]);
    let running = patient(crawl).args(["--max-pages", &limits[0], "--jobs", &limits[1]]).spawn();
    let process = Process::with_id(running.id());
    let (output, peak_kb) = thread::scope(|scope| {
        let watch = || {
            let samples =
                std::iter::from_fn(|| process.peak_memory_kb().inspect(|_| thread::sleep(Duration::from_millis(10))));
            samples.last().unwrap_or_default()
        };
        let watcher = scope.spawn(watch);
        (running.finish(), watcher.join().unwrap_or_default())
    });
    let output = succeeded(output)?;
    let reached = output.stdout.matches(r#""outcome":"reached""#).count();
    ensure(reached == pages && peak_kb > 0, || format!("{reached} of {pages} pages were reached, in {peak_kb} kB"))?;
    Ok((output.elapsed, f64::from(peak_kb) / 1024.0))
}
