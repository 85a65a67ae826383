use remit_model::{Catalog, Permission};
use remit_policy::authority::{self, AppAccess, Caller, Granted, ModelSettings, PushTarget, Standing};

use super::*;

#[test]
fn the_first_step_that_applies_decides() {
    let custom = |names: &[&str]| Ceiling::custom(&strings(names)).unwrap();
    let default = Ceiling::Default;
    let cases = [
        ("all", default, "project.create", "token_out_of_scope"),
        ("all", default, "billing.read", "token_out_of_scope"),
        ("[project.credentials.issue]", Ceiling::Manager, "project.credentials.issue", "agent_human_only_action"),
        ("none", custom(&[]), "project.read", "allow"),
        ("none", default, "project.write", "allow"),
        ("none", Ceiling::Member, "project.write", "agent_ceiling_insufficient"),
        ("none", Ceiling::Member, "project.secret.read", "agent_scope_insufficient"),
        ("[project.secret.read]", Ceiling::Member, "project.secret.read", "agent_ceiling_insufficient"),
        ("[project.secret.write]", default, "project.secret.read", "agent_scope_insufficient"),
        ("' ALL '", default, "project.delete", "allow"),
        ("[all]", default, "project.delete", "agent_scope_insufficient"),
        ("[nonsense, '*']", default, "project.delete", "allow"),
        ("['project.*']", default, "project.delete", "agent_scope_insufficient"),
        ("project.delete", default, "project.delete", "agent_scope_insufficient"),
        ("[project.customize.write]", default, "project.agent.write", "allow"),
        ("[project.gitops.merge]", default, "project.cr.merge", "allow"),
        ("[project.model.read]", default, "project.customize.write", "agent_scope_insufficient"),
        ("[channel.send]", default, "channel.send", "agent_scope_insufficient"),
        ("[workspace.secret.read]", default, "project.secret.read", "agent_scope_insufficient"),
        ("all", default, "project.artifact.read", "agent_ceiling_insufficient"),
        ("all", Ceiling::Unknown, "project.secret.read", "allow?"),
        ("none", Ceiling::Unknown, "project.secret.read", "agent_scope_insufficient"),
        ("none", Ceiling::Unknown, "project.read", "allow"),
    ];
    for (grant, ceiling, action, expected) in cases {
        let project = one_agent(2, &format!("kortix_permissions: {grant}"));
        let verdict = Authority::new(&project, "a", ceiling).can(action).unwrap();
        assert_eq!(outcome(&verdict), expected, "{grant} under {ceiling:?}: {action}");
    }
}

#[test]
fn the_format_decides_the_catalog_and_the_repository_switch() {
    let cases = [
        (1, "kortix_cli: [project.gitops.push]", "project.gitops.push", "allow"),
        (2, "kortix_permissions: all, workspace: runtime", "project.file.read", "refuse"),
        (2, "repository_access: false", "project.gitops.merge", "refuse"),
        (2, "kortix_permissions: all, workspace: runtime", "project.gitops.ref.any", "allow"),
        (3, "kortix_permissions: all", "project.gitops.push", "refuse?"),
        (3, "kortix_permissions: all, workspace: {project_repository: true}", "project.gitops.push", "allow"),
        (0, "kortix_permissions: '*'", "project.delete", "agent_human_only_action"),
        (0, "kortix_permissions: '*'", "workspace.member.invite", "allow"),
        (0, "kortix_permissions: [session.list]", "project.session.list", "allow"),
        (0, "kortix_permissions: [workspace.secret.read]", "project.secret.read", "allow"),
        (0, "kortix_permissions: [workspace.gitops.push]", "project.gitops.push", "refuse?"),
        (0, "workspace: branch", "project.gitops.read", "allow?"),
        (0, "tools: '*'", "project.gitops.read", "agent_scope_insufficient"),
    ];
    for (version, entry, action, expected) in cases {
        assert_eq!(outcome(&agent(&one_agent(version, entry)).can(action).unwrap()), expected, "{entry}: {action}");
    }
    let project = one_agent(0, "kortix_permissions: '*'");
    for (role, expected) in [(Role::Manager, "allow"), (Role::Member, "refuse?")] {
        let starter = person("p", Some(role), &[]);
        assert_eq!(outcome(&agent(&project).started_by(&starter).can("project.gitops.read").unwrap()), expected);
    }
    assert_eq!(
        outcome(&Authority::new(&project, "a", Ceiling::Manager).can("project.artifact.read").unwrap()),
        "allow?"
    );
    assert_eq!(agent(&project).access().effective.len(), 78);
}

