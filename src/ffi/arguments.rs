//! Checks what C passes in, and fills in what it gets back.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use super::status::{Failure, Status};
use crate::{Error, MAX_INPUT_BYTES};

pub(super) fn required<T>(argument: Option<T>, name: &str) -> Result<T, Failure> {
    argument.ok_or_else(|| Failure::new(Status::BadArgument, format_args!("{name} is NULL")))
}

/// The place for a new handle, set to NULL in case the call goes on to fail.
pub(super) fn cleared<T>(
    out: Option<&mut MaybeUninit<Option<T>>>,
) -> Result<&mut Option<T>, Failure> {
    Ok(required(out, "out")?.write(None))
}

/// NULL passes for empty, as many languages give no address for an empty array.
///
/// # Safety
///
/// Unless it is NULL, `start` must point to `len` bytes that stay unchanged for `'a`.
pub(super) unsafe fn bytes<'a>(
    start: *const u8,
    len: usize,
    name: &str,
) -> Result<&'a [u8], Failure> {
    if len == 0 {
        return Ok(&[]);
    }
    required((!start.is_null()).then_some(()), name)?;
    if isize::try_from(len).is_err() {
        return Err(Failure::new(
            Status::BadArgument,
            format_args!("{name} has a negative length"),
        ));
    }
    // SAFETY: it is not NULL, its length is possible, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, len) })
}

/// The text of a request, whose length is checked before a slice is made of it.
///
/// # Safety
///
/// As for [`bytes`].
pub(super) unsafe fn input<'a>(text: *const c_char, len: usize) -> Result<&'a [u8], Failure> {
    if len > MAX_INPUT_BYTES {
        return Err(Error::InputTooLong.into());
    }
    // SAFETY: the caller's promise is the same.
    unsafe { bytes(text.cast(), len, "text") }
}

/// # Safety
///
/// As for [`bytes`].
pub(super) unsafe fn utf8<'a>(
    start: *const c_char,
    len: usize,
    name: &str,
) -> Result<&'a str, Failure> {
    // SAFETY: the caller's promise is the same.
    str::from_utf8(unsafe { bytes(start.cast(), len, name) }?).map_err(|fault| {
        let offset = fault.valid_up_to();
        Failure::new(Status::NotUtf8, format_args!("{name} is not valid UTF-8 at byte {offset}"))
    })
}

/// # Safety
///
/// Unless it is NULL, `start` must point to a string that ends in NUL and lasts for `'a`.
pub(super) unsafe fn c_string<'a>(start: *const c_char, name: &str) -> Result<&'a [u8], Failure> {
    required((!start.is_null()).then_some(()), name)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(start) }.to_bytes())
}

/// Hands out a string that ends in NUL, or an empty one in place of none.
pub(super) fn lend(
    terminated: Option<&str>,
    len: Option<&mut MaybeUninit<usize>>,
) -> *const c_char {
    let terminated = terminated.filter(|text| text.ends_with('\0')).unwrap_or("\0");
    if let Some(len) = len {
        len.write(terminated.len() - 1);
    }
    terminated.as_ptr().cast()
}
