//! Real mail servers on loopback: Mailpit, and Dovecot for IMAP over TLS. Each stops when dropped.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::PathBuf;
use std::process::Command;

use rustix::process::{Signal, getgid, getuid};
use tempfile::TempDir;

use crate::runner::{Invocation, Running};
use crate::site::{Authority, free_port};
use crate::tools;

/// The user and group `nobody`, who owns the mail when the tests run as root.
const NOBODY: u32 = 65534;

/// A message as a site would send it.
pub fn message(to: &str, subject: &str, html: &str) -> String {
    format!("From: site@example.test\r\nTo: {to}\r\nSubject: {subject}\r\nContent-Type: text/html\r\n\r\n{html}\r\n")
}

/// A mail server that a test delivers to.
pub trait MailServer: Send + Sync {
    /// Its address as an inbox.
    fn url(&self) -> String;

    /// Puts a message in the inbox.
    fn deliver(&self, message: &str);
}

/// Mailpit, which takes its mail by SMTP.
pub struct Mailpit {
    _server: Running,
    folder: TempDir,
    port: u16,
}

impl Mailpit {
    /// Starts it.
    pub fn start() -> Self {
        let (folder, port) = (TempDir::new().expect("a temporary folder"), free_port());
        let mut command = Command::new(Self::program());
        command.args(["--disable-version-check", "--database", "mail.db", "--smtp", "unix:smtp.sock:0600", "--listen"]);
        command.arg(format!("127.0.0.1:{port}")).current_dir(folder.path());
        let mut server = Invocation::new(command).spawn();
        server.wait_for_stdout("accessible via");
        Self { _server: server, folder, port }
    }

    fn program() -> PathBuf {
        which::which("mailpit").unwrap_or_else(|_| tools::installed(".tools/mailpit/bin/mailpit"))
    }
}

impl MailServer for Mailpit {
    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn deliver(&self, message: &str) {
        let mut command = Command::new(Self::program());
        command.args(["sendmail", "-t", "-S", "unix:smtp.sock"]).current_dir(self.folder.path());
        Invocation::new(command).stdin(message).run().exits(0);
    }
}

/// Dovecot, with one account.
pub struct Dovecot {
    server: Running,
    folder: TempDir,
    port: u16,
    owner: (u32, u32),
}

impl Dovecot {
    /// The account's password, as it is written in a URL.
    pub const PASSWORD: &str = "ebb%2Fflow-2291";

    /// Starts it.
    pub fn start() -> Self {
        let (folder, port, authority) = (TempDir::new().expect("a temporary folder"), free_port(), Authority::new());
        let owner = if getuid().is_root() { (NOBODY, NOBODY) } else { (getuid().as_raw(), getgid().as_raw()) };
        let path = |name| folder.path().join(name);
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).expect("an open folder");
        for name in ["mail", "mail/new", "mail/cur", "mail/tmp"] {
            fs::create_dir(path(name))
                .and_then(|()| chown(path(name), Some(owner.0), Some(owner.1)))
                .expect("a maildir");
        }
        let name_of = |flag: &str| {
            let id = Command::new("id").args([flag, &owner.0.to_string()]).output().expect("the owner's name");
            String::from_utf8_lossy(&id.stdout).trim().to_owned()
        };
        let version =
            Command::new(Self::program()).arg("--version").output().expect("Dovecot; run scripts/setup").stdout;
        // Version 2.4 has renamed many settings.
        let own = if version.starts_with(b"2.3") {
            include_str!("dovecot/2.3.conf")
        } else {
            include_str!("dovecot/2.4.conf")
        };
        let config = [own, include_str!("dovecot/common.conf")]
            .concat()
            .replace("FOLDER", &folder.path().to_string_lossy())
            .replace("PORT", &port.to_string())
            .replace("USER", &name_of("-un"))
            .replace("GROUP", &name_of("-gn"));
        let files = [
            ("dovecot.conf", &config),
            ("ca.pem", &authority.pem),
            ("cert.pem", &authority.leaf_pem),
            ("key.pem", &authority.key_pem),
        ];
        for (name, content) in files {
            fs::write(path(name), content).expect("Dovecot's files");
        }
        let mut command = Command::new(Self::program());
        command.arg("-Fc").arg(path("dovecot.conf"));
        let mut server = Invocation::new(command).spawn();
        server.wait_for_stderr("starting up");
        Self { server, folder, port, owner }
    }

    fn program() -> PathBuf {
        which::which("dovecot").unwrap_or_else(|_| "/usr/sbin/dovecot".into())
    }

    /// The file with the certificate of the authority that it is signed by.
    pub fn ca_file(&self) -> String {
        self.folder.path().join("ca.pem").to_string_lossy().into_owned()
    }

    /// Whether any message has been marked as seen.
    pub fn has_seen_mail(&self) -> bool {
        let read = fs::read_dir(self.folder.path().join("mail/cur")).expect("a maildir");
        read.flatten().any(|file| file.file_name().to_string_lossy().ends_with('S'))
    }
}

impl MailServer for Dovecot {
    fn url(&self) -> String {
        format!("imaps://ada@example.test:{}@127.0.0.1:{}", Self::PASSWORD, self.port)
    }

    fn deliver(&self, message: &str) {
        let mail = self.folder.path().join("mail");
        let (_, draft) = tempfile::Builder::new()
            .prefix("1")
            .tempfile_in(mail.join("tmp"))
            .and_then(|file| Ok(file.keep()?))
            .expect("a file");
        fs::write(&draft, message)
            .and_then(|()| chown(&draft, Some(self.owner.0), Some(self.owner.1)))
            .expect("a message");
        fs::rename(&draft, mail.join("new").join(draft.file_name().expect("a name"))).expect("a delivery");
    }
}

impl Drop for Dovecot {
    /// It ends its own processes only if it is asked to stop.
    fn drop(&mut self) {
        self.server.signal(Signal::TERM);
        if !std::thread::panicking() {
            self.server.wait_for_stderr("Killed with signal");
        }
    }
}
