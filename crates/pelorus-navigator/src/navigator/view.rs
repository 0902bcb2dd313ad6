//! A page, and what code makes of it.

use std::sync::Arc;

use pelorus_aria::Snapshot;
use pelorus_core::Raw;
use url::Url;

use crate::{
    assess::{Assessment, Form, LoginPage},
    target::Place,
};

/// A page as it was at one moment, judged.
#[derive(Clone)]
pub(crate) struct View {
    pub snapshot: Arc<Snapshot>,
    /// With its secrets masked.
    pub url: Url,
    /// As it is, to open it again.
    pub address: Raw<Url>,
    pub status: Option<u16>,
    /// Where it is, seen from the job's URL. This is judged on the exact address, so that no secret changes a verdict.
    pub place: Place,
    /// Whether it is at the address that the user expects, if they have named one.
    pub is_at_expected_url: Option<bool>,
    /// The first expected text that it does not show.
    pub missing_text: Option<String>,
    pub assessment: Arc<Assessment>,
    pub unmet_goal: Option<UnmetGoal>,
}

/// Why a page is not what was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum UnmetGoal {
    LoginPage,
    Status(u16),
    Address,
    Text(String),
}

impl View {
    pub fn document(&self) -> Option<u32> {
        document_of(&self.snapshot)
    }

    pub fn login_page(&self) -> Option<&LoginPage> {
        self.assessment.login_page.as_ref()
    }

    /// The login page's form.
    pub fn login_form(&self) -> Option<&Form> {
        self.login_page()?.form.as_ref()
    }

    /// Its status, if that is an error.
    pub fn error_status(&self) -> Option<u16> {
        self.status.filter(|status| *status >= 400)
    }
}

pub(super) fn document_of(snapshot: &Snapshot) -> Option<u32> {
    snapshot.nodes.first().map(|root| root.id.document)
}
