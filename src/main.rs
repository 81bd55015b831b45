//! The command. All of it is in the library's module `cli`.

fn main() -> std::process::ExitCode {
    amerikaner_replay::cli::main()
}
