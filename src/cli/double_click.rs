//! Started by a double click, the program serves the room and opens its page.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use clap::Parser;

use super::output::Exit;
use super::{Cli, conclude};

/// Explorer and Finder start it in a terminal of its own, with no arguments.
pub fn is_how_it_started() -> bool {
    cfg!(any(windows, target_os = "macos"))
        && std::env::args_os().len() == 1
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
}

pub fn serve() -> Exit {
    let locale = sys_locale::get_locale().unwrap_or_default();
    let is_norwegian = matches!(locale.split(['-', '_']).next(), Some("nb" | "nn" | "no"));
    let lang = if is_norwegian { "no" } else { "en" };
    let mut words = Vec::from(["", "serve", "--lan", "--open", "--lang", lang].map(OsString::from));
    if let Ok(store) = super::inputs::default_store() {
        words.extend(["--backup".into(), store.with_file_name("backup").into()]);
    }
    let Cli { command, common } = Cli::parse_from(words);
    println!(
        "{}",
        common.lang.pick(
            "Keep this window open while you play. For other commands: amerikaner-replay --help",
            "La dette vinduet stå åpent mens dere spiller. Andre kommandoer: amerikaner-replay --help"
        )
    );
    let exit = conclude(command, &common);
    if exit != Exit::Fine {
        // The window would close before anybody could read why.
        println!("{}", common.lang.pick("Press Enter to close.", "Trykk Enter for å lukke."));
        let _ = io::stdin().read_line(&mut String::new());
    }
    exit
}
