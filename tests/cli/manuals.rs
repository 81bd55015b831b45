//! Shell completions and man pages.

use crate::support::{Scratch, assert_contains};

#[test]
fn each_shell_gets_completions_that_know_the_options() {
    let scratch = Scratch::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_contains(&scratch.run(&format!("completions {shell}"), 0).stdout, "expect-games");
    }
    assert_contains(&scratch.run("completions csh", 2).stderr, "bash");
    assert_contains(&scratch.run("completions bash --json", 2).stderr, "no --json");
}

#[test]
fn each_command_gets_a_man_page_with_its_example() {
    let scratch = Scratch::new();
    scratch.run("man --out man/man1", 0);
    assert_eq!(scratch.read_text("man/man1/amerikaner-replay.1"), scratch.run("man", 0).stdout);
    let page = |name: &str| scratch.read_text(&format!("man/man1/amerikaner-replay-{name}.1"));
    assert_contains(&page("verify"), r"\-\-expect\-games");
    assert_contains(&page("bot-arena"), ".SH EXAMPLES\n.nf\namerikaner\\-replay bot arena");

    scratch.write("taken", "");
    assert_contains(&scratch.run("man --out taken", 2).stderr, "taken");
}
