//! Large pages: saved ones from a folder, and generated ones.

use std::fs;
use std::path::{Path, PathBuf};

use axum::Router;
use axum::http::header;
use axum::response::Html;
use axum::routing::get;
use pelorus_testkit::Site;

use crate::error::{Error, Result};

/// A page without scripts.
pub struct SavedPage {
    pub name: String,
    pub html: String,
}

/// The files of a folder that have this extension, in order. There must be some.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(Error::in_file(folder))?.flatten();
    let mut files: Vec<_> =
        entries.map(|it| it.path()).filter(|it| it.extension() == Some(extension.as_ref())).collect();
    files.sort();
    if files.is_empty() { Err(Error::in_file(folder)(format!("holds no .{extension} file"))) } else { Ok(files) }
}

/// The `.html` files of a folder.
pub fn read_pages(folder: &Path) -> Result<Vec<SavedPage>> {
    let read = |path: &PathBuf| {
        let html = String::from_utf8_lossy(&fs::read(path).map_err(Error::in_file(path))?).into_owned();
        Ok(SavedPage { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), html })
    };
    files_in(folder, "html")?.iter().map(read).collect()
}

/// Serves the pages at `/0`, `/1` and so on, under a policy that keeps them from fetching or running anything.
pub fn serve_pages(pages: &[SavedPage]) -> Site {
    let policy = [(header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; img-src data:")];
    Site::router(pages.iter().enumerate().fold(Router::new(), |router, (position, page)| {
        router.route(&format!("/{position}"), get((policy.clone(), Html(page.html.clone()))))
    }))
}

/// In a [`catalogue`].
pub const ELEMENTS_A_PART: usize = 8;

/// A shop's stock list, with a section for each 50 parts.
pub fn catalogue(parts: usize) -> SavedPage {
    const MATERIALS: [&str; 7] = ["Bronze", "Steel", "Nylon", "Teak", "Copper", "Carbon", "Brass"];
    const KINDS: [&str; 9] = ["cleat", "shackle", "block", "hinge", "winch", "fairlead", "thimble", "hook", "swivel"];
    let row = |part: usize| {
        let (material, kind) = (MATERIALS[part % MATERIALS.len()], KINDS[part % KINDS.len()]);
        format!(
            "<tr id=part-{part}><td><a href=#part-{part}>{material} {kind} {part}</a><td>{} in stock<td>${}.{:02}\
             <td><input type=number aria-label=Quantity value=1><button type=button>Order</button>",
            part * 7 % 90,
            3 + part * 13 % 200,
            part * 31 % 100,
        )
    };
    let numbers: Vec<usize> = (1..=parts).collect();
    let sections = numbers.chunks(50).zip(1..).map(|(parts, aisle): (_, u32)| {
        let rows: String = parts.iter().copied().map(row).collect();
        format!(
            "<section><h2>Aisle {aisle}</h2><p>Parts in aisle {aisle} ship within two working days.</p>\
             <table><tr><th>Part<th>Stock<th>Price<th>Buy{rows}</table></section>"
        )
    });
    let sections: String = sections.collect();
    let html = format!("<!doctype html><title>Chandlery</title><main><h1>Chandlery</h1>{sections}</main>");
    SavedPage { name: format!("catalogue of {parts}"), html }
}
