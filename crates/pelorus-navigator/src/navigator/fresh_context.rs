//! Tells a login from a form that is built alike, such as one that confirms a deletion with a password alone.
//! A login is shown to anyone. The other form is shown only to someone whom the site knows.

use super::{ending::Ending, route::FreshCheck, rules::Job, state::Navigator, view::View};
use crate::guard::Attempts;

impl Navigator<'_> {
    /// The page, judged again if its form is in doubt, once a fresh context has asked for the target too.
    pub(super) async fn check_in_fresh_context(&mut self, view: View) -> Result<View, Ending> {
        let is_in_doubt = view.login_page().is_some_and(|login_page| login_page.is_in_doubt);
        let is_checked = self.route.check.is_some_and(|check| check.document == view.document());
        if !is_in_doubt || is_checked || !self.wants_in(&view) {
            return Ok(view);
        }
        let is_public = match self.target.clone() {
            Some(target) => {
                let mut driver = self.driver.in_fresh_context().await?;
                let mut attempts = Attempts::default();
                let job = Job {
                    goal: self.job.goal.clone(),
                    matcher: self.job.matcher,
                    url: self.job.url.clone(),
                    planners: Vec::new(),
                    ..self.job
                };
                let mut fresh =
                    Navigator::new(&mut driver, &mut attempts, self.rules, job).with_exact_url(target.clone());
                fresh.clock = self.clock.clone();
                fresh.open(&target).await.is_ok_and(|theirs| is_same_login(&view, &theirs))
            }
            None => false,
        };
        self.route.check = Some(FreshCheck { document: view.document(), is_public });
        self.read_page().await
    }
}

fn is_same_login(ours: &View, theirs: &View) -> bool {
    ours.login_form().zip(theirs.login_form()).is_some_and(|(our_form, their_form)| {
        our_form.shape == their_form.shape
            && our_form.button_name(&ours.snapshot) == their_form.button_name(&theirs.snapshot)
            && ours.assessment.has_logout == theirs.assessment.has_logout
    })
}
