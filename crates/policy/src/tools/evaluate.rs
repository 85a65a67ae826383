//! The one evaluator. `decide` runs it bare, and `explain` runs it with a trace.

use super::{
    block::{Found, Names, Origin, Source},
    call::Call,
    path::{self, Place, WORKSPACE},
    profile::{Input, OUTSIDE, Profile},
    rules::Rules,
    shell::{self, Stop, opencode::Piece},
};
use crate::{Action, Sure};

pub const HOME_IS_A_GUESS: &str = "The home directory is taken to be `/home/kortix`, which is unconfirmed.";
const FOLDER_IS_A_GUESS: &str = "The verdict depends on whether a path outside the workspace is an existing folder. \
    Remit cannot see the disk, and goes by how the path is written.";
const LONGEST_INPUT: usize = 1 << 20;
/// Each argument of a line is resolved against it.
const LONGEST_DIRECTORY: usize = 4096;
/// The most that an input's length times [`Rules::weight`] may be.
const MOST_WORK: usize = 1 << 28;
/// Past this many steps, a trace keeps only those that make the verdict stricter.
pub(super) const MOST_STEPS: usize = 200;

/// `allow`, `ask` and `deny` in rising order. What is unknown is stricter than all but `deny`.
pub fn strictness(action: Action) -> u8 {
    match action {
        Action::Allow => 0,
        Action::Ask => 1,
        Action::Unknown => 2,
        Action::Deny => 3,
    }
}

fn strictest(a: Option<Action>, b: Option<Action>) -> Option<Action> {
    if a.map(strictness) < b.map(strictness) { b } else { a }
}

/// One check of a call.
pub struct Step<'r> {
    pub rules: &'r Rules,
    pub names: [String; 2],
    pub subject: Option<String>,
    pub action: Action,
    pub source: Source,
    pub found: Option<Found<'r>>,
    /// What happened, if it was not a plain lookup.
    pub remark: Option<&'static str>,
}

#[derive(Default)]
pub struct Trace<'r> {
    pub steps: Vec<Step<'r>>,
    pub sure: Sure,
}

/// A refusal of a tool, whatever its input.
pub struct Closed<'r> {
    pub source: Source,
    pub found: Option<Found<'r>>,
    remark: &'static str,
}

/// The verdict on a call by `own`, which `parent` started as a subagent if it is given.
pub fn verdict<'r>(
    own: &'r Rules,
    parent: Option<&'r Rules>,
    call: &Call,
    mut trace: Option<&mut Trace<'r>>,
) -> Action {
    let result = evaluate(own, call, trace.as_deref_mut());
    let Some(parent) = parent.filter(|_| own.is_pi() && call.tool != "skill") else {
        return result.unwrap_or(Action::Allow);
    };
    let above = evaluate(parent, call, trace);
    let is_lifted = above == Some(Action::Ask) && result.is_some() && !own.conventions.has_newer_pi;
    if is_lifted { result } else { strictest(result, above) }.unwrap_or(Action::Allow)
}

/// Nothing if no rule was found.
fn evaluate<'r>(rules: &'r Rules, call: &Call, trace: Option<&mut Trace<'r>>) -> Option<Action> {
    let profile = rules.profile(call.tool);
    let first_key = rules.first_key(profile);
    let mut run = Run { rules, profile, first_key, result: None, range: [None; 2], trace };
    if call.directory.is_some_and(|directory| directory.len() > LONGEST_DIRECTORY) {
        run.give_up("The directory is longer than 4 KiB, the most that Remit reads.");
    } else if call.input.len() > LONGEST_INPUT {
        run.give_up("The input is longer than 1 MiB, the most that Remit reads.");
    } else if rules.weight.saturating_mul(call.input.len()) > MOST_WORK {
        run.give_up("The input and the patterns are together too long to be matched.");
    } else if let Some(closed) = rules.closed(profile, first_key, call.from_script) {
        run.record(profile.names, None, Some(Action::Deny), closed.source, closed.found, Some(closed.remark));
    } else {
        run.check_input(call);
    }
    if run.range[0] != run.range[1] {
        run.doubt(FOLDER_IS_A_GUESS);
    }
    run.result
}

