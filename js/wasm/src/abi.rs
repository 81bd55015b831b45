//! One buffer, which JavaScript fills with a request and then reads the answer from.
//!
//! `unsafe` marks only the names that cross the boundary, and there is no unsafe block. No other
//! symbol in the module has these names. JavaScript touches the buffer only between calls, when
//! nothing borrows it, and only within the length that it has.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::time::Duration;

use crate::Caches;
use crate::message::{Answer, Request};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// `performance.now()`. It touches none of our memory, and any `f64` is valid.
    safe fn now() -> f64;
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static CACHES: RefCell<Caches> = RefCell::default();
}

/// Makes the buffer this long, for a request.
#[unsafe(no_mangle)]
extern "C" fn buffer_reset(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Is called once, first. After a panic, the buffer holds its message.
#[unsafe(no_mangle)]
extern "C" fn prepare() {
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into_bytes())));
    amerikaner_replay::bots::set_clock(|| {
        Duration::try_from_secs_f64(now() / 1000.0).unwrap_or_default()
    });
}

/// Replaces the request, which is the buffer's first `length` bytes, with its answer. Returns
/// whether it was granted.
#[unsafe(no_mangle)]
extern "C" fn respond(length: usize) -> bool {
    let bytes = BUFFER.take();
    let outcome = Request::read(&bytes[..length])
        .and_then(|request| CACHES.with_borrow_mut(|caches| crate::answer(&request, caches)));
    let granted = outcome.is_ok();
    BUFFER.set(outcome.unwrap_or_else(Answer::from).into_bytes());
    granted
}
