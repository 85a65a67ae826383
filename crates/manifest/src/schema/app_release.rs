//! How an App that is not static is run: its processes, services, mounts, machines and deployment.
//!
//! Here null means the default, unknown keys are ignored, and a number in quotes is not a number.

use remit_syntax::{Node, ecma};

use super::values::{MAP, URL_PATH};
use crate::{
    checker::{
        Checker, Place,
        shape::{Compare, Key, Object, Others, Shape, described, key},
    },
    codes::{CONFLICTING_KEYS, DUPLICATE_NAME, INVALID_NAME, INVALID_VALUE},
    names,
    suggest::Names,
};

pub(super) const PORT_RULE: &str = "a port from 1 to 65535, other than 7331 and 8080, which Kortix uses";
const SYSTEM_FOLDERS: &[&str] =
    &["bin", "boot", "dev", "etc", "lib", "lib64", "proc", "root", "run", "sbin", "sys", "usr", "var", "kortix"];
const STRATEGIES: Shape = Shape::Choice(&["rolling", "immediate", "bluegreen", "canary"], Compare::Exact);

pub(super) const KEYS: [Key; 6] = [
    key("processes", described(&MAP), "Process groups: each name, and its command."),
    key("http_service", described(&Shape::Object(&SERVICE)), "Its main service."),
    key("services", described(&Shape::List(&Shape::Object(&SERVICE))), "Further services."),
    key("mounts", described(&Shape::List(&Shape::Object(&MOUNT))), "Volumes that outlive a deployment."),
    key(
        "vm",
        described(&Shape::OrMap(&Shape::List(&Shape::Object(&MACHINE)), &Shape::Object(&MACHINE))),
        "Machine sizes.",
    ),
    key("deploy", described(&Shape::Object(&DEPLOY)), "How a new version goes live."),
];

