//! Finds out whether a model answers, for the price of a few dozen tokens.

use pelorus_core::PlanError;

use super::{schema_reply::reply_schema, tools::Control};
use crate::{
    Model,
    model::{Form, Request},
    prompts::render,
};

impl Model {
    /// Sends one tiny request, to show that the address, the key and the model's name are right.
    pub async fn check(&self) -> Result<(), PlanError> {
        let text = render("check.md", ())?;
        let tools = Control::tools(&["done"]);
        let form = if self.replies_by_schema() { Form::Schema(reply_schema(&tools, &[])) } else { Form::Tools(tools) };
        let request = Request { system: text.clone(), user: text, form };
        self.ask(0, |_| Ok(request.clone())).await.map(drop)
    }
}
