//! The names in `kortix_permissions`.

use super::grants;
use crate::{
    Change, Code, Format, Grant, Severity,
    catalog::{self, Class, Permission},
    checker::{Checker, Place, shape::Shape},
    codes::{CONFLICTING_KEYS, OLD_SPELLING, RETIRED_NAME},
    respell::{RENAMED_PERMISSION, has_both_keys, respell_permission},
};

/// No agent can be given this name in this format. Case counts, and only a whole `*` is a wildcard.
const UNKNOWN_PERMISSION: Code = Code("unknown-permission");
/// No agent ever holds this permission, whatever its list says.
const HUMAN_ONLY_PERMISSION: Code = Code("human-only-permission");

pub(super) const GRANT: Shape = Shape::Then(&grants::GRANT, check_names);
pub(super) const OLD_GRANT: Shape = Shape::Custom(&grants::GRANT, check_old_key);

fn check_names(checker: &mut Checker, grant: &Place) {
    let (format, fixer) = (checker.format, checker.fixer);
    for place in grant.items() {
        let Some(name) = place.node.non_blank() else { continue };
        let class = catalog::classify(name, format);
        // Today's Kortix disables an agent of version 1 that has such a name.
        let stops_agent = format == Format::V1 && matches!(class, Class::Removed);
        let (severity, code, problem) = match class {
            Class::Known(permission) | Class::Later(Some(permission)) if permission.is_human_only(format) => {
                let severity = if format == Format::Current { Severity::Warning } else { Severity::Risk };
                (severity, HUMAN_ONLY_PERMISSION, "is for people only, and no agent ever holds it")
            }
            Class::Everything | Class::Known(_) | Class::Later(_) => continue,
            Class::Retired => (Severity::Warning, RETIRED_NAME, "is retired, and grants nothing"),
            Class::Removed => {
                let severity = if format == Format::V1 { Severity::Warning } else { Severity::Error };
                (severity, RETIRED_NAME, "is no longer a permission, and grants nothing")
            }
            Class::Account(_) => (
                Severity::Error,
                UNKNOWN_PERMISSION,
                "concerns the whole account, and in this version no agent may hold it",
            ),
            Class::Renamed(names) => {
                let (message, fix) = respell_permission(checker.fixer, grant.node, place.node, names);
                checker
                    .warning(RENAMED_PERMISSION, &place, message)
                    .offer(fix.filter(|_| !has_both_keys(fixer, grant.holder())));
                continue;
            }
            Class::Unknown => {
                report_unknown(checker, &place, name);
                continue;
            }
        };
        // In the current format an error disables the agent too, so mending one changes its access.
        let stops_agent = stops_agent || (format == Format::Current && severity == Severity::Error);
        let is_safe = !stops_agent && code != UNKNOWN_PERMISSION;
        let fix = checker
            .fixer
            .remove_item(grant.node, place.node.span)
            .map(|edit| Change::new("Remove it", is_safe, vec![edit]));
        let fix = fix.filter(|_| !has_both_keys(fixer, grant.holder()));
        checker.report(severity, code, &place, format!("`{name}` {problem}. Remove it.")).offer(fix);
    }
}

fn report_unknown(checker: &mut Checker, place: &Place, name: &str) {
    let format = checker.format;
    let (prefix, rest) = name
        .split_once('.')
        .filter(|(prefix, _)| *prefix == "workspace" && format == Format::Current)
        .unwrap_or(("project", name));
    let rest = rest.strip_prefix("project.").unwrap_or(rest);
    // Comparing without the shared prefix keeps `project.x` from passing for a slip of every short name.
    let short = |permission: Permission| permission.name().strip_prefix("project.").unwrap_or(permission.name());
    let grantable = || Permission::catalog(format).filter(|permission| !permission.is_human_only(format));
    let nearest = grantable().find(|permission| short(*permission) == rest).or_else(|| {
        let near = checker.suggester.nearest(rest, grantable().map(short));
        let near = near.or_else(|| checker.suggester.nearest_within(name, 2, &mut grantable().map(Permission::name)));
        grantable().find(|permission| near == Some(short(*permission)) || near == Some(permission.name()))
    });
    let meant = nearest
        .map(|permission| if prefix == "workspace" { permission.workspace_name() } else { permission.name().into() });
    let guess = meant.filter(|_| !name.contains('*')).map(|meant| checker.offer_instead(place, &meant));
    let advice = match name {
        _ if guess.is_some() => "",
        _ if name.contains('*') => "Only a whole `*` is a wildcard, so list each permission.",
        "all" | "none" => "Write it without the brackets.",
        _ => "`remit validate --scopes` lists them.",
    };
    checker
        .error(UNKNOWN_PERMISSION, place, format!("`{name}` is not a Kortix permission."))
        .suggest(guess)
        .add(advice);
}

fn check_old_key(checker: &mut Checker, place: &Place) {
    checker.check(place, &GRANT);
    let agent = place.holder();
    let edit = match agent.get_set("kortix_permissions") {
        Some(new) if !Grant::are_spelled_alike(place.node, new) => {
            let message = "`kortix_cli` differs from `kortix_permissions`, which replaces it, so the agent does not load. Remove it.";
            checker.error(CONFLICTING_KEYS, &place.on_key(), message.into()).see(new.span, "The other list.");
            return;
        }
        Some(_) => place.removal(checker.fixer),
        None => checker.fixer.rename(agent, "kortix_cli", "kortix_permissions"),
    };
    let message = "`kortix_cli` is an old key. Use `kortix_permissions`.".into();
    let finding = match checker.format {
        Format::V3 => checker.disputed(&place.on_key(), message),
        _ => checker.warning(OLD_SPELLING, &place.on_key(), message),
    };
    finding.safe_fix("Use `kortix_permissions`", edit);
}
