//! Arrays that are read in place from the bytes of a model file.

use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::sync::Arc;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// A mapped file, a built-in model or an owned buffer.
pub(crate) type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// A row of a [`Table`]. Rows are little-endian and need no alignment, so any buffer will do.
pub(crate) trait Record:
    FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned
{
}
impl<T: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned> Record for T {}

/// A slice of records that keeps its bytes alive.
pub(crate) struct Table<T> {
    bytes: Bytes,
    range: Range<usize>,
    record: PhantomData<fn() -> T>,
}

impl<T: Record> Table<T> {
    /// `None` unless `range` lies in `bytes` and holds a whole number of records.
    pub fn new(bytes: Bytes, range: Range<usize>) -> Option<Self> {
        <[T]>::ref_from_bytes((*bytes).as_ref().get(range.clone())?).ok()?;
        Some(Self { bytes, range, record: PhantomData })
    }
}

#[cfg(feature = "offline")]
impl<T: Record> From<&[T]> for Table<T> {
    fn from(records: &[T]) -> Self {
        let bytes = records.as_bytes().to_vec();
        Self { range: 0..bytes.len(), bytes: Arc::new(bytes), record: PhantomData }
    }
}

impl<T: Record> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        <[T]>::ref_from_bytes(&(*self.bytes).as_ref()[self.range.clone()]).unwrap_or_default()
    }
}
