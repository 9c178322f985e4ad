//! The stored objects, by key and by what they are members of. Both orders point at one copy, which holds the key.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Key, Kind, Object};

/// Declares a pointer to an object that is ordered by the given parts of the object.
macro_rules! ordered {
    ($name:ident, |$object:ident| $order:expr) => {
        struct $name(Arc<Object>);

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                let [own, other] = [self, other].map(|Self($object)| $order);
                own.cmp(&other)
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $name {}
    };
}

ordered!(ByKey, |object| &object.key);
ordered!(ByMembership, |object| (object.key.kind, &object.member_of, &object.key));

impl Borrow<Key> for ByKey {
    fn borrow(&self) -> &Key {
        &self.0.key
    }
}

#[derive(Default)]
pub struct Objects {
    by_key: BTreeSet<ByKey>,
    /// Only the objects that are members of something.
    by_membership: BTreeSet<ByMembership>,
}

impl Objects {
    pub fn get(&self, key: &Key) -> Option<&Object> {
        self.by_key.get(key).map(|entry| &*entry.0)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Object> {
        let from_first = self.by_key.range::<Key, _>(Key::new(kind, "", "")..);
        from_first.map(|entry| &*entry.0).take_while(move |object| object.key.kind == kind)
    }

    /// The objects of a kind that are members of `of`. With no namespace, from all.
    pub fn members(&self, kind: Kind, of: &str, namespace: Option<&str>) -> Vec<&Object> {
        // An object with an empty name sorts just before the first member.
        let lower_bound = Object::marker(Key::new(kind, namespace.unwrap_or_default(), ""), Some(of.into()));
        let from_first = self.by_membership.range(ByMembership(Arc::new(lower_bound))..);
        let is_member = |object: &&Object| {
            object.key.kind == kind
                && object.member_of.as_deref() == Some(of)
                && namespace.is_none_or(|namespace| object.key.namespace == namespace)
        };
        from_first.map(|entry| &*entry.0).take_while(is_member).collect()
    }

    /// The caller must have removed any object with the same key.
    pub fn insert(&mut self, object: Object) {
        let object = Arc::new(object);
        if object.member_of.is_some() {
            self.by_membership.insert(ByMembership(object.clone()));
        }
        self.by_key.insert(ByKey(object));
    }

    pub fn remove(&mut self, key: &Key) -> Option<Arc<Object>> {
        let member = ByMembership(self.by_key.take(key)?.0);
        self.by_membership.remove(&member);
        Some(member.0)
    }
}
