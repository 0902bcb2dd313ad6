//! The keeper's side: it carries out one request at a time, each in its caller's folder and configuration.

use std::{
    env,
    sync::Arc,
    time::{Duration, Instant},
};

use pelorus::{Code, Event, EventSink, Failure, Remedy, Request, Response, Term, Trust};
use pelorus_platform::socket::{Claim, Listener, Reader, Writer};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    sync::mpsc::{self, UnboundedReceiver, UnboundedSender},
    task::JoinHandle,
    time::timeout,
};

use super::{
    error::KeptError,
    wire::{self, Message, PULSE, Reply},
};
use crate::{config::Seconds, executor::Executor, exit::Exit, output::logs, signals};

const DEFAULT_IDLE_LIMIT: Duration = Duration::from_mins(30);
/// How long a caller may take to send its request, or to read the last answer.
const CALLER_TIME: Duration = Duration::from_secs(5);
const LARGEST_MESSAGE: u64 = 32 << 20;

/// Serves the address that it was started for, until the browser is closed, idle or out of reach.
pub async fn serve() -> Result<Exit, Failure> {
    let (listener, claim) = Listener::inherit().map_err(KeptError::NoSocket)?;
    let executor = Executor::new(Trust::User, None)?;
    let mut keeper = Keeper { listener, claim, executor, idle_limit: DEFAULT_IDLE_LIMIT };
    let result = signals::until_signal(keeper.serve_callers()).await;
    keeper.claim.release();
    keeper.executor.session.close().await;
    result
}

struct Keeper {
    listener: Listener,
    claim: Claim,
    executor: Executor,
    idle_limit: Duration,
}

impl Keeper {
    async fn serve_callers(&mut self) -> Result<Exit, Failure> {
        let mut last_used = Instant::now();
        loop {
            if let Ok(Ok((reader, writer))) = timeout(PULSE, self.listener.accept()).await {
                let sending = Box::pin(self.serve_caller(reader, writer)).await;
                last_used = Instant::now();
                if let Some(sending) = sending
                    && !self.executor.session.has_browser()
                {
                    drop(timeout(CALLER_TIME, sending).await);
                    return Ok(Exit::Done);
                }
            } else if !self.claim.holds() || (!self.idle_limit.is_zero() && last_used.elapsed() > self.idle_limit) {
                return Ok(Exit::Done);
            }
        }
    }

    /// Gives the task that is still sending the answer, so that a slow reader holds nobody up.
    async fn serve_caller(&mut self, reader: Reader, mut writer: Writer) -> Option<JoinHandle<()>> {
        let mut reader = BufReader::new(reader).take(LARGEST_MESSAGE);
        let mut line = Vec::new();
        timeout(CALLER_TIME, reader.read_until(b'\n', &mut line)).await.ok()?.ok()?;
        let message: Message = serde_json::from_slice(&line).ok()?;
        // This fails if the caller has given up in the queue, and its request is then never begun.
        writer.write_all(&wire::line(&Reply::Working).ok()?).await.ok()?;

        let (replies, outbox) = mpsc::unbounded_channel();
        let sending = tokio::spawn(send(outbox, writer));
        let result = tokio::select! {
            result = self.execute(message, &replies) => result,
            // A caller sends nothing more, so this ends only when it has been interrupted.
            _ = reader.read_u8() => Err(Failure::new(Code::Interrupted, "interrupted")),
        };
        if !self.executor.session.has_browser() {
            // Before the answer, so that the caller's next command starts a new keeper.
            self.claim.release();
        }
        drop(replies.send(Reply::Ended(result)));
        Some(sending)
    }

    async fn execute(&mut self, message: Message, replies: &UnboundedSender<Reply>) -> Result<Response, Failure> {
        let Message { request, mut config, folder, verbosity, sent } = message;
        let log = replies.clone();
        logs::send_to(verbosity, move |line| drop(log.send(Reply::Log(line.to_owned()))));
        if request != Request::Close {
            env::set_current_dir(folder).map_err(KeptError::Folder)?;
            let queued = Duration::from_secs(sent.elapsed().map_or(0, |time| time.as_secs()));
            if !queued.is_zero() {
                config.options.timeout = Some(time_left(config.time_limit(&request), queued)?);
            }
        }
        self.idle_limit = config.options.idle_timeout.map_or(self.idle_limit, |seconds| seconds.0);
        let events = Arc::new(Forward(replies.clone()));
        self.executor.execute(request, &config, |pelorus| pelorus.with_events(events)).await
    }
}

fn time_left(limit: Duration, queued: Duration) -> Result<Seconds, Failure> {
    if queued < limit {
        return Ok(Seconds(limit.saturating_sub(queued)));
    }
    let message = format!("timed out after {queued:?} behind other commands, and did nothing");
    Err(Failure::new(Code::Timeout, message).with_remedy(Remedy::Raise(Term::Timeout)))
}

struct Forward(UnboundedSender<Reply>);

impl EventSink for Forward {
    fn emit(&self, _job: usize, event: &Event) {
        drop(self.0.send(Reply::Event(Box::new(event.clone()))));
    }
}

async fn send(mut outbox: UnboundedReceiver<Reply>, mut writer: Writer) {
    while let Some(reply) = timeout(PULSE, outbox.recv()).await.unwrap_or(Some(Reply::Working)) {
        let Ok(line) = wire::line(&reply) else { return };
        if writer.write_all(&line).await.is_err() || matches!(reply, Reply::Ended(_)) {
            return;
        }
    }
}
