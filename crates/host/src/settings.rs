//! What Kortix keeps in account settings, outside a project's files: members, roles, ceilings and flags.
//!
//! Each check runs while its value is being read, because only then does the YAML parser know the line.

use std::collections::BTreeMap;
use std::fmt;

use remit_messages::text::{is_space, trim};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use tsify::Tsify;

use crate::permission::check_permission;

#[derive(Clone, Debug, Default, Deserialize, Serialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "a map with members, features and ceilings")]
pub struct HostSettings {
    /// The people of the account.
    #[serde(deserialize_with = "distinct_members")]
    pub members: Vec<HostMember>,
    #[serde(deserialize_with = "null_as_default")]
    pub features: HostFeatures,
    /// The role bound to an agent, by the agent's name. An agent without one has the default ceiling.
    #[serde(deserialize_with = "null_as_default")]
    #[tsify(type = "Record<string, 'manager' | 'member' | string[]>")]
    pub ceilings: BTreeMap<String, BoundRole>,
}

impl HostSettings {
    /// Reads a settings file. The `Err` names the mistake, with its line and column.
    pub fn from_yaml(text: &str) -> Result<Self, String> {
        // Only the untyped reading refuses a key that is written twice.
        let typed = |_: serde_yaml::Value| serde_yaml::from_str::<Option<Self>>(text);
        serde_yaml::from_str(text).and_then(typed).map(Option::unwrap_or_default).map_err(|error| {
            // The parser leaves the place out when it is the very start.
            let message = error.to_string();
            if message.contains(" at line ") { message } else { format!("{message} at line 1 column 1") }
        })
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct HostMember {
    #[serde(deserialize_with = "address")]
    pub email: String,
    /// Without one, the address stands in for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub name: Option<String>,
    pub role: HostMemberRole,
    /// The agents assigned to this person. A `member` runs no others.
    #[serde(default)]
    #[tsify(type = "'all' | string[]")]
    pub agents: AssignedAgents,
    /// What a custom role adds to `role`.
    #[serde(default, deserialize_with = "null_as_default")]
    #[tsify(type = "string[]")]
    pub permissions: Vec<PermissionName>,
}

/// `owner` owns the account. `manager` and `member` are project roles, and `none` is in the account without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum HostMemberRole {
    Owner,
    Manager,
    Member,
    None,
}

/// The project's flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct HostFeatures {
    /// Off by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub human_messaging: Option<bool>,
    /// On by default. While it is off, new sessions run on OpenCode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub pi_harness: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flag {
    HumanMessaging,
    PiHarness,
}

impl Flag {
    pub(crate) const ALL: [Self; 2] = [Self::HumanMessaging, Self::PiHarness];

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::HumanMessaging => "human_messaging",
            Self::PiHarness => "pi_harness",
        }
    }
}

impl HostFeatures {
    pub(crate) fn choice(mut self, flag: Flag) -> Option<bool> {
        *self.choice_mut(flag)
    }

    pub(crate) fn choice_mut(&mut self, flag: Flag) -> &mut Option<bool> {
        match flag {
            Flag::HumanMessaging => &mut self.human_messaging,
            Flag::PiHarness => &mut self.pi_harness,
        }
    }

    pub(crate) fn is_on(self, flag: Flag) -> bool {
        self.choice(flag).unwrap_or(flag == Flag::PiHarness)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AssignedAgents {
    All,
    #[serde(untagged)]
    Named(Vec<String>),
}

impl Default for AssignedAgents {
    fn default() -> Self {
        Self::Named(Vec::new())
    }
}

impl<'de> Deserialize<'de> for AssignedAgents {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordOrList {
            expected: "`all`, or a list of agents such as [support]",
            word: |word| (word == "all").then_some(Self::All),
            list: Self::Named,
            blank: Some(Self::default()),
        })
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BoundRole {
    Manager,
    Member,
    #[serde(untagged)]
    Custom(Vec<PermissionName>),
}

impl<'de> Deserialize<'de> for BoundRole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordOrList {
            expected: "`manager`, `member`, or a list of permissions",
            word: |word| match word {
                "manager" => Some(Self::Manager),
                "member" => Some(Self::Member),
                _ => None,
            },
            list: Self::Custom,
            // No role and an empty role are opposites, so a blank is not guessed at.
            blank: None,
        })
    }
}

/// A permission that a role can hold.
#[derive(Clone, Debug, Serialize)]
pub struct PermissionName(pub(crate) String);

impl<'de> Deserialize<'de> for PermissionName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let check = |name: &str| check_permission(name).map(|()| name.to_owned());
        deserializer.deserialize_str(Checked { expected: "a permission", check }).map(Self)
    }
}

/// An address in the form in which it is compared.
pub(crate) fn normalise_address(address: &str) -> String {
    trim(address).to_lowercase()
}

pub(crate) fn is_address(address: &str) -> bool {
    let is_part = |part: &str| !part.is_empty() && !part.contains(|c| is_space(c) || "@,\"{}\\".contains(c));
    address.split_once('@').is_some_and(|(local, domain)| is_part(local) && is_part(domain))
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let check = |text: &str| {
        Some(normalise_address(text)).filter(|it| is_address(it)).ok_or(format!("`{text}` is not an email address"))
    };
    deserializer.deserialize_str(Checked { expected: "an email address", check })
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn distinct_members<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<HostMember>, D::Error> {
    deserializer.deserialize_seq(Members)
}

struct Checked {
    expected: &'static str,
    check: fn(&str) -> Result<String, String>,
}

impl Visitor<'_> for Checked {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<String, E> {
        (self.check)(text).map_err(E::custom)
    }
}

struct WordOrList<T, Item> {
    expected: &'static str,
    word: fn(&str) -> Option<T>,
    list: fn(Vec<Item>) -> T,
    blank: Option<T>,
}

impl<'de, T, Item: Deserialize<'de>> Visitor<'de> for WordOrList<T, Item> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        self.blank.ok_or_else(|| E::custom(format!("expected {}", self.expected)))
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<T, E> {
        (self.word)(word).ok_or_else(|| E::custom(format!("found `{word}`, expected {}", self.expected)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(self.list)
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<HostMember>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of members")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = items.next_element_seed(NewMember { earlier: &members })? {
            members.push(member);
        }
        Ok(members)
    }
}

struct NewMember<'a> {
    earlier: &'a [HostMember],
}

impl<'de> DeserializeSeed<'de> for NewMember<'_> {
    type Value = HostMember;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<HostMember, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for NewMember<'_> {
    type Value = HostMember;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a member with an email and a role")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<HostMember, A::Error> {
        let member = HostMember::deserialize(MapAccessDeserializer::new(fields))?;
        if self.earlier.iter().any(|other| other.email == member.email) {
            return Err(A::Error::custom(format!("{} is listed twice", member.email)));
        }
        Ok(member)
    }
}
