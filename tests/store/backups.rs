//! A backup is everything needed to go on.

use std::fs;
use std::path::Path;
use std::process::Command;

use amerikaner_replay::log::Verdict;

use crate::audit;
use crate::evenings::{drawn, open, rule};

on_both_backends!(an_evening_is_finished_in_a_backup_of_a_backup);

const KEPT: [&str; 4] = ["club.key", "club.key.pub", "operator-token", "token-salt"];

/// Gives the exit status and the notes.
fn back_up(from: &Path, to: &Path) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_amerikaner-replay"));
    let output = command.arg("backup").arg(from).arg("--out").arg(to).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn an_evening_is_finished_in_a_backup_of_a_backup(between: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let [first, last, stranger] = ["first", "last", "stranger"].map(|it| folder.path().join(it));
    drawn(&open(&first), "cup", 4, |_| ());
    KEPT[2..].iter().for_each(|name| fs::write(first.join(name), format!("{name}\n")).unwrap());
    for (from, to) in [(&*first, between), (&*first, between), (between, &*last)] {
        assert_eq!(back_up(from, to).0, Some(0));
    }
    for name in KEPT {
        assert_eq!(fs::read(last.join(name)).unwrap(), fs::read(first.join(name)).unwrap());
        #[cfg(unix)]
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&last.join(name).metadata().unwrap()) & 0o77,
            0
        );
    }

    drawn(&open(&stranger), "other", 4, |_| ());
    let (status, notes) = back_up(&stranger, between);
    assert!(status == Some(1) && notes.contains("another club.key than"), "{notes}");
    for location in [between, &last] {
        let club = open(location);
        rule(&club, "cup-r1-t1", Verdict::End);
        let key = club.desk("cup").close().unwrap().key;
        assert_eq!(key.to_string(), fs::read_to_string(first.join("club.key.pub")).unwrap().trim());
        assert!(audit(location).is_ok());
    }
}
