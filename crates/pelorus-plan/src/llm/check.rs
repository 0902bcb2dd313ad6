//! Finds out whether a model can do its work, for the price of a few dozen tokens.

use pelorus_core::{Code, PlanError, Remedy, Term};

use super::{
    schema_reply::{reply_schema, with_call_in_text},
    tools::Control,
};
use crate::{
    Model,
    model::{Content, Form, Request},
    prompts::render,
};

impl Model {
    /// Shows that the address, the key and the name are right, and that the model can call a tool. Jev is asked too.
    pub async fn check(&self) -> Result<(), PlanError> {
        let tools = Control::tools(&["done"]);
        let write = |_| {
            let (text, tools) = (render("check.md", ())?, tools.clone());
            let form =
                if self.replies_by_schema() { Form::Schema(reply_schema(&tools, &[])) } else { Form::Tools(tools) };
            let (system, goal, reply_tokens) = (text.clone(), String::new(), Request::REPLY_TOKENS);
            Ok(Request { system, goal, user: text, picture: None, form, reply_tokens })
        };
        match with_call_in_text(self.ask(0, write).await?.content) {
            Content::Calls(calls) if calls.iter().any(|call| call.name == "done") => crate::jev::check(self).await,
            _ => {
                let failure = PlanError::new(
                    Code::ModelNonsense,
                    "the model answers, but did not call the tool that it was told to",
                );
                Err(failure.with_remedy((!self.replies_by_schema()).then(|| Remedy::set(Term::ModelSchema))))
            }
        }
    }
}
