//! Small models repeat their last step. This tells when that would get nowhere, or would send a request twice.

use pelorus_aria::{Content, Mark, Node, Ref, Snapshot};
use pelorus_core::{Action, Decision, Locator, Step, Use};

use crate::locate;

/// The element of the last action, if that needs no second go: it has taken its text, or has led nowhere.
pub(super) fn spent(history: &[Step]) -> Option<Ref> {
    let last = last_action(history)?;
    let took_text = matches!(last.action, Some(Action::Fill { .. })) && last.reaction.notices.is_empty();
    let is_spent = took_text || last.reaction.is_empty() || (last.reaction.sent && only_acknowledges(last));
    last.action.as_ref()?.refs().pop().filter(|_| is_spent)
}

/// Whether the decision clicks what has just sent its request, and so could order twice.
pub(super) fn sends_again(decision: &Decision, history: &[Step], page: &Snapshot) -> bool {
    let clicked = match decision {
        Decision::Act(Action::Click { r#ref, .. }) => Some(*r#ref),
        Decision::ActOn(Action::Click { r#ref: Locator::Words(words), .. }) => {
            locate(words, Use::Press, page).ok().and_then(|found| page.nodes[found.value].reference)
        }
        _ => None,
    };
    let has_sent = |last: &Step| matches!(last.action, Some(Action::Click { .. })) && last.reaction.sent;
    clicked.is_some() && clicked == spent(history) && last_action(history).is_some_and(has_sent)
}

fn last_action(history: &[Step]) -> Option<&Step> {
    history.iter().rfind(|step| step.action.is_some()).filter(|step| step.error.is_none())
}

/// Whether the page answered with one more line of text. "Next", "+" and "Load more" do more than that.
fn only_acknowledges(step: &Step) -> bool {
    let mut changes = step.reaction.diff.changes().iter().filter(|change| change.mark != Mark::Context);
    let (Some(change), None) = (changes.next(), changes.next()) else { return false };
    let Content::Line(line) = &change.content else { return false };
    let has_control = line.nodes().any(Node::is_interactive);
    change.mark == Mark::Added && !has_control && step.reaction.notices.is_empty()
}
