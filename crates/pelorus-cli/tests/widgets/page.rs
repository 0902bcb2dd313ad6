//! Bundles a script of `pages/`, and opens it.

use std::path::Path;

use pelorus_testkit::{Pelorus, Site, Visit, tools};

pub fn open(script: &str, query: &str) -> Visit {
    let sandbox = Pelorus::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/widgets/pages").join(script);
    // The bundler writes a style sheet only for a script that imports one.
    sandbox.write("page.css", "");
    let options = ["--bundle", "--minify", "--jsx=automatic", "--outfile=page.js"];
    sandbox.program(tools::installed("node_modules/.bin/esbuild"), &options).args([source]).run().exits(0);
    let site = Site::builder()
        .page("/", "<link rel=stylesheet href=/page.css><body><script src=/page.js></script>")
        .file("/page.js", "text/javascript; charset=utf-8", sandbox.read("page.js"))
        .file("/page.css", "text/css", sandbox.read("page.css"))
        .start();
    Visit::at(site, &format!("/{query}"))
}
