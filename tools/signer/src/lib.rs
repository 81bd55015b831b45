//! The module `src/web/assets/witness/signer.wasm`. `witness/signer.js` is its only caller, and `build` makes it.
//!
//! A call reads the buffer, and leaves its answer at the buffer's start. `unsafe` marks only the names that cross
//! the boundary: no other symbol has them, and JavaScript touches the buffer only between calls.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

use std::cell::RefCell;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the start of a buffer of this length, and with room for any answer.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.clear();
        buffer.reserve(length.max(64));
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// `work` gets the buffer's first 32 bytes, and the rest.
fn answer<const N: usize>(work: impl FnOnce(&[u8; 32], &[u8]) -> [u8; N]) {
    BUFFER.with_borrow_mut(|buffer| {
        let made = buffer.split_first_chunk().map_or([0; N], |(key, rest)| work(key, rest));
        buffer.clear();
        buffer.extend(made);
    });
}

#[unsafe(no_mangle)]
extern "C" fn hash() {
    answer(|_, bytes| *blake3::hash(bytes).as_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn keyed_hash() {
    answer(|key, bytes| *blake3::keyed_hash(key, bytes).as_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn public_key() {
    answer(|secret, _| SigningKey::from_bytes(secret).verifying_key().to_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn sign() {
    answer(|secret, message| SigningKey::from_bytes(secret).sign(message).to_bytes());
}

/// The signature comes before the message.
#[unsafe(no_mangle)]
extern "C" fn verify() {
    answer(|key, rest| {
        let given = VerifyingKey::from_bytes(key).ok().zip(rest.split_first_chunk());
        let holds = given.is_some_and(|(key, (signature, message))| {
            key.verify_strict(message, &Signature::from_bytes(signature)).is_ok()
        });
        [u8::from(holds)]
    });
}
