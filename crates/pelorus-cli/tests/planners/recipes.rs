//! Recording, replaying and healing.

use pelorus_testkit::*;

use crate::support::{FORM, TASK, run};

const RECIPE: [&str; 3] = ["--recipe", "recipe.toml", "--json"];
const DELETE: &str = "click Delete for Globex";

fn subscriber(button: &'static str) -> Model {
    Model::start(move |prompt| match prompt.text() {
        text if text.contains("Thank you") => Reply::done("Thank you"),
        text if text.contains("FILL") => prompt.click(button),
        _ => prompt.fill("textbox \"Email\"", "ada@example.test"),
    })
}

/// A pelorus whose folder holds the recipe for [`TASK`].
fn recorded() -> Pelorus {
    let (pelorus, model) = (Pelorus::new(), subscriber("\"Subscribe\""));
    run(&pelorus, TASK, &Site::page(FORM), &[&RECIPE[..], &["--model", "m", "--model-url", &model.url()]].concat())
        .exits(0);
    pelorus
}

/// Each name with a Delete button, in a `shape` such as `<li>NAME BUTTON</li>`.
fn invoices(wrapper: &str, shape: &str, names: &[&str]) -> Site {
    let item = |name: &&str| {
        let button = format!("<button onclick=\"report('{name}'); out.textContent = 'Deleted'\">Delete</button>");
        shape.replace("NAME", name).replace("BUTTON", &button)
    };
    Site::page(&format!(
        "<h1>Invoices</h1><{wrapper}>{}</{wrapper}><p id=out></p>",
        names.iter().map(item).collect::<String>()
    ))
}

#[test]
fn a_replay_asks_no_model_and_repeats_no_answer() {
    let (pelorus, model) = (recorded(), subscriber("\"Subscribe\""));
    let file = pelorus.read("recipe.toml");
    assert!(!file.contains("Thank you") && !file.contains("ref"), "{file}");

    let moved = Site::page(&format!("<nav><a href=/>Home</a> <button>Menu</button></nav>{FORM}"));
    let pelorus = pelorus.model(&model);
    let result = run(&pelorus, TASK, &moved, &RECIPE).exits(0).json();
    assert_eq!((&result["outcome"], result.get("answer")), (&"done".into(), None));
    assert_eq!(moved.events(), ["subscribed ada@example.test"]);
    assert!(model.prompts().is_empty());
    assert_eq!(pelorus.read("recipe.toml"), file);
}

#[test]
fn a_changed_page_stops_the_replay_or_is_healed_by_the_model() {
    let (pelorus, site) = (recorded(), Site::page(&FORM.replace(">Subscribe<", ">Join<")));
    let file = pelorus.read("recipe.toml");
    run(&pelorus, TASK, &site, &RECIPE).exits(1).says("step 2").says("Subscribe");
    assert_eq!((site.events().len(), pelorus.read("recipe.toml")), (0, file));

    let model = subscriber("\"Join\"");
    let pelorus = pelorus.model(&model);
    assert_eq!(run(&pelorus, TASK, &site, &RECIPE).exits(0).json()["model_calls"], 1);
    assert_eq!(run(&pelorus, TASK, &site, &RECIPE).exits(0).json()["model_calls"], 0);
    assert_eq!(site.events().len(), 2);
}

#[test]
fn a_step_with_another_effect_is_no_success() {
    let pelorus = Pelorus::new();
    let task = "click Subscribe; click Preview";
    run(&pelorus, task, &Site::page(FORM), &RECIPE).exits(0);
    let broken = Site::page(&FORM.replace("Thank you", "The list is full"));
    assert_eq!(run(&pelorus, task, &broken, &RECIPE).exits(1).says("Thank you").json()["steps"], 1);
}

#[test]
fn a_target_is_found_by_its_row_and_never_by_its_position() {
    let shapes = [
        ("table", "<tr><td>NAME<td>BUTTON"),
        ("ul", "<li>BUTTON NAME"),
        ("div", "<div><span>NAME</span> BUTTON</div>"),
        ("div", "<div>BUTTON <span>NAME</span></div>"),
        ("div", "<div><h3>NAME</h3><p>Due soon.</p>BUTTON</div>"),
    ];
    for (wrapper, shape) in shapes {
        let pelorus = Pelorus::new();
        let replay = |names: &[&str], code| {
            let site = invoices(wrapper, shape, names);
            run(&pelorus, DELETE, &site, &RECIPE).exits(code);
            site.events()
        };
        assert_eq!(replay(&["Acme", "Globex", "Initech"], 0), ["Globex"], "{shape}");
        assert_eq!(replay(&["Globex", "Umbrella", "Acme"], 0), ["Globex"], "{shape}");
        for names in [&["Acme", "Globex Europe"][..], &["Globex", "Globex"], &["Acme"]] {
            assert!(replay(names, 1).is_empty(), "{shape} {names:?}");
        }
    }
}

