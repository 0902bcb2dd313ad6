//! Folders, drops, and the pickers that scripts open.

use pelorus_testkit::Visit;

fn with_files(page: &str) -> Visit {
    let visit = Visit::page(page);
    for (path, text) in [("trip/day.txt", "fair"), ("trip/maps/bay.txt", "deep"), ("pass.txt", "valid")] {
        visit.pelorus.write(path, text);
    }
    visit
}

#[test]
fn a_folder_goes_only_to_an_input_that_asks_for_one() {
    let visit = with_files(
        r#"<script>const tell = ({ target }) => report([...target.files].map(file => file.webkitRelativePath).sort().join())</script>
        <input type=file webkitdirectory aria-label=Album onchange="tell(event)"><input type=file multiple aria-label=Loose onchange="tell(event)">
        <button onclick="Object.assign(document.createElement('input'), { type: 'file', webkitdirectory: true, onchange: tell }).click()">Import</button>"#,
    );
    visit.attempt("upload", "Album", &["pass.txt"]).exits(1).says("takes one folder");
    visit.attempt("upload", "Import", &["pass.txt"]).exits(1).says("takes one folder");
    visit.attempt("upload", "Loose", &["trip"]).exits(1).says("no folder");
    visit.act("upload", "Album", &["trip/"]);
    visit.act("upload", "Import", &["trip/maps"]);
    assert_eq!(visit.events(), ["trip/day.txt,trip/maps/bay.txt", "maps/bay.txt"]);
}

#[cfg(unix)]
#[test]
fn a_folder_with_a_link_that_leads_out_of_it_is_refused() {
    let visit = with_files("<input type=file webkitdirectory aria-label=Album>");
    std::os::unix::fs::symlink("../../pass.txt", visit.pelorus.dir().join("trip/maps/more")).unwrap();
    visit.attempt("upload", "Album", &["trip"]).exits(1).says("leads out");
}

#[test]
fn files_are_dropped_where_the_page_takes_them_and_only_there() {
    let visit = with_files(
        r#"<section id=tray aria-label=Tray style="height: 80px"></section><section id=desk aria-label=Desk style="height: 80px"></section>
        <button>Idle</button><div id=cover hidden style="position: fixed; inset: 0"></div><script>
        const take = (place) => async ({ dataTransfer }) => { cover.hidden = true; for (const file of [...dataTransfer.files]) report(place + await file.text()) };
        ondragover = ondrop = (event) => event.preventDefault();
        tray.ondrop = take("tray ");
        desk.ondragenter = () => cover.hidden = false;
        cover.ondrop = take("cover ");
        </script>"#,
    );
    visit.act("upload", "Tray", &["pass.txt", "trip/day.txt"]);
    visit.act("upload", "Desk", &["pass.txt"]);
    visit.attempt("upload", "Idle", &["pass.txt"]).exits(1).says("takes no dropped files");
    assert_eq!(visit.events(), ["tray valid", "tray fair", "cover valid"]);
}

#[test]
fn the_pickers_that_a_script_opens_get_handles_that_only_read() {
    let visit = with_files(
        r#"<button onclick="one()">Open</button><button onclick="several()">Workspace</button><script>
        async function one() {
          const [handle] = await showOpenFilePicker();
          report(handle.name + " " + await (await handle.getFile()).text() + " " + await handle.createWritable().catch(error => error.name));
        }
        async function several() {
          const folder = await showDirectoryPicker();
          const bay = await (await folder.getDirectoryHandle("maps")).getFileHandle("bay.txt");
          report([folder.name, ...(await Array.fromAsync(folder.keys())).sort(), await (await bay.getFile()).text()].join(" "));
        }</script>"#,
    );
    visit.attempt("upload", "Open", &["pass.txt", "trip/day.txt"]).exits(1).says("one file");
    visit.act("upload", "Open", &["pass.txt"]);
    visit.act("upload", "Workspace", &["trip"]);
    assert_eq!(visit.events(), ["pass.txt valid NotAllowedError", "trip day.txt maps deep"]);
}
