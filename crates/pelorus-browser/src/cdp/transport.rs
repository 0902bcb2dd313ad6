//! The two ways in which messages travel.

use async_tungstenite::tungstenite::{self, Message, handshake::client::Request, protocol::WebSocketConfig};
use futures::{StreamExt, stream::BoxStream};
use pelorus_platform::process::Pipes;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    sync::mpsc,
};

/// Whole messages in both directions. `incoming` ends when the browser goes.
pub(crate) struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    pub incoming: BoxStream<'static, Vec<u8>>,
}

impl Transport {
    /// Over `--remote-debugging-pipe`, where a NUL byte ends each message.
    pub fn pipe(Pipes { writer: mut to_browser, reader: from_browser }: Pipes) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(mut message) = queue.recv().await {
                message.push('\0');
                if to_browser.write_all(message.as_bytes()).await.is_err() {
                    break;
                }
            }
        });
        let messages = BufReader::with_capacity(1 << 16, from_browser).split(0);
        let incoming = futures::stream::unfold(messages, |mut messages| async {
            Some((messages.next_segment().await.ok()??, messages))
        });
        Self { outgoing, incoming: incoming.boxed() }
    }

    /// Over the WebSocket of a browser that is already running.
    pub async fn socket(request: Request) -> Result<Self, Box<tungstenite::Error>> {
        // The facts of a large page arrive as one frame.
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = async_tungstenite::tokio::connect_async_with_config(request, Some(config)).await?;
        let (mut writer, reader) = socket.split();
        let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                if writer.send(Message::text(message)).await.is_err() {
                    break;
                }
            }
        });
        let incoming = reader.take_while(|message| std::future::ready(message.is_ok())).filter_map(|message| async {
            message.ok().filter(Message::is_text).map(|text| text.into_data().to_vec())
        });
        Ok(Self { outgoing, incoming: incoming.boxed() })
    }
}
