//! Passkeys, on a site that checks each signature and its count.

use std::sync::{Arc, Mutex};

use aws_lc_rs::{
    digest::{SHA256, digest},
    signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey},
};
use axum::{Json, Router, http::StatusCode, response::IntoResponse, routing::post};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use pelorus_testkit::{Pelorus, Site};
use serde_json::{Value, json};

use crate::gate::{Gate, admit, form_to};

const SCRIPT: &str = "<script>
    const challenge = new Uint8Array(16);
    const post = (path, parts) => fetch(path, { method: 'POST', headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(parts.map(part => [...new Uint8Array(part)])) });
    async function enrol() {
        const { response } = await navigator.credentials.create({ publicKey: { challenge, rp: { name: 'Harbour' },
            user: { id: Uint8Array.of(251, 255), name: 'ada', displayName: 'Ada' }, pubKeyCredParams: [{ type: 'public-key', alg: -7 }],
            authenticatorSelection: { residentKey: 'required', authenticatorAttachment: 'platform' } } });
        await post('/enrol', [response.getPublicKey()]);
        document.body.append('Enrolled');
    }
    async function prove() {
        const { response } = await navigator.credentials.get({ publicKey: { challenge, userVerification: 'required' } });
        if ((await post('/prove', [response.authenticatorData, response.clientDataJSON, response.signature])).ok) location = '/private';
    }</script>";

#[derive(Default)]
struct Account {
    public_key: Vec<u8>,
    count: Vec<u8>,
}

fn site(account: &Arc<Mutex<Account>>) -> Gate {
    let (enrolling, proving) = (Arc::clone(account), Arc::clone(account));
    let enrol = async move |Json([key]): Json<[Vec<u8>; 1]>| enrolling.lock().unwrap().public_key = key;
    let prove = async move |Json([data, client, signature]): Json<[Vec<u8>; 3]>| {
        let mut account = proving.lock().unwrap();
        let signed = [&data, digest(&SHA256, &client).as_ref()].concat();
        let is_signed =
            UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, &account.public_key).verify(&signed, &signature).is_ok();
        if is_signed && data[33..37] > *account.count {
            account.count = data[33..37].to_vec();
            admit("{}")
        } else {
            StatusCode::UNAUTHORIZED.into_response()
        }
    };
    let site = Site::builder()
        .page("/keys", &format!("<button onclick=enrol()>Create a passkey</button>{SCRIPT}"))
        .router(Router::new().route("/enrol", post(enrol)).route("/prove", post(prove)));
    Gate::on(site, &format!("{}<button onclick=prove()>Use a passkey</button>{SCRIPT}", form_to("/in")))
}

#[test]
fn a_passkey_that_a_page_makes_is_saved_and_logs_in_whenever_the_cookies_have_expired() {
    let account = Arc::default();
    let (gate, pelorus) = (site(&account), Pelorus::new());
    pelorus.ok(&["open", &gate.other_url("/keys")]);
    pelorus.ok(&["click", &pelorus.find_ref("Create a passkey")]);
    pelorus.ok(&["wait", "Enrolled"]);
    pelorus.ok(&["save", "s.json"]);
    pelorus.ok(&["close"]);
    let saved = || serde_json::from_str::<Value>(&pelorus.read("s.json")).unwrap()["credentials"].take();
    let public_key = BASE64_URL_SAFE_NO_PAD.encode(&account.lock().unwrap().public_key);
    let [passkey] = &saved().as_array().unwrap().clone()[..] else { panic!("not one passkey") };
    assert_eq!([&passkey["rpId"], &passkey["userHandle"], &passkey["publicKey"]], ["localhost", "-_8", &public_key]);

    for logins in 1..=2 {
        pelorus.write("s.json", json!({ "cookies": [], "origins": [], "credentials": saved() }).to_string());
        let output = pelorus.run(&["navigate", &gate.other_url("/private"), "--session", "s.json", "-v"]).exits(0);
        output.never_says(passkey["privateKey"].as_str().unwrap());
        assert_eq!(gate.count("POST", "/prove"), logins);
    }
}

#[test]
fn a_passkey_that_is_not_one_is_refused_with_its_file() {
    let (gate, pelorus) = (Gate::plain(), Pelorus::new());
    let passkey = json!({ "id": "AAAA", "rpId": "localhost", "userHandle": "AAAA", "privateKey": "AAAA" });
    pelorus.write("s.json", json!({ "cookies": [], "credentials": [passkey] }).to_string());
    pelorus
        .run(&["navigate", &gate.other_url("/private"), "--session", "s.json"])
        .exits(2)
        .says("passkey")
        .says("s.json");
}