impl Rules {
    fn first_key(&self, profile: Profile) -> Option<usize> {
        let find = || self.list.next_key(profile.names, 0);
        if profile.input == Input::Shell { *self.first_shell_key.get_or_init(find) } else { find() }
    }

    /// Why every direct call of a tool is refused, if it is.
    pub fn closure(&self, profile: Profile) -> Option<Closed<'_>> {
        self.closed(profile, self.first_key(profile), false)
    }

    fn closed(&self, profile: Profile, first_key: Option<usize>, from_script: bool) -> Option<Closed<'_>> {
        let tool = profile.tool;
        let built_in = |remark| Some(Closed { source: Origin::Default.unwritten(), found: None, remark });
        let not_granted = || {
            let source = Source { origin: Origin::ToolsGrant, span: self.access.span };
            Some(Closed { source, found: None, remark: "The agent's `tools` leaves this tool out." })
        };
        if !self.is_pi() {
            let last = first_key.and_then(|at| self.list.keys.get(at)).and_then(|key| Some((key, key.rules.first()?)));
            return match last {
                Some((key, rule)) if rule.action == Action::Deny && rule.pattern.is_star() && tool != "doom_loop" => {
                    Some(Closed {
                        source: rule.source,
                        found: Some(Found { key, rule, action: Action::Deny }),
                        remark: "OpenCode removes the tool.",
                    })
                }
                _ if profile.input != Input::Unchecked || tool == "question" || tool.starts_with("pty_") => None,
                _ => not_granted().filter(|_| !self.access.grants(tool)),
            };
        }
        let is_granted = match profile.input {
            Input::Skill => return None,
            Input::Delegate => self.access.grants("agent") || self.access.grants("task"),
            _ => self.access.grants(tool),
        };
        if !is_granted {
            not_granted()
        } else if from_script && (tool == "question" || profile.names.contains(&"task")) {
            built_in("A codemode script can never call this tool.")
        } else if !self.setup.is_subagent {
            None
        } else if tool == "question" || (!self.conventions.has_newer_pi && matches!(tool, "task" | "codemode")) {
            built_in("On pi, a subagent never has this tool.")
        } else if self.is_built_in && &*self.agent == "explore" && !matches!(tool, "bash" | "read" | "glob" | "grep") {
            built_in("`explore` has only `bash`, `read`, `glob` and `grep`.")
        } else {
            None
        }
    }
}

struct Run<'r, 'c, 't> {
    rules: &'r Rules,
    profile: Profile<'c>,
    first_key: Option<usize>,
    result: Option<Action>,
    /// With a trace: the mildest and the strictest result, over all that may be on the sandbox's disk.
    range: [Option<Action>; 2],
    trace: Option<&'t mut Trace<'r>>,
}

impl<'r> Run<'r, '_, '_> {
    fn note(&mut self, note: &str) {
        if let Some(trace) = &mut self.trace {
            trace.sure.note(note);
        }
    }

    fn doubt(&mut self, reason: &str) {
        if let Some(trace) = &mut self.trace {
            trace.sure.doubt(reason);
        }
    }

    fn give_up(&mut self, reason: &str) {
        self.result = strictest(self.result, Some(Action::Unknown));
        self.doubt(reason);
    }

    fn record(
        &mut self,
        names: Names,
        subject: Option<&str>,
        action: Option<Action>,
        source: Source,
        found: Option<Found<'r>>,
        remark: Option<&'static str>,
    ) {
        let earlier = self.result;
        self.result = strictest(earlier, action);
        self.range = self.range.map(|bound| strictest(bound, action));
        let Some(trace) = &mut self.trace else { return };
        if trace.steps.len() >= MOST_STEPS && self.result == earlier {
            return trace
                .sure
                .note("The call makes more than 200 checks. Later ones are listed only if they are stricter.");
        }
        let (names, subject, action) =
            (names.map(String::from), subject.map(String::from), action.unwrap_or(Action::Allow));
        trace.steps.push(Step { rules: self.rules, names, subject, action, source, found, remark });
    }

