//! Runs the loop within the job's time.

use pelorus_core::{Code, Failure, Remedy, Stop, Term};

use super::{
    clock::Clock,
    ending::{Ending, Need},
    state::{Navigator, Waiting},
};

impl Navigator<'_> {
    /// Works until the goal is met, the user is needed, or it fails. After a stop it may be called again.
    pub async fn drive(&mut self) -> Ending {
        let limits = self.rules.limits;
        if std::mem::take(&mut self.waits_for_server) {
            self.wait_up(limits.wait_up).await;
        }
        let clock = Clock::start(limits.timeout.saturating_sub(self.job.spent));
        let time = clock.left();
        self.clock = clock.clone();
        let work = async {
            if self.goal.ends_on_arrival() {
                self.reach().await.map(|()| Ending::Reached)
            } else {
                self.carry_out().await.map(Ending::Done)
            }
        };
        let outcome = tokio::select! {
            biased;
            outcome = Box::pin(work) => Some(outcome),
            () = clock.run_out() => None,
        };
        self.job.spent += time.saturating_sub(clock.left());
        let (Ok(mut ending) | Err(mut ending)) = outcome.unwrap_or_else(|| Err(self.timed_out()));
        match &mut ending {
            Ending::Stopped(Need { stop: Stop { reason: text, .. }, .. })
            | Ending::Failed(Failure { message: text, .. }) => {
                self.driver.vault().mask_about_task(self.job.goal.task().unwrap_or_default(), text);
            }
            Ending::Done(Some(answer)) => self.driver.vault().mask(answer),
            Ending::Reached | Ending::Done(None) => {}
        }
        ending
    }

    fn timed_out(&self) -> Ending {
        let awaited = self.page_state.awaited.as_ref().map(|text| format!("the page to show {text:?}"));
        let what = match self.page_state.waiting {
            Waiting::Server => "the server to answer and the page to load",
            Waiting::Page => awaited.as_deref().unwrap_or("the page to respond and settle"),
            Waiting::Planner => "the model to answer",
        };
        let seconds = self.rules.limits.timeout.as_secs_f64();
        // A model that has never answered is one that can't be used.
        let is_unusable = self.page_state.waiting == Waiting::Planner && self.transcript.usage.model_calls == 0;
        let code = if is_unusable { Code::ModelTimeout } else { Code::Timeout };
        Ending::failed(code, format!("timed out after {seconds} s waiting for {what}"))
            .with_remedy(Remedy::Raise(Term::Timeout))
    }
}
