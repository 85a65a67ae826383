//! A list of tools that stands for all of them: each that anything names, and one for each set of wildcard keys.

use remit_model::{HARNESS_TOOLS, NEWER_HARNESS_TOOLS, Names};
use remit_policy::{
    pattern::Pattern,
    tools::{
        compile::TERMINAL_TOOLS,
        inventory::supplied_tools,
        profile::{MCP_RESOURCE_TOOLS, MEMORY_VIEW, OUTSIDE},
    },
};

use super::comparison::{Comparison, Role};
use crate::search::{ANY, Query, Spent};

impl Comparison<'_> {
    /// The tools that the head supplies are first.
    pub(super) fn tool_names(&mut self, role: Role) -> Result<Vec<String>, Spent> {
        let ([_, head], [before, after]) = (self.projects, role.rules);
        let mut named: Vec<&str> = supplied_tools(head, after).iter().map(|(name, _)| *name).collect();
        let others = ["doom_loop", "workflow", "memory", OUTSIDE, MEMORY_VIEW];
        let built_in =
            [HARNESS_TOOLS, NEWER_HARNESS_TOOLS, before.conventions.kortix_tools(), after.conventions.kortix_tools()];
        for names in built_in.into_iter().chain([&TERMINAL_TOOLS[..], &MCP_RESOURCE_TOOLS, &others]) {
            named.extend_from_slice(names);
        }
        let terminal = Pattern::of("pty_*");
        let mut wildcards: Vec<&Pattern> = (!after.is_pi()).then_some(&terminal).into_iter().collect();
        for rules in role.rules.iter().chain(role.parent.iter().flatten()) {
            named.extend(rules.access.entries.iter().map(|(name, _)| &**name).filter(|name| *name != "*"));
            named.extend(rules.project_tool_names());
            for pattern in rules.list.keys.iter().map(|key| &key.name).chain(&rules.mcp_tools) {
                if pattern.is_literal() {
                    named.push(pattern.text());
                } else if !pattern.is_star() && !wildcards.contains(&pattern) {
                    wildcards.push(pattern);
                }
            }
        }
        let mut seen = Names::new();
        named.retain(|name| seen.insert(name));
        let literals: Vec<Pattern> =
            named.iter().filter(|name| !name.contains(['*', '?'])).map(|name| Pattern::of(name)).collect();

        // These are looked up for other tools' calls. Any subject of a resource tool is also a path for `read`.
        let is_tool = |name: &str| match name {
            OUTSIDE => false,
            "doom_loop" => !after.is_pi(),
            _ => after.is_pi() || !MCP_RESOURCE_TOOLS.contains(&name),
        };
        let mut tools: Vec<String> = Vec::new();
        for name in named.into_iter().filter(|name| is_tool(name) || after.is_project_tool(name)) {
            tools.push(name.into());
        }
        let something = Pattern::of("?*");
        let unnamed = Query { required: vec![&something], forbidden: literals.iter().collect(), shape: None };
        self.split(unnamed, &wildcards, &mut tools)?;
        Ok(tools)
    }

    /// Adds a name for each choice of `wildcards` that some name in the class matches, and no others.
    fn split<'p>(&mut self, class: Query<'p>, wildcards: &[&'p Pattern], tools: &mut Vec<String>) -> Result<(), Spent> {
        let mut pending = vec![(class, wildcards)];
        while let Some((mut class, wildcards)) = pending.pop() {
            let Some(found) = class.find(&mut self.budget)? else { continue };
            if let Some((wildcard, rest)) = wildcards.split_first() {
                let mut matching = class.clone();
                matching.required.push(wildcard);
                class.forbidden.push(wildcard);
                pending.extend([(class, rest), (matching, rest)]);
            } else {
                let filled = found.replace(ANY, "tool");
                let wordings =
                    ["other_tool".into(), [&filled, "tool"].concat(), filled, found.replace(ANY, "x"), found];
                tools.push(wordings.into_iter().find(|name| class.holds_for(name)).ok_or(Spent)?);
            }
        }
        Ok(())
    }
}
