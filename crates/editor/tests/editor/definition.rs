use crate::marked;

const DECLARED: &str = "  helper: { mode: subagent }
connectors:
  - { slug: crm, provider: mcp, url: u, policy_sets: { strict: [] } }
env: { optional: [TOKEN] }
sandbox: { templates: [{ slug: big, image: 'a:1' }] }
apps: { site: {} }
tools: { quote: tools/quote.ts }
skills: { triage: skills/triage }
commands: { sum: { prompt: Go } }
extensions: { guard: { pi: guard.ts } }
spaces: { sales: {} }
=== prompts/scout.md
";

/// The file and the line that the cursor leads to, and the text there.
fn target(fixture: &str) -> Option<String> {
    let (project, path, offset) = marked(fixture);
    let found = remit_editor::definition(&project, path, offset)?;
    let units: Vec<u16> = project.files().get(&found.file)?.text().unwrap_or_default().encode_utf16().collect();
    let text = String::from_utf16_lossy(units.get(found.range.start.offset..found.range.end.offset)?);
    Some(format!("{}:{} {text}", found.file, found.range.start.line).trim().into())
}

#[test]
fn a_name_leads_to_its_declaration() {
    let cases = [
        ("subagents: [hel¦per]", Some("kortix.yaml:4 helper")),
        ("connectors: ['c¦rm']", Some("kortix.yaml:6 crm")),
        ("policy_sets: { c¦rm: strict }", Some("kortix.yaml:6 crm")),
        ("policy_sets: { crm: str¦ict }", Some("kortix.yaml:6 strict")),
        ("secrets: [TO¦KEN] # 😀", Some("kortix.yaml:7 TOKEN")),
        ("secrets: [TO¦KEN, \"😀", Some("kortix.yaml:7 TOKEN")),
        ("sandbox: b¦ig", Some("kortix.yaml:8 big")),
        ("apps: [s¦ite]", Some("kortix.yaml:9 site")),
        ("tools: { exclude: [qu¦ote] }", Some("kortix.yaml:10 quote")),
        ("permission: { qu¦ote: deny }", Some("kortix.yaml:10 quote")),
        ("skills: [tri¦age]", Some("kortix.yaml:11 triage")),
        ("commands: [s¦um]", Some("kortix.yaml:12 sum")),
        ("extensions: [gu¦ard]", Some("kortix.yaml:13 guard")),
        ("space: sa¦les", Some("kortix.yaml:14 sales")),
        ("prompt_file: prompts/sc¦out.md", Some("prompts/scout.md:1")),
        ("prompt_file: prompts/go¦ne.md", None),
        ("tools: [ba¦sh]", None),
        ("description: c¦rm", None),
        ("conn¦ectors: [crm]", None),
    ];
    for (line, expected) in cases {
        assert_eq!(target(&format!("agents:\n  scout:\n    {line}\n{DECLARED}")).as_deref(), expected, "{line}");
    }
}

#[test]
fn a_definition_may_be_in_another_file() {
    let cases = [
        ("default_agent: ¦a\nimports: [more]\n=== more/a.yaml\n\nagents: {a: {}}\n", "more/a.yaml:2 a"),
        ("imports: [mo¦re/]\n=== more/README.md\n=== more/a.yaml\n", "more/a.yaml:1"),
        ("tools: { a: too¦ls/a.ts }\n=== tools/a.ts (not loaded)\n", "tools/a.ts:1"),
        ("skills: { a: ski¦lls/a }\n=== skills/a/SKILL.md\n", "skills/a/SKILL.md:1"),
        ("kortix_version: 2\nagents:\n  ¦a: {}\n=== agents/a.md\n", "agents/a.md:1"),
        ("kortix_version: 2\nagents: {a: {skills: [¦s]}}\n=== skills/s/SKILL.md\n", "skills/s/SKILL.md:1"),
        (
            "kortix_version: 2\nagents: {a: {}, b: {}}\n=== agents/a.md\n---\npermission:\n  task:\n    ¦b: allow\n---\n",
            "kortix.yaml:2 b",
        ),
    ];
    for (fixture, expected) in cases {
        assert_eq!(target(fixture).as_deref(), Some(expected), "{fixture}");
    }
}
