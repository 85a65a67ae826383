//! `connectors`.

use remit_syntax::{Node, Value, ecma};

use super::{
    policies,
    values::{MAP, NON_BLANK, SLUG},
};
use crate::{
    Code, Format, Severity, builtin,
    checker::{
        Checker, Place,
        shape::{Compare, Object, Others, Shape, Vocabulary, described, key},
    },
    codes::{CONFLICTING_KEYS, INVALID_NAME, MISSING_KEY, UNUSED_KEY},
    names,
};

/// A connector's header has a bad name or value. A `|` block ends in a line break, which no header may hold.
const INVALID_HEADER: Code = Code("invalid-header");
/// `auth.secret` takes a secret's name, never the credential. Replace one that was ever committed.
const INLINE_SECRET: Code = Code("inline-secret");

const MOST_HEADERS: usize = 32;
const HOP_HEADERS: &[&str] = &[
    "connection",
    "content-length",
    "host",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub(super) const CONNECTORS: Shape =
    Shape::Then(&Shape::List(&Shape::Then(&Shape::Object(&CONNECTOR), check_provider)), |checker, connectors| {
        checker.unique(connectors, "slug")
    });

const TEXT: Shape = described(&Shape::Text);
const UNCHECKED_SWITCH: Shape = Shape::Custom(&Shape::Bool, |checker, place| {
    checker.advise_on(place, &Shape::Bool, "Kortix does not check it, and may not read it as you mean.");
});
const PROVIDERS: &[&str] = &["composio", "pipedream", "mcp", "openapi", "postman", "graphql", "http", "channel"];
const PLATFORMS: Shape = Shape::Choice(&["slack", "teams", "email", "telegram", "discord"], Compare::Folded);
const TRANSPORTS: Shape = Shape::Choice(&["http", "sse"], Compare::Folded);

const CONNECTOR: Object = Object {
    noun: "a connector",
    others: Others::Ignored,
    keys: &[&[
        key("slug", SLUG, "The name that grants and rules use.").required(),
        key("name", NON_BLANK, "Its name as people see it."),
        key("provider", Shape::Choice(PROVIDERS, Compare::Folded), "How Kortix reaches the service.").required(),
        key("app", TEXT, "For `composio` and `pipedream`: the service, such as `gmail`."),
        key("url", TEXT, "For `mcp`: the server's address."),
        key("transport", described(&TRANSPORTS), "For `mcp`: how to talk to the server."),
        key("endpoint", TEXT, "For `graphql`: the address."),
        key("base_url", TEXT, "For `http`: the address that paths are added to."),
        key("baseUrl", Shape::Any, ""),
        key("spec", TEXT, "For `openapi` and `postman`: the description's address or path."),
        key("platform", described(&PLATFORMS), "For `channel`: the chat platform."),
        key("enabled", UNCHECKED_SWITCH, "Set to `false` to refuse every call."),
        key("sensitive", UNCHECKED_SWITCH, "Asks a person about every call that no rule decides, reads included."),
        key(
            "authorization_strategy",
            Shape::Choice(&["project", "user"], Compare::Folded),
            "Whether the project has one account, or each person their own.",
        ),
        key("credential", Shape::Custom(&Shape::Any, check_credential), ""),
        key(
            "agent_scope",
            Shape::Custom(&Shape::Any, |checker, place| {
                refuse_after_v1(checker, place, "Use each agent's `connectors` list.")
            }),
            "",
        ),
        key("auth", Shape::Object(&AUTH), "How requests are signed."),
        key("headers", Shape::Custom(&MAP, check_headers), "Headers to send with every request."),
        key(
            "policies",
            policies::CONNECTOR_RULES,
            "Rules for its calls, matched against the tool's name. The first that applies wins.",
        ),
        key("policy_sets", policies::POLICY_SETS, "Named lists of rules that an agent can be put under."),
    ]],
};

const AUTH: Object = Object {
    noun: "`auth`",
    others: Others::Ignored,
    keys: &[&[
        key(
            "type",
            Shape::Choice(
                &["bearer", "basic", "custom", "api_key", "oauth1", "hmac", "aws_sigv4", "mtls", "none"],
                Compare::Folded,
            ),
            "The kind of credential.",
        )
        .required(),
        key("in", Shape::Any, "Where the credential goes, such as `header`."),
        key("name", Shape::Any, "The header or parameter that carries it."),
        key(
            "secret",
            Shape::Custom(&Shape::Any, check_secret),
            "The name of the project secret that holds the credential.",
        )
        .naming(Vocabulary::Secrets),
    ]],
};

fn refuse_after_v1(checker: &mut Checker, place: &Place, advice: &str) {
    if checker.format == Format::V1 {
        checker.warning(
            UNUSED_KEY,
            &place.on_key(),
            format!("Kortix no longer supports this `{}`. {advice}", place.name()),
        );
    } else {
        checker.gone(place, advice);
    }
}

fn check_credential(checker: &mut Checker, place: &Place) {
    if !place.node.folds_to(&["shared"]) {
        refuse_after_v1(
            checker,
            place,
            "Only `shared` passes. For an account per person, use `authorization_strategy: user`.",
        );
    }
}

fn check_secret(checker: &mut Checker, place: &Place) {
    if !place.node.as_str().is_some_and(|name| names::is_env_name(name) && name.len() <= 64) {
        // The value may be a real credential, so the message leaves it out.
        let message = "A credential does not belong in the manifest. Store it as a secret in Kortix, write that secret's name here, and remove the value from the history.";
        checker.error(INLINE_SECRET, &place.on_key(), message.into());
    }
}

fn provider_of(connector: &Node) -> &'static str {
    PROVIDERS
        .iter()
        .find(|name| connector.get("provider").is_some_and(|provider| provider.folds_to(&[name])))
        .unwrap_or(&"")
}

