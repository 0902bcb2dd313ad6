//! Matches replies to calls, and fails the calls that can get none.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use chromiumoxide::Command;
use pelorus_core::PageError;
use rustc_hash::FxHashMap;
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};

use super::surrogates;

/// How long a call may take. Only a looping script or a frozen process gets near it.
const CALL_DEADLINE: Duration = Duration::from_secs(15);

type Reply = Result<Box<RawValue>, Failure>;

#[derive(Clone)]
enum Failure {
    Refused(String),
    Crashed,
}

/// One link to a browser, shared by all its sessions.
pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    calls: Mutex<Calls>,
}

#[derive(Default)]
struct Calls {
    last_id: u32,
    waiting: FxHashMap<u32, (Arc<str>, oneshot::Sender<Reply>)>,
    closed: bool,
}

/// An event. Its payload is parsed by whoever wants it, so a strange one harms nothing else.
pub(crate) struct Incoming<'a> {
    pub session: Session,
    pub method: &'a str,
    pub params: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    id: Option<u32>,
    #[serde(default)]
    session_id: &'a str,
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Call<'a, C> {
    id: u32,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
    method: &'a str,
    params: &'a C,
}

impl Incoming<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}

impl Connection {
    pub fn new(outgoing: mpsc::UnboundedSender<String>) -> Arc<Self> {
        Arc::new(Self { outgoing, calls: Mutex::default() })
    }

    /// The session with this id. The empty id is the browser's own.
    pub fn session(self: &Arc<Self>, id: &str) -> Session {
        Session { id: id.into(), connection: Arc::clone(self) }
    }

    /// Hands a reply to its caller, or returns an event.
    pub fn receive<'a>(self: &Arc<Self>, message: &'a mut [u8]) -> Option<Incoming<'a>> {
        surrogates::repair(message);
        let envelope: Envelope = serde_json::from_slice(message).ok()?;
        let Some(id) = envelope.id else {
            let session = self.session(envelope.session_id);
            return Some(Incoming { session, method: envelope.method?, params: envelope.params? });
        };
        let (_, caller) = self.calls().waiting.remove(&id)?;
        let refusal = || Failure::Refused(envelope.error.map(|error| error.message).unwrap_or_default());
        caller.send(envelope.result.ok_or_else(refusal)).ok();
        None
    }

    /// Fails every call, now and later.
    pub fn close(&self) {
        let mut calls = self.calls();
        calls.closed = true;
        calls.waiting.clear();
    }

    pub fn is_closed(&self) -> bool {
        self.calls().closed
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The line to the browser, a tab or an out-of-process frame.
///
/// A command is written when the method is called, not when its future is polled. So commands
/// keep their order, and several can be under way at once.
#[derive(Clone)]
pub(crate) struct Session {
    pub id: Arc<str>,
    connection: Arc<Connection>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Session {
    /// Sends a command whose reply does not matter.
    pub fn post<C: Command>(&self, command: C) {
        self.write(command, None);
    }

    /// Sends a command and waits until it is done.
    pub fn send<C: Command>(&self, command: C) -> impl Future<Output = Result<(), PageError>> + use<C> {
        let reply = self.ask::<IgnoredAny, C>(command);
        async { reply.await.map(drop) }
    }

    /// Sends a command and reads the fields of its reply that `T` names. The generated reply types
    /// are not used, because they refuse every value that a newer browser has added.
    pub fn ask<T: DeserializeOwned, C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<T, PageError>> + use<T, C> {
        self.ask_within(CALL_DEADLINE, command)
    }

    /// As [`Session::ask`], for a command that may rightly take long.
    pub fn ask_within<T: DeserializeOwned, C: Command>(
        &self,
        deadline: Duration,
        command: C,
    ) -> impl Future<Output = Result<T, PageError>> + use<T, C> {
        let method = command.identifier();
        let (caller, reply) = oneshot::channel();
        self.write(command, Some(caller));
        async move {
            let refused = |message| PageError::Protocol { method: method.to_string(), message };
            match tokio::time::timeout(deadline, reply).await {
                Ok(Ok(Ok(json))) => serde_json::from_str(json.get()).map_err(|error| refused(error.to_string())),
                Ok(Ok(Err(Failure::Refused(message)))) => Err(refused(message)),
                Ok(Ok(Err(Failure::Crashed))) => Err(PageError::Crashed),
                Ok(Err(_)) => Err(PageError::BrowserGone),
                Err(_) => Err(PageError::Unresponsive),
            }
        }
    }

    /// Fails the calls under way, because the process that would answer them has died.
    pub fn crashed(&self) {
        self.fail_calls(&Failure::Crashed);
    }

    /// Fails the calls under way, because the tab or frame has gone.
    pub fn detached(&self) {
        self.fail_calls(&Failure::Refused("the tab or frame has closed".to_owned()));
    }

    fn fail_calls(&self, failure: &Failure) {
        for (_, (_, caller)) in self.connection.calls().waiting.extract_if(|_, (session, _)| *session == self.id) {
            caller.send(Err(failure.clone())).ok();
        }
    }

    fn write<C: Command>(&self, command: C, caller: Option<oneshot::Sender<Reply>>) {
        let mut calls = self.connection.calls();
        // The browser reads ids as signed 32-bit numbers.
        calls.last_id = calls.last_id % i32::MAX.cast_unsigned() + 1;
        let (id, method) = (calls.last_id, command.identifier());
        // Only the method is logged: parameters hold what is typed.
        tracing::trace!(id, %method, "to the browser");
        let message = serde_json::to_string(&Call { id, session_id: &self.id, method: &method, params: &command });
        drop(command);
        let sent = !calls.closed && message.is_ok_and(|message| self.connection.outgoing.send(message).is_ok());
        if sent && let Some(caller) = caller {
            calls.waiting.insert(id, (Arc::clone(&self.id), caller));
        }
    }
}
