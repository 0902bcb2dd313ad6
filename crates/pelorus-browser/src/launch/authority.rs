//! Trusting a private certificate authority.
//!
//! Chromium's flags for this switch checks off, host names included. An NSS database in a home
//! folder of its own adds the authority and keeps every check.

use std::{
    env::consts,
    fs,
    path::Path,
    process::{Command, Stdio},
};

use super::error::LaunchError;

const PEM_START: &str = "-----BEGIN CERTIFICATE-----";

/// Makes a browser whose `HOME` is `home` trust the certificates in `file`.
pub(super) fn trust(file: &Path, home: &Path) -> Result<(), LaunchError> {
    add_certificates(file, home).map_err(|cause| LaunchError::Authority { file: file.to_owned(), cause })
}

fn add_certificates(file: &Path, home: &Path) -> Result<(), String> {
    if consts::OS != "linux" {
        return Err("on this system the browser trusts only the system's own store; add it there".to_owned());
    }
    let pem = fs::read_to_string(file).map_err(|error| error.to_string())?;
    if !pem.contains(PEM_START) {
        return Err("it holds no PEM certificate".to_owned());
    }
    let database = home.join(".pki/nssdb");
    fs::create_dir_all(&database).map_err(|error| error.to_string())?;
    certutil(&database, &["-N", "--empty-password"])?;
    for (number, body) in pem.split(PEM_START).skip(1).enumerate() {
        let name = format!("authority-{number}.pem");
        fs::write(database.join(&name), format!("{PEM_START}{body}")).map_err(|error| error.to_string())?;
        certutil(&database, &["-A", "-a", "-t", "CP,,", "-n", &name, "-i", &name])?;
    }
    Ok(())
}

fn certutil(database: &Path, arguments: &[&str]) -> Result<(), String> {
    let output = Command::new("certutil")
        .current_dir(database)
        .args(["-d", "sql:."])
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| {
            format!("certutil did not run ({error}); install it with `sudo apt-get install libnss3-tools`")
        })?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()) }
}
