use crate::table::Frame;

#[test]
fn a_fault_in_a_suite_is_advice() {
    Frame::manifest("evals.s", "<head><agents>evals: {s: §}\n").check(r#"
        3c | {config: e/job.json} ;; {tasks: e, agents: main, n_attempts: 100, retry: ~} ;; {tasks: [], datasets: [e, {name: n}, {path: p}]} | ok
        3c | {tasks: e, agents: [nop, {name: main, model_name: m}], metrics: [mean, {type: max}], timeout_multiplier: 0.5} | ok
        3c | {} ;; {tasks: [], config: ~} ;; 5 | R .
        3c | {config: e/job.toml} ;; {config: ../job.yaml} | R .config
        3c | {tasks: /e} | R .tasks
        3c | {tasks: [{}, ../e]} | R .tasks[0], R .tasks[1]
        3c | {tasks: e, agents: []} ;; {tasks: e, agents: mian} | R .agents
        3c | {tasks: e, agents: [{name: mian}]} | R .agents[0].name (unknown-agent)
        3c | {tasks: e, n_attempts: 0, n_concurrent_trials: 33, verifier_timeout_multiplier: 0} | R .n_attempts, R .n_concurrent_trials, R .verifier_timeout_multiplier
        3c | {tasks: e, job_name: " ", metrics: [median], retry: 1} | R .job_name, R .metrics[0], R .retry
        3c | {tasks: e, n_atempts: 2} | R .n_atempts | review {tasks: e, n_attempts: 2}
    "#);
}
