//! Plugs in a planner that gets past a consent page by pressing the button of a given name.
//!
//! `cargo run --example planner -- URL "Only essential cookies"`

use std::{env, error::Error};

use pelorus::{Action, Decision, Pelorus, Plan, PlanError, Planner, Settings, Situation, async_trait};

struct Consent {
    button: String,
}

#[async_trait]
impl Planner for Consent {
    fn name(&self) -> &'static str {
        "consent"
    }

    /// A plan with no decision passes to the built-in planners.
    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        let button = situation.snapshot.nodes.iter().find(|node| node.role == "button" && node.name == self.button);
        Ok(Plan::of(button.and_then(|node| node.reference).map(Action::click).map(Decision::Act)))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (url, button) = env::args().nth(1).zip(env::args().nth(2)).ok_or("usage: planner URL BUTTON")?;
    let pelorus = Pelorus::new(Settings::default())?.with_planner(move || Box::new(Consent { button: button.clone() }));
    for verdict in pelorus.navigate(&[url]).await? {
        println!("{:?} after {} steps", verdict.outcome, verdict.steps);
    }
    Ok(())
}
