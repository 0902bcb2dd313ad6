//! How much of a model's reply runs, and what the next request says of it.

use pelorus_testkit::*;
use serde_json::json;

use crate::support::{FORM, run, run_with};

fn click(target: &str) -> Reply {
    Reply::call("click", json!({"ref": target}))
}

#[test]
fn a_reply_runs_to_its_end_on_a_page_that_redraws_itself() {
    let site = Site::page(
        r#"<div id=list></div><script>
        const on = {};
        const box = (name) => `<p><label><input type=checkbox ${on[name] ? 'checked' : ''}
          onchange="on.${name} = true; report('${name}'); draw()"> ${name}</label>`;
        const draw = () => list.innerHTML = ['Ash', 'Elm', 'Oak'].map(box).join('');
        draw()</script>"#,
    );
    let model = Model::start(|prompt| {
        let check = |name: &str| Reply::call("check", json!({"ref": prompt.find_ref(&format!("checkbox \"{name}\""))}));
        if prompt.index == 0 { check("Ash").and(check("Elm")).and(check("Oak")) } else { Reply::done("") }
    });
    assert_eq!(run_with(&model, &site, &[]).exits(0).json()["model_calls"], 2);
    assert_eq!(site.events(), ["Ash", "Elm", "Oak"]);
}

#[test]
fn one_reply_visits_forty_records_and_the_next_request_has_each() {
    let site = Site::page(
        r"<main id=view></main><script>
        const list = () => view.innerHTML = [...Array(40).keys()].map((n) => `<p><button onclick=show(${n})>Berth ${n}</button>`).join('');
        const show = (n) => view.innerHTML = `<p>Rent is ${n * 7} kr.</p><button onclick=list()>Leave</button>`;
        list()</script>",
    );
    let visit = |number| click(&format!("Berth {number}")).and(Reply::call("read", json!({}))).and(click("Leave"));
    let model = Model::replies([(0..40).map(visit).reduce(Reply::and).unwrap(), Reply::done("")]);
    run(&Pelorus::new().model(&model), "Which berth costs most?", &site, &["--prompt-tokens", "24000"]).exits(0);
    let text = model.prompts()[1].text();
    assert!((0..40).all(|number| text.contains(&format!("Rent is {} kr.", number * 7))), "{text}");
}

#[test]
fn a_failed_call_halts_the_reply_and_the_rest_is_named() {
    let site = Site::page(&format!("{FORM}<button>Twin</button><button>Twin</button>"));
    let find = Reply::call("find", json!({"text": "kestrel"}));
    let model = Model::replies([find.and(click("Twin")).and(click("Subscribe")), Reply::stop("enough")]);
    run_with(&model, &site, &[]).exits(1);
    let text = model.prompts()[1].text();
    let skipped = &text[text.find("did not run").expect(&text)..];
    assert!(text.contains("does not have the text") && text.contains("ambiguous"), "{text}");
    assert!(skipped.contains("click \"Subscribe\"") && site.events().is_empty(), "{text}");
}

#[test]
fn done_counts_once_the_result_was_seen_or_an_expectation_holds() {
    for (flags, requests) in [(&[][..], 2), (&["--expect-text", "Thank you"], 1)] {
        let model = Model::replies([click("Subscribe").and(Reply::done("")), Reply::done("")]);
        assert_eq!(run_with(&model, &Site::page(FORM), flags).exits(0).json()["model_calls"], requests);
    }
}

#[test]
fn a_new_page_is_sent_once() {
    let site = Site::pages(&[("/", "<h1>Start</h1><a href=/next>On</a>"), ("/next", "<h1>Next</h1><p>A kestrel</p>")]);
    for reply in [click("On"), click("On").and(Reply::call("read", json!({})))] {
        let model = Model::replies([reply, Reply::done("")]);
        run_with(&model, &site, &[]).exits(0);
        let text = model.prompts()[1].text();
        assert!(text.matches("A kestrel").count() == 1 && !text.contains("Start"), "{text}");
    }
}

#[test]
fn a_picture_goes_with_the_next_request_alone() {
    let model = Model::replies([Reply::call("screenshot", json!({})), click("Preview"), Reply::done("")]);
    run_with(&model, &Site::page(FORM), &[]).exits(0);
    let has_picture = |prompt: &Prompt| prompt.body.to_string().contains("data:image/png;base64,iVBOR");
    assert_eq!(model.prompts().iter().map(has_picture).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn a_run_shows_its_tokens_and_what_they_cost() {
    let (model, site) = (Model::replies([Reply::done("")]), Site::page(FORM));
    let output = run(&Pelorus::new().model(&model), "Look around", &site, &["--model-price", "2/100"]);
    output.exits(0).says("1020 tokens").says("$0.0040");
}

#[test]
fn a_small_model_does_not_send_a_request_again_for_want_of_a_result() {
    let cases = [
        ("4000", "", 1),
        ("4000", "document.body.append('Thank you')", 1),
        ("4000", "count.textContent++", 2),
        ("24000", "", 2),
    ];
    for (budget, answer, sent) in cases {
        let site =
            Site::page(&format!("<p id=count>0</p><button onclick=\"report('order'); {answer}\">Order</button>"));
        let order = |prompt: &Prompt| match prompt.index {
            0 => click(&prompt.find_ref("button \"Order")),
            1 => click("Order"),
            _ => Reply::done(""),
        };
        run_with(&Model::start(order), &site, &["--prompt-tokens", budget]).exits(0);
        assert_eq!(site.events().len(), sent, "{answer}");
    }
}
