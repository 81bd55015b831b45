//! Help, and mistakes in the arguments.

use crate::support::{Scratch, assert_contains, project_file};

/// Checks the help of `command` and of all below it, and returns their names.
fn commands_with_examples(scratch: &Scratch, command: &str) -> Vec<String> {
    let mut help = String::new();
    for flag in ["-h", "--help"] {
        help = scratch.run(&format!("{command} {flag}"), 0).stdout;
        let (_, example) = help.split_once("Example").unwrap_or_default();
        assert_contains(example, &format!("amerikaner-replay{command}"));
    }
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let below =
        names.flat_map(|name| commands_with_examples(scratch, &format!("{command} {name}")));
    below.chain([command.trim().to_owned()]).collect()
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_place_in_the_manual() {
    let commands = commands_with_examples(&Scratch::new(), "");
    assert!(commands.len() > 6, "{commands:?}");
    let manual = project_file("docs/commands.md");
    commands.iter().for_each(|command| assert_contains(&manual, &format!("`{command}")));
}

#[test]
fn a_mistake_in_the_arguments_is_named_and_gives_status_2() {
    let scratch = Scratch::new();
    for (arguments, named) in [
        ("", "Usage"),
        ("verify", "PATH"),
        ("verify a --require rule", "the levels are"),
        ("verify a --lang sv", "en and no"),
        ("verify a --threads 0", "from 1 to 1024"),
        ("replay a --views", "--json"),
        ("simulate --games 0 --seed 1", "--games"),
        ("simulate --games 1 --seed x", "64 hex digits"),
        ("simulate --games 1 --seed 1 --players 7", "--players"),
        ("simulate --games 1 --seed 1 --rules classic", "traditional"),
        ("simulate --games 1 --seed 1 --bots clever", "clever"),
        ("bot arena greedy random --seed 1", "--deals"),
        ("bot arena greedy random --seed 1 --deals 1 --games 1", "cannot be used with"),
        ("bot arena greedy exec: --seed 1 --deals 1", "needs a command"),
        ("bot strength greedy --deals 0", "from 1"),
        ("bot strength greedy --deals 1 --time-limit 0", "--time-limit"),
        ("play --store club --seat 4", "seats 0 to 3"),
        ("play --store club --players 3 --bots greedy,greedy,greedy", "3 bots for 2 seats"),
        ("play --store club --json", "no --json"),
    ] {
        let printed = scratch.run(arguments, 2);
        assert_contains(&printed.stderr, named);
        assert_eq!(printed.stdout, "");
    }
}
