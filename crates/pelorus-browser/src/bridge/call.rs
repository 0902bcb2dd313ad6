//! One call to the script of an isolated world, and the macro that declares the calls.

use std::marker::PhantomData;

use serde_json::Value;

/// A call that answers with a `T`.
pub(crate) struct Call<T> {
    /// The Rust name, in snake case.
    pub(super) name: &'static str,
    pub(super) arguments: Value,
    pub(super) answer: PhantomData<fn() -> T>,
}

impl<T> Call<T> {
    /// The script's name for the function, and the array of its arguments.
    pub fn parts(&self) -> [Value; 2] {
        [camel_case(self.name).into(), self.arguments.clone()]
    }
}

pub(super) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |joined, word| joined + &word[..1].to_uppercase() + &word[1..])
}

/// Makes a function of each declaration, which builds its [`Call`]. One marked `async` returns a promise in the page.
macro_rules! declare_calls {
    ($($(#[doc = $doc:literal])* $(@$promise:ident)? fn $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        $(
            $(#[doc = $doc])*
            pub(crate) fn $name($($argument: $type),*) -> super::call::Call<$answer> {
                let arguments = serde_json::json!([$($argument),*]);
                super::call::Call { name: stringify!($name), arguments, answer: std::marker::PhantomData }
            }
        )*

        #[cfg(test)]
        pub(super) fn describe(declarations: &mut super::typescript::Declarations) {
            $(
                let parameters = [$((stringify!($argument), declarations.name_of::<$type>())),*];
                let answer = declarations.name_of::<$answer>();
                let is_async = !stringify!($($promise)?).is_empty();
                declarations.add_call(&[$($doc),*], stringify!($name), &parameters, &answer, is_async);
            )*
        }
    };
}

pub(super) use declare_calls;
