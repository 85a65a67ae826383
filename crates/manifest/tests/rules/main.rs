//! Every validation rule and its edges, as tables. `table` says how to read one.

mod agent_files;
mod agents;
mod apps;
mod connectors;
mod current;
mod dockerfiles;
mod evals;
mod facts;
mod fixing;
mod grants;
mod imports;
mod names;
mod references;
mod root;
mod sections;
mod silencing;
mod table;
mod triggers;
