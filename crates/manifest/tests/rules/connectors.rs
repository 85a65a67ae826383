//! Connectors, and the rules on their calls.

use crate::table::{Frame, ROOT};

const CONNECTOR: Frame = Frame::manifest("connectors[0]", "<head><agents>connectors: [{§}]\n");
const MCP: Frame =
    Frame::manifest("connectors[0]", "<head><agents>connectors: [{slug: c, provider: mcp, url: u, §}]\n");

#[test]
fn each_provider_needs_its_own_keys() {
    CONNECTOR.check(r#"
        123c | slug: c, provider: mcp, url: u, enabled: no, sensitive: "true" | R .enabled, R .sensitive | review slug: c, provider: mcp, url: u, enabled: false, sensitive: "true"
        123c | slug: c, provider: mcp, url: u, policy: [] | R .policy (misspelt-key)
        123c | slug: " c ", provider: " MCP ", url: "", transport: " SSE", enabled: false, sensitive: true ;; slug: c, provider: http, base_url: 5, baseUrl: "" ;; slug: c, provider: openapi, spec: "" | ok
        123c | slug: kortix_slack, provider: channel, platform: " Discord" | ok
        123c | ∅ | E .slug, E .provider
        123c | slug: c, provider: computer ;; slug: kortix_telegram, provider: mcp, url: u ;; slug: computer, provider: channel, platform: slack | E .provider
        123c | slug: c, provider: composio ;; slug: c, provider: pipedream, app: 1 | E .app
        123c | slug: c, provider: mcp, transport: ~ | E .url, W .transport
        123c | slug: c, provider: graphql | E .endpoint
        123c | slug: c, provider: http, baseUrl: 1 | E .base_url
        123c | slug: c, provider: postman ;; slug: c, provider: openapi, spec: {} | W .spec
        123c | slug: c, provider: channel ;; slug: c, provider: channel, platform: irc | E .platform
    "#);
    MCP.check(r#"
        123c | name: a, authorization_strategy: " User", credential: Shared | ok
        123c | name: ~, authorization_strategy: ~ ;; name: " ", authorization_strategy: x | E .name, E .authorization_strategy
        1 | credential: per_user, agent_scope: ~ | W .credential, W .agent_scope
        23c | credential: per_user, agent_scope: ~ ;; credential: ~, agent_scope: [] | E .credential, E .agent_scope
        123c | a: 1}, {slug: " c", provider: mcp, url: u | E connectors[1].slug (duplicate-name)
    "#);
}

#[test]
fn auth() {
    MCP.check(r#"
        123c | auth: {type: " Bearer ", in: 5, name: 5} | ok
        123c | auth: ~ ;; auth: bearer | E .auth
        123c | auth: {} ;; auth: {type: oauth2} ;; auth: {type: oauth1} | E .auth.type
        123c | auth: {type: bearer, secret: TOKEN} | no inline-secret
        123c | auth: {type: bearer, secret: sk-1} ;; auth: {type: bearer, secret: ~} ;; auth: {type: bearer, secret: ⟨A×65⟩} | E .auth.secret
    "#);
    CONNECTOR.check(r#"
        123c | slug: c, provider: http, base_url: u, auth: {type: oauth1} ;; slug: c, provider: channel, platform: slack, auth: {type: None} | ok
        123c | slug: c, provider: composio, app: a, auth: {type: none} | W .auth
        123c | slug: c, provider: composio, app: a, auth: ~ | W .auth, E .auth
        123c | slug: c, provider: channel, platform: slack, auth: {type: basic} | E .auth
        123c | slug: c, provider: channel, platform: slack, auth: {} | E .auth, E .auth.type
    "#);
}

#[test]
fn headers() {
    MCP.check(r#"
        123c | headers: ~ ;; headers: {" Authorization ": "", "!#$%&'*+-.^_`|~": 1, b: true, c: "a\tb\x80"} ;; headers: {⟨h№: a,×32⟩} ;; headers: {⟨a×128⟩: ⟨a×2048⟩} | ok
        123c | headers: [] ;; headers: {⟨h№: a,×33⟩} ;; headers: {⟨a×129⟩: a} ;; headers: {a b: a} ;; headers: {"": a} ;; headers: {a: 1, " A": 1} ;; headers: {HOST: a} ;; headers: {te: a} | E .headers
        123c | headers: {a: ~} ;; headers: {a: []} ;; headers: {a: "b\n"} ;; headers: {a: "\x7f"} ;; headers: {a: " ⟨a×2048⟩"} | E .headers (invalid-header)
    "#);
    CONNECTOR.check(r#"
        123c | slug: c, provider: composio, app: a, headers: ~ ;; slug: c, provider: channel, platform: slack, headers: {a: b} | W .headers
        123c | slug: c, provider: composio, app: a, headers: {host: a} | E .headers
    "#);
}

#[test]
fn rule_lists_and_policy_sets() {
    MCP.check(r#"
        123c | policies: [] ;; policies: [{match: a, action: " BLOCK ", other: 1}] | ok
        123 | policies: ~ | E .policies
        c | policies: ~ | ok
        123c | policies: [x, {}, {match: " ", action: deny}] | E .policies[0], E .policies[1].match, E .policies[1].action, E .policies[2].match, E .policies[2].action
        123 | policies: [{match: a, action: block, conditions: 5}] | R .policies[0].conditions
        c | policies: [{match: /(/, action: block, conditions: 5}] | E .policies[0].match, E .policies[0].conditions
        1 | policy_sets: {Bad: 1} | E .policy_sets
        23c | policy_sets: {} ;; policy_sets: {⟨s№: {},×32⟩} ;; policy_sets: {s: {description: "", policies: [⟨{match: a№, action: block},×200⟩]}} | ok
        23c | policy_sets: ~ ;; policy_sets: {⟨s№: {},×33⟩} | E .policy_sets
        23c | policy_sets: {base: {}, Bad: {}, s: ~, ⟨a×65⟩: {}} | E .policy_sets.base, E .policy_sets.Bad, E .policy_sets.s, E .policy_sets.⟨a×65⟩
        23c | policy_sets: {s: {x: 1, description: ~, policies: [{match: a}]}} | E .policy_sets.s.x, E .policy_sets.s.description, E .policy_sets.s.policies[0].action
        23c | policy_sets: {s: {policies: [⟨{match: a№, action: block},×201⟩]}} | E .policy_sets.s.policies
        23c | policy_sets: {s: {policies: [{match: a, action: block, conditions: 5}]}} | R .policy_sets.s.policies[0].conditions
    "#);
    CONNECTOR.check("23c | slug: c, provider: channel, platform: slack, policy_sets: {Bad: 1} | E .policy_sets");
}

#[test]
fn only_the_current_format_refuses_bad_project_rules() {
    let table = r#"
        c | policy: 5 | E policy
        123c | policy: {default: risk} | R policy.default (misspelt-key) | review policy: {default_mode: risk}
        c | policy: {default_mode: ask} ;; policy: {default_mode: ~} | E policy.default_mode
        c | policies: {} | E policies
        c | policies: [{match: a, action: deny}] | E policies[0].action
        c | policies: [{action: block}] | E policies[0].match
    "#;
    ROOT.check(table);
    ROOT.check(&table.replace("c |", "123 |").replace(" E ", " R "));
    ROOT.check(r#"
        123c | policy: ;; policies: ;; approvals: ;; policy: {default_mode: " RISK", x: 1} ;; approvals: {ttl: " 0m "} | ok
        c | approvals: 24h | W approvals
        c | approvals: {ttl: 24} ;; approvals: {ttl: 30s} ;; approvals: {ttl: ~} | W approvals.ttl
    "#);
    Frame::manifest("policies[0]", "policies: [{action: block, §}]\n").check(r#"
        c | match: "/a+(b)*/i" ;; match: "/(/*" ;; match: '/(a\+)+/' ;; match: "/(a{2})+/" ;; match: "/(a+)?/" ;; match: a, conditions: ~ | ok
        c | match: /tmp/foo ;; match: " /(a+)+/ " ;; match: "/(a{1,2}){2}/" ;; match: "/((a*)b)*/" | E .match
        c | match: a, conditions: [⟨{arg: a._b1, match: " ", negate: true},×10⟩] | ok
        c | match: a, conditions: [⟨{arg: a, match: b},×11⟩] ;; match: a, conditions: [x] ;; match: a, conditions: [{arg: a.0, match: b}] ;; match: a, conditions: [{arg: a.prototype, match: b}] | E .conditions
        c | match: a, conditions: [{arg: a, match: ""}] ;; match: a, conditions: [{arg: a, match: 1}] ;; match: a, conditions: [{arg: a, match: b, negate: ~}] ;; match: a, conditions: [{arg: a, match: "/(a*)*/"}] | E .conditions
    "#);
}
