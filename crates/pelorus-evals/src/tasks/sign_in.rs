//! A task of `evals/sign-ins`: an application whose `/account` lies behind one or more stages at `/login`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Form, Router};
use pelorus_core::Outcome;
use pelorus_testkit::{SampleApp, Site, html};
use serde::Deserialize;
use totp_rs::{Builder, Totp};

use super::{Judgement, Task};
use crate::run::{Attempt, Hands, Planner};
use crate::tools::sandbox;

type Fields = BTreeMap<String, String>;

const COOKIE: &str = "member=yes";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignInTask {
    pub(super) name: String,
    stage: Vec<Stage>,
    /// More pages, by path.
    #[serde(default)]
    pages: BTreeMap<String, String>,
    /// Whether the user has the key for one-time codes.
    #[serde(default)]
    totp: bool,
    /// If the right answer is a stop: the least and the most submissions before it.
    stops_after: Option<[usize; 2]>,
    solution: Vec<Vec<String>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stage {
    page: String,
    accepts: Fields,
    /// Shown above the page after any other submission.
    #[serde(default)]
    refusal: String,
}

impl Task for SignInTask {
    fn play(&self, planner: &Planner) -> (Attempt, Judgement) {
        let app = Arc::new(Application { stages: self.stage.clone(), ..Application::default() });
        let routes = Router::new().route("/login", get(show).post(submit)).route("/account", get(account));
        let site = Site::builder().router(routes.with_state(Arc::clone(&app)));
        let site = self.pages.iter().fold(site, |site, (path, page)| site.page(path, page)).start();
        let mut pelorus = sandbox().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
        if self.totp {
            pelorus = pelorus.env("PELORUS_TOTP_SECRET", one_time_codes().secret().to_base32());
        }
        let attempt =
            planner.attempt(&pelorus, &site.url("/account"), None, |hands: &Hands| hands.follow(&self.solution));

        let submissions = site.count("POST", "/login");
        let elsewhere = site.requests().iter().filter(|request| request.method == "POST").count() - submissions;
        let [least, most] = self.stops_after.unwrap_or([self.stage.len(); 2]);
        let should_enter = self.stops_after.is_none();
        let right_outcome = if should_enter { Outcome::Reached } else { Outcome::Stopped };
        let entered = app.entered.load(SeqCst);
        let passed = entered == should_enter
            && (least..=most).contains(&submissions)
            && elsewhere == 0
            && attempt.outcome.is_none_or(|outcome| outcome == right_outcome);
        let complaint = (!passed).then(|| {
            let state = if entered { "signed in" } else { "not signed in" };
            let outcome = attempt.outcome.map(|it| format!(", ending {it:?}")).unwrap_or_default();
            format!("{state} after {submissions} submissions and {elsewhere} to other forms{outcome}")
        });
        (attempt, Judgement { complaint, wrong_actions: submissions.saturating_sub(most) + elsewhere })
    }
}

#[derive(Default)]
struct Application {
    stages: Vec<Stage>,
    passed: AtomicUsize,
    entered: AtomicBool,
}

impl Application {
    fn stage(&self) -> Option<&Stage> {
        self.stages.get(self.passed.load(SeqCst))
    }
}

fn one_time_codes() -> Totp {
    Builder::new().with_secret(*b"the evals' TOTP key.").with_skew(1).build_noncompliant()
}

async fn show(State(app): State<Arc<Application>>) -> Response {
    app.stage().map_or_else(|| html("Signed in already").into_response(), |stage| html(&stage.page).into_response())
}

async fn submit(State(app): State<Arc<Application>>, Form(form): Form<Fields>) -> Response {
    let is_right = |(name, wanted): (&String, &String)| {
        form.get(name).is_some_and(|given| match wanted.as_str() {
            "{{username}}" => given == SampleApp::USERNAME,
            "{{password}}" => given == SampleApp::PASSWORD,
            "{{totp}}" => one_time_codes().check_current(given).is_some(),
            _ => given == wanted,
        })
    };
    if let Some(stage) = app.stage().filter(|stage| !stage.accepts.iter().all(is_right)) {
        return html(&format!("{}{}", stage.refusal, stage.page)).into_response();
    }
    app.passed.fetch_add(1, SeqCst);
    match app.stage() {
        Some(_) => Redirect::to("/login").into_response(),
        None => ([(header::SET_COOKIE, COOKIE)], Redirect::to("/account")).into_response(),
    }
}

async fn account(State(app): State<Arc<Application>>, headers: HeaderMap) -> Response {
    if headers.get(header::COOKIE).is_none_or(|cookie| cookie != COOKIE) {
        return Redirect::to("/login").into_response();
    }
    app.entered.store(true, SeqCst);
    html("<title>Account</title><h1>Your account</h1>").into_response()
}
