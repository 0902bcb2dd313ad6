//! Signs in with `PELORUS_USERNAME` and `PELORUS_PASSWORD`, shows each step, and saves the session.
//!
//! `cargo run --example capture -- URL FILE`

use std::{env, error::Error, process::ExitCode, sync::Arc};

use pelorus::{Event, EventSink, Pelorus, Settings, Verdict};

struct Steps;

impl EventSink for Steps {
    fn emit(&self, _job: usize, event: &Event) {
        match event {
            Event::Step(step) => println!("{}", step.line),
            Event::Finished(verdict) => println!("{:?} {}", verdict.outcome, verdict.reason.as_deref().unwrap_or("")),
            _ => {}
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (url, file) = env::args().nth(1).zip(env::args().nth(2)).ok_or("usage: capture URL FILE")?;
    let settings = Settings {
        username: env::var("PELORUS_USERNAME").ok(),
        password: env::var("PELORUS_PASSWORD").ok().map(Into::into),
        session: Some(file.into()),
        ..Settings::default()
    };
    let verdicts = Pelorus::new(settings)?.with_events(Arc::new(Steps)).navigate(&[url]).await?;
    Ok(verdicts.iter().map(Verdict::exit_code).max().unwrap_or(0).into())
}
