//! A session that takes each request with its own caller's configuration: for the shell, the keeper and MCP.

use pelorus::{Emulation, Failure, Pelorus, Request, Response, Session, Settings, Trust, Url};

use crate::{
    config::{Config, Options},
    exit::usage,
    output::logs,
    runs,
};

pub struct Executor {
    pub session: Session,
    trust: Trust,
    /// The options that the running browser was started with.
    started_with: Options,
}

impl Executor {
    /// `home` is a URL on the site that the credentials belong to.
    pub fn new(trust: Trust, home: Option<Url>) -> Result<Self, Failure> {
        let session = Session::new(Pelorus::new(Settings { home, ..Settings::default() })?);
        Ok(Self { session, trust, started_with: Options::default() })
    }

    /// `equip` gives the runtime its event sink, and a user if there is one to ask.
    pub async fn execute(
        &mut self,
        request: Request,
        config: &Config,
        equip: impl FnOnce(Pelorus) -> Pelorus,
    ) -> Result<Response, Failure> {
        // Closing works whatever is wrong with the configuration.
        if request != Request::Close {
            // A knowledge file may hold secrets, which keep an agent from running script.
            let needs_all = request.is_planned() || (self.trust == Trust::Agent && request.runs_script());
            let settings = if needs_all { config.settings()? } else { config.unplanned_settings()? };
            let pelorus = equip(Pelorus::new(settings)?);
            logs::mask_for(&pelorus);
            self.session.configure(pelorus);
            if !self.session.is_open() {
                self.started_with = config.options.clone();
            } else if let Some(flag) = config.flags.needs_restart(&self.started_with) {
                return Err(usage(format!("the browser is already open without this {flag}; run `close` first")));
            } else if self.trust == Trust::User && !matches!(request, Request::Emulate { .. }) {
                self.emulate(config.flags.emulation()).await?;
            }
        }
        let result = self.session.execute(request, self.trust).await;
        runs::ignore_downloads();
        result
    }

    /// A flag such as `--device` on a later command acts as `emulate` before it.
    async fn emulate(&mut self, changes: Emulation) -> Result<(), Failure> {
        if changes != Emulation::default() {
            self.session.execute(Request::Emulate { changes, reset: false }, self.trust).await?;
        }
        Ok(())
    }
}
