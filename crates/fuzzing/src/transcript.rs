//! Sessions: how a file was saved changes no call, and a cut loses only the calls after it.

use remit_transcripts::read_calls;

use crate::choices;

/// The input is an exported session.
pub fn transcript(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let Ok(calls) = read_calls(text) else { return };
    assert_eq!(read_calls(&format!("\u{feff}{text}\r\n")).as_ref(), Ok(&calls), "saved on Windows");

    let lines: String = calls.iter().map(|call| serde_json::to_string(call).expect("a call is JSON") + "\n").collect();
    assert_eq!(read_calls(&lines).as_ref(), Ok(&calls), "written one a line");

    let cut = text.get(..text.floor_char_boundary(choices(data).usize(..=text.len()))).unwrap_or_default();
    assert!(read_calls(cut).map_or(true, |first| calls.starts_with(&first)), "cut to {cut:?}");
}
