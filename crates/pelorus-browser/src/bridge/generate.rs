//! Keeps `scripts/generated` in step with Rust.

use std::{fs, path::Path};

use pelorus_aria::Flag;
use strum::IntoEnumIterator;

use super::{calls, types::WalkRefusal, typescript::Declarations};

const HEADER: &str = "// Written by the test in bridge/generate.rs. Change the Rust source, and run that test.\n\n";

fn declarations() -> String {
    let mut declarations = Declarations::default();
    calls::describe(&mut declarations);
    declarations.name_of::<WalkRefusal>();
    declarations.text()
}

fn flags() -> String {
    let lines: Vec<_> =
        Flag::iter().map(|flag| format!("  {flag}: 1 << {},", (flag as u32).trailing_zeros())).collect();
    format!("export const Flag = {{\n{}\n}};\n", lines.join("\n"))
}

#[test]
fn the_scripts_have_the_current_calls_and_flags() {
    let mut stale = Vec::new();
    for (name, text) in [("calls.d.ts", declarations()), ("flags.js", flags())] {
        let (path, text) = (Path::new("src/scripts/generated").join(name), format!("{HEADER}{text}"));
        if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            fs::write(path, text).unwrap();
            stale.push(name);
        }
    }
    assert!(
        stale.is_empty(),
        "{stale:?} were out of date and have been rewritten; check them with tsc, and commit them"
    );
}
