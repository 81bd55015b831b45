//! Two buffers, one of bytes and one of numbers, which JavaScript fills and then reads the answer from.
//! Text crosses as UTF-16, which JavaScript can read and write without `TextEncoder` and `TextDecoder`.
//!
//! `unsafe` marks only the names that cross the boundary, and there is no unsafe block. No other
//! symbol in the module has these names. JavaScript touches the buffers only when
//! nothing borrows them, and only within the lengths that they have.
#![allow(unsafe_code)]

use std::cell::RefCell;

use amerikaner_replay::json::numbers::Numbers;

use crate::Caches;
use crate::message::{Answer, Request};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// `performance.now()`. It touches none of our memory, and any `f64` is valid.
    #[cfg(feature = "bots")]
    safe fn now() -> f64;
    /// Puts the buffer's text in NFC. It calls only the buffer's functions, while nothing borrows it.
    #[cfg(utf8_only)]
    safe fn compose();
    /// Tells how far the checker has come. It touches none of our memory, and does not call us.
    #[cfg(feature = "tournament")]
    pub safe fn progress(share: f64);
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static FILE: RefCell<Vec<u8>> = RefCell::default();
    static PARTS: RefCell<Vec<Vec<u8>>> = RefCell::default();
    static NUMBERS: RefCell<Numbers> = const { RefCell::new(Numbers::EMPTY) };
    static CACHES: RefCell<Caches> = RefCell::default();
}

fn put_text(text: &str) {
    BUFFER.set(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
}

fn take_text() -> String {
    let bytes = BUFFER.take();
    let units = Vec::from_iter(bytes.as_chunks().0.iter().map(|&two| u16::from_le_bytes(two)));
    String::from_utf16_lossy(&units)
}

/// Makes the buffer this long, for a part of a request.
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

/// Takes the buffer as the request's next part.
#[unsafe(no_mangle)]
extern "C" fn add_part(is_text: bool) {
    let part = if is_text { take_text().into_bytes() } else { BUFFER.take() };
    PARTS.with_borrow_mut(|parts| parts.push(part));
}

#[unsafe(no_mangle)]
extern "C" fn numbers_start() -> *mut i32 {
    NUMBERS.with_borrow_mut(|numbers| numbers.room.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn numbers_length() -> usize {
    Numbers::EMPTY.room.len()
}

fn with_state<T>(work: impl FnOnce(&mut Caches, &mut Numbers) -> T) -> T {
    CACHES.with_borrow_mut(|caches| NUMBERS.with_borrow_mut(|numbers| work(caches, numbers)))
}

/// Makes a call in numbers. Returns 1 if it is answered, 0 if it must come in text first, and -1 if
/// the buffer of bytes has a refusal.
#[unsafe(no_mangle)]
extern "C" fn run(call: u32, subject: i32, kind: i32, seat: i32, first: i32, second: i32) -> i32 {
    let action = [kind, seat, first, second];
    match with_state(|caches, numbers| crate::run(call, subject, action, caches, numbers)) {
        Ok(is_answered) => is_answered.into(),
        Err(refusal) => {
            put_text(&Answer::from(refusal).json);
            -1
        }
    }
}

/// Is called once, first. After a panic, the buffer holds its message.
#[unsafe(no_mangle)]
extern "C" fn prepare() {
    std::panic::set_hook(Box::new(|panic| put_text(&panic.to_string())));
    #[cfg(utf8_only)]
    let _ = amerikaner_replay::json::COMPOSER.set(|text| {
        put_text(text);
        compose();
        take_text()
    });
    #[cfg(feature = "bots")]
    amerikaner_replay::bots::set_clock(|| {
        std::time::Duration::try_from_secs_f64(now() / 1000.0).unwrap_or_default()
    });
}

/// Answers the request in the buffer. Returns whether it was granted.
#[unsafe(no_mangle)]
extern "C" fn respond() -> bool {
    let parts = PARTS.take();
    let outcome = Request::read(&parts)
        .and_then(|request| with_state(|caches, numbers| crate::answer(&request, caches, numbers)));
    let granted = outcome.is_ok();
    let Answer { json, data } = outcome.unwrap_or_else(Answer::from);
    put_text(&json);
    FILE.set(data);
    granted
}

/// Moves the last answer's file to the buffer.
#[unsafe(no_mangle)]
extern "C" fn take_file(is_text: bool) {
    let file = FILE.take();
    if is_text { put_text(&String::from_utf8_lossy(&file)) } else { BUFFER.set(file) }
}
