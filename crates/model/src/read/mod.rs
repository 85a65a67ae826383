//! Documents to the model. This is the one place that asks which format they are in.

pub(crate) mod agent;
pub(crate) mod behavior;
mod connectors;
pub(crate) mod declarations;
mod fields;
pub(crate) mod frontmatter;
mod grants;
pub(crate) mod source;
mod standing;
mod triggers;
