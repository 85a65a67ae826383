//! Each kind of session, and files as people save them.

#![cfg(test)]

use remit_transcripts::{Call, MAX_BYTES, ReadError, read_calls};
use serde_json::{Value, json};

/// Each call as `agent: tool input`.
fn read(text: &str) -> Vec<String> {
    let show = |Call { tool, input, agent }| {
        agent.map_or(String::new(), |agent| agent + ": ")
            + &tool
            + &input.map_or(String::new(), |input| format!(" {input}"))
    };
    read_calls(text).unwrap().into_iter().map(show).collect()
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn block(name: &str, input: Value) -> Value {
    json!({ "type": "tool_call", "name": name, "input": input, "status": "complete" })
}

fn message(harness: &str, blocks: &[Value]) -> Value {
    json!({ "role": "assistant", "producer": { "harness": harness }, "blocks": blocks })
}

fn export(folder: &str, calls: &[(&str, Value)]) -> Value {
    let part = |(tool, input): &(&str, Value)| json!({ "type": "tool", "tool": tool, "state": { "input": input } });
    let parts: Vec<_> = calls.iter().map(part).chain([json!({ "type": "text", "text": "Done." })]).collect();
    json!({ "info": { "directory": folder }, "messages": [{ "info": { "agent": "ops" }, "parts": parts }] })
}

fn pi_header() -> Value {
    json!({ "type": "session", "version": 3, "id": "1", "cwd": "/home/me/shop" })
}

fn pi_call(name: &str, arguments: Value) -> Value {
    let content =
        json!([{ "type": "text", "text": "Next." }, { "type": "toolCall", "name": name, "arguments": arguments }]);
    json!({ "type": "message", "message": { "role": "assistant", "content": content } })
}

#[test]
fn a_page_of_the_log_spells_inputs_as_each_message_s_harness_does() {
    let search = block("grep", json!({ "pattern": "TODO", "path": "src" }));
    let mut own = message("opencode", &[search.clone(), block("read", json!({ "filePath": "a.md" }))]);
    own["agent"] = "scout".into();
    let page = json!({
        "thread_id": "t2", "has_more": false, "session": { "selection": { "agent": "lead" } },
        "threads": [{ "thread_id": "t1", "agent": "other" }, { "thread_id": "t2", "agent": "ops" }],
        "messages": [message("pi", &[search, json!({ "type": "novel" }), block("bash", json!({ "command": "ls" }))]), own],
    });
    assert_eq!(read(&page.to_string()), ["ops: grep src", "ops: bash ls", "scout: grep TODO", "scout: read a.md"]);
    assert_eq!(read(&lines(&[page.clone(), page])).len(), 8);
}

#[test]
fn the_command_s_log_gives_every_thread_and_what_scripts_called() {
    let mut script = block("codemode", json!({ "code": "…" }));
    script["result"] =
        json!({ "details": { "calls": [{ "name": "read", "input": { "path": "a" } }, { "name": "bash" }] } });
    let skill = json!({ "role": "user", "blocks": [{ "type": "text", "text": "<skill name=\"triage\">…" }] });
    let log = json!({ "schema": "kortix.session/2", "selection": { "agent": "lead" }, "threads": [
        { "agent": null, "messages": [skill, message("pi", &[script])] },
        { "agent": "ops", "messages": [message("pi", &[block("task", json!({ "subagent_type": "scout" }))])] },
    ] });
    let expected = ["lead: skill triage", "lead: codemode", "lead: read a", "lead: bash", "ops: task scout"];
    assert_eq!(read(&format!("{log:#}")), expected);
}

#[test]
fn each_tool_gives_the_argument_that_its_rules_match() {
    let blocks = [
        block("memory", json!({ "command": "view", "path": "m/a" })),
        block("memory", json!({ "command": "rename", "path": "m/a" })),
        block("glob", json!({ "pattern": "*.rs" })),
        block("web_search", json!({ "query": "rust" })),
        block("chart", json!({ "path": "a.csv" })),
        block("bash", json!("{\"command\": ")),
        block("bash", json!({ "command": 7 })),
    ];
    let expected = ["memory:view m/a", "memory", "glob", "web_search", "chart a.csv", "bash", "bash"];
    assert_eq!(read(&message("pi", &blocks).to_string()), expected);
}

#[test]
fn an_opencode_export_gives_a_call_for_each_file_of_a_patch() {
    let patch = "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n+*** Add File: no\n*** Delete File: c d\r\n*** End Patch";
    let calls = [
        ("apply_patch", json!({ "patchText": patch })),
        ("apply_patch", json!({})),
        ("skill", json!({ "name": "pdf" })),
        ("webfetch", json!({ "url": "https://example.com" })),
        ("read_mcp_resource", json!({ "server": "docs", "uri": "a://b" })),
    ];
    let text = export("/workspace", &calls).to_string();
    let expected = [
        "apply_patch a.rs",
        "apply_patch c d",
        "apply_patch",
        "skill pdf",
        "webfetch https://example.com",
        "read_mcp_resource docs:a://b",
    ];
    assert_eq!(read(&text), expected.map(|call| format!("ops: {call}")));
    assert_eq!(read(&text.replace("\"agent\"", "\"mode\"")), read(&text));
}

#[test]
fn a_project_in_another_folder_is_taken_for_the_workspace() {
    for (folder, path, expected) in [
        ("/home/me/shop", "/home/me/shop/a", "/workspace/a"),
        ("/home/me/shop/", "/home/me/shop", "/workspace"),
        ("/home/me/shop", "/home/me/shop2/a", "/home/me/shop2/a"),
        ("/workspace/web", "/workspace/web/a", "/workspace/web/a"),
        ("/", "/etc/hosts", "/etc/hosts"),
    ] {
        let text = export(folder, &[("read", json!({ "filePath": path }))]).to_string();
        assert_eq!(read(&text), [format!("ops: read {expected}")]);
    }
}

#[test]
fn a_pi_file_gives_the_agent_s_calls_and_not_the_person_s() {
    let said = |message: Value| json!({ "type": "message", "message": message });
    let records = [
        pi_header(),
        json!({ "type": "model_change" }),
        said(json!({ "role": "user", "content": "<skill name=\"pdf\" location=\"a\">" })),
        said(json!({ "role": "bashExecution", "command": "rm -r build" })),
        pi_call("edit", json!({ "path": "/home/me/shop/a.rs" })),
        pi_call("ls", json!({ "path": "src" })),
        pi_call("codemode", json!({})),
        said(
            json!({ "role": "toolResult", "nestedCalls": { "calls": [{ "name": "bash", "arguments": { "command": "id" } }] } }),
        ),
    ];
    assert_eq!(read(&lines(&records)), ["skill pdf", "edit /workspace/a.rs", "glob src", "codemode", "bash id"]);
}

#[test]
fn calls_read_back_as_lines_or_as_a_list() {
    let calls = [Call::new("bash", Some("echo \"é\"\nls"), Some("ops")), Call::new("question", None, None)];
    let list = json!(calls);
    for text in [lines(list.as_array().unwrap()), list.to_string(), format!("{list:#}")] {
        assert_eq!(read_calls(&text).unwrap(), calls);
    }
    assert_eq!(read(r#"{"tool": "show", "input": null, "note": 1}"#), ["show"]);
}

#[test]
fn a_byte_order_mark_crlf_and_blank_lines_change_nothing() {
    let pi = lines(&[pi_header(), pi_call("read", json!({ "path": "a" }))]);
    for text in [&pi, &format!("{:#}", export("/workspace", &[("bash", json!({ "command": "a\nb" }))]))] {
        assert_eq!(read(&format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n \r\n"))), read(text));
    }
    assert_eq!(read(&format!("\u{feff}{pi}\u{feff}{pi}")), ["read a", "read a"]);
}

#[test]
fn half_an_emoji_loses_no_call() {
    let text = r#"{"tool": "bash", "input": "\ud83d \ud83d\ude00 \\ud83d \uDE00"}"#;
    assert_eq!(read(text), ["bash \u{fffd} 😀 \\ud83d \u{fffd}"]);
}

#[test]
fn a_last_line_cut_anywhere_loses_only_itself() {
    let whole = lines(&[pi_header(), pi_call("read", json!({ "path": "a" }))]);
    let last = pi_call("bash", json!({ "command": "echo \"é\"", "timeout": 1.5, "quiet": true })).to_string();
    for (end, _) in last.char_indices() {
        for ending in ["", "\r\n"] {
            assert_eq!(read(&[&whole, last.get(..end).unwrap(), ending].concat()), ["read a"], "cut at {end}");
        }
    }
}

#[test]
fn damage_that_would_lose_more_is_an_error_with_its_line() {
    let call = r#"{"tool": "read"}"#;
    assert_eq!(read_calls(&format!("{call}\n\n{{\"tool\": \"re\n{call}")), Err(ReadError::Damaged { line: 3 }));
    assert_eq!(read_calls(&format!("{call}\nDone.")), Err(ReadError::Damaged { line: 2 }));
    assert_eq!(
        read_calls(&format!("{call}\n{{\"tool\": \"bash\", \"input\": {{}}}}")),
        Err(ReadError::NotACall { line: 2 })
    );
    let export = export("/workspace", &[("bash", json!({ "command": "ls" }))]);
    for text in [export.to_string(), format!("{export:#}")] {
        for end in 1..text.len() {
            assert!(matches!(read_calls(text.get(..end).unwrap()), Err(ReadError::Damaged { .. })), "cut at {end}");
        }
    }
}

#[test]
fn a_file_of_another_kind_is_not_a_session_without_calls() {
    for text in [
        "kortix_version: 2\n",
        "[package]\nname = \"a\"\n",
        "{\n  \"name\": \"shop\"\n}",
        "[1, 2]",
        "null",
        r#"{"messages": [{"role": "user", "content": "Hello"}]}"#,
        r#"{"type": "assistant", "parentUuid": null, "message": {"role": "assistant", "content": []}}"#,
        r#"{"tool_calls": [], "next_cursor": null}"#,
        r#"{"tool": {"ruff": {}}}"#,
        &"[".repeat(100_000),
    ] {
        assert_eq!(read_calls(text), Err(ReadError::NotASession), "{text:.80}");
    }
    for text in ["", "\n", "[]", r#"{"info": {}, "messages": []}"#, r#"{"schema": "kortix.session/2", "threads": []}"#]
    {
        assert_eq!(read_calls(text), Ok(Vec::new()), "{text}");
    }
}

#[test]
fn a_text_past_the_limit_is_refused() {
    assert_eq!(read_calls(&"\0".repeat(MAX_BYTES + 1)), Err(ReadError::TooLarge));
}

#[test]
fn a_last_line_that_is_damaged_and_not_cut_off_is_an_error() {
    let after_one = |last: &str| read_calls(&format!("{{\"tool\":\"read\"}}\n{last}")).map(|calls| calls.len());
    for last in [r#"{"tool":"bash"},"#, r#"{"tool":"bash","input":ls}"#, r#"{"tool":"bash"}{"tool""#] {
        assert_eq!(after_one(last), Err(ReadError::Damaged { line: 2 }), "{last}");
    }
    for last in [r#"{"tool":"bash","input":"echo \"}"#, r#"{"tool":"bash","more":{"a":[]}"#] {
        assert_eq!(after_one(last), Ok(1), "{last}");
    }
}
