//! Tells a gate from a form that is built alike, such as one that confirms a deletion with a password alone.
//! A gate is shown to anyone. The other form is shown only to someone whom the site knows.

use super::{Ending, Job, Navigator, look::View};
use crate::{Attempts, wall::masks_sign_out};

impl Navigator<'_> {
    /// The view, without its wall if that is in doubt and a stranger who asks for the target does not meet it.
    pub(super) async fn vet(&mut self, view: View) -> Result<View, Ending> {
        let is_in_doubt = view.wall.as_ref().is_some_and(|wall| wall.is_in_doubt) && self.wants_in(&view);
        let is_vetted = self.entry.vetted.is_some_and(|(document, _)| document == view.document());
        let Some(target) = self.job.url.clone().filter(|_| is_in_doubt && !is_vetted) else { return Ok(view) };

        let mut driver = self.driver.in_fresh_context().await?;
        let mut attempts = Attempts::default();
        let job = Job { goal: self.job.goal.clone(), url: Some(target.clone()), planners: Vec::new(), ..self.job };
        let mut stranger = Navigator::new(&mut driver, &mut attempts, self.rules, job);
        stranger.deadline = self.deadline;
        let is_same_form = |theirs: &View| {
            theirs.sign_in_form().zip(view.sign_in_form()).is_some_and(|(form, ours)| {
                form.stage == ours.stage
                    && masks_sign_out(&theirs.snapshot) == masks_sign_out(&view.snapshot)
                    && form.button_name(&theirs.snapshot) == ours.button_name(&view.snapshot)
            })
        };
        let is_gate = stranger.open(&target).await.is_ok() && stranger.view.as_ref().is_some_and(is_same_form);
        self.entry.vetted = Some((view.document(), is_gate));
        self.glance().await
    }
}
