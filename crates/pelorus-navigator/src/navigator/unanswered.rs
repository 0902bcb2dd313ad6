//! The page's own requests that its server has yet to answer. One of them may be the check that sends it to its login.

use pelorus_core::{NetRequest, Notice, OwnSite, Pending, Reaction, Realm, RequestState, ResourceKind, Since, Traffic};

use super::state::Navigator;

/// A younger request may be one turn of a poll that is answered every time, and is then no reason to wait.
const SLOW_MS: u64 = 1000;

impl Navigator<'_> {
    /// Whether the page has not settled, and is waiting for its own server.
    pub(super) fn awaits_server(&self, reaction: &Reaction) -> bool {
        let Some(pending) = reaction.notices.iter().find_map(|notice| match notice {
            Notice::Unsettled { waiting_for } => Some(waiting_for),
            _ => None,
        }) else {
            return false;
        };
        self.driver.traffic(Since::Document).judge(|traffic| is_awaited(traffic, pending, &self.own_site()))
    }

    /// The masked address of a request that has had its time, and is still unanswered.
    pub(super) fn unanswered_request(&self) -> Option<String> {
        let site = self.own_site();
        let address = self.driver.traffic(Since::Document).map(|traffic| {
            let mut requests = unanswered(traffic, &site);
            requests.find(|request| request.is_long_poll || request.duration_ms >= SLOW_MS).map(|it| it.url.clone())
        });
        self.driver.vault().redact(address)
    }
}

fn unanswered<'a>(traffic: &'a Traffic, site: &'a OwnSite) -> impl Iterator<Item = &'a NetRequest> {
    traffic.requests.iter().filter(|request| {
        request.state == RequestState::Pending
            && request.realm == Realm::Page
            && match request.kind {
                // Chromium may leave it pending for ever if the page reads only its status.
                ResourceKind::Fetch => request.status.is_none() || request.is_long_poll,
                kind => kind == ResourceKind::Script,
            }
            && site.contains(&request.url)
    })
}

/// The page's own account also knows of a request whose answer has come, but that a busy machine has not yet let it read.
fn is_awaited(traffic: &Traffic, pending: &Pending, site: &OwnSite) -> bool {
    let (long_polls, others): (Vec<_>, Vec<_>) = unanswered(traffic, site).partition(|request| request.is_long_poll);
    let is_own_work = match pending {
        Pending::Request(url) | Pending::File(url) => site.contains(url) && long_polls.iter().all(|it| it.url != *url),
        _ => false,
    };
    is_own_work || others.iter().any(|request| request.duration_ms >= SLOW_MS || is_first_of_its_kind(request, traffic))
}

fn is_first_of_its_kind(request: &NetRequest, traffic: &Traffic) -> bool {
    let endpoint = request.url.split('?').next();
    !traffic.requests.iter().any(|other| other.status.is_some() && other.url.split('?').next() == endpoint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_request_of_the_sites_own_that_is_no_long_poll_is_awaited() {
        let (own, foreign) = ("https://api.example.com/me", "https://stats.test/hit");
        let poll = "https://api.example.com/news";
        let site = OwnSite::of(&"https://app.example.com/".parse().ok());
        let cases = [
            (own, 3000, false, Pending::PageLoad, true),
            (own, 50, false, Pending::Request(own.to_owned()), true),
            (own, 50, false, Pending::PageLoad, true),
            (poll, 50, false, Pending::PageLoad, false),
            (own, 11_000, true, Pending::Request(own.to_owned()), false),
            (foreign, 3000, false, Pending::Request(foreign.to_owned()), false),
        ];
        for (url, duration_ms, is_long_poll, pending, awaited) in cases {
            let (url, kind) = (url.to_owned(), ResourceKind::Fetch);
            let (status, state) = (Some(200), RequestState::Done);
            let last_turn = NetRequest { url: poll.to_owned(), status, state, ..NetRequest::default() };
            let requests =
                vec![last_turn, NetRequest { url, kind, duration_ms, is_long_poll, ..NetRequest::default() }];
            let traffic = Traffic { requests, ..Traffic::default() };
            assert_eq!(is_awaited(&traffic, &pending, &site), awaited, "{traffic:?}");
        }
    }
}
