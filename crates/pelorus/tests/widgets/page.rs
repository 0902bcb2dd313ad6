//! Bundles a script of `pages/`, and opens it.

use std::path::Path;

use pelorus_testkit::{Pelorus, Site, tools};

pub struct Page {
    pub pelorus: Pelorus,
    pub site: Site,
}

impl Page {
    pub fn open(script: &str, query: &str) -> Self {
        let pelorus = Pelorus::new();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/widgets/pages").join(script);
        let style = pelorus.write("page.css", "");
        let options = ["--bundle", "--minify", "--jsx=automatic", "--outfile=page.js"];
        pelorus.program(tools::installed("node_modules/.bin/esbuild"), &options).args([source]).run().exits(0);
        let site = Site::builder()
            .page("/", "<link rel=stylesheet href=/page.css><body><script src=/page.js></script>")
            .file("/page.js", "text/javascript; charset=utf-8", pelorus.read("page.js"))
            .file("/page.css", "text/css", std::fs::read(style).unwrap())
            .start();
        pelorus.ok(&["open", &site.url(&format!("/{query}"))]);
        Self { pelorus, site }
    }

    /// Runs `verb` on the element whose line holds `needle`, and gives the diff.
    #[track_caller]
    pub fn act(&self, verb: &str, needle: &str, more: &[&str]) -> String {
        self.pelorus.ok(&[&[verb, &self.pelorus.find_ref(needle)], more].concat())
    }

    #[track_caller]
    pub fn click(&self, needle: &str) -> String {
        self.act("click", needle, &[])
    }
}
