//! Pictures of a page or an element, PDFs, and the secrets in them.

use std::fs;

use pelorus_testkit::{Pelorus, Site, Visit};

fn picture(pelorus: &Pelorus, flags: &[&str]) -> Vec<u8> {
    pelorus.ok(&[&["screenshot", "page.png"], flags].concat());
    fs::read(pelorus.dir().join("page.png")).unwrap()
}

fn size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[test]
fn a_picture_is_of_the_viewport_the_page_or_an_element_in_css_pixels() {
    let visit = Visit::page(
        "<meta name=viewport content='width=device-width'><body style=margin:0><div style=height:1900px>Top</div>
        <h2 style='margin:0;width:200px;height:100px'>Foot</h2>",
    );
    visit.command(&["emulate", "--device", "iPhone SE"]);
    assert_eq!(size(&picture(&visit.pelorus, &[])), [375, 667]);
    assert_eq!(size(&picture(&visit.pelorus, &["--full-page"])), [375, 2000]);
    assert_eq!(size(&picture(&visit.pelorus, &["css=h2"])), [200, 100]);
    assert_eq!(size(&picture(&visit.pelorus, &["Foot"])), [200, 100]);
    visit.command(&["pdf", "page.pdf"]);
    assert!(fs::read(visit.pelorus.dir().join("page.pdf")).unwrap().starts_with(b"%PDF"));
}

/// A field that shows its password, and a page and a frame that repeat it.
const ECHOES: &str = r#"<input type=password aria-label=Key style='caret-color: transparent;' oninput="this.type = 'text';
    out.innerHTML = `You sent <b>${this.value.slice(0, 4)}</b>${this.value.slice(4)}`; frames[0].document.body.textContent = this.value">
    <p id=out></p><iframe></iframe>"#;

#[test]
fn a_picture_is_the_same_whatever_the_secret_and_the_page_is_left_as_it_was() {
    let site = Site::page(ECHOES);
    let after_typing = |password: &str, typed: &str| {
        let pelorus = Pelorus::new().credentials("ada", password);
        pelorus.ok(&["open", &site.url("/")]);
        pelorus.ok(&["fill", "Key", typed]);
        let markup = pelorus.js("document.body.innerHTML");
        let png = picture(&pelorus, &[]);
        assert_eq!(pelorus.js("document.body.innerHTML"), markup);
        png
    };
    let covered = after_typing("slack-water-91", "{{password}}");
    assert!(covered == after_typing("MMMMWWWW-tide7", "{{password}}"));
    assert!(covered != after_typing("slack-water-91", ""));
}
