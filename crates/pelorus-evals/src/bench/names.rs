//! Accessible names, against the Web Platform Tests: `data-expectedlabel` holds the right one.

use pelorus_testkit::Site;
use serde_json::Value;

use super::Bench;
use crate::error::{Error, Result};
use crate::pages::read_pages;
use crate::table::Table;
use crate::tools::{KeptOpen, Tool};

const EXPECTED: &str = "data-expectedlabel";

pub fn measure(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Accessible names", ["Test", "Right", "Names"]);
    let folder = bench
        .accname
        .as_ref()
        .ok_or(Error::NoInput("the folder accname/name of the Web Platform Tests with --accname"))?;
    let mut tool = KeptOpen::start();
    let (mut all_right, mut all) = (0, 0);
    for page in read_pages(folder)? {
        let site = Site::builder().file("/", "text/html; charset=utf-8", page.html).start();
        tool.open(&site.url("/"))?;
        let selector = format!("[{EXPECTED}]");
        let count: usize =
            serde_json::from_str(&tool.run(&["js", &format!("document.querySelectorAll('{selector}').length")])?)?;
        let snapshot: Value =
            serde_json::from_str(&tool.run(&["snapshot", "--format", "json", "--include", &selector])?)?;
        let mut right = 0;
        for element in snapshot["elements"].as_array().into_iter().flatten() {
            match &element["attributes"][EXPECTED] {
                Value::Null => {}
                expected if *expected == element["name"] => right += 1,
                expected => table.note(format!("{}: {} in place of {expected}", page.name, element["name"])),
            }
        }
        table.row([page.name, right.to_string(), count.to_string()]);
        all_right += right;
        all += count;
    }
    table.target("at most 4 names wrong", format!("{all_right} of {all} right"), all_right + 4 >= all);
    Ok(table)
}
