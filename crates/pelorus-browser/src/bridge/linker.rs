//! Links ES modules into one script, so that building pelorus needs no Node.js.
//!
//! Each module becomes a function that returns its exports. That takes only the forms `import { a } from "./b.js";`
//! and `export const`, `function` or `class`, each starting a line, and no cycles.

/// A module's path, and its source.
pub(super) type Module = (&'static str, &'static str);

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum LinkError {
    #[error("{0} is not in the list of modules")]
    Missing(String),
    #[error("{0} imports itself")]
    Cycle(&'static str),
    #[error("the linker does not take `{0}`")]
    Unsupported(&'static str),
}

struct Linker<'a> {
    modules: &'a [Module],
    /// For each module, whether its linking has begun and whether it has ended.
    begun: Vec<bool>,
    ended: Vec<bool>,
    script: String,
}

/// The script that runs `entry` after all that it imports.
pub(super) fn link(modules: &[Module], entry: &str) -> Result<String, LinkError> {
    let none = vec![false; modules.len()];
    let mut linker = Linker { modules, begun: none.clone(), ended: none, script: String::new() };
    linker.add(entry)?;
    Ok(linker.script)
}

impl Linker<'_> {
    /// Adds a module after those that it imports, and returns the name of the constant that holds its exports.
    fn add(&mut self, path: &str) -> Result<String, LinkError> {
        let index = self.modules.iter().position(|(known, _)| *known == path);
        let index = index.ok_or_else(|| LinkError::Missing(path.to_owned()))?;
        let ((path, source), name) = (self.modules[index], format!("module{index}"));
        if std::mem::replace(&mut self.begun[index], true) {
            return if self.ended[index] { Ok(name) } else { Err(LinkError::Cycle(path)) };
        }
        let (mut body, mut exports) = (String::new(), Vec::new());
        for line in source.lines().filter(|line| !is_comment(line)) {
            if let Some(import) = line.strip_prefix("import ") {
                let (names, file) = import.split_once(" from ").ok_or(LinkError::Unsupported(line))?;
                let module = self.add(&resolve(path, file.trim_matches(['"', ';'])))?;
                body.extend(["const ", names, " = ", &module, ";\n"]);
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).ok_or(LinkError::Unsupported(line))?);
                body.extend([declaration, "\n"]);
            } else {
                body.extend([line.trim_start(), "\n"]);
            }
        }
        self.script.extend(["const ", &name, " = (() => {\n", &body, "return { ", &exports.join(", "), " };\n})();\n"]);
        self.ended[index] = true;
        Ok(name)
    }
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut path: Vec<&str> = importer.split('/').collect();
    for part in [".."].into_iter().chain(relative.split('/')) {
        match part {
            "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// Whether the line is blank, or a comment from end to end. Every document has to parse what is left.
fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let is_whole_block = line.starts_with("/*") && line.find("*/").is_some_and(|end| end + 2 == line.len());
    line.is_empty() || line.starts_with("//") || is_whole_block
}

fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["const ", "function ", "async function ", "class "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split([' ', '(']).next().filter(|name| name.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_runs_once_and_before_its_importers() {
        let modules = [
            (
                "a/main.js",
                "import { one } from \"../one.js\";\nimport { two } from \"./two.js\";\n// Gone.\nrun(one, two);",
            ),
            ("a/two.js", "import { one } from \"../one.js\";\nexport function two() {}"),
            ("one.js", "export const one = 1;"),
        ];
        let script = link(&modules, "a/main.js").unwrap();
        let order =
            ["const one = 1;\nreturn { one };", "function two() {}", "const { two } = module1;\nrun(one, two);"];
        assert!(order.map(|part| script.rfind(part).unwrap()).is_sorted(), "{script}");
        assert_eq!(script.matches("const one = 1").count(), 1);
    }

    #[test]
    fn what_would_not_run_as_it_does_in_a_module_is_refused() {
        let cases = [
            ("import { a } from \"./main.js\";", LinkError::Cycle("main.js")),
            ("import { a } from \"./gone.js\";", LinkError::Missing("gone.js".to_owned())),
            ("export let live = 1;", LinkError::Unsupported("export let live = 1;")),
        ];
        for (source, error) in cases {
            assert_eq!(link(&[("main.js", source)], "main.js"), Err(error));
        }
    }
}
