//! Reads JSON into the gate's types with little code.
//!
//! serde_json compiles its own parsing into the reader of each struct, once for an object and once for a list. Here
//! it splits an object or a list into the texts of its members, in one place, and a struct's reader only takes those.

use std::{fmt, vec};

use serde::{
    Deserialize, Deserializer,
    de::{
        IntoDeserializer, MapAccess, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
};
use serde_json::{Error, Result, de::StrRead, value::RawValue};

pub fn read_json<'de, T: Deserialize<'de>>(json: &'de str) -> Result<T> {
    T::deserialize(Text(serde_json::from_str(json)?))
}

/// One value, known to be well formed.
#[derive(Clone, Copy)]
struct Text<'de>(&'de RawValue);

type Fields<'de> = Vec<(String, Text<'de>)>;

impl<'de> Text<'de> {
    fn parser(self) -> serde_json::Deserializer<StrRead<'de>> {
        serde_json::Deserializer::from_str(self.0.get())
    }

    fn fields(self) -> Result<MapDeserializer<'de, vec::IntoIter<(String, Self)>, Error>> {
        Ok(MapDeserializer::new(self.parser().deserialize_map(Splitter)?.into_iter()))
    }

    fn items(self) -> Result<SeqDeserializer<vec::IntoIter<Self>, Error>> {
        let items: Vec<_> = Vec::<&RawValue>::deserialize(&mut self.parser())?.into_iter().map(Self).collect();
        Ok(SeqDeserializer::new(items.into_iter()))
    }
}

struct Splitter;

impl<'de> Visitor<'de> for Splitter {
    type Value = Fields<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Fields<'de>, A::Error> {
        let mut fields = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            fields.push((key, Text(value)));
        }
        Ok(fields)
    }
}

impl<'de> IntoDeserializer<'de, Error> for Text<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! leave_to_parser {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.parser().$method(visitor)
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for Text<'de> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.fields()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.get() == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value> {
        if self.0.get().starts_with('{') {
            return visitor.visit_enum(MapAccessDeserializer::new(self.fields()?));
        }
        visitor.visit_enum(String::deserialize(self)?.into_deserializer())
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.fields()?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        self.parser().deserialize_newtype_struct(name, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    leave_to_parser! {
        deserialize_any deserialize_bool deserialize_i64 deserialize_u32 deserialize_string deserialize_unit
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 u64 f32 f64 char str bytes byte_buf unit_struct tuple_struct identifier
    }
}
