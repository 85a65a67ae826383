//! Reads YAML that holds one mapping of words to words. It takes the parser's events, since a tree needs far more code.

use serde_json::Value;
use yaml_rust2::{Event, parser::Parser, scanner::TScalarStyle};

const MAX_BYTES: usize = 16 * 1024;

/// The entries in order, or `None` if the text holds something else. Whatever is nested reads as an empty list.
pub(crate) fn entries(text: &str) -> Result<Option<Vec<(Value, Value)>>, String> {
    if text.len() > MAX_BYTES {
        return Err("the text is longer than 16 KiB".into());
    }
    // The parser would take it for the end of the text.
    if text.contains('\0') {
        return Err("the text holds a NUL character; save it as UTF-8".into());
    }
    // YAML allows a tab after a colon, and the parser does not.
    let text = text.trim_start_matches('\u{feff}').replace(":\t", ": ");
    let mut parser = Parser::new_from_str(&text);
    let (mut nodes, mut anchors) = (Vec::new(), Vec::new());
    let (mut depth, mut has_begun, mut is_mapping) = (0_usize, false, false);
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            format!("the text is not valid YAML at line {}: {}", error.marker().line(), error.info())
        })?;
        let is_entry = depth == 1;
        let node = match event {
            Event::Scalar(text, TScalarStyle::Plain, ..) if matches!(text.as_str(), "" | "~" | "null") => Value::Null,
            Event::Scalar(text, _, anchor, _) => {
                anchors.push((anchor, text.clone()));
                text.into()
            }
            Event::Alias(anchor) => anchors.iter().find(|(id, _)| *id == anchor).map(|(_, text)| text.as_str()).into(),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                is_mapping |= depth == 0 && matches!(event, Event::MappingStart(..));
                depth += 1;
                Value::Array(Vec::new())
            }
            Event::MappingEnd | Event::SequenceEnd => {
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::DocumentStart if has_begun => return Err("the text holds more than one document".into()),
            Event::DocumentStart => {
                has_begun = true;
                continue;
            }
            Event::StreamEnd => break,
            Event::StreamStart | Event::DocumentEnd | Event::Nothing => continue,
        };
        nodes.extend(is_entry.then_some(node));
    }
    let mut nodes = nodes.into_iter();
    Ok(is_mapping.then(|| std::iter::from_fn(|| nodes.next().zip(nodes.next())).collect()))
}
