//! The user, the screen and the terminal.

use std::{env, fs, path::PathBuf};

use crate::native::system as native;

/// Whether this process is root's. Windows has no such user.
pub fn is_root() -> bool {
    native::is_root()
}

/// Whether a program can show a window.
pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Whether AppArmor gives user namespaces only to programs that it has a profile for, as on Ubuntu since 23.10.
pub fn apparmor_restricts_namespaces() -> bool {
    fs::read_to_string("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").is_ok_and(|value| value.trim() == "1")
}

/// The folders in which applications are installed, on systems where those are not on `PATH`.
pub fn application_folders() -> Vec<PathBuf> {
    native::application_folders()
}

/// Where Chrome, Chromium, Edge and Brave keep their data.
pub fn browser_data_folders() -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    if cfg!(windows) {
        let base = variable("LOCALAPPDATA").unwrap_or_else(|| home.join("AppData/Local"));
        let names =
            ["Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft/Edge", "BraveSoftware/Brave-Browser"];
        names.map(|name| base.join(name).join("User Data")).into()
    } else if cfg!(target_os = "macos") {
        let names =
            ["Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"];
        names.map(|name| home.join("Library/Application Support").join(name)).into()
    } else {
        let base = variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        let names =
            ["google-chrome", "google-chrome-beta", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"];
        names.into_iter().map(|name| base.join(name)).chain([home.join("snap/chromium/common/chromium")]).collect()
    }
}

/// The next line typed at the terminal. If the future is dropped, no reader is left behind to take a later line.
pub async fn read_terminal_line() -> Option<String> {
    native::read_terminal_line().await
}
