//! One step of a recipe: an action whose refs are replaced by places.

use std::fmt;

use pelorus_aria::{Ref, Snapshot};
use pelorus_core::{Action, Decision, Locator, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::{Position, Url};

use super::{effect::Effect, place::Place};
use crate::{
    SignInPlanner,
    page::{Layout, with_absolute_url},
};

/// The arguments of an action that hold a ref, in the order of [`Action::refs`].
const REF_KEYS: [&str; 2] = ["ref", "onto"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RecipeStep {
    /// The verb and its other arguments.
    #[serde(flatten)]
    action: Map<String, Value>,
    /// The points at which the pointer acts, such as `at=120,340`, once the target has been found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<Locator>,
    /// Part of a sign-in, and so run only at a sign-in form. Another form may have fields of the same names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sign_in: bool,
    /// Skipped if its target is absent. Only a person sets this, as for a banner that comes and goes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<Place>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    onto: Option<Place>,
    #[serde(default, skip_serializing_if = "Effect::is_empty")]
    pub expect: Effect,
}

impl RecipeStep {
    pub fn record(before: &Snapshot, step: &Step, after: &Snapshot) -> Option<Self> {
        let layout = Layout::new(before);
        let action = step.action.as_ref()?;
        let place = |reference: Ref| Some(Place::of(&layout, before.position(reference)?));
        let mut places = action.refs().into_iter().map(place).collect::<Option<Vec<_>>>()?;
        let at: Vec<Locator> = step.points.iter().flatten().copied().map(Locator::Point).collect();
        // A recipe has either points alone, or at most two elements.
        let can_be_kept = if at.is_empty() { places.len() <= REF_KEYS.len() } else { at.len() == places.len() };
        for place in &mut places {
            place.ambiguous |= !can_be_kept;
        }
        let mut places = places.into_iter();
        Some(Self {
            action: arguments(action, before)?,
            at,
            sign_in: step.planner == SignInPlanner::NAME,
            optional: false,
            target: places.next(),
            onto: places.next(),
            expect: Effect::of(before, step, after),
        })
    }

    /// The text that it enters or waits for.
    pub fn text(&self) -> Option<&str> {
        self.action.get("text")?.as_str()
    }

    /// Its action, with any ref where that has one.
    pub fn bare_action(&self) -> Result<Action, String> {
        self.with_refs(self.places().map(|_| Ref { frame: 0, element: 1 }))
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.target.iter().chain(&self.onto)
    }

    pub fn is_ambiguous(&self) -> bool {
        self.places().any(|place| place.ambiguous)
    }

    /// Whether the two do the same, to whatever element.
    pub fn is_like(&self, other: &Self) -> bool {
        self.action == other.action
    }

    /// The action on this page, or why there is no sure one.
    pub fn action_on(&self, snapshot: &Snapshot) -> Result<Action, String> {
        let layout = Layout::new(snapshot);
        let find = |place: &Place| match place.find(&layout) {
            Ok(position) => Ok(snapshot.nodes[position].reference),
            Err(miss) => Err(format!("{place} {miss}")),
        };
        let refs = self.places().map(find).collect::<Result<Vec<_>, _>>()?;
        Ok(with_absolute_url(self.with_refs(refs.into_iter().flatten())?, snapshot))
    }

    /// The decision to do `action`, which is this step on today's page.
    pub fn decision(&self, action: Action) -> Decision {
        let mut points = self.at.iter().cloned();
        match action.clone().try_map(|_| points.next().ok_or(())) {
            Ok(Action::Drag { r#ref, onto, .. }) => {
                Decision::ActOn(Action::Drag { r#ref, onto, then: points.collect() })
            }
            Ok(at_points) if !self.at.is_empty() => Decision::ActOn(at_points),
            _ => Decision::Act(action),
        }
    }

    /// Finds what a person who edited the file got wrong.
    pub fn validate(&self) -> Result<(), String> {
        let action = self.bare_action()?;
        if !self.at.iter().all(|at| matches!(at, Locator::Point(_))) {
            return Err("`at` takes points such as \"at=120,340\"".to_owned());
        }
        let known = serde_json::to_value(&action).unwrap_or_default();
        match self.action.keys().find(|key| known.get(key).is_none() || REF_KEYS.contains(&key.as_str())) {
            Some(key) => Err(format!("{} takes no {key:?}", action.verb())),
            None => Ok(()),
        }
    }

    fn with_refs(&self, refs: impl Iterator<Item = Ref>) -> Result<Action, String> {
        let mut action = self.action.clone();
        action.extend(
            REF_KEYS.into_iter().zip(refs).map(|(key, reference)| (key.to_owned(), reference.to_string().into())),
        );
        serde_json::from_value(action.into()).map_err(|error| error.to_string().replace("`ref`", "`target`"))
    }
}

/// The step in words, from which a model could do it.
impl fmt::Display for RecipeStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.action.get("verb").and_then(Value::as_str).unwrap_or_default())?;
        self.places().try_for_each(|place| write!(f, " {place}"))?;
        let mut arguments = self.action.iter().filter(|(key, _)| *key != "verb");
        arguments.try_for_each(|(key, value)| write!(f, " ({key}: {value})"))
    }
}

/// The action without its refs and defaults. An address on the same site becomes a path, to replay on any host.
fn arguments(action: &Action, page: &Snapshot) -> Option<Map<String, Value>> {
    let Value::Object(mut arguments) = serde_json::to_value(action).ok()? else { return None };
    let is_default = |key: &str, value: &Value| {
        matches!(value, Value::Null | Value::Bool(false))
            || value.as_array().is_some_and(Vec::is_empty)
            || key == "button" && value == "left"
    };
    arguments.retain(|key, value| !REF_KEYS.contains(&key.as_str()) && key != "then" && !is_default(key, value));
    if let Action::Open { url } = action
        && let (Ok(url), Ok(page)) = (Url::parse(url), Url::parse(&page.url))
        && url.origin() == page.origin()
        && !url.path().starts_with("//")
    {
        arguments.insert("url".to_owned(), url[Position::BeforePath..].into());
    }
    Some(arguments)
}
