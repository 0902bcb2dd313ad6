//! A step waits for what it caused, and for nothing else.

use axum::{
    Router,
    extract::ws::{Message, WebSocketUpgrade},
    routing::get,
};
use pelorus_testkit::{Site, Visit};

#[test]
fn a_step_returns_with_the_result_of_every_kind_of_work_that_it_started() {
    let kinds = [
        ("fetch", "fetch('/_delay/300').then(answer => answer.text()).then(done)"),
        (
            "xhr",
            "const request = new XMLHttpRequest; request.onload = done; request.open('GET', '/_delay/300'); request.send()",
        ),
        ("debounce", "setTimeout(() => fetch('/_delay/200').then(done), 600)"),
        (
            "chain",
            "(async () => { for (const n of [1, 2]) { await new Promise(go => setTimeout(go, 150)); await fetch('/_delay/70' + n) } done() })()",
        ),
        ("interval", "let n = 0; const t = setInterval(() => ++n === 8 && (clearInterval(t), done()), 30)"),
        (
            "frames",
            "const end = performance.now() + 500; (function tick() { performance.now() < end ? requestAnimationFrame(tick) : done() })()",
        ),
        ("animation", "this.animate({ opacity: [0, 1] }, 700).onfinish = done"),
        ("transition", "this.ontransitionend = done; this.style.cssText = 'transition: translate .5s; translate: 9px'"),
        ("module", "import('/late.js').then(done)"),
        ("worker", "const w = new Worker('/worker.js'); w.onmessage = done; w.postMessage(0)"),
        ("idle", "requestIdleCallback(done)"),
        ("picture", "Object.assign(document.createElement('canvas'), { width: 3000, height: 3000 }).toBlob(done)"),
        ("database", "indexedDB.open('d').onsuccess = () => setTimeout(done, 100)"),
        (
            "crypto",
            "crypto.subtle.generateKey({ name: 'RSA-PSS', modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' }, false, ['sign']).then(done)",
        ),
        (
            "scheduler",
            "const { port1, port2 } = new MessageChannel; port1.onmessage = () => setTimeout(done, 200); port2.postMessage(0)",
        ),
    ];
    let buttons = kinds.map(|(kind, work)| {
        format!(r#"<button onclick="const done = () => out.textContent = 'Finished {kind}'; {work}">{kind}</button>"#)
    });
    let visit = Visit::site(
        Site::builder()
            .page("/", &format!("{}<p id=out></p>", buttons.concat()))
            .file("/late.js", "text/javascript", "await fetch('/_delay/200')")
            .file("/worker.js", "text/javascript", "onmessage = () => setTimeout(() => postMessage(0), 200)")
            .start(),
    );
    for (kind, _) in kinds {
        visit.click(&format!("button {kind:?}")).says(&format!("Finished {kind}")).never_says("not settled");
    }
}

#[test]
fn typing_waits_out_the_debounce_and_the_request_after_it() {
    let visit = Visit::page(
        r#"<input aria-label=Port oninput="clearTimeout(window.t); t = setTimeout(() => fetch('/_delay/200').then(() => hits.innerHTML = `<li>${value}port`), 400)">
        <ul id=hits></ul>"#,
    );
    visit.act("type", "Port", &["New"]).says("Newport");
}

#[test]
fn aborting_earlier_requests_does_not_disown_the_work_that_follows() {
    let visit = Visit::page(
        r#"<button>Search</button><script>
        const [request, controller] = [new XMLHttpRequest, new AbortController];
        request.open("GET", "/_never"); request.send();
        const earlier = fetch("/_never", controller).catch(() => {});
        document.querySelector("button").onclick = async () => {
          request.abort(); controller.abort(); await earlier;
          await fetch("/_delay/200"); document.body.append("Found");
        };</script>"#,
    );
    visit.click("Search").says("Found");
}

#[test]
fn the_answer_to_a_socket_message_is_waited_for() {
    let echo = get(async |upgrade: WebSocketUpgrade| {
        upgrade.on_upgrade(async |mut socket| {
            while let Some(Ok(Message::Text(text))) = socket.recv().await {
                socket.send(Message::text(format!("Heard {text}"))).await.ok();
            }
        })
    });
    let page = r#"<button onclick="socket.send('ahoy')">Hail</button><script>
        const socket = new WebSocket(`ws://${location.host}/echo`);
        socket.onmessage = ({ data }) => setTimeout(() => document.body.append(data), 100)</script>"#;
    let visit = Visit::site(Site::builder().page("/", page).router(Router::new().route("/echo", echo)).start());
    visit.click("Hail").says("Heard ahoy");
}

#[test]
fn what_was_already_running_neither_delays_a_step_nor_shows_in_its_diff() {
    let visit = Visit::page(
        r#"<p>Time <b id=clock></b></p><ul id=feed></ul><div id=polled></div><img src="/_never" alt=Banner>
        <button>Dud</button><button onclick="fetch('/_delay/300').then(() => out.textContent = 'Moored')">Moor</button><p id=out></p><script>
        fetch("/_never");
        let n = 0;
        setInterval(() => { clock.textContent = "tick" + n++; feed.innerHTML = `<li><a href="/">tick${n}</a>` }, 20);
        (async function poll() { await fetch("/_delay/30?at=" + n); fetch("/missing"); polled.textContent = "tick" + n; setTimeout(poll, 10) })();
        (function draw() { requestAnimationFrame(draw) })();
        </script>"#,
    );
    visit.click("Dud").says("nothing changed").never_says("not settled");
    visit.click("Moor").says("Moored").never_says("tick").never_says("not settled").never_says("request failed");
}

#[test]
fn a_clock_or_a_poll_that_the_step_starts_is_not_waited_out() {
    let visit = Visit::page(
        r#"<button onclick="setInterval(() => {}, 100); (async function poll() { await fetch('/_delay/50?t=' + Date.now()); setTimeout(poll, 100) })(); this.after('Watching')">Watch</button>"#,
    );
    visit.click("Watch").says("Watching").never_says("not settled");
}

#[test]
fn a_step_that_reaches_its_ceiling_says_what_it_was_waiting_for() {
    let visit = Visit::page(r#"<button onclick="fetch('/_never')">Hang</button><button>Other</button>"#);
    visit.click("Hang").says("not settled").says("/_never");
    visit.click("Other").never_says("not settled");
}

#[test]
fn a_message_that_came_and_went_is_told() {
    let visit = Visit::page(
        r#"<button onclick="const note = document.body.appendChild(document.createElement('div')); note.innerHTML = '<b>Berth</b> taken'; setTimeout(() => note.remove(), 700)">Add</button>
        <button onclick="shown.hidden = false; setTimeout(() => shown.hidden = true, 700)">Reveal</button><p id=shown hidden>Gale warning</p>"#,
    );
    visit.click("Add").says(r#"came and went: "Berth taken""#);
    visit.click("Reveal").says(r#"came and went: "Gale warning""#);
}

#[test]
fn a_failed_request_of_the_step_is_told() {
    let visit = Visit::site(
        Site::builder().page("/", r#"<button onclick="fetch('/save')">Save</button>"#).status("/save", 503, "").start(),
    );
    visit.click("Save").says(&format!("request failed: {} (503)", visit.site.url("/save")));
}

#[test]
fn a_step_follows_a_slow_form_post_through_script_and_meta_redirects() {
    let visit = Visit::site(
        Site::builder()
            .page("/", r#"<form action="/one"><button>Submit</button></form>"#)
            .delayed("/one", 400, r#"<script>setTimeout(() => location = "/two", 200)</script>"#)
            .page("/two", r#"<meta http-equiv=refresh content="1; url={{other}}/three">"#)
            .page("/three", r#"<script>onload = async () => { await fetch("/_delay/200"); document.body.append("Arrived") }</script>"#)
            .start(),
    );
    visit.click("Submit").says("/three (200)").says("Arrived");
}

#[test]
fn wait_returns_when_a_text_shows_and_fails_when_it_never_does() {
    let visit = Visit::page("<p id=out></p>");
    visit.pelorus.js("setTimeout(() => out.textContent = 'Tide has turned', 1200)");
    visit.command(&["wait", "has turned"]).says("Tide has turned");
    visit.pelorus.run(&["wait", "Slack water", "--timeout", "2"]).exits(1);
}

#[test]
fn a_step_follows_a_chain_of_imports_through_modules_that_are_already_fetched() {
    // Each level of a graph that is already fetched costs the browser a task, and no request.
    let mut site = Site::builder();
    let mut preloads = Vec::new();
    for level in 0..20 {
        let source = format!("import './{}.js'", level + 1);
        site = site.file(&format!("/{level}.js"), "text/javascript", source);
        preloads.push(format!("<link rel=modulepreload href=/{level}.js>"));
    }
    let chain = "for (const name of ['a', 'b', '0', 'c']) await import(`/${name}.js`); out.textContent = 'All loaded'";
    for name in ["a", "b", "c", "20"] {
        site = site.file(&format!("/{name}.js"), "text/javascript", "");
    }
    let page =
        format!(r#"{}<button onclick="(async () => {{ {chain} }})()">Load</button><p id=out></p>"#, preloads.concat());
    Visit::site(site.page("/", &page).start()).click("Load").says("All loaded");
}

#[test]
fn a_click_whose_only_answer_comes_by_a_longer_timer_waits_for_it() {
    let visit = Visit::page(r#"<button onclick="setTimeout(() => this.after('Booked'), 2000)">Book</button>"#);
    visit.click("Book").says("Booked").never_says("nothing changed");
}
