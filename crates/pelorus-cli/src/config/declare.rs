//! What follows from the declaration of a setting: how sources are stacked, and who may set it.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    path::{Component, Path, PathBuf},
};

use pelorus::{ColorScheme, Device, SnapshotOptions, Viewport};

use super::values::{Address, Program, Seconds};

/// What a setting is, beyond its type.
#[derive(Clone, Copy)]
pub struct Properties {
    pub needs_named_file: bool,
    pub is_private: bool,
    pub is_fixed_at_start: bool,
}

/// A file that is merely found in the working folder may set it, though not to a path outside that folder.
pub const ANY_FILE: Properties = Properties { needs_named_file: false, is_private: false, is_fixed_at_start: false };
/// It could run a program, or send secrets or files elsewhere, so only a file that the user names may set it.
pub const NAMED_FILE: Properties = Properties { needs_named_file: true, ..ANY_FILE };

impl Properties {
    /// It may hold a password, and so is kept from knowledge files and from the shell's history.
    pub const fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// A running browser can't take another value.
    pub const fn fixed_at_start(self) -> Self {
        Self { is_fixed_at_start: true, ..self }
    }
}

/// The type of a setting's value, or of each of its values.
pub trait Value {
    /// The path that it is, if it is one.
    fn path(&mut self) -> Option<&mut PathBuf> {
        None
    }
}

impl Value for String {}
impl Value for u64 {}
impl Value for NonZeroU32 {}
impl Value for NonZeroUsize {}
impl Value for Seconds {}
impl Value for pelorus_plan::Price {}
impl Value for Address {}
impl Value for SnapshotOptions {}
impl Value for Viewport {}
impl Value for Device {}
impl Value for ColorScheme {}

impl Value for PathBuf {
    fn path(&mut self) -> Option<&mut PathBuf> {
        Some(self)
    }
}

impl Value for Program {
    /// A bare name is looked up on `PATH`.
    fn path(&mut self) -> Option<&mut PathBuf> {
        (self.0.components().count() > 1).then_some(&mut self.0)
    }
}

/// A switch, an optional value or a list.
pub trait Field {
    fn is_set(&self) -> bool;

    fn paths(&mut self) -> Vec<&mut PathBuf> {
        Vec::new()
    }
}

impl Field for bool {
    fn is_set(&self) -> bool {
        *self
    }
}

impl<T: Value> Field for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }

    fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.iter_mut().filter_map(Value::path).collect()
    }
}

impl<T: Value> Field for Vec<T> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.iter_mut().filter_map(Value::path).collect()
    }
}

/// Defines `Options` from lines such as `proxy: Option<Address> = NAMED_FILE.private(),` with clap's attributes.
macro_rules! declare_options {
    ($($(#[$($attribute:tt)*])* $key:ident: $kind:ident$(<$value:ident>)? = $properties:expr,)*) => {
        #[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Options {
            $($(#[$($attribute)*])* pub $key: $kind$(<$value>)?,)*
        }

        impl Options {
            /// Each setting's key and properties.
            const ALL: &[(&str, Properties)] = &[$((stringify!($key), $properties)),*];

            /// These options, with `lower` filling in what they leave unset.
            fn or(self, lower: Self) -> Self {
                Self { $($key: if self.$key.is_set() { self.$key } else { lower.$key },)* }
            }

            /// The keys and properties of the settings that are set, to another value than in `other`.
            fn changes(&self, other: &Self) -> impl Iterator<Item = &'static (&'static str, Properties)> + use<> {
                let changed = [$(self.$key.is_set() && self.$key != other.$key),*];
                Self::ALL.iter().zip(changed).filter_map(|(setting, is_changed)| is_changed.then_some(setting))
            }

            /// Each path, with the key of its setting.
            fn paths(&mut self) -> Vec<(&'static str, &mut PathBuf)> {
                let mut all = Vec::new();
                $(all.extend(self.$key.paths().into_iter().map(|path| (stringify!($key), path)));)*
                all
            }
        }
    };
}

pub(super) use declare_options;

/// Whether the path leads to a place under the working folder, by whatever links it has.
pub fn stays_in_folder(path: &Path) -> bool {
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    let real = |path: &Path| path.canonicalize().ok();
    is_plain && real(nearest).zip(real(Path::new("."))).is_some_and(|(place, folder)| place.starts_with(folder))
}
