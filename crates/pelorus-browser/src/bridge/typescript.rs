//! Writes Rust's declarations as TypeScript.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::call::camel_case;

#[derive(Default)]
pub(super) struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    calls: Vec<String>,
}

impl Declarations {
    /// The name of a type, which is declared with all that it depends on.
    pub fn name_of<T: TS + ?Sized + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn add_call(&mut self, docs: &[&str], name: &str, parameters: &[(&str, String)], answer: &str, is_async: bool) {
        let parameters: Vec<_> =
            parameters.iter().map(|(name, kind)| format!("{}: {kind}", camel_case(name))).collect();
        let answer = if answer == "null" { "void" } else { answer };
        let answer = if is_async { format!("Promise<{answer}>") } else { answer.to_owned() };
        self.calls.extend(docs.iter().map(|line| format!("  /**{line} */")));
        self.calls.push(format!("  {}: ({}) => {answer};", camel_case(name), parameters.join(", ")));
    }

    pub fn text(&self) -> String {
        let types: Vec<&str> = self.types.values().map(String::as_str).collect();
        format!("{}\n\ninterface Calls {{\n{}\n}}\n", types.join("\n\n"), self.calls.join("\n"))
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        // Only derived types have a path, and a declaration.
        if T::output_path().is_some() {
            self.types.insert(T::ident(&self.config), T::decl(&self.config).replace(" \n", "\n"));
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}