#[test]
fn a_lone_target_is_not_replayed_onto_another_lone_row() {
    for (wrapper, shape) in
        [("table", "<tr><td>NAME<td>BUTTON"), ("div", "<div>NAME BUTTON</div>"), ("div", "<div>BUTTON NAME</div>")]
    {
        let (pelorus, other) = (Pelorus::new(), invoices(wrapper, shape, &["Acme"]));
        run(&pelorus, "click Delete", &invoices(wrapper, shape, &["Globex"]), &RECIPE).exits(0);
        run(&pelorus, "click Delete", &other, &RECIPE).exits(1);
        assert!(other.events().is_empty(), "{shape}");
    }
}

#[test]
fn a_sign_in_is_recorded_with_placeholders_and_skipped_when_the_session_holds() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let navigate =
        |more: &[&str]| pelorus.run(&[&["navigate", &app.url("/dashboard")], &RECIPE[..], more].concat()).exits(0);
    navigate(&[]);
    let file = pelorus.read("recipe.toml");
    assert!(file.contains("{{password}}") && !file.contains(SampleApp::PASSWORD), "{file}");
    navigate(&["--session", "session.json"]);
    assert_eq!(navigate(&["--session", "session.json"]).json()["steps"], 0);
    assert_eq!(pelorus.read("recipe.toml"), file);
}

#[test]
fn a_recipe_that_cannot_be_used_is_named_and_left_alone() {
    let (pelorus, site) = (recorded(), Site::page(FORM));
    let good = pelorus.read("recipe.toml");
    run(&pelorus, "Get Bob on the list", &site, &RECIPE).exits(2).says("another task");
    let faults = [
        (good.replace("version = 2", "version = 9"), "newer"),
        (good.replace("text =", "txet ="), "txet"),
        (good.replace("\"click\"", "\"clack\""), "clack"),
        (format!("{good}\n[[step"), "line"),
    ];
    for (text, cause) in faults {
        pelorus.write("recipe.toml", &text);
        run(&pelorus, TASK, &site, &RECIPE).exits(2).says("recipe.toml").says(cause);
        assert_eq!(pelorus.read("recipe.toml"), text);
    }
    assert!(site.events().is_empty());
}

#[test]
fn a_run_that_fails_writes_no_recipe() {
    let pelorus = Pelorus::new();
    run(&pelorus, "click Preview; click Nowhere", &Site::page(FORM), &RECIPE).exits(1);
    assert!(!pelorus.dir().join("recipe.toml").exists());
}

#[test]
fn sign_in_steps_are_not_replayed_into_another_form_with_the_same_names() {
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let app = SampleApp::start();
    let task = |url: &str| pelorus.run(&[&["run", "reload the page", "--url", url], &RECIPE[..]].concat());
    task(&app.url("/dashboard")).exits(0);
    assert!(pelorus.read("recipe.toml").contains("sign_in = true"));

    let new_member = Site::page(
        r#"<h1>Add a member</h1><form oninput="report('typed')"><label>Email <input></label>
        <label>Password <input type=password autocomplete=new-password></label>
        <label>Again <input type=password autocomplete=new-password></label><button>Add</button></form>"#,
    );
    assert_eq!(task(&new_member.url("/")).json()["steps"], 1);
    assert!(new_member.events().is_empty());
}

#[test]
fn a_step_that_a_person_marked_optional_is_skipped_when_its_target_is_absent() {
    let (pelorus, site) = (recorded(), Site::page(FORM));
    let banner = "[[step]]\nverb = 'click'\noptional = true\ntarget = { role = 'button', name = 'Allow' }\n[[step]]";
    pelorus.write("recipe.toml", pelorus.read("recipe.toml").replacen("[[step]]", banner, 1));
    run(&pelorus, TASK, &site, &RECIPE).exits(0);
    assert_eq!(site.events(), ["subscribed ada@example.test"]);

    let (renamed, model) = (Site::page(&FORM.replace(">Subscribe<", ">Join<")), subscriber("\"Join\""));
    let pelorus = pelorus.model(&model);
    run(&pelorus, TASK, &renamed, &RECIPE).exits(0);
    let healed = pelorus.read("recipe.toml");
    assert!(healed.contains("Join") && healed.contains("optional = true"), "{healed}");
}

