//! A single-page application that keeps its token in the browser, in a place of the test's choosing.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::SeqCst},
};

use axum::{Router, http::StatusCode, routing::post};
use pelorus_testkit::{Output, Pelorus, SampleApp, Site};
use serde_json::Value;

pub const FILE: &str = "session.json";

/// Each defines `save(token)` and `load()`.
pub const LOCAL_STORAGE: &str = "const save = t => localStorage.token = t, load = () => localStorage.token;";
pub const SESSION_STORAGE: &str = "const save = t => sessionStorage.token = t, load = () => sessionStorage.token;";
pub const WINDOW_NAME: &str = "const save = t => window.name = t, load = () => window.name;";
pub const INDEXED_DB: &str = "
    const done = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
    const opening = indexedDB.open('auth', 3);
    opening.onupgradeneeded = () => opening.result.createObjectStore('tokens', {keyPath: 'id'}).createIndex('age', 'at');
    const database = done(opening);
    const store = async () => (await database).transaction('tokens', 'readwrite').objectStore('tokens');
    const save = async t => done((await store()).put({id: 0, bytes: new TextEncoder().encode(t), at: new Date(5)}));
    const load = async () => {
        const record = await done((await store()).index('age').get(new Date(5)));
        return record && new TextDecoder().decode(record.bytes);
    };";
pub const ENCRYPTED: &str = "
    const done = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
    const opening = indexedDB.open('keys');
    opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
    const database = await done(opening), aes = {name: 'AES-GCM', length: 256, iv: new Uint8Array(12)};
    const store = () => database.transaction('keys', 'readwrite').objectStore('keys');
    const save = async t => {
        const key = await crypto.subtle.generateKey(aes, true, ['encrypt', 'decrypt']);
        const pair = await crypto.subtle.generateKey({name: 'ECDSA', namedCurve: 'P-256'}, false, ['sign', 'verify']);
        const sealed = await crypto.subtle.encrypt(aes, key, new TextEncoder().encode(t));
        await done(store().put({key, pair, sealed}, 0));
    };
    const load = async () => {
        const record = await done(store().get(0));
        return record && new TextDecoder().decode(await crypto.subtle.decrypt(aes, record.key, record.sealed));
    };";

const SIGN_IN: &str = r#"<form onsubmit="event.preventDefault(); signIn()">
    <label>Email <input type=email autocomplete=username></label>
    <label>Password <input type=password autocomplete=current-password></label><button>Sign in</button></form>
    <script>async function signIn() {
        const token = await (await fetch('/api/sign-in', {method: 'POST'})).text();
        localStorage.provider = 'remembered';
        location = '{{origin}}/callback#' + token;
    }</script>"#;

#[derive(Clone, Copy)]
pub struct TokenApp {
    pub store: &'static str,
    /// Each use of a token ends it, and is answered with the next.
    pub rotates: bool,
    /// Where the sign-in form is: `{{origin}}` or `{{other}}`.
    pub provider: &'static str,
}

impl TokenApp {
    pub fn in_store(store: &'static str) -> Self {
        Self { store, rotates: false, provider: "{{origin}}" }
    }

    pub fn start(self) -> Site {
        let Self { store, rotates, provider } = self;
        let newest = Arc::new(AtomicU32::new(0));
        let issued = Arc::clone(&newest);
        let sign_in = move || async move { format!("token-{}", issued.fetch_add(1, SeqCst) + 1) };
        let renew = move |token: String| async move {
            if token != format!("token-{}", newest.load(SeqCst)) {
                return Err(StatusCode::UNAUTHORIZED);
            }
            newest.fetch_add(rotates.into(), SeqCst);
            Ok(format!("token-{}", newest.load(SeqCst)))
        };
        let callback =
            format!("<script type=module>{store} await save(location.hash.slice(1)); location = '/app'</script>");
        let app = format!(
            "<h1>Loading</h1><script type=module>{store}
            const answer = await fetch('/api/renew', {{method: 'POST', body: await load()}});
            if (answer.ok) {{ await save(await answer.text()); document.querySelector('h1').textContent = 'Inbox'; }}
            else location = '{provider}/login';</script>"
        );
        let api = Router::new().route("/api/sign-in", post(sign_in)).route("/api/renew", post(renew));
        Site::builder().page("/login", SIGN_IN).page("/callback", &callback).page("/app", &app).router(api).start()
    }
}

pub fn with_credentials() -> Pelorus {
    Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD)
}

pub fn navigate(pelorus: &Pelorus, url: &str, more: &[&str]) -> Output {
    pelorus.run(&[&["navigate", url, "--session", FILE, "--json"], more].concat())
}

/// A pelorus that has this session file, and no credentials.
pub fn with_only(session: &str) -> Pelorus {
    let pelorus = Pelorus::new();
    pelorus.write(FILE, session);
    pelorus
}

pub fn saved(pelorus: &Pelorus) -> Value {
    serde_json::from_str(&pelorus.read(FILE)).unwrap()
}
