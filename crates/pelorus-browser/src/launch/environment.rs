//! The variables that a browser gets. Any other might be a secret, which a renderer has no need to hold.

use std::{env, ffi::OsString};

/// In upper case. One that ends in `*` stands for all that start so.
const PASSED_ON: &[&str] = &[
    // The user, the language and the time.
    "HOME",
    "LANG",
    "LANGUAGE",
    "LC_*",
    "LOGNAME",
    "PATH",
    "TMPDIR",
    "TZ",
    "TZDIR",
    "USER",
    "XDG_*",
    // The screen, and how things are drawn on it.
    "DBUS_SESSION_BUS_ADDRESS",
    "DESKTOP_SESSION",
    "DISPLAY",
    "FONTCONFIG_*",
    "GDK_*",
    "GTK_*",
    "LIBGL_*",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XMODIFIERS",
    // The network.
    "ALL_PROXY",
    "AUTO_PROXY",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "KRB5CCNAME",
    "KRB5_CONFIG",
    "NO_PROXY",
    // How the program is loaded, and the settings of distributions' wrapper scripts.
    "CHROME_DEVEL_SANDBOX",
    "CHROMIUM_FLAGS",
    "CHROMIUM_USER_FLAGS",
    "LD_LIBRARY_PATH",
    "NIX_LD*",
    // Windows.
    "APPDATA",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PATHEXT",
    "PROGRAMDATA",
    "PROGRAMFILES*",
    "PROGRAMW6432",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "WINDIR",
];

pub(super) fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_passed_on))
}

fn is_passed_on(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    PASSED_ON.iter().any(|known| known.strip_suffix('*').map_or(name == *known, |start| name.starts_with(start)))
}
