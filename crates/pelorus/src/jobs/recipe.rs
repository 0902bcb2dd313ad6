//! What a recipe adds to a job: its checks before, and its recording after.

use pelorus_core::{Code, Vault};
use pelorus_navigator::Ending;
use pelorus_plan::Checks;

use super::job::{JobResult, JobSpec};
use crate::{Error, Pelorus, Settings};

/// The runtime for this job, which also expects what the job's recipe does.
pub(super) fn with_checks(pelorus: &Pelorus, spec: &JobSpec) -> Result<Pelorus, Error> {
    let Some(recipe) = &spec.recipe else { return Ok(pelorus.clone()) };
    let Checks { expect_text, reject_text, expect_url } = recipe.checks().and(checks(pelorus));
    pelorus.with_settings(Settings { expect_text, expect_url, reject_text, ..pelorus.settings().clone() })
}

/// Writes the recipe of a job that succeeded. If it can't be written, the job fails.
pub(super) fn save(pelorus: &Pelorus, spec: &JobSpec, result: &mut JobResult, vault: &Vault) {
    if let Some(recipe) = &spec.recipe
        && result.ending.is_success()
    {
        match recipe.save(checks(pelorus), result.verdict.answer.as_deref(), vault) {
            Ok(note) => result.verdict.notes.extend(note),
            Err(error) => result.end_as(Ending::failed(Code::RecipeNotWritten, error.to_string())),
        }
    }
}

fn checks(pelorus: &Pelorus) -> Checks {
    let Settings { expect_text, expect_url, reject_text, .. } = pelorus.settings();
    Checks { expect_text: expect_text.clone(), reject_text: reject_text.clone(), expect_url: expect_url.clone() }
}
