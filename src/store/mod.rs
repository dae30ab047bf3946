//! The model file as bytes: a checked safetensors container whose arrays are read in place.

mod file;
mod table;

#[cfg(feature = "offline")]
pub(crate) use file::{CHECKSUM_TENSOR, FORMAT_VERSION, VERSION_KEY};
pub(crate) use file::{ModelFile, map, map_range};
pub(crate) use table::{Bytes, Record, Table};
