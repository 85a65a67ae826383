//! The local host: every request gets a response, and what it stores opens again as the same host.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use remit_host::{Host, HostRecord, HostRequest, HostResponse, HostSettings};
use remit_manifest::testing::{self, NativePlatform};

use crate::parts;

const PROJECT: &str = "\
kortix_version: 2
default_agent: ops
agents:
  ops: { kortix_permissions: all }
=== agents/ops.md
You run routine jobs.";
const SETTINGS: &str = "\
features: { human_messaging: true }
members:
  - { email: owner@example.com, role: owner }
  - { email: member@example.com, role: member, agents: [ops] }";
const SESSION: &str = "0a1b2c3d-0000-4000-8000-000000000000";
const NOW: u64 = 1_790_000_000_000;

/// The input is one request a line: `owner`, `member` or `agent`, a method, a path with its query, and a body.
/// `$P` stands for the project's id, and `$S` for that of a session which the owner has made. The
/// branch `draft` is ahead of `main`. A line of `push`, a branch, a path and a text commits that, with `|` for a line break.
pub fn host(data: &[u8]) {
    let mut host = open(Vec::new());
    let created = send(&mut host, &format!(r#"owner POST /v1/projects/$P/sessions {{"session_id":"{SESSION}"}}"#));
    assert_eq!(created.status, 201);
    let draft = [("agents/ops.md".to_owned(), Some("You run other jobs.".to_owned()))];
    host.push("draft", draft.into()).expect("the branch's name is valid");
    let mut stored = BTreeMap::new();
    for line in String::from_utf8_lossy(data).split('\n') {
        if let Some(push) = line.strip_prefix("push ") {
            let [branch, path, text] = parts(push, " ");
            let text = Some(text.replace('|', "\n")).filter(|text| !text.is_empty());
            _ = host.push(branch, [(path.to_owned(), text)].into());
        }
        let HostResponse { status, body, .. } = send(&mut host, line);
        assert!((200..600).contains(&status) && status != 500, "{line:?} gives {status}");
        assert!(body.is_none_or(|body| serde_json::from_str::<serde_json::Value>(&body).is_ok()));
        let writes = host.take_effects().expect("the records cannot be written").writes;
        stored.extend(writes.into_iter().map(|record| (record.key.clone(), record)));
    }
    let mut reopened = open(stored.into_values().collect());
    for path in [
        "sessions",
        "sessions/$S/prompts",
        "sessions/$S/transcript",
        "sessions/$S/log",
        "change-requests",
        "change-requests/1/diff",
        "branches",
        "detail",
    ] {
        let line = format!("owner GET /v1/projects/$P/{path}");
        assert_eq!(send(&mut reopened, &line), send(&mut host, &line));
    }
}

fn open(records: Vec<HostRecord>) -> Host {
    let files = testing::files(PROJECT).into_iter().map(|(path, text)| (path.to_owned(), text)).collect();
    let settings = HostSettings::from_yaml(SETTINGS).expect("the settings are valid");
    let rng = RefCell::new(fastrand::Rng::with_seed(records.len() as u64));
    let random = Box::new(move |bytes: &mut [u8]| rng.borrow_mut().fill(bytes));
    let mut host = Host::open(files, settings, records, NOW, random, Rc::new(NativePlatform)).expect("the store opens");
    host.resume(false, &[]);
    host
}

fn send(host: &mut Host, line: &str) -> HostResponse {
    let line = line.replace("$P", &host.project_id()).replace("$S", SESSION);
    let [caller, method, target, body] = parts(&line, " ");
    let token = match caller {
        "agent" => host.session_token(SESSION),
        _ => host.member_token(&format!("{caller}@example.com")),
    };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let request = HostRequest {
        method: method.into(),
        origin: "http://localhost".into(),
        path: path.into(),
        query: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
        headers: vec![("authorization".into(), format!("Bearer {}", token.unwrap_or(caller)))],
    };
    host.handle(&request, body.as_bytes(), NOW)
}
