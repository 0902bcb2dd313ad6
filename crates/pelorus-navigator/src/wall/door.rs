//! A page that has no form, and only points to the sign-in.

use pelorus_aria::{Node, Snapshot};
use url::Url;

use super::{is_sign_in_address, layout, markup::Words, offers_sign_out};

/// A longer heading is about signing in, and does not ask for it.
const LONGEST_HEADING: usize = 4;

/// Where the page says to sign in, if it stands in for the one that was asked for. Its status may say that it does. If
/// not, it must be a notice that has signing in for its heading, and the link in its own text.
pub(super) fn door(snapshot: &Snapshot, url: &Url, status: Option<u16>) -> Option<Url> {
    let leads_in = |node: &Node| {
        let address = url.join(node.url.as_ref().filter(|_| node.leads_away())?).ok()?;
        let is_called_so = Words::of(&node.name).asks_to_sign_in(2) || is_sign_in_address(&address);
        (is_called_so && address.origin() == url.origin() && address != *url).then_some(address)
    };
    let content = || layout::content(snapshot).map(|(_, node)| node);
    let door = if matches!(status, Some(401 | 403)) {
        snapshot.nodes.iter().find_map(leads_in)
    } else {
        let heading = content().find(|node| node.role == "heading")?;
        let is_notice = Words::of(&heading.name).asks_to_sign_in(LONGEST_HEADING) && layout::is_a_notice(snapshot);
        content().find_map(leads_in).filter(|_| is_notice)
    };
    door.filter(|_| !offers_sign_out(snapshot))
}
