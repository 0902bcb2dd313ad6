//! The browsers of one server. Each has a name, and its own cookies and tabs, so agents can work side by side.

use std::{collections::BTreeMap, sync::Arc};

use pelorus::{Code, Failure, Request, Response, Trust, Url};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{
    cli::{DEFAULT_NAME, check_name},
    config::Config,
    events::Views,
    executor::Executor,
    exit::usage,
    output::Printer,
};

const MOST_BROWSERS: usize = 8;

pub struct Browsers {
    pub config: Config,
    /// A URL on the site that the credentials belong to.
    home: Option<Url>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The calls to one browser take turns, in the order in which they came.
    open: BTreeMap<String, Arc<Mutex<Executor>>>,
    /// The names of those in which a login has failed, and none has got in since.
    refused: Vec<String>,
}

impl Browsers {
    pub fn new(config: Config, home: Option<Url>) -> Self {
        Self { config, home, state: Mutex::default() }
    }

    pub async fn execute(&self, name: Option<&str>, request: Request, printer: &Printer) -> Result<Response, Failure> {
        let name = name.unwrap_or(DEFAULT_NAME);
        check_name("browser", name)?;
        let mut executor = self.take_turn(name).await?;
        // Closing would also forget a failed login, which must not be tried again.
        if request == Request::Close && name != DEFAULT_NAME && !executor.session.has_failed_login() {
            self.state.lock().await.open.remove(name);
            executor.session.close().await;
            return Ok(Response::Closed);
        }
        let mut config = self.config.clone();
        if name != DEFAULT_NAME {
            config.options.har = config.options.har.map(|file| file.with_extension(format!("{name}.har")));
        }
        let events = Views::of_request(&request, false, &config, printer);
        let result = executor.execute(request, &config, |pelorus| pelorus.with_events(events)).await;
        let refused = &mut self.state.lock().await.refused;
        refused.retain(|other| other != name);
        refused.extend(executor.session.has_failed_login().then(|| name.to_owned()));
        result
    }

    async fn take_turn(&self, name: &str) -> Result<OwnedMutexGuard<Executor>, Failure> {
        let mut state = self.state.lock().await;
        let executor = match (state.open.get(name), state.refused.first()) {
            (Some(executor), _) => Arc::clone(executor),
            // Each new browser would try the same password once more, until the account is locked.
            (None, Some(refused)) => {
                let why = format!("a login has failed in the browser {refused:?}, so no further browser is started");
                return Err(Failure::new(Code::RequestNotAllowed, why));
            }
            _ if state.open.len() >= MOST_BROWSERS => {
                let names = state.open.keys().cloned().collect::<Vec<_>>().join(", ");
                return Err(usage(format!(
                    "{MOST_BROWSERS} browsers are open, which is the limit; use or close one: {names}"
                )));
            }
            _ => {
                let executor = Arc::new(Mutex::new(Executor::new(Trust::Agent, self.home.clone())?));
                state.open.insert(name.to_owned(), Arc::clone(&executor));
                executor
            }
        };
        drop(state);
        Ok(executor.lock_owned().await)
    }

    pub async fn close(&self) {
        let open = std::mem::take(&mut self.state.lock().await.open);
        for executor in open.into_values() {
            executor.lock().await.session.close().await;
        }
    }
}
