//! Why a project is not migrated.

use remit_manifest::{Behavior, Documents, File, Finding, Format};

pub(super) use crate::edits::Refusal;

/// How many causes a refusal names.
const MOST_NAMED: usize = 20;
/// Each agent is asked about each agent and each skill.
const MOST_PAIRS: usize = 1_000_000;

impl Refusal {
    pub(super) fn because(message: String) -> Self {
        Self { code: "cannot-migrate", message: ["The project cannot be migrated. ", &message].concat() }
    }

    fn unless_empty(lead: &str, causes: Vec<String>) -> Result<(), Self> {
        let named: String = causes.iter().take(MOST_NAMED).map(|cause| ["\n- ", cause].concat()).collect();
        match causes.len().saturating_sub(MOST_NAMED) {
            _ if causes.is_empty() => Ok(()),
            0 => Err(Self::because([lead, &named].concat())),
            more => Err(Self::because(format!("{lead}{named}\n- and {more} more"))),
        }
    }
}

pub(super) fn require_loaded(files: &mut dyn Iterator<Item = &File>) -> Result<(), Refusal> {
    let unloaded = files.filter(|file| file.text().is_none()).map(|file| format!("`{}`", file.path));
    Refusal::unless_empty("These files are not loaded:", unloaded.collect())
        .map_err(|refusal| Refusal { code: "not-loaded", ..refusal })
}

/// Refuses a project whose meaning is not clear.
pub(super) fn require_clear(documents: &Documents) -> Result<(), Refusal> {
    let files = documents.files();
    let agent_files = documents.agents().iter().filter(|agent| !agent.format.is_inline());
    let agent_files = agent_files.filter_map(|agent| files.find(agent.file.as_ref()?));
    require_loaded(&mut documents.manifest_files().chain(agent_files).chain(documents.opencode_config()))?;

    let agents = documents.agents().len();
    if agents.saturating_mul(agents + documents.skills().len()) > MOST_PAIRS {
        let limit = "Its agents times its agents and skills come to more than 1 million, the most that Remit migrates.";
        return Err(Refusal::because(limit.into()));
    }

    // Today's Kortix drops version 1's Apps, takes the old spellings of a sandbox, and lets a trigger name `default`.
    let is_settled = |error: &Finding| {
        (documents.format() == Format::V1 && error.is_within("apps"))
            || ["sandbox", "sandboxes"].contains(&&*error.path)
            || (error.is_within("triggers")
                && documents.fixer().text(error.span).is_some_and(|text| error.span.of(text) == "default"))
    };
    let at = |span, message: &str| {
        let place = documents.locate(span);
        format!("`{}:{}`: {message}", place.file, place.range.start.line)
    };
    let mut causes: Vec<String> =
        documents.errors().filter(|error| !is_settled(error)).map(|error| at(error.span, &error.message)).collect();
    let broken_frontmatter = documents.agents().iter().filter_map(|agent| match &agent.behavior {
        Behavior::Dropped(error) | Behavior::TooLarge(error) => Some(error),
        _ => None,
    });
    let broken_settings = documents.opencode_config().and_then(|file| file.tree()?.error.as_ref());
    causes.extend(broken_frontmatter.chain(broken_settings).map(|error| at(error.span, &error.message)));
    Refusal::unless_empty("Its meaning is unclear until these are mended:", causes)
}

/// Refuses a result that has errors.
pub(super) fn require_valid(documents: &Documents) -> Result<(), Refusal> {
    let causes = documents.errors().map(|error| format!("`{}`: {}", error.path, error.message));
    Refusal::unless_empty("The current format refuses these, so change them first:", causes.collect())
}
