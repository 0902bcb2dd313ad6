//! A page that has no form, and only points to the sign-in.

use pelorus_aria::{Node, Snapshot};
use url::Url;

use super::{Wall, layout, markup::Words, offers_sign_out};

/// The wall that the page is, if it stands in for the one that was asked for. Either the site `was_refusing`, and the
/// page has a link to the sign-in; or it is a short notice whose heading does nothing but ask for that.
pub(crate) fn door(snapshot: &Snapshot, url: &Url, was_refusing: bool) -> Option<Wall> {
    let address = |node: &Node| {
        let address = url.join(node.url.as_ref().filter(|_| node.leads_away())?).ok()?;
        (matches!(address.scheme(), "http" | "https") && address != *url).then_some(address)
    };
    let by_name = || snapshot.nodes.iter().filter(|node| Words::of(&node.name).only_ask_to_sign_in()).find_map(address);
    let by_address = || snapshot.nodes.iter().filter_map(address).find(|to| Words::of_address(to).end_in_signing_in());
    let heading = layout::content(snapshot).map(|(_, node)| node).find(|node| node.role == "heading");
    let is_notice =
        heading.is_some_and(|heading| Words::of(&heading.name).only_ask_to_sign_in()) && layout::is_a_notice(snapshot);
    if !(is_notice || was_refusing) || offers_sign_out(snapshot) {
        return None;
    }
    let door = by_name().or_else(by_address);
    (is_notice || door.is_some()).then_some(Wall { form: None, is_in_doubt: false, door })
}
