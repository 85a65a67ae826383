//! Parts a text into records, and tells what kind each is.

use crate::{
    call::Call,
    error::{MAX_BYTES, ReadError},
    json::{Json, is_cut_off, with_value},
    kortix, opencode, pi,
    subject::Caller,
};

/// The calls of a session, in the order of its text, whether or not they were allowed to run.
///
/// The text is one JSON document, or one record a line. Of the second kind, a last line that is cut off is left out.
pub fn read_calls(text: &str) -> Result<Vec<Call>, ReadError> {
    if text.len() > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    // Files that were joined keep a byte order mark each.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim_ascii());
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).peekable();
    let (mut reader, mut is_first) = (Reader::default(), true);
    while let Some((number, line)) = lines.next() {
        let opens = line.starts_with(['{', '[']);
        if is_first && !opens {
            return Err(ReadError::NotASession);
        }
        match with_value(line, &mut |record| reader.read(record)) {
            Ok(true) => is_first = false,
            Ok(false) if is_first => return Err(ReadError::NotASession),
            Ok(false) => return Err(ReadError::NotACall { line: number }),
            Err(_) if is_first => return read_document(text.trim_start_matches('\u{feff}')),
            Err(_) if opens && lines.peek().is_none() && is_cut_off(line) => break,
            Err(_) => return Err(ReadError::Damaged { line: number }),
        }
    }
    Ok(reader.calls)
}

fn read_document(text: &str) -> Result<Vec<Call>, ReadError> {
    let mut reader = Reader::default();
    match with_value(text, &mut |record| reader.read(record)) {
        Ok(true) => Ok(reader.calls),
        Err(line) if text.trim_ascii_start().trim_start_matches(['[', ' ', '\t', '\r', '\n']).starts_with('{') => {
            Err(ReadError::Damaged { line })
        }
        _ => Err(ReadError::NotASession),
    }
}

#[derive(Default)]
struct Reader {
    calls: Vec<Call>,
    /// The lines so far have shown that this is a pi session, which may hold entries of any type.
    is_pi: bool,
    pi_folder: Option<String>,
}

impl Reader {
    /// Whether the record, or each in a list, was of a known kind.
    fn read(&mut self, record: Json) -> bool {
        if record.is_list() { record.items().all(|item| self.read_one(item)) } else { self.read_one(record) }
    }

    fn read_one(&mut self, record: Json) -> bool {
        let calls = &mut self.calls;
        if pi::is_header(record) {
            (self.is_pi, self.pi_folder) = (true, record.text("cwd").map(String::from));
        } else if pi::is_message(record) || (self.is_pi && record.has("type")) {
            self.is_pi = true;
            pi::read_entry(calls, record, self.pi_folder.as_deref());
        } else if kortix::is_log(record) {
            kortix::read_log(calls, record);
        } else if kortix::is_message(record) {
            kortix::read_message(calls, record, Caller::default());
        } else if opencode::is_export(record) {
            opencode::read_export(calls, record);
        } else if opencode::is_message(record) {
            opencode::read_message(calls, record, None);
        } else {
            return plain_call(record).map(|call| calls.push(call)).is_some();
        }
        true
    }
}

fn plain_call(record: Json) -> Option<Call> {
    let is_text = |key| !record.has(key) || record.text(key).is_some();
    let tool = record.text("tool").filter(|tool| !tool.is_empty() && is_text("input") && is_text("agent"))?;
    Some(Call::new(tool, record.text("input"), record.text("agent")))
}
