//! Targets in words and CSS, `act`, `find` and `read`.

use pelorus_testkit::{Pelorus, Site, Visit};

const ORDERS: &str = r#"<nav><a href=/>Home</a></nav><main><h1>Orders</h1>
    <table><tr><th>Customer<th>Total<th>
    <tr><td>Blackwell<td data-testid=total>120<td><button onclick="report('Blackwell')">Cancel</button>
    <tr><td>Okafor<td>75<td><button onclick="report('Okafor')">Cancel</button></table>
    <button onclick="setTimeout(() => order.hidden = false, 1200)">New order</button>
    <form id=order hidden onsubmit="out.append(`Saved ${who.value}`); report(who.value + berth.value); return false">
    <label>Customer name <input id=who></label><label>Size <select id=berth><option>S<option>L</select></label>
    <button>Save</button><button type=button onclick="report('draft')">Save draft</button></form><p id=out></main>"#;

#[test]
fn words_name_one_element_and_several_are_listed_with_their_rows() {
    let visit = Visit::page(ORDERS);
    visit.pelorus.run(&["click", "Cancel"]).exits(1).says("in \"Blackwell").says("in \"Okafor");
    visit.pelorus.run(&["click", "Cancel in the Zhang row"]).exits(1);
    visit.command(&["click", "Cancel in the Okafor row"]).says("CLICK role:button \"Cancel\" in \"Okafor");
    assert_eq!(visit.events(), ["Okafor"]);
}

#[test]
fn css_names_one_element_in_any_shadow_root() {
    let visit = Visit::page(
        r#"<p class=a>One<p class=a>Two<div id=host></div>
        <script>host.attachShadow({mode: "open"}).innerHTML = `<b id=go onclick="report('go')">Go</b>`</script>"#,
    );
    visit.pelorus.run(&["click", "css=.a"]).exits(1).says("matches 2 elements");
    visit.command(&["click", "css=#go"]);
    assert_eq!(visit.events(), ["go"]);
}

