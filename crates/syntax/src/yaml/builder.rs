//! Builds the tree from the scanner's events, without recursion, and makes the checks that the scanner leaves out.

use std::{collections::BTreeMap, rc::Rc};

use granit_parser::{Event, Marker, Parser, ScalarStyle, StructureStyle, Tag};

use super::{
    fault::{Cause, Fault},
    indentation,
    mask::Masked,
    scalar::{self, Schema},
};
use crate::{Entry, MAX_DEPTH, Map, Node, Span, Style, TextEdit, Value, ecma, lines};

/// `yaml` refuses an anchor once (1 + its uses) × its weight passes this.
const MAX_ALIAS_WEIGHT: usize = 100;
/// Empty collections weigh nothing, so that rule alone does not bound what aliases expand to.
const MAX_EXPANDED_NODES: usize = 2 * 1024 * 1024;

/// What a node amounts to with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    weight: usize,
    depth: usize,
    nodes: usize,
}

struct Anchor {
    node: Node,
    extent: Extent,
    uses: usize,
}

/// Keys clash only when their type is the same, and an alias or a collection never clashes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum KeyType {
    String,
    OtherScalar,
    Unique,
}

enum Contents {
    List(Vec<Node>),
    Map {
        map: Map,
        /// The key whose value comes next.
        key: Option<Node>,
        /// The positions of the keys that are not strings.
        odd_keys: Vec<(usize, KeyType)>,
    },
}

/// A collection whose end has not come yet.
struct Open {
    contents: Contents,
    style: Style,
    span: Span,
    /// The column of the innermost block collection: this one, or one around it.
    block_column: Option<usize>,
    anchor_id: usize,
    extent: Extent,
}

struct Builder<'a> {
    text: &'a str,
    part: Span,
    masked: Option<&'a Masked>,
    schema: Schema,
    open: Vec<Open>,
    anchors: BTreeMap<usize, Anchor>,
    aliased_nodes: usize,
    documents: usize,
    root: Option<Node>,
    fault: Option<Fault>,
}

pub(super) fn build(text: &str, part: Span) -> (Node, Option<Fault>) {
    let masked = Masked::new(part.of(text));
    let mut builder = Builder {
        text,
        part,
        masked: masked.as_ref(),
        schema: Schema::Core,
        open: Vec::new(),
        anchors: BTreeMap::new(),
        aliased_nodes: 0,
        documents: 0,
        root: None,
        fault: None,
    };
    if let Err(fault) = builder.read() {
        builder.fault.get_or_insert(fault);
    }
    while !builder.open.is_empty() {
        builder.close(None);
    }
    let root =
        builder.root.unwrap_or_else(|| Node::new(Value::Null, part.with(part.start()..part.start()), Style::Plain));
    (root, builder.fault)
}

