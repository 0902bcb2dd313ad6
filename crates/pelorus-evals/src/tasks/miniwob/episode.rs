//! One task on one seed.

use std::fs;
use std::num::NonZeroU32;

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use pelorus_testkit::{Site, html, tools};

use super::solutions::{SOLUTIONS, Solution};
use crate::run::{Attempt, Hands, Planner};
use crate::tasks::task::Named;
use crate::tasks::{Judgement, Task};
use crate::tools::sandbox;

const STARTER: &str = include_str!("../../../../../evals/miniwob.js");

struct Episode {
    task: &'static str,
    seed: u32,
    solution: Solution,
}

/// Each task that has a reference solution, on the seeds from 1 up, named `TASK#SEED`.
pub fn episodes(seeds: NonZeroU32) -> Vec<Named> {
    let on_each_seed = |&(task, solution): &(&'static str, Solution)| {
        (1..=seeds.get())
            .map(move |seed| -> Named { (format!("{task}#{seed}"), Box::new(Episode { task, seed, solution })) })
    };
    SOLUTIONS.iter().flat_map(on_each_seed).collect()
}

impl Task for Episode {
    fn play(&self, planner: &Planner) -> (Attempt, Judgement) {
        let site = Site::router(Router::new().route("/{*path}", get(serve)));
        let url = site.url(&format!("/miniwob/{}.html?seed={}", self.task, self.seed));
        let reported = |kind: &str| site.events().iter().find_map(|event| Some(event.strip_prefix(kind)?.to_owned()));
        let instruction = || reported("instruction ").unwrap_or_default();

        let pelorus = sandbox();
        if *planner != Planner::Reference {
            // The page makes up the instruction, which `run` needs before it opens the page.
            pelorus.run(&["navigate", "--incognito", &url]);
        }
        let solve = |hands: &Hands| (self.solution)(hands, &instruction());
        let attempt = planner.attempt(&pelorus, &url, Some(&instruction()), solve);

        let reward = reported("reward ").and_then(|reward| reward.parse::<f64>().ok());
        let complaint = match reward {
            Some(1.0..) => None,
            Some(reward) => Some(format!("reward {reward} for: {}", instruction())),
            None => Some(format!("no reward for: {}", instruction())),
        };
        (attempt, Judgement { complaint, wrong_actions: reward.is_some_and(|reward| reward < 1.0).into() })
    }
}

async fn serve(Path(path): Path<String>) -> Response {
    let file = tools::installed(".tools/miniwob/miniwob/html").join(&path);
    let is_inside = !path.contains("..") && !path.starts_with('/');
    let Some(content) = fs::read(&file).ok().filter(|_| is_inside) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let content_type = match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => {
            return html(&format!("{}<script>{STARTER}</script>", String::from_utf8_lossy(&content))).into_response();
        }
        Some("css") => "text/css",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        // A browser tells other kinds of image from their first bytes.
        _ => "image/png",
    };
    ([(header::CONTENT_TYPE, content_type)], content).into_response()
}
