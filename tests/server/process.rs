//! What a server inherits from whoever starts it: what a hang-up does, and how many files it may open.
#![allow(unsafe_code, reason = "these are set between the fork and the exec")]

use std::io;
use std::os::unix::process::CommandExt;

use rlimit::Resource;

use crate::cli::Scratch;
use crate::support::{OPERATOR, SERVE, Server, people, wait_until};

fn start(
    scratch: &Scratch,
    prepare: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) -> Server {
    let mut command = scratch.command(SERVE);
    // SAFETY: each `prepare` makes only system calls, and allocates nothing.
    Server::spawn(unsafe { command.env("AMERIKANER_TOKEN", OPERATOR).pre_exec(prepare) })
}

fn start_with_hangup(scratch: &Scratch, action: libc::sighandler_t) -> Server {
    start(scratch, move || {
        // SAFETY: the action is one of the system's own.
        unsafe { libc::signal(libc::SIGHUP, action) };
        Ok(())
    })
}

#[test]
fn a_hangup_closes_the_store() {
    let scratch = Scratch::new();
    let server = start_with_hangup(&scratch, libc::SIG_DFL);
    server.create("g", people());
    server.signal("HUP");
    assert_eq!(server.exit_status(), Some(0));
    assert!(scratch.path("club/closed").exists());
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let scratch = Scratch::new();
    let server = start_with_hangup(&scratch, libc::SIG_IGN);
    server.signal("HUP");
    server.create("g", people());
    server.get("/health", "").json(200);
}

#[test]
fn a_low_soft_limit_on_files_is_raised() {
    let scratch = Scratch::new();
    rlimit::increase_nofile_limit(2048).unwrap();
    let server = start(&scratch, || Resource::NOFILE.set(256, 1024));
    let mut crowd = Vec::from_iter((0..300).map(|_| server.connect()));
    for connection in &mut crowd {
        connection.call("GET /health", "", "").unwrap().json(200);
    }
}

#[test]
fn under_a_low_hard_limit_a_crowd_is_turned_away_and_the_store_has_its_files() {
    let scratch = Scratch::new();
    rlimit::increase_nofile_limit(2048).unwrap();
    let server = start(&scratch, || Resource::NOFILE.set(256, 256));
    let mut first = server.connect();
    let crowd = Vec::from_iter((0..300).map(|_| server.connect()));
    assert_eq!(server.get("/health", "").json(503)["code"], "too-many-connections");
    first.call("POST /games", OPERATOR, "{}").unwrap().json(201);
    first.call("GET /health", "", "").unwrap().json(200);
    drop(crowd);
    wait_until(|| server.get("/health", "").status == 200);
}
