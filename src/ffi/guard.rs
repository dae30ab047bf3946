//! Keeps a panic from reaching the host, or its standard error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

use super::status::{Failure, Status};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Runs the body of an entry point. Only those that merely read a field or free go without it.
pub(super) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> Status {
    install_hook();
    IS_GUARDED.set(true);
    // The only state that a panic can leave half changed is a context's, which is then rebuilt.
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_GUARDED.set(false);
    match outcome {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(Failure(status))) => status,
        Err(_) => Status::Internal,
    }
}

/// A host that is itself written in Rust shares the hook, so other panics go on to its own.
fn install_hook() {
    static INSTALL: Once = Once::new();
    // The hook cannot be changed by a thread that is unwinding.
    if thread::panicking() {
        return;
    }
    INSTALL.call_once(|| {
        let hosts_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if IS_GUARDED.get() {
                Failure::new(Status::Internal, format_args!("a bug in reask, which {panic}"));
            } else {
                hosts_hook(panic);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::process::Command;

    use super::*;
    use crate::ffi::status::reask_last_error;

    #[test]
    fn a_panic_becomes_a_status_with_a_message() {
        assert_eq!(guard(|| panic!("lost the thread")), Status::Internal);
        // SAFETY: the message ends in NUL, and nothing fails while it is borrowed.
        let message = unsafe { CStr::from_ptr(reask_last_error()) }.to_string_lossy();
        assert!(message.contains("lost the thread") && message.contains(file!()), "{message}");
        assert!(panic::catch_unwind(|| panic!("the host's own")).is_err());
    }

    #[test]
    fn only_the_hosts_panics_are_printed() {
        let run = Command::new(std::env::current_exe().unwrap())
            .args(["--nocapture", "a_panic_becomes_a_status_with_a_message"])
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.success(), "{printed}");
        assert!(printed.contains("the host's own") && !printed.contains("lost the"), "{printed}");
    }
}
