//! A sandbox template's Dockerfile, which Kortix builds with no context and then extends with `apt`.

use remit_syntax::{BOM, Entry, FileId, MAX_FILE_BYTES, Map, Node, Span, ecma, jsonc};

use crate::{Code, File, Finding, Severity, checker::Checker, codes::LIMIT_EXCEEDED, names};

/// `COPY` and `ADD` have no repository to read. `COPY --from=` and `ADD` of an address work.
const BUILD_CONTEXT: Code = Code("dockerfile-build-context");
/// Kortix refuses an instruction whose first line ends by opening a heredoc.
const HEREDOC: Code = Code("dockerfile-heredoc");
/// The last stage's base looks like Alpine or Fedora. This goes by the image's name and tag alone.
const BASE_WITHOUT_APT: Code = Code("dockerfile-base-without-apt");
pub(crate) const CODES: [Code; 3] = [BUILD_CONTEXT, HEREDOC, BASE_WITHOUT_APT];

const BASES_WITHOUT_APT: &[&str] = &[
    "alpine",
    "amazonlinux",
    "archlinux",
    "busybox",
    "centos",
    "chainguard",
    "clearlinux",
    "distroless",
    "fedora",
    "gentoo",
    "mariner",
    "nixos",
    "opensuse",
    "oraclelinux",
    "photon",
    "rhel",
    "rockylinux",
    "scratch",
    "suse",
    "voidlinux",
    "wolfi",
];

struct Instruction {
    first_line: Span,
    opens_heredoc: bool,
    /// Its lines, joined.
    text: String,
}

pub(super) fn check_all(checker: &mut Checker) {
    let mut checked = crate::suggest::Names::new();
    for (written, file) in checker.layout().dockerfiles() {
        if let Some(path) = written.trimmed().filter(|path| checked.insert(path)) {
            check(file, &mut |severity, code, span, message| {
                checker.findings.push(Finding::new(severity, code, path.into(), span, message))
            });
        }
    }
}

fn check(file: &File, report: &mut dyn FnMut(Severity, Code, Span, String)) {
    if file.text().is_some_and(|text| text.len() > MAX_FILE_BYTES) {
        let message = "This Dockerfile is larger than 2 MiB, the most that Remit reads, so it is not checked.";
        return report(Severity::Risk, LIMIT_EXCEEDED, Span::new(file.id, 0..0), message.into());
    }
    // Each stage's name, with the image that it comes down to.
    let (mut stages, mut last_base) = (Map::default(), None);
    for Instruction { first_line, opens_heredoc, text } in instructions(file) {
        let (keyword, arguments) = text.split_once(ecma::is_space).unwrap_or((&text, ""));
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if opens_heredoc {
            report(
                Severity::Error,
                HEREDOC,
                first_line,
                "Kortix's builder cannot read a heredoc. Use `printf`, or join commands with `&&`.".into(),
            );
        }
        if !is("COPY") && !is("ADD") && !is("FROM") {
            continue;
        }
        let words = words(arguments);
        let operands: Vec<&str> = words.iter().map(String::as_str).filter(|word| !word.starts_with("--")).collect();
        if let (true, [image, alias @ ..]) = (is("FROM"), operands.as_slice()) {
            let image = image.to_ascii_lowercase();
            let base = stages.entry(&image).map_or_else(|| Node::string(&image), |stage| stage.value.clone());
            if let [_, name] = alias {
                stages.insert(Entry::made(&name.to_ascii_lowercase(), base.clone()));
            }
            last_base = Some((base, first_line));
        } else if let Some((_, sources)) =
            operands.split_last().filter(|_| !words.iter().any(|word| word.starts_with("--from=")))
        {
            for source in sources.iter().filter(|source| !(source.starts_with("<<") || is("ADD") && is_remote(source)))
            {
                let message = format!(
                    "`{source}` is not there to copy: Kortix builds without the repository. Fetch it in a `RUN`, or use it when the session starts."
                );
                report(Severity::Error, BUILD_CONTEXT, first_line, message);
            }
        }
    }
    if let Some((image, span)) =
        last_base.as_ref().and_then(|(base, span)| Some((base.as_str().filter(|image| lacks_apt(image))?, span)))
    {
        report(
            Severity::Warning,
            BASE_WITHOUT_APT,
            *span,
            format!(
                "Kortix installs its own layer with `apt`, which `{image}` seems to lack. Use a Debian or Ubuntu base."
            ),
        );
    }
}

