//! The calls that a change makes more lenient, each set of them as a text that says just which they are.

use remit_model::Action;

use super::{
    comparison::{Comparison, Role},
    lanes::{Lane, Rung},
};
use crate::{
    Sides,
    search::{Query, Spent},
    subjects::Kind,
};

impl Comparison<'_> {
    /// Adds one, if they are wanted.
    pub(super) fn add_region(&mut self, role: Role, tool: &str, actions: Sides<Action>, subjects: &[&str]) {
        let Some(regions) = &mut self.regions else { return };
        let parent = role.parent.map_or("", |[_, parent]| &parent.agent);
        let context = [&role.rules[1].agent, parent, tool, actions[0].word(), actions[1].word()];
        regions.push(context.iter().chain(subjects).map(|part| remit_model::double_quoted(part)).collect());
    }

    /// The subjects that both rungs win. A pattern above them counts only if it takes some of those away.
    pub(super) fn add_won_region(
        &mut self,
        role: Role,
        lane: Lane,
        rungs: Sides<Rung>,
        query: &Query,
    ) -> Result<(), Spent> {
        if self.regions.is_none() {
            return Ok(());
        }
        let mut cutting = remit_model::Names::new();
        for &above in &query.forbidden {
            let both = Query { required: vec![rungs[0].pattern, rungs[1].pattern, above], ..Query::default() };
            if rungs.iter().all(|rung| rung.pattern.may_overlap(above)) && both.find(&mut self.budget)?.is_some() {
                cutting.insert(above.text());
            }
        }
        let lookup = if lane.subjects.kind == Kind::Folder { "outside" } else { "own" };
        let subjects: Vec<&str> =
            [lookup, rungs[0].pattern.text(), rungs[1].pattern.text()].into_iter().chain(cutting).collect();
        self.add_region(role, lane.profile.tool, rungs.map(|rung| rung.action), &subjects);
        Ok(())
    }
}