#[test]
fn act_names_what_is_yet_to_appear_and_prints_the_net_change_once() {
    let visit = Visit::page(ORDERS);
    let done = visit.command(&["act", r#"click New order; fill "Customer name" "A; B"; select Size L; click Save"#]);
    assert_eq!(done.stdout.matches("Saved A; B").count(), 1, "{done}");
    assert_eq!(visit.events(), ["A; BL"]);
}

#[test]
fn a_wait_for_what_is_there_already_does_not_say_that_nothing_changed() {
    Visit::page(ORDERS).command(&["act", "wait Blackwell"]).never_says("nothing changed");
}

#[test]
fn act_halts_at_a_failure_and_says_what_did_not_run() {
    let visit = Visit::page(ORDERS);
    let steps = "click Cancel in the Okafor row; click Cancel; click Cancel in the Blackwell row";
    visit.pelorus.run(&["act", steps]).exits(1).says("step 2 failed").says("not run: click Cancel in the Blackwell");
    assert_eq!(visit.events(), ["Okafor"]);
}

#[test]
fn a_command_that_is_no_step_is_named_as_such() {
    Visit::page(ORDERS).pelorus.run(&["act", "screenshot page.png"]).exits(2).says("`screenshot` can't be a step");
}

#[test]
fn find_gives_the_row_with_its_refs_and_fails_for_what_is_absent() {
    let visit = Visit::page(ORDERS);
    let found = visit.command(&["find", "okafor"]).says("75").never_says("Blackwell");
    assert!(found.stdout.contains(&pelorus_testkit::refs_on_lines_with(&visit.snapshot(&[]), "Cancel")[1]), "{found}");
    visit.pelorus.run(&["find", "Zhang"]).exits(1);
}

#[test]
fn a_caption_is_found_with_its_choices_and_a_new_choice_takes_one_line() {
    let visit = Visit::page(
        "<div>Mooring</div><div>Where the boat lies</div><div><label><input type=radio name=a checked>Buoy</label></div>
        <div><label><input type=radio name=a>Quay</label></div><button>Save</button>",
    );
    visit.command(&["find", "Mooring"]).says("radio \"Buoy\"").says("radio \"Quay\"").never_says("Save");
    assert_eq!(visit.command(&["check", "Quay"]).stdout, "CHECK role:radio \"Quay\"\n");
}

#[test]
fn read_gives_the_main_content_or_a_target_as_markdown() {
    let sentence = Visit::page("<p>You owe <b id=sum>12 EUR</b> in all.");
    assert_eq!(sentence.command(&["read", "css=#sum"]).stdout, "12 EUR\n");
    let visit = Visit::page(ORDERS);
    visit.command(&["read"]).says("# Orders").says("| Blackwell | 120 |").never_says("Home");
    assert_eq!(visit.command(&["read", "css=[data-testid=total]"]).stdout, "120\n");
    visit.command(&["act", "--quiet", "click Cancel in the Okafor row; read table"]).says("| Okafor | 75 |");
}

#[test]
fn one_fact_of_a_long_page_costs_a_few_lines() {
    let rows: Vec<_> = (0..4000).map(|number| format!("<tr><td>Part {number}.<td>{} kg", number * 7)).collect();
    let (site, pelorus) = (Site::page(&format!("<table>{}</table>", rows.concat())), Pelorus::new());
    let said = pelorus.ok(&["open", &site.url("/"), "--quiet"]) + &pelorus.ok(&["find", "Part 3210."]);
    assert!(said.contains("22470 kg") && said.len() < 200, "{said}");
}

#[test]
fn a_name_that_an_open_dialog_lacks_brings_its_buttons() {
    let visit = Visit::page(
        "<button>Behind</button><dialog id=box><button>Save</button></dialog><script>box.showModal()</script>",
    );
    visit.pelorus.run(&["click", "Apply"]).exits(1).says("it has button \"Save\"").never_says("Behind");
}

#[test]
fn a_ref_outlives_a_new_value_of_the_drop_down_beside_it() {
    let visit = Visit::page(
        r"<div id=app></div><script>
        const row = (name, speed) => `<div><b>${name}</b><div onclick=0><div>${speed}</div><div>▾</div></div><input aria-label=Depth></div>`;
        var draw = (speed) => void (app.innerHTML = row('Tern', speed) + row('Skua', 'Slow'));
        draw('Slow')</script>",
    );
    let depths = || pelorus_testkit::refs_on_lines_with(&visit.snapshot(&[]), "Depth");
    let before = depths();
    visit.pelorus.js("draw('Fast')");
    assert_eq!(depths(), before);
}

#[test]
fn a_long_list_of_boxes_takes_one_line_and_each_can_be_named() {
    let row = |number| format!("<div onclick=0><input type=checkbox><span>Berth {number}</span></div>");
    let site = Site::page(&(10..40).map(row).collect::<String>());
    let pelorus = Pelorus::new();
    pelorus.run(&["open", &site.url("/")]).says("checkbox: Berth 10 | Berth 11 | ");
    pelorus.run(&["check", "Berth 27"]).exits(0);
}

#[test]
fn a_name_with_a_sign_means_the_button_that_has_it() {
    let visit = Visit::page("<button onclick=report(1)>+ Berth</button><button onclick=report(2)>Berth</button>");
    visit.command(&["click", "+ Berth"]);
    assert_eq!(visit.events(), ["1"]);
}

#[test]
fn the_pinned_part_of_a_row_names_the_controls_in_the_rest() {
    let rows = |cells: [&str; 2]| {
        format!(
            "<div role=rowgroup><div role=row aria-rowindex=1>{}</div><div role=row aria-rowindex=2>{}</div></div>",
            cells[0], cells[1]
        )
    };
    let buttons = rows(["7 <button onclick=report(1)>Edit</button>", "9 <button onclick=report(2)>Edit</button>"]);
    let visit = Visit::page(&format!("<div role=grid>{}{buttons}</div>", rows(["Tern", "Skua"])));
    visit.command(&["click", "Edit in the Skua row"]);
    assert_eq!(visit.events(), ["2"]);
}

#[test]
fn of_several_names_the_first_that_is_there_counts_and_none_settles_a_doubt() {
    let visit = Visit::page(ORDERS);
    visit.pelorus.run(&["click", "Cancel|New order"]).exits(1).says("could mean");
    visit.command(&["click", "Void|Cancel in the Okafor row"]);
    visit.command(&["act", "click New order; click Store|Save draft|Save"]);
    assert_eq!(visit.events(), ["Okafor", "draft"]);
}

#[test]
fn what_is_absent_or_covered_never_gets_something_like_it() {
    let card = |name: &str, button: &str| {
        format!(
            "<div style=cursor:pointer onclick=report('card')><div>{name}</div><div>Open</div><div>May</div>{button}</div>"
        )
    };
    let list = card("Tide report", "") + &card("Berth comparison", "<button onclick=report('share')>Share</button>");
    let visit = Visit::page(&format!(
        "<div style=cursor:pointer onclick=0>{list}</div><button onclick=report('new')>New board</button>"
    ));
    for target in [
        "Share in the Tide report row",
        "Comparison table",
        "Add list",
        "Record comparison",
        "Board",
        "Share in the dialog",
    ] {
        visit.pelorus.run(&["click", target]).exits(1);
    }
    assert_eq!(visit.events(), [""; 0]);

    let visit = Visit::page(
        r#"<a href=#>Invoices</a><div style="position:fixed;inset:0;background:rgba(0,0,0,.5)">
        <div style="margin:99px;background:white"><button onclick=report('near')>Select invoice</button></div></div>"#,
    );
    visit.pelorus.run(&["act", "click Invoices"]).exits(1).says("behind the open dialog");
    assert_eq!(visit.events(), [""; 0]);
}

#[test]
fn a_control_is_found_by_the_place_that_a_list_of_rivals_gives_it() {
    let row = |name: &str| format!("<tr><td>{name}<td>None<td><button onclick=report('row')>Edit</button>");
    let visit = Visit::page(&format!(
        "<h1>Tern of Leith</h1><button onclick=report('boat')>Edit</button><table>{}{}</table>
        <h2>Crew 2</h2><p>Mate and cook</p><nav><a href=#>Crew</a></nav>",
        row("Berth"),
        row("Owner")
    ));
    visit.pelorus.run(&["click", "Edit"]).exits(1).says("in \"Tern of Leith\"");
    visit.command(&["click", "Edit in Tern of Leith"]);
    assert_eq!(visit.events(), ["boat"]);
    visit.command(&["read", "Crew"]).says("Mate and cook");
}

#[test]
fn a_row_is_found_by_a_phrase_that_has_the_word_for_a_control() {
    let row = |title: &str| {
        format!("<div style=cursor:pointer onclick=\"report('{title}')\"><p>{title}</p><p>Open</p><p>May</p></div>")
    };
    let visit = Visit::page(&(row("Fix dropdown menu position") + &row("Hide the Save button")));
    visit.pelorus.run(&["click", "Save button"]).exits(1);
    visit.command(&["click", "Dropdown menu position"]);
    assert_eq!(visit.events(), ["Fix dropdown menu position"]);
}

#[test]
fn a_title_that_starts_with_a_verb_is_found_by_its_other_words() {
    let visit = Visit::page("<a href=# onclick=report('title')>Add tide tables to the harbour page</a>");
    visit.command(&["click", "tide tables"]);
    assert_eq!(visit.events(), ["title"]);
}

#[test]
fn a_row_stands_for_its_box() {
    let row = |name: &str| {
        format!(
            "<div style=cursor:pointer onclick=0><input type=checkbox onchange=\"report('{name}')\"><div>{name}</div><div>Is the tide in yet?</div></div>"
        )
    };
    let visit = Visit::page(&(row("Sail.to") + &row("Skua")));
    visit.command(&["check", "Sail.to"]);
    let found = visit.command(&["find", "Skua", "--json"]).json();
    visit.command(&["check", found["places"][0]["refs"][0].as_str().unwrap()]);
    assert_eq!(visit.events(), ["Sail.to", "Skua"]);
}

#[test]
fn a_caption_counts_in_part_and_a_unit_is_no_word() {
    let visit = Visit::page(
        "<p>Time spent (as 2h 30m)</p><input placeholder=1h oninput=report(value)>
        <label>Disc % <input oninput=report(value)></label><h2>Tax</h2><label>Disc % <input oninput=\"report('tax')\"></label>",
    );
    visit.command(&["act", "fill 'Time spent' 3h; fill 'Disc % in Tax' 5"]);
    assert_eq!(visit.events(), ["3h", "tax"]);
}

#[test]
fn a_swatch_goes_by_its_colour_and_a_style_alone_is_a_change() {
    let swatch = |color: &str| {
        format!(
            "<div style='width:20px;height:20px;cursor:pointer;background:{color}' onclick=\"style.border = '2px solid'\"></div>"
        )
    };
    let visit = Visit::page(&(swatch("#c33") + &swatch("teal")));
    visit.command(&["click", "#cc3333"]).says("border: 2px solid").never_says("nothing changed");
    visit.command(&["click", "teal"]).says("border: 2px solid");
}

#[test]
fn a_filter_shows_every_row_that_it_leaves() {
    let visit = Visit::page(
        "<button onclick=\"draw([3, 40])\">Late</button><table id=list></table><script>
        const draw = (all) => list.innerHTML = all.map((n) => `<tr><td>Order ${n}<td><button>Open</button>`).join('');
        draw([...Array(12).keys()])</script>",
    );
    visit.command(&["click", "Late"]).says("+ Order 3 |").says("+ Order 40 |");
}

#[test]
fn a_control_that_shows_only_under_the_pointer_is_found_by_its_row() {
    let row = |name: &str| format!("<tr><td>{name}<td>Sloop<td><button onclick=report('{name}')>Edit</button>");
    let style = "<style>button {display: none} tr:hover button {display: inline}</style>";
    let visit = Visit::page(&format!("{style}<table>{}{}{}</table>", row("Tern"), row("Skua"), row("Auk")));
    visit.command(&["click", "Edit in the Skua row"]);
    visit.command(&["act", "click Edit in the Tern row; click \"Change|Edit in the Auk row\""]);
    visit.pelorus.run(&["click", "Sell in the Tern row"]).exits(1);
    assert_eq!(visit.events(), ["Skua", "Tern", "Auk"]);
}

#[test]
fn a_forms_button_beats_a_link_to_that_form_but_no_other_link() {
    let page = |href: &str| {
        format!(
            "<nav><a href={href}>Sign in</a></nav><form onsubmit=\"report('sent'); return false\"><button>Sign in</button></form>"
        )
    };
    let visit = Visit::page(&page("/"));
    visit.command(&["click", "Sign in"]);
    assert_eq!(visit.events(), ["sent"]);
    Visit::page(&page("/staff")).pelorus.run(&["click", "Sign in"]).exits(1).says("could mean");
}

#[test]
fn a_field_with_no_label_goes_by_its_kind_and_one_with_a_label_does_not() {
    let visit = Visit::page("<input type=password><input type=date aria-label=Due>");
    visit.command(&["fill", "Password", "neap-tide"]);
    visit.pelorus.run(&["fill", "Date", "2030-01-02"]).exits(1);
}

#[test]
fn a_plain_modal_covers_a_page_that_is_scrolled_past_its_first_controls() {
    let visit = Visit::page(&format!(
        r#"{}<p><label>Name <input oninput=report('page')></label><button onclick="layer.hidden = false">Delete</button>
        <div id=layer hidden style="position:fixed;inset:0;background:rgba(0,0,0,.5)">
        <div style="margin:99px;background:white"><label>Name <input oninput=report('dialog')></label></div></div>"#,
        "<p><a href=#>Tides</a>".repeat(120)
    ));
    visit.command(&["act", "click Delete; fill Name Tern"]);
    assert_eq!(visit.events(), ["dialog"]);
}

#[test]
fn to_read_an_open_disclosure_is_to_read_what_it_shows() {
    let visit = Visit::page("<p>Outside<details open><summary>Fees</summary><p>Nine a night<p>Two for water</details>");
    visit.pelorus.run(&["read", "Fees"]).exits(0).says("Two for water").never_says("Outside");
}

#[test]
fn a_nameless_list_goes_by_its_value_and_plain_text_is_said_to_be_that() {
    let visit =
        Visit::page("<div><select onchange=report(value)><option>Oak<option>Elm</select></div><h2>Health</h2><p>Sound");
    visit.command(&["select", "Oak", "Elm"]);
    assert_eq!(visit.events(), ["Elm"]);
    visit.pelorus.run(&["click", "Sound"]).exits(1).says("plain text");
}

#[test]
fn a_row_that_mentions_the_words_is_neither_one_of_several_names_nor_in_a_dialog() {
    let row =
        |text: &str| format!("<div style=cursor:pointer onclick=report('row')><p>Ada</p><p>{text}</p><p>May</p></div>");
    let rows = row("Please confirm the update, and save the date") + &row("The tide is in");
    let visit = Visit::page(&format!("<button onclick=report('button')>Update</button>{rows}"));
    visit.pelorus.run(&["click", "Confirm in the dialog"]).exits(1);
    visit.command(&["click", "Save|Update"]);
    assert_eq!(visit.events(), ["button"]);
}

#[test]
fn a_guess_at_a_command_never_opens_a_title_or_a_preview_that_has_its_words() {
    let row = |title: &str, preview: &str| {
        format!("<div style=cursor:pointer onclick=report('row')><p>{title}</p><p>{preview}</p><p>May</p></div>")
    };
    let rows = row("Next steps", "We would like to schedule the payment for the berth at Tynemouth some time soon")
        + &row("Harbour dues update", "Short")
        + &row("Pilotage Report is ready", "Print two copies for the pilots");
    let visit = Visit::page(&format!(
        "<a href=# onclick=report('tab')>Updates</a><a href=# onclick=report('title')>Paint berth with new tar</a>{rows}"
    ));
    let guesses = ["Update", "New berth", "Payment", "Next page", "Schedule berth", "Report", "Print"];
    let steps = guesses.map(|name| format!("try click '{name}'")).join("; ");
    visit.command(&["act", &steps]);
    assert_eq!(visit.events(), [""; 0]);
    visit.command(&[
        "act",
        "click Tynemouth; click 'schedule the payment'; click 'dues update'; click 'the Report email'",
    ]);
    assert_eq!(visit.events(), ["row"; 4]);
}

#[test]
fn a_symbol_names_its_control_even_under_a_tooltip() {
    let visit = Visit::page("<div title=Menu style=cursor:pointer onclick=report('menu')>◆</div>");
    visit.command(&["click", "◆"]);
    assert_eq!(visit.events(), ["menu"]);
}