#[test]
fn access_lists_exactly_what_can_allows() {
    let mut random = fastrand::Rng::with_seed(5);
    let some = |random: &mut fastrand::Rng| -> Vec<&str> {
        Permission::all().map(Permission::name).filter(|_| random.bool()).collect()
    };
    for round in 0..40 {
        let version = [1, 2, 3, 0][round % 4];
        let project = one_agent(version, &format!("kortix_permissions: {:?}", some(&mut random)));
        let ceilings = [Ceiling::Default, Ceiling::Member, Ceiling::custom(&strings(&some(&mut random))).unwrap()];
        let authority = Authority::new(&project, "a", ceilings[round % 3]);
        let access = authority.access();
        for name in Permission::all().map(Permission::name) {
            let is_listed = access.effective.contains(&name) && !access.blocked.contains(&name);
            assert_eq!(authority.can(name).unwrap().allowed, is_listed, "{name} in round {round}");
        }
    }
}

#[test]
fn an_agent_that_does_not_load_has_the_empty_grant() {
    let cases = [
        (1, "enabled: 'off'", Standing::Stopped),
        (1, "connectors: mail", Standing::Stopped),
        (2, "enabled: 'off'", Standing::Governed),
        (2, "enabled: false", Standing::Stopped),
        (2, "file: ../a.md", Standing::Stopped),
        (2, "workspace: {repos: []}", Standing::Stopped),
        (3, "workspace: {repos: []}", Standing::Governed),
        (2, "connectors_required: [mail]", Standing::Stopped),
        (2, "kortix_cli: '*'", Standing::Stopped),
        (2, "kortix_cli: ALL", Standing::Governed),
        (0, "made_up: 1", Standing::Governed),
        (0, "file: a.md", Standing::Stopped),
        (0, "steps: 0", Standing::Stopped),
        (0, "workspace: {made_up: 1}", Standing::Stopped),
        (0, "prompt_file: missing.md", Standing::Stopped),
        (0, "secrets: [UNDECLARED]", Standing::Governed),
    ];
    for (version, entry, standing) in cases {
        let project = one_agent(version, &format!("kortix_permissions: all, {entry}"));
        let access = agent(&project).access();
        assert_eq!(
            (access.standing, access.effective.len() == 2),
            (standing, standing == Standing::Stopped),
            "{entry}"
        );
    }
}

#[test]
fn the_current_format_applies_what_it_can_of_a_manifest_with_errors() {
    let cases = [
        ("made.up: 1", Standing::Governed),
        ("runtime: other", Standing::Governed),
        ("apps: {x: {type: other}}", Standing::Governed),
        ("triggers: [{slug: x}]", Standing::Governed),
        ("opencode: {}", Standing::Stopped),
        ("env: []", Standing::Stopped),
        ("policy: {default_mode: other}", Standing::Stopped),
        ("connectors: {}", Standing::Stopped),
    ];
    for (section, standing) in cases {
        assert_eq!(agent(&project(&format!("agents: {{a: {{}}}}\n{section}\n"))).standing, standing, "{section}");
    }
}

#[test]
fn a_permission_that_cannot_be_used_has_its_reason() {
    use remit_policy::authority::UnusableReason::{AboveCeiling, HumanOnly, NoRepository, NotDeclared};
    let reason = |project: &remit_model::Project, ceiling, name: &str| {
        let unusable = Authority::new(project, "a", ceiling).access().unusable;
        unusable.into_iter().find(|unusable| unusable.permission == name).map(|unusable| unusable.reason)
    };
    let all = &one_agent(2, "kortix_permissions: all, workspace: {project_repository: false}");
    assert_eq!(reason(all, Ceiling::Default, "project.credentials.issue"), Some(HumanOnly));
    assert_eq!(reason(all, Ceiling::Default, "project.gitops.push"), Some(NoRepository));
    assert_eq!(reason(all, Ceiling::Member, "project.gitops.push"), Some(AboveCeiling));
    assert_eq!(reason(all, Ceiling::Default, "project.session.start"), None);
    assert_eq!(reason(&one_agent(2, ""), Ceiling::Member, "project.gitops.push"), None);
    assert_eq!(reason(&project("kortix_version: 1"), Ceiling::Default, "project.gitops.ref.any"), Some(NotDeclared));
}

