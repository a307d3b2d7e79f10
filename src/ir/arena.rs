//! Typed 32-bit handles and the tables they index.

use std::borrow::Cow;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::IndexSet;

pub trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);

        impl $crate::ir::Handle for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use handle;

const LONG_LIST: usize = 1024;
const RESERVED_PER_ITEM: usize = 15;
/// A list of this length gets room for about the longest that the limits allow.
const HUGE_LIST: usize = 16 * LONG_LIST;
const RESERVED_BYTES: usize = 512 << 20;

/// For the few lists that grow to megabytes. Moving them would touch twice their memory, which takes as long as all
/// other work. With 64 bits, room that is never touched costs nothing.
pub fn push_reserving_ahead<T>(list: &mut Vec<T>, item: T) {
    if cfg!(target_pointer_width = "64") && list.len() == list.capacity() && list.len() >= LONG_LIST {
        let room = if list.len() < HUGE_LIST {
            RESERVED_PER_ITEM * list.len()
        } else {
            RESERVED_BYTES / size_of::<T>().max(1)
        };
        // Without that much room, `push` grows the list in the ordinary way.
        list.try_reserve(room).ok();
    }
    list.push(item);
}

/// A growing table that hands out a new handle for each item.
#[derive(Clone, Debug)]
pub struct Arena<H, T>(Vec<T>, PhantomData<H>);

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub fn push(&mut self, item: T) -> H {
        push_reserving_ahead(&mut self.0, item);
        H::from_index(self.0.len() - 1)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    pub(super) fn swap(&mut self, a: H, b: H) {
        self.0.swap(a.index(), b.index());
    }

    pub(super) fn pair_mut(&mut self, a: H, b: H) -> [&mut T; 2] {
        self.0.get_disjoint_mut([a.index(), b.index()]).expect("the handles are two of this arena")
    }

    pub(super) fn take_values(&mut self) -> Vec<T> {
        std::mem::take(&mut self.0)
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    fn index(&self, handle: H) -> &T {
        &self.0[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.0[handle.index()]
    }
}

/// A dense map from handles to small values, for tables that cover most of an arena.
#[derive(Clone, Debug)]
pub struct HandleMap<H, T>(Vec<Option<T>>, PhantomData<H>);

impl<H, T> Default for HandleMap<H, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<H: Handle, T: Copy> HandleMap<H, T> {
    pub fn get(&self, handle: H) -> Option<T> {
        self.0.get(handle.index()).copied().flatten()
    }

    pub fn insert(&mut self, handle: H, value: T) {
        if self.0.len() <= handle.index() {
            self.0.resize(handle.index() + 1, None);
        }
        self.0[handle.index()] = Some(value);
    }
}

/// A table in which equal items share one handle.
#[derive(Clone, Debug)]
pub struct Interner<H, T>(IndexSet<T>, PhantomData<H>);

impl<H, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self(IndexSet::default(), PhantomData)
    }
}

impl<H: Handle, T: Hash + Eq> Interner<H, T> {
    pub fn intern(&mut self, item: T) -> H {
        H::from_index(self.0.insert_full(item).0)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    pub(super) fn find(&self, item: &T) -> Option<H> {
        self.0.get_index_of(item).map(H::from_index)
    }

    /// The table must not hold `item` yet.
    pub(super) fn replace(&mut self, handle: H, item: T) {
        assert!(self.0.replace_index(handle.index(), item).is_ok(), "equal items share one handle");
    }
}

impl<H: Handle, T> Index<H> for Interner<H, T> {
    type Output = T;

    fn index(&self, handle: H) -> &T {
        &self.0[handle.index()]
    }
}

handle!(
    /// An interned string. LLVM's names and strings are bytes, not always UTF-8.
    Symbol
);

#[derive(Clone, Debug, Default)]
pub struct Symbols(IndexSet<Box<[u8]>>);

impl Symbols {
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Symbol {
        let bytes = text.as_ref();
        self.find(bytes).unwrap_or_else(|| Symbol::from_index(self.0.insert_full(bytes.into()).0))
    }

    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Symbol> {
        self.0.get_index_of(text.as_ref()).map(Symbol::from_index)
    }

    /// In the order of their handles.
    pub(super) fn values(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|bytes| &**bytes)
    }

    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.0[symbol.index()]
    }

    pub fn text(&self, symbol: Symbol) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(symbol))
    }

    pub fn is(&self, symbol: Symbol, text: &str) -> bool {
        self.bytes(symbol) == text.as_bytes()
    }
}
