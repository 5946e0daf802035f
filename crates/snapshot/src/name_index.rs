//! Finds the elements that look like another, without comparing each with all.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::description::Description;

/// Up to this many elements of one name are compared with each other, with no index.
const FEW: usize = 4;

/// An index of elements by name and, within one name, by their row.
pub(crate) struct NameIndex<'a>(HashMap<&'a str, SameName<'a>>);

#[derive(Default)]
struct SameName<'a> {
    all: Vec<&'a Description>,
    buckets: OnceCell<HashMap<String, Vec<&'a Description>>>,
}

impl<'a> NameIndex<'a> {
    pub(crate) fn among(elements: impl IntoIterator<Item = &'a Description>) -> Self {
        let mut names: HashMap<_, SameName<'a>> = HashMap::new();
        for element in elements {
            names.entry(element.entry.name.as_str()).or_default().all.push(element);
        }
        Self(names)
    }

    /// The elements that share each name.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &[&'a Description]> {
        self.0.values().map(|same_name_elements| same_name_elements.all.as_slice())
    }

    pub(crate) fn named(&self, name: &str) -> &[&'a Description] {
        self.0.get(name).map_or(&[], |same_name_elements| &same_name_elements.all)
    }

    /// Every element that may be a re-rendering of `element`, and perhaps a few more.
    pub(crate) fn candidates_for(&self, element: &Description) -> &[&'a Description] {
        let Some(SameName { all, buckets }) = self.0.get(element.fingerprint.name.as_str()) else {
            return &[];
        };
        if all.len() <= FEW {
            return all;
        }
        let buckets = buckets.get_or_init(|| {
            let mut buckets: HashMap<_, Vec<_>> = HashMap::new();
            all.iter().for_each(|&element| {
                buckets.entry(element.fingerprint.context.bucket_key()).or_default().push(element)
            });
            buckets
        });
        buckets.get(&element.fingerprint.context.bucket_key()).map_or(&[], Vec::as_slice)
    }
}