impl Builder<'_> {
    fn read(&mut self) -> Result<(), Fault> {
        let mut read_to = self.part.start();
        for next in Parser::new_from_str(self.masked.map_or(self.part.of(self.text), |masked| &masked.text)) {
            let (event, place) = next.map_err(|error| {
                let at = self.offset(error.marker());
                Fault { span: self.part.with(at..at), cause: Cause::Scan { kind: error.kind().clone(), read_to } }
            })?;
            let span = self.part.with(self.offset(&place.start)..self.offset(&place.end));
            let previous_end = std::mem::replace(&mut read_to, span.end());
            match event {
                Event::DocumentStart { version, .. } => {
                    self.documents += 1;
                    if self.documents > 1 {
                        return Err(Fault { span, cause: Cause::SecondDocument });
                    }
                    if version.is_some_and(|version| (version.major, version.minor) == (1, 1)) {
                        self.schema = Schema::Legacy;
                    }
                }
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    let (span, written) = self.scalar_place(style, span, previous_end);
                    let value = if self.masked.is_some() { Masked::unmask(&value).into() } else { value };
                    let value = self.resolve(if style.is_omitted() { "" } else { &value }, written, tag.as_deref());
                    self.add(Node::new(value, span, written), Extent { weight: 1, depth: 0, nodes: 1 }, anchor_id);
                }
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
                Event::SequenceStart { style, anchor_id, .. } => {
                    self.start(Contents::List(Vec::new()), style, anchor_id, span, place.start.col())?;
                }
                Event::MappingStart { style, anchor_id, .. } => {
                    let contents = Contents::Map { map: Map::default(), key: None, odd_keys: Vec::new() };
                    self.start(contents, style, anchor_id, span, place.start.col())?;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(Some(span)),
                _ => {}
            }
        }
        Ok(())
    }

    fn offset(&self, marker: &Marker) -> usize {
        let within =
            self.masked.map_or(marker.byte_offset().unwrap_or_default(), |masked| masked.offset(marker.index()));
        (self.part.start() + within).min(self.part.end())
    }

    /// Records a fault after which the rest can still be read.
    fn note(&mut self, span: Option<Span>, cause: Cause) {
        if let Some(span) = span {
            self.fault.get_or_insert(Fault { span, cause });
        }
    }

    fn block_column(&self) -> Option<usize> {
        self.open.last()?.block_column
    }

    fn scalar_place(&mut self, style: ScalarStyle, span: Span, read_to: usize) -> (Span, Style) {
        if style.is_literal() || style.is_folded() {
            // The scanner's span leaves out the header, and runs on over blank lines.
            let header = self.block_header(read_to).unwrap_or(span.start());
            let length = lines::slice(self.text, header, span.end().max(header + 1)).trim_end().len();
            return (span.with(header..header + length), Style::BlockScalar);
        }
        if style.is_omitted() {
            let at = self.omitted_value_offset().unwrap_or(span.start());
            return (span.with(at..at), Style::Plain);
        }
        if style.is_plain() {
            return (span, Style::Plain);
        }
        let shallow =
            self.block_column().and_then(|column| indentation::shallow_line_in_quotes(self.text, span, column));
        self.note(shallow, Cause::UnderIndentedQuote);
        (span, if style.is_single_quoted() { Style::SingleQuoted } else { Style::DoubleQuoted })
    }

    /// The first `|` or `>` from `start` on that is not in a comment or a tag.
    fn block_header(&self, start: usize) -> Option<usize> {
        lines::lines_from(self.text, start).find_map(|(offset, line)| {
            let words = line.split_inclusive([' ', '\t']).take_while(|word| !word.starts_with('#'));
            let mut starts = words.scan(offset, |next, word| Some((std::mem::replace(next, *next + word.len()), word)));
            starts.find(|(_, word)| word.starts_with(['|', '>'])).map(|(at, _)| at)
        })
    }

    /// Just after the colon or the dash that an omitted value belongs to.
    fn omitted_value_offset(&self) -> Option<usize> {
        let open = self.open.last()?;
        let (from, indicator) = match &open.contents {
            Contents::Map { key, .. } => (key.as_ref()?.span.end(), ':'),
            Contents::List(items) if items.is_empty() => (open.span.start(), '-'),
            Contents::List(_) => (open.span.end(), '-'),
        };
        let rest = lines::past_comments(lines::after(self.text, from));
        Some(rest.strip_prefix(indicator).map_or(from, |rest| self.text.len() - rest.len()))
    }

    fn resolve(&self, text: &str, style: Style, tag: Option<&Tag>) -> Value {
        let resolved = match tag {
            Some(tag) => tag.core_suffix().and_then(|name| scalar::resolve_tagged(text, name, self.schema)),
            None if style == Style::Plain => scalar::resolve(text, self.schema),
            None => None,
        };
        resolved.unwrap_or_else(|| Value::String(text.into()))
    }

    fn alias(&mut self, anchor_id: usize, span: Span) -> Result<(), Fault> {
        let refuse = |cause| Err(Fault { span, cause });
        let Some(anchor) = self.anchors.get_mut(&anchor_id) else { return refuse(Cause::AliasInsideItsAnchor) };
        anchor.uses += 1;
        let extent = Extent { weight: (1 + anchor.uses) * anchor.extent.weight, ..anchor.extent };
        let node = Node::new(anchor.node.value.clone(), span, Style::Alias);
        self.aliased_nodes += extent.nodes;
        if extent.weight > MAX_ALIAS_WEIGHT {
            return refuse(Cause::TooManyAliases);
        }
        if self.aliased_nodes > MAX_EXPANDED_NODES {
            return refuse(Cause::ExpandsTooFar);
        }
        if self.open.len() + extent.depth > MAX_DEPTH {
            return refuse(Cause::TooDeep);
        }
        self.add(node, extent, 0);
        Ok(())
    }

    fn start(
        &mut self,
        contents: Contents,
        style: StructureStyle,
        anchor_id: usize,
        mut span: Span,
        column: usize,
    ) -> Result<(), Fault> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Fault { span, cause: Cause::TooDeep });
        }
        let outer = self.open.last();
        let in_flow = outer.is_some_and(|outer| outer.style == Style::Flow);
        let mut block_column = self.block_column();
        let style = if in_flow || style == StructureStyle::Flow { Style::Flow } else { Style::Block };
        if style == Style::Block {
            // A list level with its key is announced after its first dash, not at it.
            let line = lines::line_start(self.text, span.start());
            let dash = line + lines::indentation(lines::after(self.text, line));
            let is_level_list = matches!(contents, Contents::List(_))
                && outer.is_some_and(|outer| matches!(outer.contents, Contents::Map { .. }))
                && Some(dash - line) == block_column
                && lines::after(self.text, dash).starts_with('-');
            if is_level_list {
                span = span.with(dash..dash);
            } else {
                block_column = Some(column);
            }
        }
        let extent = Extent { weight: 0, depth: 1, nodes: 1 };
        self.open.push(Open { contents, style, span, block_column, anchor_id, extent });
        Ok(())
    }

    fn close(&mut self, end: Option<Span>) {
        let Some(Open { contents, style, mut span, block_column, anchor_id, extent }) = self.open.pop() else { return };
        // A `key: value` directly inside `[ ]` is a flow map with no brackets of its own.
        let has_brackets = style == Style::Flow && span.of(self.text).starts_with(['[', '{']);
        if let Some(end) = end.filter(|end| has_brackets && end.of(self.text).starts_with([']', '}'])) {
            span = span.with(span.start()..end.start() + 1);
        }
        if style == Style::Flow && self.open.last().is_some_and(|outer| outer.style == Style::Block) {
            let shallow = block_column.and_then(|column| indentation::shallow_line_in_flow(self.text, span, column));
            self.note(shallow, Cause::UnderIndentedFlow);
        }
        let value = match contents {
            Contents::List(items) => Value::List(items.into()),
            Contents::Map { map, .. } if self.schema == Schema::Legacy => Value::Map(Rc::new(merge_keys(map))),
            Contents::Map { map, .. } => Value::Map(Rc::new(map)),
        };
        self.add(Node::new(value, span, style), extent, anchor_id);
    }

    fn add(&mut self, mut node: Node, extent: Extent, anchor_id: usize) {
        if anchor_id != 0 {
            node.anchored = true;
            self.anchors.insert(anchor_id, Anchor { node: node.clone(), extent, uses: 0 });
        }
        let Some(open) = self.open.last_mut() else {
            self.root = Some(node);
            return;
        };
        open.span = open.span.with(open.span.start()..node.span.end().max(open.span.end()));
        open.extent = Extent {
            weight: open.extent.weight.max(extent.weight),
            depth: open.extent.depth.max(extent.depth + 1),
            nodes: open.extent.nodes + extent.nodes,
        };
        match &mut open.contents {
            Contents::List(items) => items.push(node),
            Contents::Map { key: waiting @ None, .. } => *waiting = Some(node),
            Contents::Map { map, key, odd_keys } => {
                let Some(key) = key.take() else { return };
                let (name, key_type) = key_name(self.text, &key);
                let Some(first) = map.insert(Entry { key: name, key_span: key.span, value: node }) else {
                    return odd_keys.extend((key_type != KeyType::String).then(|| (map.entries().len() - 1, key_type)));
                };
                let odd = odd_keys.binary_search_by_key(&map.position(&first.key), |(at, _)| Some(*at));
                let first_type = odd.ok().and_then(|at| odd_keys.get(at)).map_or(KeyType::String, |(_, odd)| *odd);
                if key_type != KeyType::Unique && key_type == first_type && self.fault.is_none() {
                    let is_redundant =
                        |repeat: &&Entry| open.style == Style::Block && repeat.value.same_value(&first.value);
                    let removal =
                        map.entry(&first.key).filter(is_redundant).map(|repeat| whole_lines(self.text, repeat));
                    self.note(Some(key.span), Cause::RepeatedKey { first: first.key_span, removal });
                }
            }
        }
    }
}

