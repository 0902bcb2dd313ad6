//! Replies that arrive in parts.

use axum::{Router, body::Body, http::header, routing::get};
use futures::{StreamExt, stream};
use pelorus_testkit::{Site, Visit};
use std::{convert::Infallible, time::Duration};

/// Sends ten words as named events, over longer than repeating work is followed.
fn forecast() -> Router {
    let words = || {
        let words = stream::iter("wind west four backing south later rain then good visibility".split(' '));
        words.then(|word| async move {
            tokio::time::sleep(Duration::from_millis(160)).await;
            Ok::<_, Infallible>(format!("event: word\ndata: {word}\n\n"))
        })
    };
    let answer = move || async move { ([(header::CONTENT_TYPE, "text/event-stream")], Body::from_stream(words())) };
    Router::new().route("/forecast", get(answer))
}

#[test]
fn a_click_returns_with_all_of_a_streamed_reply_however_the_page_reads_it() {
    let page = r#"<p id=out></p><script>
        const text = async () => (out.textContent = "", (await fetch("/forecast")).body.pipeThrough(new TextDecoderStream()));
        const show = (part) => out.append(part.replace(/\w+: word|data:/g, " "));
        const ways = {
          async Iterate() { for await (const part of await text()) show(part) },
          async Read() { for (let reader = (await text()).getReader(), part; !(part = await reader.read()).done; ) show(part.value) },
          async Pipe() { (await text()).pipeTo(new WritableStream({ write: show })) },
          Listen() {
            const source = new EventSource("/forecast");
            out.textContent = "";
            source.addEventListener("word", ({ data }) => show(" " + data));
            source.onerror = () => source.close();
          },
        };
        for (const [name, way] of Object.entries(ways)) document.body.append(Object.assign(document.createElement("button"), { textContent: name, onclick: way }));
        </script>"#;
    let visit = Visit::site(Site::builder().page("/", page).router(forecast()).start());
    for way in ["Iterate", "Read", "Pipe", "Listen"] {
        visit.click(way).never_says("not settled");
        assert!(visit.snapshot(&[]).contains("good visibility"), "{way}");
    }
}
