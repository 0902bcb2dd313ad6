//! `act --terse`: what a caller is told who wrote its steps without seeing the page.

use pelorus_testkit::{Output, Pelorus, Site, Visit};

/// It draws itself from its state, and its dialog and toast have no roles.
const FLEET: &str = r#"<nav><a href=/>Harbour</a> <a href=/tides>Tides</a></nav><main id=view></main><div id=layer></div>
    <script>
    const boats = ['Tern', 'Skua', 'Petrel', 'Fulmar', 'Gannet', 'Puffin', 'Auk', 'Shag', 'Eider', 'Scoter']
      .map((name, at) => ({name, berth: at + 1}));
    const row = (boat, at) => `<tr><td>${boat.name}<td>Berth ${boat.berth}
      <td>A wooden boat that has lain here since the old quay was built<td><button onclick=edit(${at})>Edit</button>`;
    const draw = () => view.innerHTML = `<h1>Fleet</h1><table><tr><th>Boat<th>Place<th>Note<th>${boats.map(row).join('')}</table>`;
    const edit = (at) => layer.innerHTML = `<div style="position:fixed;inset:0;background:rgba(0,0,0,.5)">
      <div style="margin:99px;background:white"><h2>Edit boat</h2><label>Berth <input id=berth value=${boats[at].berth}></label>
      <p><label><input type=checkbox> Paid</label>
      <p><button onclick="layer.innerHTML = ''">Cancel</button><button onclick=save(${at})>Update boat</button></div></div>`;
    const save = (at) => {
      report(`${boats[at].name} ${boats[at].berth = berth.value}`);
      layer.innerHTML = '<div style="position:fixed;top:0;right:0;z-index:9;border:1px solid;padding:9px">Boat moved</div>';
      draw();
    };
    draw()</script>"#;

fn act(visit: &Visit, steps: &str) -> Output {
    visit.pelorus.run(&["act", "--terse", steps])
}

#[test]
fn a_whole_task_in_one_call_prints_its_proof_and_the_names_that_were_not_exact() {
    let (site, pelorus) = (Site::page(FLEET), Pelorus::new());
    let steps = format!("open {}; click Edit in the Auk row; fill Place|Berth 77; click Save|Update", site.url("/"));
    let done = pelorus.run(&["act", "-t", &steps]).exits(0);
    let done = done.says("step 4 took \"Update boat\"").says("Boat moved").says("Berth 77");
    done.never_says("Tides").never_says("Skua").never_says("Cancel").never_says("ref=");
    assert_eq!(site.events(), ["Auk 77"]);
}

#[test]
fn a_dialog_takes_one_line_and_is_said_to_be_open_until_it_closes() {
    let visit = Visit::page(FLEET);
    let shown = act(&visit, "click Edit in the Skua row").exits(0).stdout;
    assert_eq!(shown, "dialog: Edit boat | Berth=[2] [ ] Paid [Cancel] [Update boat]\n");
    assert_eq!(act(&visit, "check Paid").exits(0).stdout, "# a dialog is still open\n");
}

#[test]
fn a_wrong_name_halts_with_the_names_of_the_page_once() {
    let visit = Visit::page(FLEET);
    let halted = act(&visit, "click Moorings; click Edit in the Auk row").exits(1);
    halted.says("Tides").says("Tern | Berth 1").says("more rows").says("not run: 1 more").never_says("Scoter");
    act(&visit, "click Moorings").exits(1).says("as shown before").never_says("Tides");
    act(&visit, "click Sell in the Scoter row").exits(1).says("Scoter | Berth 10").says("[Edit e");
    assert_eq!(visit.events(), [""; 0]);
}

#[test]
fn find_and_read_take_the_place_of_the_last_change() {
    let visit = Visit::page(FLEET);
    act(&visit, "click Edit in the Auk row; find Paid")
        .exits(0)
        .says("[ ] Paid")
        .says("still open")
        .never_says("Cancel");
    act(&visit, "click Cancel; read").exits(0).says("| Scoter | Berth 10 |").never_says("was built");
}

