//! Apps, and how they are released.

use crate::table::{Frame, ROOT};

const APP: Frame = Frame::manifest("apps.a", "<head><agents>apps: {b: {}, a: {§}}\n");

#[test]
fn an_app() {
    ROOT.check(
        r#"
        23c | apps: {} ;; apps: {a_b: {}} | ok
        23c | apps: ;; apps: [] | E apps
        23c | apps: {A: {x: 1}, b: ~} | E apps.A, E apps.A.x, E apps.b
    "#,
    );
    APP.check(r#"
        23c | path: ., dockerfile: ~, root: ./a, output_dir: a/, image: ~, install_command: ~, build_command: "", spa: true, always_on: false, readiness_path: / | ok
        23c | type: ~, path: /a, root: .., output_dir: "", image: 1, build_command: 1, spa: ~, readiness_path: a | E .type, E .path, E .root, E .output_dir, E .image, E .build_command, E .spa, E .readiness_path
        23c | type: oci_image | E .image, E .command, E .port
        23c | type: oci_image, image: a, command: [" "], port: 80 ;; type: dockerfile, command: [a], http_service: {internal_port: 80} ;; type: dockerfile, command: [a], processes: {} | ok
        23c | type: dockerfile, processes: {web: a} ;; command: [] ;; command: [""] ;; command: a ;; command: [1] ;; command: ~ | E .command
        23c | type: static, port: "3000" ;; type: static, port: true ;; type: static, port: [80] ;; type: static, port: 65535 | ok
        23c | type: static, port: ~ ;; type: static, port: 7331 ;; type: static, port: "8080" ;; type: static, port: 65536 ;; type: static, port: 1.5 ;; type: static, port: {} | E .port
        23c | idle_timeout_seconds: 119 | E .idle_timeout_seconds
        23c | type: static, idle_timeout_seconds: 86401, resources: {cpu: 65, memory_gb: 513, disk_gb: 2049, gpu: 1} | W .idle_timeout_seconds, W .resources.cpu, W .resources.memory_gb, W .resources.disk_gb, E .resources.gpu
        23c | resources: ~, env: ~, secrets: [], uses: ~, labels: ~, display: ~, tools: ~ | E .resources, E .env, E .secrets, E .uses, E .labels, E .display, E .tools
        23c | env: {A: a, a: a, PORT: a, KORTIX_A: a, B: 1, C: " "}, secrets: {OPENCODE_A: a} | E .env.a, E .env.PORT, E .env.KORTIX_A, E .env.B, E .env.C, E .secrets.OPENCODE_A
        23c | uses: [b, a, a_b, " b", undeclared] | E .uses[1], E .uses[2], E .uses[3]
        23c | labels: [⟨a-,×10⟩] ;; display: {listed: true, preview: none, parent: b} ;; tools: " ./a/./b.YML " | ok
        23c | labels: [⟨a,×11⟩] ;; labels: [a_b] ;; labels: [⟨a×32⟩] | E .labels
        23c | display: {listed: 1, preview: x, parent: a, x: 1} | E .display.listed, E .display.preview, E .display.parent, E .display.x
        23c | display: {parent: c} | E .display.parent
        23c | tools: /a.json ;; tools: .//a.json ;; tools: ../a.json ;; tools: a.txt | E .tools
        23c | kind: ~, monthly_budget_usd: 1, backends: [] | W .kind, W .monthly_budget_usd, E .backends
    "#);
}

#[test]
fn a_wrong_shape_skips_the_rest_of_the_release() {
    APP.check(r#"
        23c | type: static, processes: 1, http_service: 1, services: 1, mounts: 1, vm: 1, deploy: 1 | ok
        23c | processes: {a: 1}, http_service: ~, services: [a], mounts: {}, vm: [a], deploy: [] | E .processes, E .http_service, E .services, E .mounts, E .vm, E .deploy
        23c | deploy: 1, vm: {cpu: 99}, processes: {A: a} | E .deploy
        23c | processes: {web: "", Web: a, 1a: a} | E .processes.Web, E .processes.1a
    "#);
}

#[test]
fn services_and_their_checks() {
    APP.check(r#"
        23c | port: 8080 ;; port: ~ | E .port, E .http_service.internal_port
        23c | port: "3000" ;; port: 80, http_service: {internal_port: 0} | E .http_service.internal_port
        23c | http_service: {protocol: tcp, checks: 5} ;; port: 80, http_service: {internal_port: ~, protocol: ~, processes: [app], min_machines_running: 0, access: 5, x: 1} | ok
        23c | port: 80, http_service: {protocol: tcp, min_machines_running: 101, processes: [web]} | E .http_service.protocol, E .http_service.min_machines_running, E .http_service.processes
        23c | port: 80, services: [{}, {name: http, internal_port: 80}] | E .services[0].name, E .services[0].internal_port, E .services[1].name, E .services[1].internal_port
        23c | services: [{name: s, internal_port: 1}, {name: s, internal_port: 7331}] | E .services[1].name, E .services[1].internal_port
        23c | services: [{name: http}, {name: a_b, internal_port: 1}] | E .http_service.internal_port, E .services[0].name
        23c | processes: {web: a}, services: [{name: s, internal_port: 1, processes: [app]}] | E .services[0].processes
        23c | port: 80, readiness_path: a | E .readiness_path, E .http_service.checks[0].path
        23c | port: 80, readiness_path: a, http_service: {checks: [{}]} | E .readiness_path
        23c | port: 80, http_service: {checks: [{type: tcp, path: a}, {type: http}, {path: ""}, {interval_s: 3600, timeout_s: ~, grace_period_s: 0}]} | ok
        23c | port: 80, http_service: {checks: [{path: a, port: 0, timeout_s: 601}, {port: ~}, {interval_s: "1"}]} | E .http_service.checks[0].path, E .http_service.checks[0].port, E .http_service.checks[0], E .http_service.checks[1].port, E .http_service.checks[2]
    "#);
}

#[test]
fn mounts_machines_and_deploys() {
    APP.check(r#"
        23c | mounts: [{source: a_1, destination: /variable, initial_size_gb: 100, snapshot_retention_days: ~}], deploy: {strategy: rolling} | ok
        23c | mounts: [{initial_size_gb: 101, snapshot_retention_days: 0}] | E .mounts[0].source, E .mounts[0].destination, E .mounts[0].initial_size_gb, E .mounts[0].snapshot_retention_days
        23c | mounts: [{source: a, destination: /}] ;; mounts: [{source: a, destination: /a/}] ;; mounts: [{source: a, destination: /var/a}] ;; mounts: [{source: a, destination: /kortix}] ;; mounts: [{source: a, destination: 1}] | E .mounts[0].destination
        23c | mounts: [{source: a, destination: /a}, {source: a, destination: /a, processes: []}] | E .mounts[1].source, E .mounts[1].processes
        23c | mounts: [{source: " a", destination: /a, processes: [x]}, {source: a, destination: /a}] | E .mounts[0].source, E .mounts[0].processes
        23c | processes: {p: a, q: a}, mounts: [{source: a, destination: /a, processes: [p]}, {source: b, destination: /a, processes: [q]}] | ok
        23c | resources: {cpu: 48} ;; resources: {cpu: "2"}, vm: [] ;; vm: {cpu: 0} ;; resources: {cpu: 48}, vm: {cpu: ~} | E .vm[0].cpu
        23c | resources: {cpu: 48, disk_gb: ~}, vm: {cpu: 32, memory_gb: 128} | ok
        23c | vm: [{}, {memory_gb: 129, disk_gb: 501, processes: [x]}] | E .vm[1].memory_gb, E .vm[1].disk_gb, E .vm[1].processes
        23c | deploy: {strategy: canary, release_command: " ⟨a×2000⟩ "} | ok
        23c | mounts: [{source: a, destination: /a}], deploy: {strategy: bluegreen, release_command: ⟨a×2001⟩} | E .deploy.strategy, E .deploy.release_command
    "#);
}
