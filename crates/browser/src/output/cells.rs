//! Serde's view of a table's row, whose cells are text that is parsed as each field asks.

use pagehand_sanitize::internal::{clip, quoted};
use serde::de::value::{Error, MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

pub(super) struct Row<'a> {
    pub(super) headers: &'a [String],
    pub(super) cells: &'a [String],
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    header: &'a str,
    text: &'a str,
}

impl<'a> Row<'a> {
    fn cells(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        self.headers.iter().zip(self.cells).map(|(header, text)| Cell { header, text })
    }
}

impl<'de> Deserializer<'de> for Row<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(self.cells().map(|cell| (cell.header, cell))))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.cells()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        map struct enum identifier ignored_any
    }
}

impl Cell<'_> {
    fn locate(self, problem: impl std::fmt::Display) -> Error {
        Error::custom(format_args!(
            "{} in the column {}: {problem}",
            quoted(&clip(self.text, 100)),
            quoted(self.header)
        ))
    }
}

macro_rules! parsed {
    ($($method:ident => $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            // Typeset numbers have a minus sign of their own.
            let parsed = self.text.replace('\u{2212}', "-").to_ascii_lowercase().parse();
            visitor.$visit(parsed.map_err(|error| self.locate(error))?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str::<Error>(self.text).map_err(|error| self.locate(error))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.text.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(StrDeserializer::<Error>::new(self.text)).map_err(|error| self.locate(error))
    }

    parsed! {
        deserialize_bool => visit_bool,
        deserialize_i8 => visit_i8,
        deserialize_i16 => visit_i16,
        deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64,
        deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8,
        deserialize_u16 => visit_u16,
        deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64,
        deserialize_u128 => visit_u128,
        deserialize_f32 => visit_f32,
        deserialize_f64 => visit_f64,
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Cell<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde::de::DeserializeOwned;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    enum State {
        Paid,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Invoice {
        id: String,
        total: f64,
        late: Option<u8>,
        state: State,
    }

    fn row<T: DeserializeOwned>(cells: [&str; 5]) -> Result<T, String> {
        let headers = ["id", "total", "late", "state", "sent"].map(str::to_owned);
        T::deserialize(Row { headers: &headers, cells: &cells.map(str::to_owned) })
            .map_err(|error| error.to_string())
    }

    #[test]
    fn each_cell_is_parsed_as_its_field_asks() {
        let cells = ["007", "\u{2212}1.5", "", "Paid", "True"];
        assert_eq!(row(cells), Ok(Invoice { id: "007".into(), total: -1.5, late: None, state: State::Paid }));
        assert_eq!(row(cells), Ok((7_u8, -1.5, String::new(), "Paid".to_owned(), true)));
    }

    #[test]
    fn a_number_with_separators_is_not_guessed_at() {
        let error = row::<Invoice>(["1", "1,234", "", "Paid", ""]).unwrap_err();
        assert!(error.starts_with(r#""1,234" in the column "total""#), "{error}");
    }
}