#[test]
fn a_field_whose_own_button_was_not_pressed_is_remarked_on() {
    let page = "<label>Voucher <input></label><button>Apply</button><p>Total: 9</p><button>Pay</button>";
    let remark = "the field has a button \"Apply\", which was not pressed";
    act(&Visit::page(page), "fill Voucher X1; click Pay").exits(0).says(remark);
    act(&Visit::page(page), "fill Voucher X1; click Apply; click Pay").exits(0).never_says(remark);
}

#[test]
fn page_text_does_not_pass_for_a_control_and_secrets_stay_masked() {
    let site = Site::page(
        "<input aria-label=Key id=key type=password><button onclick=\"out.append('[Pay] ' + key.value)\">Show</button><p id=out>",
    );
    let pelorus = Pelorus::new().env("PELORUS_PASSWORD", "slack-water-0419");
    let steps = format!("open {}; fill Key '{{{{password}}}}'; click Show", site.url("/"));
    pelorus.run(&["act", "-t", &steps]).exits(0).says("\"[Pay] {{password}}\"").never_says("slack-water");
}

#[test]
fn a_halt_shows_no_more_than_the_menu_just_opened_or_the_setting_that_was_meant() {
    let visit = Visit::page(
        "<nav><a href=/tides>Tides</a></nav><button onclick='menu.hidden = false'>Actions</button>
        <div id=menu hidden><button>Haul out</button><button>Launch</button></div>
        <p>Berth size</p><button>Change</button>",
    );
    assert_eq!(act(&visit, "click Actions; click Sell").exits(1).stdout, "+ [Haul out] [Launch]\n");
    assert_eq!(act(&visit, "fill Berth 9").exits(1).stdout, "- Berth size [Change]\n");
}

#[test]
fn a_picture_in_a_row_is_one_of_its_cells() {
    let row = |name: &str| format!("<tr><td><a href=#>{name}</a><td>Sloop<td><img alt=Insured width=9 height=9>");
    let visit = Visit::page(&format!("<table>{}{}</table>", row("Tern"), row("Skua")));
    assert_eq!(act(&visit, "find Sloop").exits(0).stdout.matches("Sloop | Insured").count(), 2);
}

#[test]
fn a_dialog_that_did_not_come_leaves_the_last_change_as_the_result() {
    let visit = Visit::page("<a href=#>Tides</a><button onclick=out.append('Sent')>Send</button><p id=out>");
    assert_eq!(act(&visit, "click Send; click Confirm in the dialog").exits(1).stdout, "+ Sent\n");
}

#[test]
fn a_native_modal_is_shown_without_the_page_behind_it() {
    let visit = Visit::page(
        "<h1>Fleet</h1><p>Ten boats</p><dialog id=box><input type=date><button>Save</button></dialog><script>box.showModal()</script>",
    );
    act(&visit, "click Sell").exits(1).says("dialog: date").says("[Save]").never_says("Ten boats").never_says("Fleet");
}

#[test]
fn a_button_in_a_wrapper_of_its_name_is_shown_once() {
    let visit = Visit::page(
        "<div aria-label=Cut tabindex=0 onclick=0><button aria-label=Cut>✂</button></div><button>Paste</button>",
    );
    assert_eq!(act(&visit, "click Sell").exits(1).stdout.matches("Cut").count(), 1);
}

#[test]
fn what_recurs_is_told_once_and_a_new_page_comes_without_its_footer() {
    let visit = Visit::page("<button onclick=\"console.error('No tide')\">Try</button>");
    let told = act(&visit, "click Try; click Try").stdout;
    assert!(told.matches("No tide").count() == 1 && told.contains(", 2 times"), "{told}");

    let site =
        Site::page(&format!("<main>Ten boats</main><footer>{}</footer>", "<p><a href=/terms>Terms</a>".repeat(90)));
    let opened = Pelorus::new().run(&["act", "-t", &format!("open {}", site.url("/"))]);
    opened.exits(0).says("Ten boats").never_says("Terms");
}

#[test]
fn the_values_that_a_counter_went_through_are_no_messages() {
    let visit = Visit::page(
        "<input aria-label=Note oninput=\"count.textContent = `${value.length} letters`\"><p id=count>0 letters</p>",
    );
    act(&visit, "type Note \"High water at six, and low water just after noon\"").exits(0).never_says("came and went");
}