    fn look_up(&mut self, names: Names, first_key: Option<usize>, subject: Option<&str>) {
        let found = self.rules.list.look_up(names, first_key, subject);
        let mut action = found.map(|found| found.action);
        let is_listed_anyway = self.profile.input == Input::Skill && action == Some(Action::Ask);
        action = if is_listed_anyway { Some(Action::Allow) } else { action };
        if self.trace.is_none() {
            self.result = strictest(self.result, action);
            return;
        }
        let source = match found {
            None => Origin::NoRule.unwritten(),
            Some(Found { rule, .. }) if subject.is_none() && !rule.pattern.is_star() => {
                Source { origin: Origin::NoSubject, ..rule.source }
            }
            Some(found) => found.rule.source,
        };
        let remark = is_listed_anyway.then_some("pi lists the skill all the same, and never prompts.");
        self.record(names, subject, action, source, found, remark);
    }

    fn check(&mut self, subject: Option<&str>) {
        self.look_up(self.profile.names, self.first_key, subject);
    }

    fn check_under(&mut self, name: &str, subject: Option<&str>) {
        self.look_up([name; 2], self.rules.list.next_key([name; 2], 0), subject);
    }

    fn check_outside(&mut self, place: &Place, is_folder: bool) {
        if let Place::Outside(path) = place {
            let folder = if is_folder { path } else { path::parent(path) };
            self.check_under(OUTSIDE, Some(&[folder, "/*"].concat()));
        }
    }

    /// OpenCode looks at the disk to tell a file from a folder.
    fn check_outside_unseen(&mut self, place: &Place, seems_folder: bool) {
        let [mildest, harshest] = self.range;
        self.check_outside(place, seems_folder);
        if self.trace.is_some() && matches!(place, Place::Outside(_)) {
            let [a, b] = [false, true].map(|is_folder| {
                let mut run = Run { result: None, trace: None, ..*self };
                run.check_outside(place, is_folder);
                run.result
            });
            let [milder, stricter] = if a.map(strictness) <= b.map(strictness) { [a, b] } else { [b, a] };
            self.range = [strictest(mildest, milder), strictest(harshest, stricter)];
        }
    }

    fn doubt_home(&mut self, path: &str) {
        if self.trace.is_some()
            && self.rules.setup.home.is_none()
            && path.trim_start_matches([' ', '@']).starts_with('~')
        {
            self.doubt(HOME_IS_A_GUESS);
        }
    }

    fn no_check(&mut self, remark: &'static str) {
        self.record(self.profile.names, None, Some(Action::Allow), Origin::NoCheck.unwritten(), None, Some(remark));
    }

    fn check_input(&mut self, call: &Call) {
        let (input, is_pi) = (call.input, self.rules.is_pi());
        match self.profile.input {
            Input::Shell if is_pi => self.check_pi_line(input),
            Input::Shell => self.check_opencode_line(input, call.directory),
            Input::Folder | Input::Path if input.is_empty() => self.check(None),
            Input::File | Input::Folder | Input::Path if is_pi => {
                self.doubt_home(input);
                let Some(place) = Place::on_pi(input, self.rules.setup.home()) else { return self.check(None) };
                self.check(Some(&place.relative(".")));
                if self.profile.input != Input::Path {
                    self.check_outside(&place, self.profile.input == Input::Folder);
                }
            }
            Input::File | Input::Folder | Input::Path => {
                let place = Place::of(input);
                if call.tool == "read" {
                    self.check_outside_unseen(&place, path::shows_folder(input))
                } else {
                    self.check_outside(&place, false)
                }
                self.check(Some(&place.relative("")));
            }
            Input::Search => {
                self.check(Some(input));
                self.check_outside(&Place::of(call.directory.unwrap_or(WORKSPACE)), true);
            }
            Input::Delegate if input.is_empty() => {
                self.doubt("A subagent that the call itself describes need not be in `subagents`. Which rule binds it is unconfirmed.");
                self.check_under("agent", None);
            }
            Input::Text | Input::Skill | Input::Delegate => self.check(Some(input)),
            Input::Resource => {
                self.check(Some(&["mcp:", input, if call.tool == "read_mcp_resource" { "" } else { ":*" }].concat()));
            }
            Input::UnseenFile => {
                self.check_outside(&Place::of(input), false);
                self.check(Some("*"));
            }
            Input::Ignored => self.check((!is_pi).then_some("*")),
            Input::Unchecked => self.check_unchecked(),
        }
    }