fn check_provider(checker: &mut Checker, connector: &Place) {
    let provider = provider_of(connector.node);
    let slug = connector.node.get("slug").and_then(Node::trimmed).unwrap_or_default();
    if builtin::PLATFORM_CONNECTORS.contains(&slug) && (provider != "channel" || slug == "computer") {
        let message = format!(
            "The slug `{slug}` belongs to a connector that Kortix supplies. Choose another, or grant it without declaring it."
        );
        checker.error(INVALID_NAME, &connector.key("provider"), message);
    }
    let (needed, severity) = match provider {
        "composio" | "pipedream" => ("app", Severity::Error),
        "mcp" => ("url", Severity::Error),
        "graphql" => ("endpoint", Severity::Error),
        "http" if connector.node.get("baseUrl").is_none_or(|url| url.as_str().is_none()) => {
            ("base_url", Severity::Error)
        }
        "openapi" | "postman" => ("spec", Severity::Warning),
        "channel" => ("platform", Severity::Error),
        _ => ("", Severity::Error),
    };
    let place = connector.key(needed);
    if !needed.is_empty() && place.node.as_str().is_none() {
        checker.report(
            severity,
            MISSING_KEY,
            &place,
            format!("With `provider: {provider}`, a connector needs `{needed}`, as text."),
        );
    } else if provider == "channel" {
        checker.check(&place, &PLATFORMS);
    }
    if provider == "mcp" {
        let before = checker.findings.len();
        checker.check_if_present(connector, "transport", &TRANSPORTS);
        checker.findings.iter_mut().skip(before).for_each(|finding| finding.severity = Severity::Warning);
    }
    if let Some(auth) = connector.get("auth") {
        check_auth(checker, &auth, provider);
    }
}

fn check_auth(checker: &mut Checker, auth: &Place, provider: &str) {
    let kind = auth.key("type");
    if matches!(provider, "composio" | "pipedream") {
        checker.warning(
            UNUSED_KEY,
            &auth.on_key(),
            format!("`{provider}` signs requests itself, so `auth` does nothing. Remove it."),
        );
    }
    if provider == "channel" && auth.node.is_map() && !kind.node.folds_to(&["none"]) {
        checker.error(CONFLICTING_KEYS, &auth.on_key(), "A channel is signed in through Kortix. Remove `auth`.".into());
    }
    if kind.node.folds_to(&["oauth1"]) && !matches!(provider, "openapi" | "postman" | "http") {
        checker.error(
            CONFLICTING_KEYS,
            &kind,
            "`oauth1` works only with the providers `openapi`, `postman` and `http`.".into(),
        );
    }
}

fn header_fault(name: &str, value: &Node, earlier: &[remit_syntax::Entry]) -> Option<&'static str> {
    let is_token = (1..=128).contains(&name.len())
        && name.chars().all(|next| next.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(next));
    match &value.value {
        _ if !is_token => Some("needs a name of letters, digits and `-`, with no space or `:`"),
        _ if HOP_HEADERS.iter().any(|other| name.eq_ignore_ascii_case(other)) => {
            Some("is one that Kortix sets itself. Remove it")
        }
        _ if earlier.iter().any(|other| name.eq_ignore_ascii_case(ecma::trim(&other.key))) => Some("is given twice"),
        Value::String(text) if ecma::length(text) > 2048 => Some("is longer than 2048 characters"),
        Value::String(text) if text.contains(|next: char| next.is_ascii_control() && next != '\t') => {
            Some("holds a line break or a control character")
        }
        Value::String(_) | Value::Number(_) | Value::Bool(_) => None,
        _ => Some("must have text as its value"),
    }
}

fn check_headers(checker: &mut Checker, headers: &Place) {
    let before = checker.findings.len();
    if !headers.node.is_null() && checker.check(headers, &MAP) {
        checker.at_most(headers, MOST_HEADERS);
    }
    for (at, header) in headers.entries().enumerate().take(MOST_HEADERS) {
        let name = ecma::trim(header.name());
        if let Some(fault) = header_fault(name, header.node, headers.node.entries().get(..at).unwrap_or_default()) {
            checker.error(
                INVALID_HEADER,
                &header.on_key().reported_as(headers),
                format!("The header `{name}` {fault}."),
            );
        }
    }
    let provider = provider_of(headers.holder());
    if checker.findings.len() == before && matches!(provider, "composio" | "pipedream" | "channel") {
        checker.warning(
            UNUSED_KEY,
            &headers.on_key(),
            format!("The provider `{provider}` sends no custom headers, so these do nothing. Remove them."),
        );
    }
}
