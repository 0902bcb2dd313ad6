//! A probe and a sign-in, each from no browser to no browser.

use std::fs;
use std::time::Duration;

use pelorus_testkit::{SampleApp, tools};

use super::Bench;
use super::timing::take_turns;
use crate::error::{Result, ensure, succeeded};
use crate::numbers::ms;
use crate::table::Table;
use crate::tools::{AgentBrowser, playwright_job, root_flag, sandbox};

#[derive(Clone, Copy, Debug)]
enum Contender {
    Pelorus,
    AgentBrowser,
    Playwright,
    BareBrowser,
}

pub fn measure(bench: &Bench) -> Result<Table> {
    let app = SampleApp::start();
    let mut all = [Contender::Pelorus, Contender::AgentBrowser, Contender::Playwright, Contender::BareBrowser];
    let probes = take_turns(bench.repetitions, &mut all, |contender| probe(*contender, &app))?;
    let sign_ins = take_turns(bench.repetitions, &mut all[..3], |contender| sign_in(*contender, &app))?;

    let mut table = Table::new("Cold start", ["Job", "pelorus", "agent-browser", "Playwright", "The bare browser"]);
    for (job, times, factor) in [("Probe", probes, 1.25), ("Login, with the session saved", sign_ins, 1.6)] {
        table.row([job.to_owned()].into_iter().chain(times.iter().copied().map(ms)));
        table.speed_target(job, factor, "agent-browser", times[1], times[0]);
        table.speed_target(job, 2.0, "Playwright", times[2], times[0]);
    }
    table.note("Only pelorus has to find the form itself, and only it proves the session before writing it.");
    Ok(table)
}

fn probe(contender: Contender, app: &SampleApp) -> Result<Duration> {
    let (sandbox, url) = (sandbox(), app.url("/about"));
    let before = app.count("GET", "/about");
    let output = succeeded(match contender {
        Contender::Pelorus => sandbox.run(&["navigate", &url]),
        Contender::AgentBrowser => AgentBrowser::start().job(&[&format!("open {url}")]),
        Contender::Playwright => playwright_job(&sandbox, &[&url]).run(),
        Contender::BareBrowser => {
            sandbox.program(tools::browser(), &["--headless", "--dump-dom", &url]).args(root_flag()).run()
        }
    })?;
    ensure(app.count("GET", "/about") > before, || format!("the page was not loaded by {output}"))?;
    Ok(output.elapsed)
}

fn sign_in(contender: Contender, app: &SampleApp) -> Result<Duration> {
    let (sandbox, url) = (sandbox().credentials(SampleApp::USERNAME, SampleApp::PASSWORD), app.url("/dashboard"));
    let file = sandbox.dir().join("session.json").display().to_string();
    let before = app.submissions();
    let output = succeeded(match contender {
        Contender::Pelorus => sandbox.run(&["navigate", &url, "--session", &file]),
        Contender::AgentBrowser => AgentBrowser::start().job(&[
            &format!("open {url}"),
            &format!("fill [name=username] {}", SampleApp::USERNAME),
            &format!("fill [name=password] {}", SampleApp::PASSWORD),
            "click button",
            &format!("wait --url {url}"),
            &format!("state save {file}"),
        ]),
        _ => playwright_job(&sandbox, &["--sign-in", "--session", &file, &url]).run(),
    })?;
    let signed_in = app.submissions() == before + 1 && fs::read_to_string(&file)?.contains("\"session\"");
    ensure(signed_in, || format!("no session came of {output}"))?;
    Ok(output.elapsed)
}