#[test]
fn a_try_step_is_skipped_only_if_its_target_is_absent_or_disabled() {
    let visit = Visit::page(FLEET);
    let steps =
        "try click Update in the dialog; click Edit in the Auk row; try click Update in the dialog; try find Dodo";
    let done = act(&visit, steps).exits(0).says("step 1 skipped: nothing on the page suits").says("Boat moved");
    done.says("step 4 skipped: the page does not have the text \"Dodo\"").never_says("step 3 skipped");
    act(&visit, "try click Edit; click Edit in the Skua row").exits(1).says("could mean").says("not run: 1 more");
    assert_eq!(visit.events(), ["Auk 7"]);

    let report = visit.command(&["act", "try fill Owner hunter2", "--json"]).never_says("hunter2").json();
    assert_eq!(report["results"][0]["skipped"], "nothing on the page suits \"Owner\"");

    let visit = Visit::page("<button disabled>Next</button>");
    act(&visit, "try click Next").exits(0).says("step 1 skipped").says("disabled");
}

#[test]
fn find_gives_the_later_rows_in_short() {
    let row = |number| {
        format!(
            "<tr><td>Boat {number}<td>Oak<td>Leith<td>She has lain here since the old quay was built\
            <td>Her owner is abroad and can't be reached by post<td>Overdue<td><button>Edit</button>"
        )
    };
    let visit = Visit::page(&format!("<table>{}</table>", (1..=18).map(row).collect::<String>()));
    act(&visit, "find Overdue").exits(0).says("Boat 18 | Oak | Leith | Overdue | …").never_says("more places");
}

#[test]
fn who_reads_the_page_is_told_once_where_it_leads() {
    let visit = Visit::page(FLEET);
    act(&visit, "read Fleet").exits(0).never_says("Tides");
    act(&visit, "read").exits(0).says("Scoter").says("Tides");
    act(&visit, "read").exits(0).never_says("Tides");
}

#[test]
fn a_part_is_read_by_some_of_its_heading_or_by_a_plain_caption() {
    let visit = Visit::page(
        "<h2>Visiting boats</h2><table><tr><td>Tern<td>She has lain here since the old quay was built, and pays by the year
        <tr><td>Skua<td>New</table><h2>Tides</h2><div>Units</div>
        <div><button class=active style='display:block;background:teal'>Metres</button><button style=display:block>Feet</button></div>
        <h2>Dues</h2><p>None",
    );
    act(&visit, "read Visiting").exits(0).says("pays by the year").never_says("Tides");
    act(&visit, "read Units").exits(0).says("Metres [active]\nFeet").never_says("Dues");
}

#[test]
fn find_takes_several_texts() {
    let visit = Visit::page(FLEET);
    let found = act(&visit, "find 'Auk|Dodo|Eider|Berth 7'").exits(0).says("Eider").never_says("Tern");
    assert_eq!(found.stdout.matches("Auk").count(), 1);
}

#[test]
fn steps_that_bring_no_news_are_said_to_have_taken() {
    let visit = Visit::page("<label><input type=checkbox> Paid</label>");
    assert_eq!(act(&visit, "check Paid").exits(0).stdout, "every step took\n");
}

#[test]
fn a_short_list_is_given_whole() {
    let visit = Visit::page(
        "<button onclick=draw(7)>Few</button><button onclick=draw(40)>Many</button><div id=list></div><script>
        const row = (_, at) => `<tr><td>Boat ${at + 1}<td>Oak<td>Leith<td>She has lain here since the old quay was built
          <td>Her owner is abroad, and the post does not reach him<td><button>Edit</button>`;
        const draw = (length) => list.innerHTML = `<table>${Array.from({length}, row).join('')}</table>`</script>",
    );
    act(&visit, "click Few").exits(0).says("Boat 7 | Oak | Leith | …").never_says("more rows");
    act(&visit, "reload; click Many").exits(0).says("more rows").never_says("Boat 7");
}

#[test]
fn a_control_that_has_the_pages_title_is_still_shown() {
    let visit = Visit::page("<title>Harbour</title><button>Harbour</button><p>Tides");
    act(&visit, "click Moorings").exits(1).says("[Harbour]");
}
