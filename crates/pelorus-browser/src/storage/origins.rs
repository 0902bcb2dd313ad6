//! Web storage and IndexedDB, which only a document of their origin can reach.

use std::time::Duration;

use chromiumoxide::cdp::{browser_protocol::page, js_protocol::runtime};
use pelorus_core::{Location, OriginState, PageError, surrogates};

use super::BLANK_PATH;
use crate::{
    BrowserPage, bridge::calls, document::Document, intercepting::Intercepting, state::InterceptAll, tab::Tab,
};

const POPUP_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) async fn read(page: &BrowserPage) -> Result<Vec<OriginState>, PageError> {
    let context = &page.context.0;
    page.tab.finish_navigation().await?;
    // The current tab's own document comes first, since `sessionStorage` differs from tab to tab.
    let mut open: Vec<(Tab, Document)> = Vec::new();
    for tab in page.all_tabs().into_iter().filter(|tab| tab.with(|tab| tab.dialog.is_none()) == Some(true)) {
        open.extend(
            tab.documents()
                .into_iter()
                .filter(|document| tab.is_responsive(document))
                .map(|document| (tab.clone(), document)),
        );
    }
    open.retain(|(_, document)| document.origin.starts_with("http"));
    open.sort_by_key(|(tab, document)| (tab.id != page.tab.id, document.frame != tab.id));
    let mut origins =
        context.shared.state().contexts.get(&context.id).map(|context| context.origins.clone()).unwrap_or_default();
    origins.extend(open.iter().map(|(_, document)| document.origin.clone()));

    let mut spare: Option<SpareTab> = None;
    let mut states = Vec::new();
    for origin in origins {
        let live = match open.iter().find(|(_, document)| document.origin == origin) {
            Some((tab, document)) => tab.unless_blocked(read_from(document)).await.ok(),
            None => None,
        };
        let state = if let Some(state) = live {
            state
        } else {
            let SpareTab(tab) = match &mut spare {
                Some(spare) => spare,
                none => none.insert(SpareTab::beside(page).await?),
            };
            read_from(&visit(tab, &origin).await?).await?
        };
        if !(state.local_storage.is_empty() && state.session_storage.is_empty() && state.indexed_db.is_empty()) {
            states.push(state);
        }
    }
    Ok(states)
}

/// Writes through the page's own tab, which is how its `sessionStorage` gets there.
pub(super) async fn write(page: &mut BrowserPage, origins: &[OriginState]) -> Result<(), PageError> {
    if origins.is_empty() {
        return Ok(());
    }
    page.prepare_to_navigate().await?;
    for state in origins {
        let json = surrogates::without_stand_ins(&serde_json::to_string(state).unwrap_or_default());
        let written = async { visit(&page.tab, &state.origin).await?.call(&calls::write_storage(&json)).await };
        written.await.map_err(|error| match error {
            PageError::BrowserGone => error,
            _ => PageError::Session(format!("the storage of {:?} could not be restored: {error}", state.origin)),
        })?;
    }
    page.tab.with(|tab| tab.location = Location { url: "about:blank".to_owned(), ..Location::default() });
    Ok(())
}

async fn read_from(document: &Document) -> Result<OriginState, PageError> {
    let json: String = document.call(&calls::read_storage()).await?;
    serde_json::from_str(&surrogates::with_stand_ins(&json))
        .map_err(|error| PageError::Script(format!("the storage of {} can't be saved: {error}", document.origin)))
}

/// Shows a blank document of `origin`, without a request to its server or its service worker.
async fn visit(tab: &Tab, origin: &str) -> Result<Document, PageError> {
    let _blanks = Intercepting::begin(tab, InterceptAll::ServeBlanks).await;
    let before = tab.with(|tab| {
        tab.step.leaving = true;
        tab.step.commits
    });
    tab.session.send(page::NavigateParams::new(format!("{}{BLANK_PATH}", origin.trim_end_matches('/')))).await?;
    tab.wait_for(|tab| (Some(tab.step.commits) != before).then_some(())).await?;
    tab.main_document().await
}

struct SpareTab(Tab);

impl SpareTab {
    /// A popup of the current tab, since a popup starts with a copy of its opener's `sessionStorage` for every origin.
    /// A page that is sandboxed or stuck opens none, and an empty tab has to do.
    async fn beside(page: &BrowserPage) -> Result<Self, PageError> {
        let context = &page.context.0;
        match tokio::time::timeout(POPUP_TIMEOUT, page.tab.unless_blocked(open_popup(page))).await {
            Ok(Ok(Some(popup))) => Ok(popup),
            _ => Ok(Self(Tab::open(&context.shared, &context.id, None).await?)),
        }
    }
}

async fn open_popup(page: &BrowserPage) -> Result<Option<SpareTab>, PageError> {
    let (shared, earlier) = (&page.tab.shared, page.all_tabs());
    if !page.tab.main_document().await?.call(&calls::open_blank_popup()).await? {
        return Ok(None);
    }
    let claim = shared.wait_for(|state| {
        let mut new = state.tabs_of(page.number).filter(|tab| earlier.iter().all(|known| known.id != tab.id));
        let popup = new.find(|tab| tab.opener.as_ref() == Some(&page.tab.id))?;
        (popup.page, popup.announced) = (None, true);
        Some(SpareTab(Tab::of(shared, popup)))
    });
    let popup = claim.await?;
    // A navigation could overtake the tab's set-up.
    popup.0.session.send(runtime::EnableParams::default()).await?;
    Ok(Some(popup))
}

impl Drop for SpareTab {
    fn drop(&mut self) {
        self.0.close();
    }
}