const ORDER: &str =
    "<button onclick=\"out.textContent = 'Ordered ' + (location.search ? 30 : 3)\">Order</button><p id=out>";

#[test]
fn a_replay_needs_no_task_and_checks_what_was_expected_to_the_letter() {
    let (pelorus, site) = (Pelorus::new(), Site::page(ORDER));
    run(&pelorus, "click Order", &site, &[&RECIPE[..], &["--expect-text", "Ordered 3", "--expect-url", "/"]].concat())
        .exits(0);
    let replay = |more: &[&str]| pelorus.run(&[&["run"], &RECIPE[..], more].concat());
    assert_eq!(replay(&[]).exits(0).json()["task"], "click Order");

    let broken = replay(&["--url", &site.url("/?broken")]).exits(1).says("Ordered 3").json();
    assert_eq!(broken["code"], "text-missing");
    pelorus.write("recipe.toml", pelorus.read("recipe.toml").replace("expect_url = \"/\"", "expect_url = \"/thanks\""));
    replay(&[]).exits(1).says("/thanks");
    pelorus.run(&["run", "--recipe", "absent.toml", "--url", &site.url("/")]).exits(2).says("no task");
}

#[test]
fn a_target_is_found_when_its_list_has_grown() {
    for shape in [
        "<a href=#NAME onclick=\"report('NAME')\">NAME</a><br>",
        "<li><a href=#NAME onclick=\"report('NAME')\">NAME</a> COUNT open</li>",
    ] {
        let list = |names: &[&str]| {
            let item = |name: &&str| shape.replace("NAME", name).replace("COUNT", &names.len().to_string());
            Site::page(&format!(
                "<ul style='height:40px;overflow:auto'>{}</ul>",
                names.iter().map(item).collect::<String>()
            ))
        };
        let (pelorus, grown) = (Pelorus::new(), list(&["chore", "bug", "design", "duplicate", "question"]));
        run(&pelorus, "click bug", &list(&["bug", "duplicate", "question"]), &RECIPE).exits(0);
        run(&pelorus, "click bug", &grown, &RECIPE).exits(0);
        assert_eq!(grown.events(), ["bug"], "{shape}");
    }
}

#[test]
fn a_target_is_found_when_a_drop_down_in_its_row_has_another_value() {
    let crew = |rank: &str| {
        let row = |name: &str| {
            format!(
                "<tr><td>{name}<td><div style=cursor:pointer onclick=0><div>{rank}</div><div>▾</div></div>
                <td><button onclick=\"report('{name}')\">Pay</button>"
            )
        };
        Site::page(&format!("<table>{}{}</table>", row("Tern"), row("Skua")))
    };
    let (pelorus, promoted) = (Pelorus::new(), crew("Mate"));
    run(&pelorus, "click Pay in the Skua row", &crew("Cadet"), &RECIPE).exits(0);
    assert!(!pelorus.read(RECIPE[1]).contains("Cadet"));
    pelorus.ok(&["run", "--url", &promoted.url("/"), RECIPE[0], RECIPE[1]]);
    assert_eq!(promoted.events(), ["Skua"]);
}

#[test]
fn a_password_that_a_task_spells_out_is_in_no_file_and_is_needed_for_a_replay() {
    let site = Site::page(
        "<label>Name <input></label> <label>Watchword <input type=password id=word></label>
        <button onclick='report(word.value)'>Add</button>",
    );
    for password in ["tide-Table-7", "zq"] {
        let (pelorus, task) = (Pelorus::new(), format!("set Name to ada; set Watchword to {password}; click Add"));
        let output = run(&pelorus, &task, &site, &[&RECIPE[..], &["--junit", "junit.xml"]].concat()).exits(0);
        pelorus.run(&["report", "--output", "report.html"]).exits(0);
        let files = ["recipe.toml", "junit.xml", "report.html"].map(|file| pelorus.read(file));
        for text in files.iter().chain([&output.stdout]) {
            assert!(!text.contains(password) && text.contains("set Name to ada"), "{text}");
        }
        run(&pelorus, &task.replace(password, "another-One-8"), &site, &RECIPE).exits(0);
        assert_eq!(site.events().last().unwrap(), "another-One-8");
        pelorus.run(&[&["run"], &RECIPE[..]].concat()).exits(1).says("{{password}}");
    }
}

#[test]
fn a_failure_does_not_quote_a_password_that_was_never_typed() {
    let output = run(&Pelorus::new(), "set Password to tide-Table-7", &Site::page(FORM), &["--json"]).exits(1);
    assert!(!format!("{}{}", output.stdout, output.stderr).contains("tide-Table-7"), "{}", output.stdout);
}