fn key_name(text: &str, key: &Node) -> (Rc<str>, KeyType) {
    let (name, key_type) = match &key.value {
        Value::String(name) => (name.clone(), KeyType::String),
        Value::Null => ("".into(), KeyType::OtherScalar),
        Value::Bool(value) => (if *value { "true" } else { "false" }.into(), KeyType::OtherScalar),
        Value::Number(number) => (ecma::number_to_string(*number).into(), KeyType::OtherScalar),
        Value::Date(_) | Value::List(_) | Value::Map(_) => (key.span.of(text).trim_end().into(), KeyType::Unique),
    };
    (name, if key.style == Style::Alias { KeyType::Unique } else { key_type })
}

/// Removes a block entry that is not its map's first, with the line break before it.
fn whole_lines(text: &str, entry: &Entry) -> TextEdit {
    let before = lines::slice(text, 0, lines::line_start(text, entry.key_span.start()));
    let start = before.strip_suffix("\r\n").or(before.strip_suffix('\n')).unwrap_or(before).len();
    TextEdit::new(entry.key_span.with(start..lines::line_end(text, entry.value.span.end())), "")
}

/// YAML 1.1's `<<`: the map's own keys win, then those of the earliest source.
fn merge_keys(mut map: Map) -> Map {
    let Some(Entry { value: sources, .. }) = map.remove("<<") else { return map };
    for entry in sources.as_list().unwrap_or(std::slice::from_ref(&sources)).iter().flat_map(Node::entries) {
        if map.entry(&entry.key).is_none() {
            map.insert(entry.clone());
        }
    }
    map
}
