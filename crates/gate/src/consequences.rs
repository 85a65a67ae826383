//! What an action would do to the world: its kinds, and the addresses that it carries text to.

use serde::Deserialize;

use crate::{
    address::{self, AddressSet},
    arguments::GateArgs,
    catalog::Action,
    error::quote,
    modes::ActionKind::{self, Irreversible, Money, NobodyElse, OthersAffected},
    reason::Refusal,
    reply::GateReply,
};

pub(crate) const KINDS_EXPECTED: &str = "a list of nobody_else, others_affected, money or irreversible";

#[derive(Deserialize)]
pub(crate) struct Consequences {
    pub(crate) kinds: Vec<ActionKind>,
    pub(crate) recipients: Vec<String>,
}

impl Consequences {
    pub(crate) fn of_built_in(action: &Action, args: &GateArgs, own: &AddressSet) -> Self {
        Self { kinds: action.kinds(args, own), recipients: action.recipients(args).map(Into::into).collect() }
    }

    /// From what the app says of one of its own actions. Others are affected unless it is plain that they are not.
    pub(crate) fn stated(reply: &GateReply, own: &AddressSet) -> Result<Self, Refusal> {
        let expected = format!("kinds must give {KINDS_EXPECTED}, and recipients a list of addresses, both at once.");
        let Self { kinds: stated, recipients } = reply.read(&expected)?;
        if let Some(odd) = recipients.iter().find(|recipient| !address::is_bare(recipient)) {
            let message = format!("The recipient {} is not one bare address like name@example.com.", quote(odd));
            return Err(Refusal::invalid_arguments(message));
        }
        let is_private = stated.contains(&NobodyElse)
            && !stated.contains(&OthersAffected)
            && recipients.iter().all(|recipient| own.contains(recipient));
        let mut kinds = vec![if is_private { NobodyElse } else { OthersAffected }];
        kinds.extend([Money, Irreversible].into_iter().filter(|kind| stated.contains(kind)));
        Ok(Self { kinds, recipients })
    }
}