#[test]
fn what_cannot_be_read_is_uncertain() {
    let fixtures = [
        "agents: [\n",
        "=== kortix.yaml (not loaded)\n",
        "=== README.md\n",
        "imports: [more.yaml]\n",
        "imports: [more.yaml]\n=== more.yaml (not loaded)\n",
        "agents: {renamed: {}}\n",
    ];
    for fixture in fixtures {
        let project = project(fixture);
        let authority = agent(&project);
        let session = Caller::Session { agent: &authority, behind: None };
        let verdicts = [
            authority.can("project.secret.read").unwrap(),
            authority.receives_secret("KEY", Some(false)),
            authority.opens_app("site", Some(AppAccess::Project)),
            session.may_push(PushTarget::Other, false),
        ];
        assert!(verdicts.iter().all(|verdict| !verdict.allowed && outcome(verdict).ends_with('?')), "{fixture}");
        assert!(!authority.access().sure.certain, "{fixture}");
        assert_eq!(authority.require_known().is_err(), fixture.contains("renamed"));
    }
}

#[test]
fn a_name_that_is_no_permission_is_an_invalid_query() {
    let refusal = agent(&one_agent(2, "")).can("project.sesion.read").unwrap_err();
    assert!(refusal.code == "unknown-permission" && refusal.message.contains("`project.session.read`"));
    assert!(Ceiling::named("editor").is_err() && Ceiling::custom(&strings(&["1"])).is_err());
    assert!(person("p", None, &["nonsense"]).can("project.read").is_err());
}

#[test]
fn a_verdict_names_its_text_and_has_kortixs_body() {
    let project = one_agent(2, "kortix_permissions: [project.session.read, project.cr.open]");
    let source = |action| text_at(&project, agent(&project).can(action).unwrap().source.as_ref());
    assert_eq!(source("project.gitops.push"), Some("project.cr.open"));
    assert_eq!(source("project.delete"), Some("[project.session.read, project.cr.open]"));
    let verdict = agent(&project).can("project.delete").unwrap();
    let expected = serde_json::json!({
        "error": true, "message": verdict.message, "status": 403, "code": "agent_scope_insufficient",
        "action": "project.delete",
    });
    assert_eq!(serde_json::to_value(verdict.body()).unwrap(), expected);
    let verdict = agent(&one_agent(3, "")).can("project.file.read").unwrap();
    let body = serde_json::to_value(verdict.body()).unwrap();
    assert!(body.get("code").is_none() && body.get("action").is_none() && body["status"] == 403);
}

#[test]
fn an_allowed_action_names_what_may_still_stop_it() {
    let project = project("agents: {a: {kortix_permissions: '*'}}\npolicies: [{match: 'Kortix.*', action: block}]\n");
    let ceiling = Ceiling::custom(&strings(&["project.trigger.create"])).unwrap();
    let verdict = Authority::new(&project, "a", ceiling).can("project.trigger.create").unwrap();
    let notes = verdict.sure.notes.concat();
    assert!(verdict.allowed && notes.contains("`project.write`") && notes.contains("`kortix.`"), "{notes}");
}

