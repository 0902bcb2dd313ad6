//! What every platform must do alike.
#![cfg(test)]

use std::{
    env,
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    process::{Command, Stdio},
    time::Duration,
};

use pelorus_platform::{
    files::{self, Access},
    process::{self, ProcessTree},
    socket::{Address, Connection, Found, Listener},
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

const ROLE: &str = "CONTRACT_ROLE";

/// This program again, running the same test as the other side.
fn other_side(test: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "--", test]).env(ROLE, "other");
    command
}

fn is_other_side() -> bool {
    env::var_os(ROLE).is_some()
}

#[test]
fn a_private_file_is_made_once_and_can_replace_another() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("a/b");
    files::create_private_folder(&folder).unwrap();
    files::create_private_folder(&folder).unwrap();
    let path = folder.join("session.json");
    files::create_new(&path, Access::Private).unwrap().write_all(b"old").unwrap();
    assert_eq!(files::create_new(&path, Access::Private).unwrap_err().kind(), ErrorKind::AlreadyExists);

    let mut draft = files::create_draft(&folder, Access::Private).unwrap();
    draft.write_all(b"new").unwrap();
    drop(draft.persist(&path).unwrap());
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(!files::names_stream(&path));
}

#[test]
fn the_shell_gets_a_line_as_it_was_typed() {
    let output = process::shell("echo one&& echo \"a  b\"").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap().replace(['\r', '"'], "");
    assert_eq!(printed, "one\na  b\n");
}

/// The pipes, found as Chromium finds them.
#[expect(unsafe_code, reason = "a child takes over what it has inherited")]
fn inherited_pipes() -> [File; 2] {
    #[cfg(unix)]
    // SAFETY: the parent has opened these for this process, and nothing else here uses them.
    return [3, 4].map(|number| unsafe { std::os::fd::FromRawFd::from_raw_fd(number) });
    #[cfg(windows)]
    {
        let flag =
            env::args().find_map(|it| Some(it.strip_prefix("--remote-debugging-io-pipes=")?.to_owned())).unwrap();
        let numbers = <[&str; 2]>::from(flag.split_once(',').unwrap()).map(|it| it.parse::<usize>().unwrap());
        // SAFETY: as above.
        numbers.map(|number| unsafe { std::os::windows::io::FromRawHandle::from_raw_handle(number as _) })
    }
}

#[tokio::test]
async fn a_child_talks_over_its_pipes_until_it_is_ended() {
    if is_other_side() {
        let [mut input, mut output] = inherited_pipes();
        return drop(io::copy(&mut input, &mut output));
    }
    let mut command = other_side("a_child_talks_over_its_pipes_until_it_is_ended");
    command.stdout(Stdio::null());
    let (mut child, mut pipes) = ProcessTree::spawn_with_pipes(command.into()).unwrap();
    // More than a pipe holds at once.
    let (sent, mut received) = (vec![7; 1 << 20], vec![0; 1 << 20]);
    tokio::try_join!(pipes.writer.write_all(&sent), pipes.reader.read_exact(&mut received)).unwrap();
    assert!(sent == received);
    child.end().await;
    assert_eq!(pipes.reader.read(&mut received).await.unwrap(), 0);
}

/// Answers each caller's byte with the next number, one caller at a time. A 0 makes it end without clearing up.
async fn serve() {
    let (mut listener, claim) = Listener::inherit().unwrap();
    while let Ok(caller) = tokio::time::timeout(Duration::from_mins(1), listener.accept()).await {
        let (mut reader, mut writer) = caller.unwrap();
        match reader.read_u8().await {
            Ok(0) => std::process::exit(0),
            Ok(byte) => writer.write_u8(if claim.holds() { byte + 1 } else { 0 }).await.unwrap(),
            Err(_) => {}
        }
    }
}

fn ask(connection: &mut Connection, byte: u8) -> io::Result<u8> {
    let mut answer = [0];
    connection.write_all(&[byte])?;
    connection.read_exact(&mut answer)?;
    Ok(answer[0])
}

#[test]
fn a_server_is_started_once_queues_its_callers_and_is_replaced_when_it_has_died() {
    if is_other_side() {
        return tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(serve());
    }
    let server = || other_side("a_server_is_started_once_queues_its_callers_and_is_replaced_when_it_has_died");
    let address = Address::named(&format!("contract-{}", std::process::id())).unwrap();
    assert!(address.connect().is_none());
    let (mut first, found) = address.connect_or_start(server()).unwrap();
    assert_eq!(found, Found::Nothing);

    let (mut second, found) = address.connect_or_start(server()).unwrap();
    assert_eq!(found, Found::Server);
    second.set_timeout(Duration::from_millis(20)).unwrap();
    assert!(matches!(ask(&mut second, 5).unwrap_err().kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock));
    assert_eq!(ask(&mut first, 1).unwrap(), 2);
    second.set_timeout(Duration::from_mins(1)).unwrap();
    let mut late = [0];
    second.read_exact(&mut late).unwrap();
    assert_eq!(late, [6]);

    // A dying server may close its caller's connection before its address.
    while let Some(mut last) = address.connect() {
        ask(&mut last, 0).unwrap_err();
    }
    let (mut third, found) = address.connect_or_start(server()).unwrap();
    assert_eq!((found, ask(&mut third, 1).unwrap()), (Found::Remains, 2));

    let [mut before_last, mut last] = [(); 2].map(|()| address.connect().unwrap());
    address.claim().unwrap().release();
    assert!(address.connect().is_none());
    assert_eq!(ask(&mut before_last, 1).unwrap(), 0);
    ask(&mut last, 0).unwrap_err();
}
