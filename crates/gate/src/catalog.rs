//! The five built-in actions: their arguments, whom they reach, and what an undo does.

use serde_json::Value;

use crate::{
    address::AddressSet,
    arguments::{self, GateArgs, Parameter, Shape, optional, required},
    modes::ActionKind,
    platform::Platform,
    schedule,
};

pub(crate) struct Action {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// What an undo does. An action without one is irreversible.
    pub(crate) undo: Option<&'static str>,
    /// The argument that says best what is acted on.
    target: &'static str,
    reach: Reach,
    /// Rules that span several arguments.
    check_together: fn(&GateArgs, &dyn Platform) -> Result<(), String>,
}

/// When an action touches someone other than the person.
enum Reach {
    Always,
    ThroughAddresses,
    WithArgument(&'static str),
}

pub(crate) static CATALOG: [Action; 5] = [
    Action {
        name: "calendar.create_event",
        description: "Create an event in the user's calendar. Give exactly one of end and duration_minutes.",
        parameters: &[
            required("title", Shape::Text, "The event's title."),
            required("start", Shape::Text, "An RFC 3339 time. The offset may be left out if time_zone is given."),
            optional("end", Shape::Text, "An RFC 3339 time after start."),
            optional("duration_minutes", Shape::PositiveInteger, "The event's length, in place of end."),
            optional("time_zone", Shape::Text, "An IANA time zone, such as Europe/Paris."),
            optional("description", Shape::Text, "Text that every attendee can read."),
            optional("location", Shape::Text, "A place or a link."),
            optional("attendees", Shape::Addresses, "Bare e-mail addresses to invite."),
        ],
        undo: Some("deletes the event"),
        target: "title",
        reach: Reach::ThroughAddresses,
        check_together: schedule::check,
    },
    Action {
        name: "email.send",
        description: "Send an e-mail as the user. It cannot be undone.",
        parameters: &[
            required("to", Shape::Addresses, "Bare e-mail addresses, without display names."),
            required("subject", Shape::Line, "The subject, on one line."),
            required("body", Shape::Text, "The message."),
            optional("cc", Shape::Addresses, "Bare e-mail addresses to copy."),
            optional("bcc", Shape::Addresses, "Bare e-mail addresses to copy unseen."),
            optional("thread_id", Shape::Line, "The thread to continue."),
            optional("in_reply_to", Shape::Line, "The Message-ID of the e-mail that this answers."),
        ],
        undo: None,
        target: "to",
        reach: Reach::ThroughAddresses,
        check_together: |_, _| Ok(()),
    },
    Action {
        name: "ticket.create",
        description: "Open a ticket for the user.",
        parameters: &[
            required("subject", Shape::Text, "A short summary."),
            required("description", Shape::Text, "What is needed, in full."),
            optional(
                "priority",
                Shape::Choice { among: &["low", "medium", "high", "urgent"], default: Some("medium") },
                "Medium unless given.",
            ),
        ],
        undo: Some("withdraws the ticket"),
        target: "subject",
        reach: Reach::Always,
        check_together: |_, _| Ok(()),
    },
    Action {
        name: "slack.post_message",
        description: "Post a Slack message as the user.",
        parameters: &[
            required("text", Shape::Text, "The message."),
            required("channel", Shape::Text, "The channel's name or id."),
            optional("thread_ts", Shape::Text, "The timestamp of the message to reply under."),
        ],
        undo: Some("deletes the message"),
        target: "channel",
        reach: Reach::Always,
        check_together: |_, _| Ok(()),
    },
    Action {
        name: "notion.create_page",
        description: "Create a Notion page. Without a parent it is private to the user.",
        parameters: &[
            required("title", Shape::Text, "The page's title."),
            optional("content", Shape::Text, "The page's text."),
            optional("parent_id", Shape::Text, "The page to create it under, which others may be able to see."),
        ],
        undo: Some("moves the page to the trash"),
        target: "title",
        reach: Reach::WithArgument("parent_id"),
        check_together: |_, _| Ok(()),
    },
];

/// The name of every action in the catalog, then those of the app's `own`.
pub fn action_names(own: &[String]) -> Vec<&str> {
    CATALOG.iter().map(|action| action.name).chain(own.iter().map(String::as_str)).collect()
}

pub(crate) fn find(name: &str) -> Option<&'static Action> {
    CATALOG.iter().find(|action| action.name == name)
}

impl Action {
    pub(crate) fn check(&self, given: &Value, platform: &dyn Platform) -> Result<GateArgs, String> {
        let args = arguments::check(self.parameters, given)?;
        (self.check_together)(&args, platform)?;
        Ok(args)
    }

    /// Every address that the action would carry text to.
    pub(crate) fn recipients<'a>(&self, args: &'a GateArgs) -> impl Iterator<Item = &'a str> + use<'a> {
        self.parameters.iter().flat_map(|parameter| parameter.addresses_in(args))
    }

    pub(crate) fn kinds(&self, args: &GateArgs, own: &AddressSet) -> Vec<ActionKind> {
        let reaches_others = match self.reach {
            Reach::Always => true,
            Reach::ThroughAddresses => self.recipients(args).any(|address| !own.contains(address)),
            Reach::WithArgument(name) => args.contains_key(name),
        };
        let mut kinds = vec![if reaches_others { ActionKind::OthersAffected } else { ActionKind::NobodyElse }];
        kinds.extend(self.undo.is_none().then_some(ActionKind::Irreversible));
        kinds
    }

    pub(crate) fn target(&self, args: &GateArgs) -> String {
        match arguments::text(args, self.target) {
            Some(text) => text.to_owned(),
            None => self.recipients(args).collect::<Vec<_>>().join(", "),
        }
    }
}