#[test]
fn access_holds_every_grant() {
    let project = one_agent(3, "connectors: [b, a, b], secrets: all, tools: {exclude: [bash]}, policy_sets: {b: ro}");
    let access = serde_json::to_value(agent(&project).access()).unwrap();
    let keys = ["declared", "connectors", "secrets", "apps", "tools", "skills", "policySets", "repositoryAccess"];
    let expected = r#"[[],["b","a"],"all",[],{"exclude":["bash"]},[],[{"connector":"b","set":"ro"}],false]"#;
    assert_eq!(serde_json::to_string(&keys.map(|key| &access[key])).unwrap(), expected);
    assert_eq!(agent(&one_agent(2, "")).access().skills, None);
    assert_eq!(agent(&one_agent(1, "")).access().secrets, Granted::All);
    assert_eq!(
        agent(&one_agent(2, "tools: {'*': false, read: true}")).access().tools,
        Granted::Only(strings(&["read"]))
    );
    assert_eq!(
        agent(&one_agent(0, "run: job, workspace: {setup: [a, {run: b}]}")).access().shell_commands,
        ["a", "b", "job"]
    );
    assert_eq!([Catalog::PROJECT, Catalog::WORKSPACE].map(|catalog| authority::permissions(catalog).len()), [49, 85]);
}

#[test]
fn people_are_judged_by_their_roles() {
    let cases = [
        (Some(Role::Manager), &[][..], "project.credentials.issue", "allow"),
        (Some(Role::Member), &[], "project.session.start", "allow"),
        (Some(Role::Member), &[], "project.write", "project_role_insufficient"),
        (Some(Role::Member), &["project.write"], "project.write", "allow"),
        (None, &["project.read"], "project.write", "no_project_membership"),
        (Some(Role::Member), &[], "project.artifact.read", "project_role_insufficient?"),
    ];
    for (role, custom, action, expected) in cases {
        assert_eq!(outcome(&person("p", role, custom).can(action).unwrap()), expected, "{role:?} {action}");
    }
}

#[test]
fn ungoverned_sessions_and_my_kortix_act_as_their_starter() {
    let (manager, member) = (person("m", Some(Role::Manager), &[]), person("p", Some(Role::Member), &[]));
    let (old, built_in) = (project("kortix_version: 1\n"), project("builtin_agents: {my_kortix: true}\n"));
    let cases = [
        (&old, "any", Some(&manager), "project.delete", "allow"),
        (&old, "any", None, "project.delete", "allow?"),
        (&old, "any", Some(&member), "project.delete", "project_role_insufficient"),
        (&old, "any", Some(&manager), "project.gitops.ref.any", "refuse"),
        (&old, "any", Some(&manager), "project.credentials.issue", "agent_human_only_action"),
        (&built_in, "mykortix", Some(&manager), "project.gitops.ref.any", "allow"),
        (&built_in, "meta", Some(&manager), "project.delete", "agent_human_only_action"),
        (&built_in, "mykortix", Some(&member), "project.secret.read", "project_role_insufficient"),
    ];
    for (project, name, starter, action, expected) in cases {
        let authority = Authority::new(project, name, Ceiling::Member);
        let authority = starter.map_or(authority.clone(), |starter| authority.started_by(starter));
        assert_eq!(outcome(&authority.can(action).unwrap()), expected, "{name} {action}");
    }
}

#[test]
fn secrets_and_apps_follow_their_grants() {
    let secrets = [
        ("[api_key]", Some(true), "allow"),
        ("['API_*']", None, "refuse"),
        ("all", Some(false), "allow"),
        ("all", Some(true), "refuse"),
        ("all", None, "allow?"),
    ];
    for (grant, is_enforced, expected) in secrets {
        let project = one_agent(2, &format!("secrets: {grant}"));
        assert_eq!(outcome(&agent(&project).receives_secret("API_KEY", is_enforced)), expected, "{grant}");
    }
    let apps = [
        ("", Some(AppAccess::Public), "allow"),
        ("apps: all", Some(AppAccess::Restricted), "app_auth_required"),
        ("kortix_permissions: [project.app.read]", Some(AppAccess::Project), "allow"),
        ("kortix_permissions: [project.app.read]", Some(AppAccess::Private), "app_auth_required"),
        ("kortix_permissions: all, apps: [Site]", Some(AppAccess::Private), "allow"),
        ("kortix_permissions: all, apps: [site]", None, "allow?"),
        ("kortix_permissions: all, apps: all", Some(AppAccess::Password), "app_auth_required"),
    ];
    for (entry, access, expected) in apps {
        let verdict = agent(&one_agent(2, entry)).opens_app("site", access);
        assert_eq!(
            (outcome(&verdict).as_str(), verdict.status),
            (expected, (!verdict.allowed).then_some(401)),
            "{entry}"
        );
    }
}