    fn check_unchecked(&mut self) {
        let guard =
            self.rules.terminal_guard.as_ref().filter(|_| matches!(self.profile.tool, "pty_spawn" | "pty_write"));
        match guard.and_then(|key| Some((key, key.rules.first()?))) {
            None => self
                .no_check("OpenCode consults no rule for this tool: unless it is removed, it runs without a prompt."),
            Some((key, _)) if key.is_map => {
                self.give_up(
                    "The terminal matches the project's `bash` patterns word by word, in a way that is unconfirmed.",
                );
            }
            Some((key, rule)) => {
                let found = Some(Found { key, rule, action: Action::Deny });
                let remark = "The terminal cannot prompt, and refuses what the project's `bash` does not allow.";
                self.record(["bash"; 2], None, Some(Action::Deny), rule.source, found, Some(remark));
            }
        }
    }

    fn steps(&self) -> usize {
        self.trace.as_ref().map_or(0, |trace| trace.steps.len())
    }

    fn forget_since(&mut self, steps: usize) {
        (self.result, self.range) = (None, [None; 2]);
        if let Some(trace) = &mut self.trace {
            trace.steps.truncate(steps);
        }
    }

    fn refuse_deep_line(&mut self, steps: usize) {
        self.forget_since(steps);
        self.give_up("The line nests more than 128 levels deep, the most that Remit reads.");
    }

    fn check_pi_line(&mut self, line: &str) {
        let steps = self.steps();
        let mut is_lenient_elsewhere = false;
        match shell::pi::commands(line, &mut |command| self.check(Some(command))) {
            Ok(scanned) if scanned.has_commands => is_lenient_elsewhere = scanned.has_prose,
            Ok(_) => self.check(Some(line)),
            Err(Stop::TooDeep) => self.refuse_deep_line(steps),
            Err(Stop::Unparsable) => {
                self.forget_since(steps);
                self.note(
                    "pi cannot split this line, since a quote or a bracket is unbalanced, so no pattern is matched.",
                );
                self.check(None);
                is_lenient_elsewhere = true;
            }
        }
        let has_patterns = |at: usize| self.rules.list.keys.get(at).is_some_and(|key| key.is_map);
        if is_lenient_elsewhere
            && self.result.is_some_and(|action| action != Action::Allow)
            && self.first_key.is_some_and(has_patterns)
        {
            self.doubt(
                "Newer builds of pi are more lenient with comments, here-documents and lines that they cannot split.",
            );
        }
    }

    fn check_opencode_line(&mut self, line: &str, directory: Option<&str>) {
        let steps = self.steps();
        let directory = directory.map(|directory| path::resolve(WORKSPACE, directory));
        let scanned = shell::opencode::pieces(line, &mut |piece| match piece {
            Piece::Command(command) => self.check(Some(command)),
            Piece::Argument { command, word } => self.check_argument(command, word, directory.as_deref()),
            Piece::Doubt(reason) => self.doubt(reason),
        });
        match scanned {
            Ok(()) => {}
            Err(Stop::TooDeep) => self.refuse_deep_line(steps),
            Err(Stop::Unparsable) => {
                self.forget_since(steps);
                let may_leave = directory.is_some() || line.contains(['/', '~']) || line.contains("..");
                if self.rules.list.allows_all("bash") && (!may_leave || self.rules.list.allows_all(OUTSIDE)) {
                    self.check(Some(line));
                } else {
                    self.give_up("Remit cannot tell which commands OpenCode finds in this line: it has a syntax error, or a rare construct.");
                }
            }
        }
        if let Some(directory) = directory {
            self.check_outside(&Place::absolute(directory), true);
        }
        if self.result.is_none() {
            self.no_check("OpenCode finds no command to check in this line, so it runs.");
        }
    }

    fn check_argument(&mut self, command: &str, word: &str, directory: Option<&str>) {
        let Some(argument) = shell::opencode::path_argument(command, word) else { return };
        let mut path = argument.text.into();
        if argument.is_from_home {
            self.doubt_home(argument.text);
            path = path::expand_tilde(argument.text, self.rules.setup.home());
        }
        let place =
            directory.map_or_else(|| Place::of(&path), |directory| Place::absolute(path::resolve(directory, &path)));
        self.check_outside_unseen(&place, argument.is_folder || path::shows_folder(argument.text));
    }
}
