//! Finds the browser that the user is running, by the file in which it names its debugging port.

use std::{fs, path::Path, time::Duration};

use pelorus_core::root_cause;
use pelorus_platform::system;
use url::Url;

use super::{LaunchError, remote::open_socket};
use crate::cdp::Transport;

const PORT_FILE: &str = "DevToolsActivePort";
/// The browser holds the connection until the user has answered its prompt.
const TIME_TO_CONSENT: Duration = Duration::from_mins(2);

/// Connects to the browser with this user data folder, or else to the one that was last opened for debugging.
pub(super) async fn attach(folder: Option<&Path>) -> Result<Transport, LaunchError> {
    let folders = folder.map_or_else(system::browser_data_folders, |folder| vec![folder.to_owned()]);
    let files = folders.into_iter().map(|folder| folder.join(PORT_FILE));
    let latest = files.filter_map(|file| Some((fs::metadata(&file).ok()?.modified().ok()?, file))).max();
    let address = latest.and_then(|(_, file)| address_in(&fs::read_to_string(file).ok()?));
    let address = address.ok_or(LaunchError::NoOwnBrowser)?;
    match tokio::time::timeout(TIME_TO_CONSENT, open_socket(&address)).await {
        Ok(connected) => connected.map_err(|error| LaunchError::NoConsent(root_cause(error.as_ref()))),
        Err(_) => Err(LaunchError::NoConsent("its prompt got no answer".to_owned())),
    }
}

/// The file has the port on its first line, and the path on its second.
fn address_in(text: &str) -> Option<Url> {
    let mut lines = text.lines().map(str::trim);
    let mut address = Url::parse(&format!("ws://127.0.0.1:{}", lines.next()?.parse::<u16>().ok()?)).ok()?;
    address.set_path(lines.next()?);
    Some(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_file_gives_an_address_on_loopback_or_none() {
        let read = |text| address_in(text).map(String::from);
        assert_eq!(read("4100\r\n/devtools/browser/a\r\n").as_deref(), Some("ws://127.0.0.1:4100/devtools/browser/a"));
        assert_eq!(read("4100\n@example.test/").as_deref(), Some("ws://127.0.0.1:4100/@example.test/"));
        assert_eq!([read(""), read("4100"), read("99999\n/a")], [None, None, None]);
    }
}
