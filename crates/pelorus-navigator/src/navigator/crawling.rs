//! What differs for a page of a crawl.

use pelorus_core::{Code, Link, Location, NetError, Raw, Realm, RequestState, ResourceKind, Since};

use super::{
    ending::Ending,
    goal::Reach,
    state::{CrawlRole, Navigator},
};

impl Navigator<'_> {
    /// For a page that plays this part in a crawl.
    #[must_use]
    pub fn in_role(mut self, role: CrawlRole) -> Self {
        if role.is_link() {
            self.goal = Box::new(Reach::for_link(self.rules));
        }
        Self { role, ..self }
    }

    /// The links to follow from the page, if it is one of a crawl and has come to this ending.
    pub async fn links(&mut self, ending: &Ending) -> Option<Raw<Vec<Link>>> {
        let has_links = match ending {
            Ending::Failed(failure) => {
                matches!(failure.code, Code::PageBroken | Code::TextMissing | Code::TextRejected)
            }
            ending => ending.is_success(),
        };
        if self.role == CrawlRole::Alone || !has_links {
            return None;
        }
        tokio::time::timeout(self.rules.limits.timeout, self.driver.links()).await.ok()?.ok()
    }

    /// The masked address of the last login form that it filled in.
    pub fn login_form_url(&self) -> Option<&url::Url> {
        self.route.last_form.as_ref().map(|form| &form.url)
    }

    /// Whether the job's URL is a link that leads to no page of the site. Then there is nothing to judge.
    pub(super) fn is_link_to_no_page(&mut self) -> bool {
        let Some(target) = self.job.url.as_ref().filter(|_| self.role.is_link()) else { return false };
        let remark = self.driver.traffic(Since::Step).judge(|traffic| {
            let mut documents =
                traffic.requests.iter().filter(|it| it.kind == ResourceKind::Document && it.realm == Realm::Page);
            let last = documents.next_back()?;
            let is_given_up = last.state == RequestState::Failed(NetError::Aborted);
            if url::Url::parse(&last.url).is_ok_and(|url| url.origin() != target.origin()) {
                Some(("it leads off the site, and was not judged", last.status, false))
            } else if is_given_up && matches!(last.status, Some(200..300)) && self.needs_opening {
                Some(("it is a download, or has no content", last.status, true))
            } else {
                None
            }
        });
        let Some((remark, status, has_stayed)) = remark else { return false };
        if has_stayed {
            self.transcript.location =
                Some(Location { url: self.driver.vault().masked(target.as_str()), status, error: None });
        }
        self.transcript.notes.push(remark.to_owned());
        self.transcript.problems = Some(Vec::new());
        true
    }
}