#[test]
fn the_first_model_that_is_set_runs() {
    let cases = [
        (r#"{"session": "s", "pin": "p"}"#, "session", Some("s")),
        (r#"{"session": "s", "pin": "p", "unusable": ["s"]}"#, "pin", Some("p")),
        (r#"{"pin": "p", "project": "j", "unusable": ["p"]}"#, "fallback", None),
        (r#"{"account": "c", "platform": "k"}"#, "account", Some("c")),
        ("{}", "platform", None),
    ];
    let project = one_agent(3, "model: declared");
    for (settings, origin, model) in cases {
        let choice = agent(&project).model(&serde_json::from_str::<ModelSettings>(settings).unwrap());
        assert_eq!((choice.origin, choice.model.as_deref(), choice.sure.certain), (origin, model, model.is_some()));
        assert_eq!(choice.declared.as_deref(), Some("declared"));
    }
}

#[test]
fn pushes() {
    use PushTarget::{Default, Other, Own};
    let everything = "kortix_permissions: all, connectors: all, secrets: all";
    let cases = [
        ("", Own, false, "allow?"),
        ("kortix_permissions: [project.gitops.push]", Own, false, "allow"),
        ("kortix_permissions: all, workspace: runtime", Own, false, "refuse"),
        ("kortix_permissions: [project.gitops.push]", Own, true, "refuse"),
        ("kortix_permissions: [project.gitops.push]", Other, false, "refuse"),
        ("kortix_permissions: [project.gitops.push, project.gitops.ref.any]", Other, false, "allow"),
        ("kortix_permissions: [project.gitops.push, project.gitops.ref.any]", Other, true, "refuse"),
        (everything, Default, false, "refuse"),
        (&format!("{everything}, apps: all"), Default, false, "allow"),
        (&format!("{everything}, apps: all"), Default, true, "refuse"),
        (&format!("{everything}, apps: all, policy_sets: {{mail: ro}}"), Default, false, "refuse"),
    ];
    for (entry, target, deletes, expected) in cases {
        let project = one_agent(2, entry);
        let verdict = Caller::Session { agent: &agent(&project), behind: None }.may_push(target, deletes);
        assert_eq!(outcome(&verdict), expected, "{entry} {target:?} {deletes}");
    }
    let (manager, pusher) =
        (person("m", Some(Role::Manager), &[]), person("p", Some(Role::Member), &["project.gitops.push"]));
    assert!(!Caller::Person(&person("p", Some(Role::Member), &[])).may_push(Other, false).allowed);
    assert!(Caller::Person(&pusher).may_push(Default, false).allowed);
    assert!(!Caller::Person(&pusher).may_push(Other, true).allowed);
    let old = project("kortix_version: 1\n");
    let session = Caller::Session { agent: &agent(&old).started_by(&manager), behind: None };
    assert_eq!([Own, Other].map(|target| session.may_push(target, false).allowed), [true, false]);
}

#[test]
fn the_inventory_lists_what_is_declared_and_supplied() {
    let project = project(
        "builtin_agents: {my_kortix: true}\nenv: {required: [A], optional: [B, A]}\n\
         agents: {a: {mode: primary, model: m}, b: {enabled: false}, c: {run: job}}\n",
    );
    let agents = authority::agents(&project);
    let facts: Vec<_> =
        agents.iter().map(|it| (&*it.name, it.is_default, it.stopped.is_some(), it.is_program)).collect();
    let expected = [
        ("a", false, false, false),
        ("b", false, true, false),
        ("c", false, false, true),
        ("mykortix", true, false, false),
    ];
    assert_eq!(facts, expected);
    let resources = authority::resources(&project);
    let names = |list: &[authority::Resource]| list.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!((names(&resources.secrets), names(&resources.subagents)), (strings(&["A", "B"]), strings(&["c"])));
    assert!(resources.connectors.iter().any(|connector| connector.name == "kortix_slack" && connector.built_in));
}