fn instructions(file: &File) -> Vec<Instruction> {
    let text = file.text().unwrap_or_default();
    let mut lines = text.split_inclusive('\n').scan(0, |next, line| {
        let start =
            std::mem::replace(next, *next + line.len()) + line.len() - line.trim_start_matches([' ', '\t', BOM]).len();
        let content = ecma::trim(line);
        Some((Span::new(file.id, start..start + content.len()), content))
    });
    let is_code = |(_, line): &(Span, &str)| !line.is_empty() && !line.starts_with('#');
    // `<<` also occurs in arithmetic, so a body is skipped only if a line ahead ends it.
    let possible_ends: Map = lines
        .clone()
        .filter(|(_, line)| names::is_identifier(line))
        .map(|(span, line)| Entry::made(line, Node::bool(true).at(span)))
        .collect();
    let mut found = Vec::new();
    while let Some((first_line, line)) = lines.find(is_code) {
        let mut text = line.to_string();
        while text.ends_with('\\') {
            text.pop();
            text.push(' ');
            text.push_str(lines.find(is_code).map_or("", |(_, line)| line));
        }
        for (delimiter, _) in text.split("<<").skip(1).filter_map(heredoc_delimiter) {
            let last_end = possible_ends.entry(delimiter).map(|end| end.value.span);
            if last_end.zip(lines.clone().next()).is_some_and(|(end, (next, _))| next <= end) {
                lines.find(|(_, line)| *line == delimiter);
            }
        }
        let rest =
            line.rsplit_once("<<").and_then(|(_, opening)| heredoc_delimiter(opening)).map(|(_, rest)| rest.trim());
        found.push(Instruction { first_line, opens_heredoc: matches!(rest, Some("" | "\\")), text });
    }
    found
}

/// The delimiter that follows `<<`, and what follows that.
fn heredoc_delimiter(opening: &str) -> Option<(&str, &str)> {
    let opening = opening.strip_prefix('-').unwrap_or(opening);
    let opening = opening.strip_prefix(['"', '\'']).unwrap_or(opening);
    let (delimiter, rest) =
        opening.split_at(opening.find(|next| !names::is_word_character(next)).unwrap_or(opening.len()));
    names::is_identifier(delimiter).then(|| (delimiter, rest.strip_prefix(['"', '\'']).unwrap_or(rest)))
}

/// Any flags, then a JSON array or words with quotes honoured.
fn words(arguments: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::<String>::new(), String::new(), None);
    let first_bracket = arguments.find('[');
    for (at, next) in arguments.char_indices() {
        if Some(at) == first_bracket
            && word.is_empty()
            && quote.is_none()
            && words.iter().all(|flag| flag.starts_with("--"))
        {
            let array = jsonc::parse(FileId::default(), arguments.get(at..).unwrap_or_default());
            if array.error.is_none() {
                words.extend(array.root.items().iter().filter_map(Node::as_str).map(String::from));
                return words;
            }
        }
        match (quote, next) {
            (Some(open), _) if open == next => quote = None,
            (None, '"' | '\'') => quote = Some(next),
            (None, _) if ecma::is_space(next) => {
                words.extend(Some(std::mem::take(&mut word)).filter(|word| !word.is_empty()))
            }
            _ => word.push(next),
        }
    }
    words.extend(Some(word).filter(|word| !word.is_empty()));
    words
}

fn is_remote(source: &str) -> bool {
    let scheme = source.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    source.starts_with("git@") || matches!(scheme.as_deref(), Some("http" | "https" | "ftp" | "git"))
}

fn lacks_apt(image: &str) -> bool {
    let mut parts = image.split(':');
    let (name, tag) = (names::last_segment(parts.next().unwrap_or_default()), parts.next().unwrap_or_default());
    let is_named = |base: &str| name.split('-').next() == Some(base) || name.rsplit('-').next() == Some(base);
    let is_tagged = |base: &str| {
        tag.split(['-', '.'])
            .filter_map(|word| word.strip_prefix(base))
            .any(|rest| rest.bytes().next().is_none_or(|next| next.is_ascii_digit()))
    };
    !image.contains('$') && BASES_WITHOUT_APT.iter().any(|base| is_named(base) || is_tagged(base))
}
