//! Names and paths in the manifest that must lead somewhere: connectors, secrets, skills and files.
//!
//! They are compared exactly, and disabled entries are checked like the rest.

use remit_syntax::{Map, Node, Span, Value};

use crate::{
    Change, Code, Finding, Format, Grant, Manifest, ManifestState, Scope, Severity, builtin,
    checker::{Checker, Place, by_slug},
    fixer::disjoint,
    names, schema,
    suggest::Names,
};

/// A path in the manifest leads to nothing. Case counts, and a version 2 agent needs its file even when disabled.
pub(super) const MISSING_FILE: Code = Code("missing-file");
/// A version 2 agent lists a skill that has no folder, at the root or in the OpenCode folder.
const MISSING_SKILL: Code = Code("missing-skill");
/// Only the connectors that Kortix supplies, such as `kortix_slack` and `computer`, need no entry.
const UNDECLARED_CONNECTOR: Code = Code("undeclared-connector");
/// An agent or a trigger names a secret that `env` does not list. Declaring it also hands it to any agent with all
/// secrets.
const UNDECLARED_SECRET: Code = Code("undeclared-secret");

/// Whether a finding is only about a name that is yet to be declared, or a file that is yet to be made.
pub fn names_something_undeclared(finding: &Finding) -> bool {
    [
        MISSING_FILE,
        MISSING_SKILL,
        UNDECLARED_CONNECTOR,
        UNDECLARED_SECRET,
        schema::UNREGISTERED_NAME,
        schema::UNKNOWN_TOOL,
    ]
    .contains(&finding.code)
}

/// What the manifest declares.
struct Declared<'a> {
    connectors: Names<'a>,
    secrets: Names<'a>,
    /// Whether a secret that is declared may reach a session whose grant does not name it.
    shares_secrets: bool,
    templates: Map,
    /// Skills where Kortix's checker looks, and those that only its sessions find.
    skills: Names<'a>,
    unchecked_skills: Names<'a>,
}

pub(super) fn check(checker: &mut Checker) {
    if checker.format == Format::V1 {
        return;
    }
    let (absent, declared) = (Node::made(Value::Null), Declared::read(checker));
    let root = Place::root(checker.root, "", &absent);
    for agent in root.key("agents").entries().filter(|agent| agent.node.is_map()) {
        check_agent(checker, &agent, &declared);
    }
    for trigger in root.key("triggers").items() {
        check_secret(checker, &trigger.key("secret_env"), &declared);
        advise_on_trigger(checker, &trigger);
    }
    if checker.source.scope == Scope::Project {
        check_registries(checker, &root);
    } else {
        // Kortix makes these checks on a whole project, and a merge does not make them at all.
        for finding in checker.findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            finding.add("`kortix validate` will refuse the project until then.").severity = Severity::Hint;
        }
    }
}

impl<'a> Declared<'a> {
    fn read(checker: &Checker<'a>) -> Self {
        let (root, layout) = (checker.root, checker.layout());
        let listed = |key| root.get("env").map(|env| env.items_of(key)).unwrap_or_default();
        let legacy = format!("{}/skills", layout.legacy_folder());
        let (mut skills, mut unchecked_skills) = (Names::new(), Names::new());
        for skill in if checker.format == Format::V2 { layout.skills() } else { Vec::new() } {
            let is_unchecked = ![&legacy, "skills"].contains(&names::parent_folder(skill.folder));
            if is_unchecked { &mut unchecked_skills } else { &mut skills }.insert(skill.name);
        }
        Self {
            connectors: root
                .items_of("connectors")
                .iter()
                .filter_map(|connector| connector.get("slug")?.as_str())
                .collect(),
            secrets: listed("required").iter().chain(listed("optional")).filter_map(Node::as_str).collect(),
            shares_secrets: shares_secrets(layout.manifest),
            templates: by_slug(root.get("sandbox").map(|sandbox| sandbox.items_of("templates")).unwrap_or_default()),
            skills,
            unchecked_skills,
        }
    }
}

/// Sessions act as the person who starts them, with every secret, under My Kortix and where no agent is declared.
fn shares_secrets(manifest: &Manifest) -> bool {
    let Manifest { root, state, .. } = manifest;
    let (agents, built_in) = (root.entries_of("agents"), root.get("builtin_agents"));
    *state != ManifestState::Complete
        || agents.is_empty()
        || built_in.and_then(|agents| agents.get("my_kortix")?.as_bool()) == Some(true)
        || agents
            .iter()
            .any(|agent| ["secrets", "env"].iter().any(|key| agent.value.get(key).is_some_and(Grant::is_all)))
}

fn check_agent(checker: &mut Checker, agent: &Place, declared: &Declared) {
    for key in ["connectors", "connectors_required"] {
        agent.key(key).items().for_each(|item| check_connector(checker, &item, agent.node, declared));
    }
    agent.key("secrets").items().for_each(|item| check_secret(checker, &item, declared));
    checker.advise_if_unlisted(&agent.key("sandbox"), "sandbox.templates", Some(&declared.templates));
    if checker.source.scope == Scope::File {
        return;
    }
    if checker.format == Format::V2 {
        agent.key("skills").items().for_each(|item| check_skill(checker, &item, declared));
    } else {
        require_file(checker, &agent.key("prompt_file"));
    }
}

