//! How an option is declared. Each declaration makes the methods of [`Builder`] and of
//! [`ContextBuilder`](crate::ContextBuilder), and a [`Setting`], from which the JSON bridge's keys, the program's flags
//! and the bindings' types are made.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind};

use super::Builder;

/// An option by its name.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// That of its method. Its flag has `-` for `_`.
    pub name: &'static str,
    /// Its key in JSON, where that is not its name.
    pub plural: Option<&'static str>,
    /// What it takes, and what it does with that.
    pub takes: Takes,
    /// What the help calls its value.
    pub value_name: &'static str,
    /// One line on it.
    pub help: &'static str,
    /// The value that it has unless it is given, where the help shows one.
    pub default: Option<&'static str>,
    /// The environment variable that stands for its flag.
    pub variable: Option<&'static str>,
    /// Whether a context may have its own.
    pub is_per_context: bool,
}

/// The type of an option's value, with the function that sets it. No error quotes a value, since it may be a password.
#[derive(Clone, Copy, Debug)]
pub enum Takes {
    /// `true` or `false`.
    Switch(fn(Builder, bool) -> Builder),
    /// A number of seconds.
    Seconds(fn(Builder, Duration) -> Builder),
    /// Any number.
    Number(fn(Builder, f64) -> Builder),
    /// One text.
    Text(fn(Builder, &str) -> Result<Builder, Error>),
    /// One of these words, each with its help.
    Choice(&'static [(&'static str, &'static str)], fn(Builder, &str) -> Result<Builder, Error>),
    /// Any number of texts.
    Texts(fn(Builder, Vec<String>) -> Result<Builder, Error>),
    /// Names with their values: an object in JSON, and `NAME:VALUE` in a flag.
    Pairs(fn(Builder, &str, &str) -> Result<Builder, Error>),
    /// One path.
    Path(fn(Builder, PathBuf) -> Builder),
    /// Any number of paths.
    Paths(fn(Builder, PathBuf) -> Builder),
    /// A JSON object, or the path of a file that holds one.
    Json(fn(Builder, Json<'_>) -> Result<Builder, Error>),
    /// Nothing, since the library was built without this feature.
    Feature(&'static str),
}

/// Where an option's JSON object is.
#[derive(Clone, Copy, Debug)]
pub enum Json<'a> {
    /// In this file.
    File(&'a Path),
    /// In this text.
    Text(&'a str),
}

impl Setting {
    /// Its key in JSON, and in the bindings.
    pub fn key(&self) -> &'static str {
        self.plural.unwrap_or(self.name)
    }

    pub(super) const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    pub(super) const fn variable(self, name: &'static str) -> Self {
        Self { variable: Some(name), ..self }
    }

    pub(super) const fn plural(self, key: &'static str) -> Self {
        Self { plural: Some(key), ..self }
    }
}

/// An option that has yet to be given its name and its scope.
pub(super) const fn named(takes: Takes, value_name: &'static str, help: &'static str) -> Setting {
    Setting {
        name: "",
        plural: None,
        takes,
        value_name,
        help,
        default: None,
        variable: None,
        is_per_context: false,
    }
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

/// Declares options, and lists them as `SETTINGS` in the order in which they are applied.
///
/// The scope is `browser` for what holds for a whole browser, `context` for what a context may have too, and `policy`
/// for the parts of the policy, which a context takes by a method of its own. An option with no `fn` has no method.
macro_rules! options {
    ($(
        $(#[doc = $doc:literal])*
        $scope:ident $name:ident $(needs $feature:literal)?
        $(fn($builder:ident, $($argument:ident: $kind:ty),*) $effect:block)?
        => $setting:expr;
    )*) => {
        $(
            $(#[cfg(feature = $feature)])?
            $crate::builder::setting::methods! {
                $(#[doc = $doc])* $scope $name $(fn($builder, $($argument: $kind),*) $effect)?
            }
        )*

        pub(super) const SETTINGS: &[Setting] = &[$(
            $(#[cfg(feature = $feature)])?
            Setting { name: stringify!($name), is_per_context: $crate::builder::setting::is_per_context!($scope), ..$setting },
            $(
                #[cfg(not(feature = $feature))]
                Setting { name: stringify!($name), ..named(Takes::Feature($feature), "", "") },
            )?
        )*];
    };
}

macro_rules! methods {
    ($scope:ident $name:ident) => {};
    ($(#[doc = $doc:literal])* context $name:ident fn($builder:ident, $($argument:ident: $kind:ty),*) $effect:block) => {
        $crate::builder::setting::methods! { $(#[doc = $doc])* browser $name fn($builder, $($argument: $kind),*) $effect }

        impl $crate::builder::ContextBuilder {
            #[doc = concat!("See [`Builder::", stringify!($name), "`].")]
            pub fn $name(mut self, $($argument: $kind),*) -> Self {
                self.settings = self.settings.$name($($argument),*);
                self
            }
        }
    };
    ($(#[doc = $doc:literal])* $scope:ident $name:ident fn($builder:ident, $($argument:ident: $kind:ty),*) $effect:block) => {
        impl Builder {
            $(#[doc = $doc])*
            pub fn $name(self, $($argument: $kind),*) -> Self {
                let mut $builder = self;
                $effect;
                $builder
            }
        }
    };
}

macro_rules! is_per_context {
    (browser) => {
        false
    };
    ($other:ident) => {
        true
    };
}

pub(super) use {is_per_context, methods, options};
