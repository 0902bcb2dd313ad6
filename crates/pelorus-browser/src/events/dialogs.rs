//! JavaScript dialogs, which stall a page until they are answered.

use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use pelorus_core::{Dialog, DialogKind, Notice};
use serde::Deserialize;

use crate::{
    cdp::Incoming,
    state::{Navigation, TabState},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    #[serde(default)]
    default_prompt: String,
    r#type: DialogKind,
    message: String,
}

#[derive(Deserialize)]
struct Closed {
    result: bool,
}

pub(super) fn apply(tab: &mut TabState, event: &Incoming) -> Option<()> {
    if event.method == "Page.javascriptDialogClosed" {
        let accepted = event.parse::<Closed>()?.result;
        // No event says whether the navigation that the page warned of goes on.
        tab.dialog.take().filter(|dialog| dialog.kind == DialogKind::BeforeUnload)?;
        tab.main_frame().navigation = if accepted { Navigation::announced() } else { Navigation::None };
        return Some(());
    }
    let Opening { r#type: kind, message, default_prompt } = event.parse()?;
    let dialog = Dialog { kind, message };
    if !(tab.options.answer_dialogs || tab.step.leaving) {
        (tab.dialog, tab.dialog_default) = (Some(dialog), default_prompt);
        return Some(());
    }
    // A question is never agreed to on the user's behalf.
    event.session.post(HandleJavaScriptDialogParams::new(!kind.is_question()));
    tab.add_notice(Notice::DialogAnswered { dialog });
    Some(())
}
