//! Knowledge files: their credentials sign in, and their prose reaches the model with no secret in it.

use pelorus_testkit::{Model, Pelorus, Reply};

use crate::gate::{Gate, PASSWORD, posts};

#[test]
fn credentials_sign_in_however_a_note_writes_them() {
    for note in [
        format!("---\nurl: /gate\n---\n- username: ada\n- password: {PASSWORD}\n"),
        format!("\u{feff}\r\n---  \r\nurl: *\r\n---\r\n**Login:** `ada`  \r\n**Password:** `{PASSWORD}`\r\n"),
        format!("Credentials: ada / {PASSWORD}"),
        format!("Forgot password: use the link.\n\nSign in as user: ada with password: {PASSWORD}."),
        format!("Use email: ada, password: {PASSWORD} (ask Bo if it fails)"),
        "---\nurl: /private\n---\nuser: ${env.WHO}\npassword: ${env.WORD}".to_owned(),
    ] {
        let (gate, pelorus) = (Gate::plain(), Pelorus::new());
        pelorus.write("knowledge/site/gate.md", &note);
        pelorus.write(".env", format!("WHO=ada\nWORD={PASSWORD}\n"));
        pelorus.run(&["navigate", &gate.url("/private")]).exits(0).never_says(PASSWORD);
        assert_eq!(posts(&gate), [format!("a=ada&b={PASSWORD}")], "{note}");
    }
}

#[test]
fn a_model_gets_the_notes_on_its_page_with_placeholders_for_secrets() {
    let (gate, model) = (Gate::plain(), Model::replies([Reply::stop("refused")]));
    let pelorus = Pelorus::new().model(&model);
    pelorus.write(
        "knowledge/gate.md",
        "---\nurl: /gate\n---\nThe gate sticks.\nuser: ada\npassword: an old pass phrase\napi_key: key-0042-xyz",
    );
    pelorus.write("knowledge/shop.md", "---\nurl: /shop/*\n---\nThe shop is closed.");
    pelorus.run(&["navigate", &gate.url("/private")]).exits(1);
    let prompt = model.prompts()[0].text();
    assert!(prompt.contains("The gate sticks.\nuser: ada\npassword: {{password}}\napi_key: {{api_key}}"), "{prompt}");
    assert!(!prompt.contains("shop is closed") && !prompt.contains("pass phrase"));
}

#[test]
fn the_knowledge_may_be_one_file_with_any_line_ends() {
    let (gate, pelorus) = (Gate::plain(), Pelorus::new());
    pelorus.write("gate.md", format!("---\rurl: /gate\r---\ruser: ada\rpassword: {PASSWORD}"));
    pelorus.ok(&["navigate", &gate.url("/private"), "--knowledge", "gate.md"]);
}

#[test]
fn credentials_noted_for_other_pages_are_not_tried() {
    let (gate, pelorus) = (Gate::plain(), Pelorus::new());
    pelorus.write("knowledge/shop.md", "---\nurl: /shop/*\n---\nuser: bo\npassword: for-the-shop-7");
    pelorus.run(&["navigate", &gate.url("/private")]).exits(1).says("PELORUS_PASSWORD");
    assert_eq!(posts(&gate), [""; 0]);
}

#[test]
fn a_note_that_cannot_be_used_is_exit_2_and_is_named() {
    for note in ["password: ${env.PELORUS_UNSET}".as_bytes(), b"---\nurl: [\n---\n", b"---\nurl: /gate\n", b"caf\xe9"] {
        let pelorus = Pelorus::new();
        pelorus.write("knowledge/broken.md", note);
        pelorus.run(&["navigate", "http://127.0.0.1:9/"]).exits(2).says("broken.md");
    }
}

#[test]
fn a_named_knowledge_folder_that_is_missing_is_exit_2() {
    Pelorus::new().run(&["navigate", "http://127.0.0.1:9/", "--knowledge", "notez"]).exits(2).says("notez");
}
