//! Many URLs behind one sign-in.

use pelorus_testkit::SampleApp;

use super::Bench;
use super::timing::take_turns;
use crate::error::{Result, ensure, succeeded};
use crate::numbers::ms;
use crate::table::Table;
use crate::tools::{playwright_job, sandbox};

pub fn measure(bench: &Bench) -> Result<Table> {
    let sandbox = sandbox().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let jobs = bench.jobs.to_string();
    let times = take_turns(bench.few_repetitions(), &mut [true, false], |is_pelorus| {
        let app = SampleApp::start();
        let urls: Vec<_> = (1..=bench.urls.get()).map(|berth| app.url(&format!("/berths/{berth}"))).collect();
        let job = if *is_pelorus {
            sandbox.command(&["navigate", "--json"])
        } else {
            playwright_job(&sandbox, &["--sign-in"])
        };
        let output = succeeded(job.args(["--jobs", &jobs]).args(&urls).run())?;

        let success =
            if *is_pelorus { r#""outcome":"reached""#.to_owned() } else { format!("200 {}", app.url("/berths/")) };
        let reached = output.stdout.matches(&success).count();
        ensure(reached == urls.len() && app.submissions() == 1, || {
            format!("{reached} URLs were reached with {} sign-ins by {output}", app.submissions())
        })?;
        Ok(output.elapsed)
    })?;

    let mut table = Table::new("Many URLs behind one sign-in", ["URLs", "At once", "pelorus", "Playwright"]);
    table.row([bench.urls.to_string(), jobs, ms(times[0]), ms(times[1])]);
    table.speed_target("Many URLs", 1.5, "Playwright", times[1], times[0]);
    Ok(table)
}