fn check_connector(checker: &mut Checker, place: &Place, agent: &Node, declared: &Declared) {
    let is_known =
        |slug: &str| slug == "*" || declared.connectors.contains(slug) || builtin::PLATFORM_CONNECTORS.contains(&slug);
    let Some(slug) = place.node.as_str().filter(|slug| !is_known(slug)) else { return };
    let supplied = builtin::PLATFORM_CONNECTORS.iter().find(|supplied| supplied.strip_prefix("kortix_") == Some(slug));
    let mut candidates = declared.connectors.iter().chain(builtin::PLATFORM_CONNECTORS).copied();
    let mut guess =
        checker.guess(place, slug, &mut candidates).or_else(|| Some(checker.offer_instead(place, supplied?)));
    if let Some(guess) = &mut guess {
        // A required connector must be granted too, so both lists change together.
        let mentions = ["connectors", "connectors_required"].into_iter().flat_map(|key| agent.items_of(key)).take(1024);
        let edits = mentions
            .filter(|item| item.as_str() == Some(slug))
            .map(|item| checker.fixer.replace_text(item, &guess.name));
        guess.edits = edits.collect::<Option<Vec<_>>>().filter(|edits| !edits.is_empty()).and_then(disjoint);
    }
    let advice =
        if guess.is_some() { "" } else { " Add it to the top-level `connectors`, with its `slug` and `provider`." };
    let message = format!("The connector `{slug}` is not declared.{advice}");
    checker.unless_imported(UNDECLARED_CONNECTOR, place, message).suggest(guess);
}

fn check_secret(checker: &mut Checker, place: &Place, declared: &Declared) {
    let Some(name) =
        place.node.as_str().filter(|name| !declared.secrets.contains(name) && (*name != "*" || !place.is_item()))
    else {
        return;
    };
    let guess = checker.guess(place, name, &mut declared.secrets.iter().copied());
    let declaration = names::is_identifier(name)
        .then(|| checker.fixer.append_at(checker.root, &["env", "required"], Node::string(name)));
    let advice = if guess.is_some() { "" } else { " List its name under `env.required` or `env.optional`." };
    let message = format!("The secret `{name}` is not declared.{advice}");
    // A likely slip should not be made official.
    let is_safe = guess.is_none() && !declared.shares_secrets;
    let fix = declaration.flatten().map(|edit| Change::new(format!("Declare `{name}`"), is_safe, vec![edit]));
    checker.error(UNDECLARED_SECRET, place, message).suggest(guess).offer(fix);
}

fn check_skill(checker: &mut Checker, place: &Place, declared: &Declared) {
    let Some(name) = place.node.as_str().filter(|name| names::is_file_stem(name) && !declared.skills.contains(name))
    else {
        return;
    };
    if builtin::is_managed_skill(name, Format::V2) {
        checker.disputed(
            place,
            format!("`{name}` is Kortix's own skill, with no folder here. Write `all`, or `\"{name}*\"`."),
        );
    } else if declared.unchecked_skills.contains(name) {
        checker.disputed(place, format!("The skill `{name}` is not in `skills/`. Move it there."));
    } else {
        let managed = builtin::managed_skills(Format::V2).map(|name| name as &str);
        let guess = checker.guess(place, name, &mut declared.skills.iter().copied().chain(managed));
        checker
            .error(
                MISSING_SKILL,
                place,
                format!("There is no skill `{name}`. Create `skills/{name}/SKILL.md`, or remove this."),
            )
            .suggest(guess);
    }
}

fn advise_on_trigger(checker: &mut Checker, trigger: &Place) {
    let (apps, connectors) = (checker.root.get("apps").and_then(Node::as_map), checker.connectors());
    for holder in [*trigger, trigger.key("on"), trigger.key("run"), trigger.key("target")] {
        checker.advise_if_unlisted(&holder.key("app"), "apps", apps);
        checker.advise_if_unlisted(&holder.key("connector"), "connectors", Some(&connectors));
    }
}

fn check_registries(checker: &mut Checker, root: &Place) {
    for tool in root.key("tools").entries() {
        let is_looked_for = |module| match checker.format {
            Format::V2 => !str::starts_with(module, "kortix:"),
            Format::Current => names::is_module_path(module),
            _ => true,
        };
        if tool.node.as_str().is_some_and(is_looked_for) {
            require_file(checker, &tool);
        }
    }
    if !checker.format.is_inline() {
        return;
    }
    root.key("commands").entries().for_each(|command| require_file(checker, &command.key("prompt_file")));
    for extension in root.key("extensions").entries() {
        require_file(checker, &extension.key("opencode"));
        let package = extension.key("pi");
        let source = package.get("source").map_or(package, |source| source.reported_as(&package));
        if source.node.as_str().is_some_and(|source| !source.starts_with("npm:")) {
            require_file(checker, &source);
        }
    }
}

fn require_file(checker: &mut Checker, place: &Place) {
    if let Some(path) = place.node.as_str().filter(|path| !checker.source.files.exists(path)) {
        report_missing(checker, place, path, "").add("Create it, or correct the path.");
    }
}

/// Reports that `path` does not exist, and looks for a file that was meant. `suffix` is the part of the path that is not written.
pub(super) fn report_missing<'c>(checker: &'c mut Checker, place: &Place, path: &str, suffix: &str) -> &'c mut Finding {
    let folder = names::parent_folder(path.strip_suffix(suffix).unwrap_or(path));
    let mut neighbours = checker.source.files.below(folder).take(512).filter_map(|file| file.path.strip_suffix(suffix));
    let nearest = checker.suggester.nearest_within(path.strip_suffix(suffix).unwrap_or(path), 2, &mut neighbours);
    let guess =
        nearest.filter(|_| place.node.span != Span::default()).map(|nearest| checker.offer_instead(place, nearest));
    let finding = checker.error(MISSING_FILE, place, format!("`{path}` does not exist."));
    finding.missing = Some(path.into());
    finding.suggest(guess)
}
