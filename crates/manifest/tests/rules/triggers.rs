//! Triggers, flat and as `on` with `run`, and their schedules.

use crate::table::{Frame, ROOT};

const TRIGGER: Frame = Frame::manifest("triggers[0]", "<head><agents>triggers: [{slug: t, prompt: p, §}]\n");

#[test]
fn every_trigger() {
    ROOT.check(r#"
        123c | triggers: [x, {}] | E triggers[0], E triggers[1].slug, E triggers[1].type, E triggers[1].prompt
        123c | triggers: [{slug: t, type: change_request, prompt: p}, {slug: " t", type: change_request, prompt: p}] | E triggers[1].slug
        123c | triggers: [{slug: t, type: change_request, prompt: 5, prompt_template: p}] ;; triggers: [{slug: t, type: change_request, target: {app: a}}] | ok
        123c | triggers: [{slug: t, type: change_request, prompt: "", prompt_template: p}] | E triggers[0].prompt
        123c | triggers: [{slug: t, type: change_request, target: ~}] | E triggers[0].target
    "#);
    Frame::manifest("triggers[0]", "<head><agents>triggers: [{slug: t, prompt: p, type: webhook, secret_env: S, §}]\n").check(r#"
        123c | agent: ~ ;; agent: " main " ;; enabled: 0 ;; enabled: " Yes" ;; session_mode: " REUSE " ;; session_mode: 5 ;; name: 1, model: [], other: 1 | ok
        123c | session_mode: pinned, sessionId: a ;; session_mode: keyed, session_key: a ;; max_runs_per_hour: 1, max_runs_per_day: 2.0, overlap: skip | ok
        1 | agent: 5 ;; agent: nobody | ok
        23c | agent: 5 ;; agent: "" ;; agent: nobody | E .agent
        23c | agent: mian | E .agent (unknown-agent) | review agent: main
        23 | agent: default ;; agent: mykortix ;; agent: meta | E .agent
        c | agent: default ;; agent: mykortix ;; agent: meta | ok
        123c | enabled: ~ ;; enabled: "" ;; enabled: "2" | E .enabled
        123c | session_mode: x ;; sessionMode: x ;; session_mode: "", sessionMode: fresh | E .session_mode
        123c | session_mode: " Pinned" ;; sessionMode: pinned, session_id: "", sessionId: a ;; session_mode: pinned, session_id: 5 | E .session_id
        123c | session_mode: keyed | R .session_mode (missing-session-key)
        123c | max_runs_per_hour: 0, max_runs_per_day: "1", overlap: Skip ;; max_runs_per_hour: ~, max_runs_per_day: 1.5, overlap: ~ | E .max_runs_per_hour, E .max_runs_per_day, E .overlap
        123c | filter: ~ ;; filter: {a: "", b: 1, c: false, d: {exists: false}, e: {in: [1, a]}, f: {not: ""}, g: {prefix: a}, h: {not_prefix: [a, 1]}} | ok
        123c | filter: [] ;; filter: {" ": a} ;; filter: {a: ~} ;; filter: {a: [b]} ;; filter: {a: {}} ;; filter: {a: {in: a, not: b}} ;; filter: {a: {is: b}} | E .filter
        123c | filter: {a: {exists: 1}} ;; filter: {a: {in: []}} ;; filter: {a: {in: [~]}} ;; filter: {a: {prefix: ""}} ;; filter: {a: {not_prefix: [a, ""]}} | E .filter (invalid-filter)
        123c | target: {app: " a-b ", path: /, method: GET, payload: {}} | ok
        123c | target: {path: a, method: get, payload: ~, x: 1} | E .target.app, E .target.path, E .target.method, E .target.payload, E .target.x
        123c | target: {app: a_b} ;; target: {app: a-} ;; target: {app: ⟨a×64⟩} | E .target.app
    "#);
}

#[test]
fn each_type_has_its_own_keys() {
    TRIGGER.check(r#"
        123c | type: " change_request " ;; type: webhook, secretEnv: " S " ;; type: event, connector: c, event: e, account: a, source: s, config: {} ;; type: app, app: a | ok
        123c | type: Cron ;; type: monitor ;; type: 1 | E .type
        123c | type: webhook ;; type: webhook, secret_env: lower ;; type: webhook, secret_env: "", secretEnv: S | E .secret_env
        123c | type: event, account: "", source: ~, config: ~ | E .connector, E .event, E .account, E .source, E .config
        123c | type: app ;; type: app, app: A | E .app
        123c | type: app, app: a, cron: ~, schedule: ~, run_at: ~, runAt: ~, timezone: ~, secret_env: ~, secretEnv: ~ | E .cron, E .schedule, E .run_at, E .runAt, E .timezone, E .secret_env, E .secretEnv
        123c | type: change_request, connector: ~, account: ~, source: ~, event: ~, config: ~, app: ~ | E .connector, E .account, E .source, E .event, E .config, E .app
        123c | type: nope, app: a, connector: c, every: 1h | E .type, E .app, E .every
        123c | app: a, max_lateness: 1h ;; type: " ", app: a, max_lateness: 1h | E .type, E .max_lateness
        123c | type: webhook, secret_env: S, cron: nope ;; type: cron, every: 1h, secret_env: 5 | ok
        123 | type: change_request, expect_event_within: 1, filter: {base: ""} | ok
        c | type: app, app: a, expect_event_within: 300s ;; type: app, app: a, expect_event_within: 30d ;; type: change_request, filter: {base: main} | ok
        c | type: app, app: a, expect_event_within: 299s ;; type: app, app: a, expect_event_within: 721h ;; type: change_request, expect_event_within: 1h | E .expect_event_within
        c | type: change_request, filter: {base: ""} ;; type: change_request, filter: {base: {in: [a]}} | E .filter
    "#);
}

#[test]
fn the_first_schedule_that_is_given_counts() {
    Frame::manifest("triggers[0]", "<head><agents>triggers: [{slug: t, prompt: p, type: cron, §}]\n").check(r#"
        1c | every: " 60s " ;; every: 1m, cron: " ", max_lateness: 2d ;; every: ⟨9×30⟩d ;; schedule: "@daily" ;; cron: 5, schedule: "@daily" | ok
        1c | every: 59s ;; every: 60 ;; every: 1h30m ;; every: 01h ;; every: 1H ;; every: ~ ;; every: 1h, schedule: x ;; every: 1h, runAt: x | E .every
        1c | ∅ ;; cron: "" ;; cron: 5 ;; schedule: nope ;; cron: "", schedule: "@daily" | E .cron
        1c | run_at: 2020-01-01 ;; runAt: "2030-01-01T09:00" ;; run_at: "2030-01-01T09:00:00.000+02:00" ;; run_at: " 2030-01-01T09:00:00Z " | ok
        1c | run_at: 2030-01-01, cron: nope | R .cron (ignored-cron)
        1c | run_at: tomorrow ;; runAt: 2030-13-01 ;; run_at: "2030-00-01T09:00Z" | E .run_at
        1c | run_at: "1 March 2030" | R .run_at (uncertain-schedule)
        1c | every: 1h, timezone: "" ;; every: 1h, timezone: " europe/berlin " ;; every: 1h, timezone: CET | ok
        1c | every: 1h, timezone: ~ ;; every: 1h, timezone: GMT+2 ;; cron: nope, timezone: Berlin | E .timezone
        1c | cron: nope, timezone: 5 | E .timezone, E .cron
        1c | every: 1h, timezone: PST ;; every: 1h, timezone: "+02:00" | R .timezone (uncertain-schedule)
        1c | every: 1h, max_lateness: 30s | E .max_lateness
        c | cron: 0 9 * * * | H .cron (five-field-cron)
    "#);
}

/// The verdicts are those of `croner` 9.1.0, with Kortix's limit of one run a minute.
#[test]
fn cron_expressions() {
    Frame::manifest("triggers[0].cron", "triggers: [{slug: t, prompt: p, type: cron, cron: \"§\"}]\n").check(r#"
        c | @yearly ;; @Annually ;; @MONTHLY ;; @weekly ;; @daily ;; @hourly ;; 2030-01-01T09:00:00 ;; ␠* * * * *␠ ;; 0␉0  9 * * 1-5 | ok
        c | 59 59 23 31 12 7 ;; 0 */60 */24 */31 */12 */7 ;; 0 /5 1/2 1-9/2 JAN-dec mon-SUN ;; 0 0 0 L * * ;; 0 0 0 1,L * * ;; 0 0 0 ? * ? | ok
        c | 0 0 0 * * 5L ;; 0 0 0 * * fri#L ;; 0 0 0 * * 1#5,2#1 ;; 0 1*2 * * * * ;; */60 * * * * * ;; 5,5 * * * * * ;; 5-9/5 * * * * * | ok
        c | 0 9 31 2 * ;; * 0 9 30,31 feb * | R . (uncertain-schedule)
        c | @midnight ;; @reboot ;; 09:00 ;; * * * * ;; 0 0 0 * * * 2030 ;; 60 * * * * ;; 0 24 * * * ;; 0 0 0 * * ;; 0 0 32 * * ;; 0 0 * 0 * ;; 0 0 * 13 * ;; 0 0 * * 8 | E . (invalid-schedule)
        c | */0 * * * * ;; */61 * * * * ;; 0 */25 * * * ;; 0 0 * * */8 ;; 9-1 * * * * ;; 0 0 * * fri-mon ;; 1,,2 * * * * ;; 70/5 * * * * ;; -1 * * * * ;; 1-2-3 * * * * ;; */5-10 * * * * | E .
        c | 0 0 l * * ;; 0 0 L,L * * ;; 0 0 15W * * ;; 0 0 * * L ;; 0 0 * * 1#6 ;; 0 0 * * monday ;; 0 0 * * +1 ;; 0 0 ?,? * * ;; 0 0 * mon * | E .
        c | * * * * * * ;; */30 * * * * * ;; 0,59 0 9 * * * ;; * 0 9 29 2 * ;; * 0 9 31 2 1 | E .
    "#);
}

#[test]
fn on_and_run_are_checked_as_the_flat_form() {
    Frame::manifest("triggers[0]", "<head><agents>triggers: [{slug: t, run: {prompt: p}, §}]\n").check(r#"
        123c | on: {cron: "@daily", timezone: UTC} ;; on: {every: 1h} ;; on: {at: 2030-01-01} ;; on: {webhook: {secret: S, x: 1}} ;; on: {event: e, connector: c} ;; on: {event: e, app: a} | ok
        123c | on: {webhook: true}, secret_env: S ;; on: {event: e, app: a}, filter: 5 | ok
        123c | on: ~ ;; on: daily ;; ∅ ;; type: change_request | E .on, E .type
        123c | on: {} ;; on: {every: 1h}, type: cron | E .type
        123c | on: {cron: nope} | E .cron «nope»
        123c | on: {at: soon, timezone: Berlin} | E .run_at, E .timezone
        123c | on: {every: 1h, timezone: Berlin} | R .on.timezone (dropped-trigger-key)
        123c | on: {webhook: {secret: s}} ;; on: {webhook: ~} | E .secret_env
        123c | on: {event: "*", app: a}, filter: 5 ;; on: {event: e, app: a}, filter: {b: ~} | E .filter
        123c | on: {event: e} | E .connector
    "#);
    TRIGGER.check(
        r#"
        123c | on: {every: 1h}, cron: "", run: {model: 1} ;; type: change_request, run: x | ok
        123c | on: {every: 1h, x: 1}, run: {y: 1} | E .on.x, E .run.y
        123c | on: {every: 1h} ;; on: {every: 1h}, run: ~ | E .run
        123c | on: {every: 1h}, run: {session: pinned} | E .session_id
        123c | on: {every: 1h}, run: {session: x, prompt: ""} | E .session_mode, E .prompt
        123c | on: {every: 1h}, run: {app: a, method: PUT} | E .target.method «PUT»
        123c | on: {every: 1h}, run: {method: PUT} | R .run.method
        23c | on: {every: 1h}, run: {agent: nobody} | R .run.agent
        23c | on: {every: 1h}, agent: nobody, run: {agent: main} | E .agent
    "#,
    );
}

#[test]
fn an_agent_that_runs_a_command_needs_no_prompt() {
    let fixture = "default_agent: job\nagents: {job: {run: x}, main: {tools: all}}\ntriggers: [{slug: t, §}]\n";
    Frame::manifest("triggers[0]", fixture).check(r#"
        c | on: {every: 1h}, run: {agent: job} ;; on: {every: 1h}, run: {} ;; type: cron, every: 1h, agent: job ;; type: cron, every: 1h, agent: default | ok
        c | on: {every: 1h}, run: {agent: main} ;; on: {every: 1h}, run: {agent: job, prompt: " "} | E .prompt
        c | on: {every: 1h}, run: {payload: {a: 1}} | ok
        c | on: {every: 1h}, run: {payload: 1} ;; on: {every: 1h}, run: {payload: {a: ⟨a×65536⟩}} | R .run.payload (invalid-value)
        c | on: {every: 1h}, run: {}, session_readers: {humans: all} | E .session_readers.humans
        c | on: {every: 1h}, run: {prompt: "{{ body.id }}"} | H .prompt (unknown-placeholder)
        c | on: {every: 1h}, run: {prompt: "{{ team }} {{fired_at}} {{ a + b }}", payload: {team: x}} ;; on: {event: e, app: a}, run: {prompt: "{{ event.id }}"} | no unknown-placeholder
    "#);
}