const fn object(noun: &'static str, keys: &'static [&'static [Key]]) -> Object {
    Object { noun, keys, others: Others::Ignored }
}

const GROUPS: Key = key("processes", Shape::Any, "The process groups that it applies to.");

const SERVICE: Object = object(
    "a service",
    &[&[
        key("name", Shape::Any, "The service's name."),
        key("internal_port", Shape::Any, "The port that it listens on."),
        key("protocol", Shape::Choice(&["http"], Compare::Exact), "Only `http` is supported.").nullable(),
        key(
            "min_machines_running",
            Shape::Rule("a whole number from 0 to 100", |node| is_within(node, 0, 100)),
            "Machines that never stop.",
        )
        .nullable(),
        key("checks", Shape::List(&Shape::Then(&MAP, check_health)), "Health checks.").nullable(),
        key("access", Shape::Any, "Who may reach it."),
        key("auto_stop_machines", Shape::Any, "Stops idle machines."),
        key("auto_start_machines", Shape::Any, "Starts a machine for a request."),
        GROUPS,
    ]],
);

const MOUNT: Object = object(
    "a mount",
    &[&[
        key(
            "source",
            Shape::Rule("1 to 30 lower-case letters, digits and `_`", |node| {
                node.as_str().is_some_and(|name| names::is_lower_name(name, |_| true, "_", 30))
            }),
            "The volume's name.",
        )
        .required(),
        key(
            "destination",
            Shape::Rule("an absolute path with no `/` at its end, outside the system's folders", is_destination),
            "Where it is mounted.",
        )
        .required(),
        key(
            "initial_size_gb",
            Shape::Rule("a whole number from 1 to 100", |node| is_within(node, 1, 100)),
            "Its size, in GiB.",
        )
        .nullable(),
        key(
            "snapshot_retention_days",
            Shape::Rule("a whole number from 1 to 60", |node| is_within(node, 1, 60)),
            "How long snapshots are kept.",
        )
        .nullable(),
        GROUPS,
    ]],
);

const MACHINE: Object = object(
    "a machine",
    &[&[
        key("cpu", Shape::Rule("a whole number from 1 to 32", |node| is_within(node, 1, 32)), "Processor cores.")
            .nullable(),
        key(
            "memory_gb",
            Shape::Rule("a whole number from 1 to 128", |node| is_within(node, 1, 128)),
            "Memory, in GiB.",
        )
        .nullable(),
        key("disk_gb", Shape::Rule("a whole number from 1 to 500", |node| is_within(node, 1, 500)), "Disk, in GiB.")
            .nullable(),
        GROUPS,
    ]],
);

const DEPLOY: Object = object(
    "`deploy`",
    &[&[
        key("strategy", Shape::Custom(&STRATEGIES, check_strategy), "How machines are replaced.").nullable(),
        key(
            "release_command",
            Shape::Rule("text of at most 2000 characters", |node| {
                node.trimmed().is_some_and(|text| ecma::length(text) <= 2000)
            }),
            "Runs once before a version goes live.",
        )
        .nullable(),
    ]],
);

pub(super) fn is_port(number: f64) -> bool {
    number.fract() == 0.0 && (1.0..=65_535.0).contains(&number) && ![7331.0, 8080.0].contains(&number)
}

fn is_within(node: &Node, least: u32, most: u32) -> bool {
    node.as_integer().is_some_and(|number| (f64::from(least)..=f64::from(most)).contains(&number))
}

fn is_destination(node: &Node) -> bool {
    let below_root = node.as_str().filter(|path| !path.ends_with('/')).and_then(|path| path.strip_prefix('/'));
    below_root.and_then(|path| path.split('/').next()).is_some_and(|first| !SYSTEM_FOLDERS.contains(&first))
}

fn is_list_of_maps(node: &Node) -> bool {
    node.as_list().is_some_and(|items| items.iter().all(Node::is_map))
}

pub(super) fn check(checker: &mut Checker, app: &Place) {
    const MAPS: Shape = Shape::Rule("a list of maps", is_list_of_maps);
    let shapes = [
        (
            "processes",
            Shape::Rule("a map from names to commands", |node| {
                node.is_map() && node.entries().iter().all(|group| group.value.as_str().is_some())
            }),
        ),
        ("http_service", MAP),
        ("deploy", MAP),
        ("services", MAPS),
        ("mounts", MAPS),
        ("vm", Shape::Rule("a map, or a list of maps", |node| node.is_map() || is_list_of_maps(node))),
    ];
    let before = checker.findings.len();
    for (key, shape) in shapes {
        checker.check_if_present(app, key, &shape);
    }
    if checker.findings.len() > before {
        return;
    }
    let processes = app.key("processes");
    for group in processes
        .entries()
        .filter(|group| !names::is_lower_name(group.name(), |first| first.is_ascii_lowercase(), "_-", 32))
    {
        let message =
            "A process group's name is up to 32 lower-case letters, digits, `-` and `_`, starting with a letter.";
        checker.error(INVALID_NAME, &group.on_key(), message.into());
    }
    let mut groups: Names = processes.node.entries().iter().map(|group| &*group.key).collect();
    if groups.is_empty() {
        groups.insert("app");
    }
    check_services(checker, app, &groups);
    check_mounts(checker, &app.key("mounts"), &groups);
    check_machines(checker, app, &groups);
    checker.check_if_present(app, "deploy", &Shape::Object(&DEPLOY));
}

fn check_groups(checker: &mut Checker, holder: &Place, groups: &Names) {
    let list = holder.key("processes");
    let are_known = list
        .node
        .as_list()
        .is_some_and(|items| items.iter().all(|item| item.as_str().is_some_and(|name| groups.contains(name))));
    if !list.node.is_null() && !are_known {
        checker.invalid(&list, "a list of the App's process groups, which is `[app]` if it has no `processes`");
    }
}

fn check_services(checker: &mut Checker, app: &Place, groups: &Names) {
    let (main, listed, own_port) = (app.key("http_service"), app.key("services"), app.get("port"));
    let mut ports: Vec<f64> = Vec::new();
    let mut check = |checker: &mut Checker, service: &Place, port: &Place| {
        let number = port.node.as_number().filter(|port| is_port(*port));
        match number.map(|number| (number, ports.binary_search_by(|other| other.total_cmp(&number)))) {
            Some((_, Ok(_))) => {
                _ = checker.error(DUPLICATE_NAME, port, "Another service already uses this port.".into())
            }
            Some((number, Err(at))) => ports.insert(at, number),
            None => _ = checker.invalid(port, PORT_RULE),
        }
        if service.node.is_map() {
            checker.check(service, &Shape::Object(&SERVICE));
            check_groups(checker, service, groups);
        }
    };
    let mut services = listed.items().peekable();
    let has_own_port = main.node.get_set("internal_port").is_some();
    let promoted = services.next_if(|first| {
        !has_own_port && own_port.is_none() && first.node.get("name").and_then(Node::as_str) == Some("http")
    });
    let main = promoted.as_ref().map_or(main, |first| first.reported_as(&main));
    if has_own_port || promoted.is_some() || own_port.is_some() {
        let port = main.key("internal_port");
        check(checker, &main, &own_port.filter(|_| !has_own_port).map_or(port, |own| own.reported_as(&port)));
        let readiness = app.key("readiness_path");
        if main.node.items_of("checks").is_empty()
            && readiness.node.as_str().is_some_and(|path| !path.is_empty() && !path.starts_with('/'))
        {
            let checks = main.key("checks");
            checker.check(&readiness.reported_as(&checks.numbered(0, &checks).key("path")), &URL_PATH);
        }
    }
    let mut seen = Names::new();
    for (at, service) in services.enumerate() {
        let service = service.numbered(at, &listed);
        let is_name =
            |name: &&str| *name != "http" && names::is_lower_name(name, |first| first.is_ascii_lowercase(), "-", 31);
        if service.node.get("name").and_then(Node::as_str).filter(is_name).is_none_or(|name| !seen.insert(name)) {
            checker.invalid(
                &service.key("name"),
                "a name of its own: up to 31 lower-case letters, digits and `-`, and not `http`",
            );
        }
        check(checker, &service, &service.key("internal_port"));
    }
}

fn check_health(checker: &mut Checker, health: &Place) {
    let path = health.key("path");
    let has_path = !path.node.is_null() && path.node.as_str() != Some("");
    if health.node.get_set("type").map_or(has_path, |kind| kind.as_str() == Some("http")) && !path.node.is_null() {
        checker.check(&path, &URL_PATH);
    }
    checker.check_if_present(health, "port", &Shape::Rule("a port from 1 to 65535", |node| is_within(node, 1, 65_535)));
    for (key, least, most) in [("interval_s", 1, 3600), ("timeout_s", 1, 600), ("grace_period_s", 0, 3600)] {
        if let Some(place) =
            health.get(key).filter(|place| !place.node.is_null() && !is_within(place.node, least, most))
        {
            checker.error(
                INVALID_VALUE,
                &place.reported_as(health),
                format!("`{key}` must be a whole number from {least} to {most}."),
            );
        }
    }
}

fn check_mounts(checker: &mut Checker, mounts: &Place, groups: &Names) {
    let (mut sources, mut mounted, mut covers_all) = (Names::new(), Names::new(), false);
    for mount in mounts.items() {
        checker.check(&mount, &Shape::Object(&MOUNT));
        check_groups(checker, &mount, groups);
        if mount.node.get("source").and_then(Node::as_str).is_some_and(|name| !sources.insert(name)) {
            checker.error(
                DUPLICATE_NAME,
                &mount.key("source"),
                "Another mount already has this `source`. Rename one.".into(),
            );
        }
        let own: Vec<&str> = mount.node.items_of("processes").iter().filter_map(Node::as_str).collect();
        if covers_all || (own.is_empty() && !mounted.is_empty()) || own.iter().any(|group| mounted.contains(group)) {
            let message = "A process group can have one mount. Give each mount its own `processes`.";
            checker.error(CONFLICTING_KEYS, &mount.key("processes"), message.into());
        }
        covers_all |= own.is_empty();
        mounted.extend(own.into_iter().filter(|group| groups.contains(group)));
    }
}

fn check_machines(checker: &mut Checker, app: &Place, groups: &Names) {
    let (vm, resources) = (app.key("vm"), app.key("resources"));
    let single = vm.node.items().is_empty().then(|| vm.numbered(0, &vm));
    for machine in vm.items().chain(single) {
        if machine.node.is_map() {
            checker.check(&machine, &Shape::Object(&MACHINE));
            check_groups(checker, &machine, groups);
        }
        for size in
            MACHINE.all_keys().filter(|size| size.name != GROUPS.name && machine.node.get_set(size.name).is_none())
        {
            if let Some(inherited) = resources.get(size.name).filter(|inherited| !inherited.node.is_null()) {
                checker.check(&inherited.reported_as(&machine.key(size.name)), &size.shape);
            }
        }
    }
}

fn check_strategy(checker: &mut Checker, strategy: &Place) {
    let has_mounts = strategy.parent().is_some_and(|deploy| !deploy.holder().items_of("mounts").is_empty());
    if has_mounts && matches!(strategy.node.as_str(), Some("bluegreen" | "canary")) {
        checker.error(
            CONFLICTING_KEYS,
            strategy,
            "An App with a mount must deploy as `rolling` or `immediate`.".into(),
        );
    }
    checker.advise_on(strategy, &STRATEGIES, "Kortix does not check it.");
}
