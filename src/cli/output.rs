//! Standard output, standard error, files and exit statuses.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::Lang;
use crate::cli::door;
use crate::cli::file_kind::{FileKind, belongs_to_a_store};
use crate::cli::passwords::hidden_in;
use crate::club::paths::Meter;
use crate::club::{ClubError, Refusal};
use crate::store::StoreError;
use crate::store::files::{keep_private, put_in_place};
use crate::tournament::TournamentError;
use crate::verify::Finding;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Fine = 0,
    FoundWrong = 1,
    CouldNotCheck = 2,
}

impl Exit {
    pub fn of(finding: &Finding) -> Exit {
        if finding.is_unchecked() { Exit::CouldNotCheck } else { Exit::FoundWrong }
    }

    /// Something found wrong outranks something left unchecked.
    pub fn and(self, other: Exit) -> Exit {
        if self == Exit::FoundWrong || other == Exit::Fine { self } else { other }
    }
}

/// An error with its own exit status. Any other error means "could not check".
#[derive(Debug)]
pub struct Failure(pub Exit, pub String);

impl Failure {
    pub fn of(finding: &Finding, lang: Lang) -> Failure {
        Failure(Exit::of(finding), finding.describe(lang))
    }

    /// Tells of an error, and gives its exit status.
    pub fn report(error: &anyhow::Error, lang: Lang) -> Exit {
        use TournamentError::{BadSignature, Contradiction, WrongSecret};
        let (mut store, mut tournament) = (error.downcast_ref(), error.downcast_ref());
        match error.downcast_ref() {
            Some(ClubError::Found(findings)) => {
                let exit = complain_of(findings, lang);
                // What a command has added, such as that nothing was imported.
                error.chain().take_while(|cause| !cause.is::<ClubError>()).for_each(complain);
                return exit;
            }
            Some(ClubError::Store(cause)) => store = Some(cause),
            Some(ClubError::Tournament(cause)) => tournament = Some(cause),
            _ => {}
        }
        let mut causes = Vec::from_iter(error.chain().map(|cause| door::in_words(cause, lang)));
        // Some errors quote their source.
        causes.dedup_by(|source, error| error.ends_with(&*source));
        complain(causes.join(": "));
        if let Some(Refusal::Unsound { .. }) = error.chain().find_map(door::refusal_in) {
            return Exit::FoundWrong;
        }
        match (error.downcast_ref(), store, tournament) {
            (Some(Failure(exit, _)), _, _) => *exit,
            (_, Some(StoreError::Damaged(_) | StoreError::CannotRepair(_)), _)
            | (_, _, Some(BadSignature(_) | Contradiction(_) | WrongSecret)) => Exit::FoundWrong,
            _ => Exit::CouldNotCheck,
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Failure {}

/// Standard output. A closed pipe swallows what follows, so that the command still reaches its verdict.
pub struct Out {
    stream: BufWriter<io::Stdout>,
    coloured: bool,
    closed: bool,
    width: Option<usize>,
}

impl Out {
    pub fn new() -> Out {
        // Making the stream asks a Windows console to take escape codes, and tells whether it will.
        let coloured = AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
        Out {
            stream: BufWriter::with_capacity(1 << 16, io::stdout()),
            coloured,
            closed: false,
            width: None,
        }
    }

    /// From now on, lines for people break between words: at the terminal's edge, or at $COLUMNS.
    pub fn break_lines(&mut self) {
        let of_terminal =
            terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        self.width = of_terminal.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
    }

    /// A line for people. Styles are dropped off a terminal; users' text must be `printable` already.
    pub fn say(&mut self, line: impl Display) -> io::Result<()> {
        let mut line = line.to_string();
        if let Some(width) = self.width {
            line = line.lines().map(|line| broken(line, width)).collect::<Vec<_>>().join("\n");
        }
        if self.coloured {
            writeln!(self, "{line}")
        } else {
            writeln!(self, "{}", anstream::adapter::strip_str(&line))
        }
    }

    /// A line for programs.
    pub fn json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        self.write_all(b"\n")
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.flush()
            .map_err(|error| io::Error::new(error.kind(), format!("standard output: {error}")))
    }

    fn unless_closed<T>(
        &mut self,
        fallback: T,
        work: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<T>,
    ) -> io::Result<T> {
        match (!self.closed).then(|| work(&mut self.stream)) {
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
            Some(outcome) => return outcome,
            None => {}
        }
        Ok(fallback)
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }
}

/// What does not fit goes on under the line's own first word.
fn broken(line: &str, width: usize) -> String {
    let indent = &line[..line.len() - line.trim_start().len()];
    let options =
        textwrap::Options::new(width.max(20)).subsequent_indent(indent).break_words(false);
    textwrap::fill(line, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(bytes.len(), |stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed((), Write::flush)
    }
}

pub fn complain(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", hidden_in(&message.to_string()));
}

/// Tells of each finding, and gives the exit status of them all.
pub fn complain_of<'a>(findings: impl IntoIterator<Item = &'a Finding>, lang: Lang) -> Exit {
    findings.into_iter().fold(Exit::Fine, |exit, finding| {
        complain(finding.describe(lang));
        exit.and(Exit::of(finding))
    })
}

pub fn note(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{WARN}note:{WARN:#} {}", hidden_in(&message.to_string()));
}

/// `1 game`, `2 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
pub fn progress(length: u64) -> ProgressBar {
    let target = if io::stderr().is_terminal() {
        ProgressDrawTarget::stderr()
    } else {
        ProgressDrawTarget::hidden()
    };
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg} {eta} left")
        .expect("the template is valid");
    ProgressBar::with_draw_target(Some(length), target)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

impl Meter for ProgressBar {
    fn lengthen(&self, amount: u64) {
        self.inc_length(amount);
    }

    fn advance(&self, amount: u64) {
        self.inc(amount);
    }
}

/// Writes a file whole or not at all, so that a failure leaves what was there. Only its owner can
/// read a secret one. It replaces only a file of the same kind, and never a key, a secret or a token.
pub fn write_file<T>(
    path: &Path,
    secret: bool,
    write: impl FnOnce(&mut (dyn Write + Send)) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let place = || format!("cannot write {}", path.display());
    // A device or a pipe must not be replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return write(&mut std::fs::File::create(path).with_context(place)?);
    }
    ensure!(!belongs_to_a_store(path), "{}: that is one of a store's own files", place());
    let there = FileKind::of(path).with_context(place)?;
    let refuse = |FileKind { name, .. }| {
        anyhow!("{}: it holds {name}; move it away, or name another file", place())
    };
    // Before the work, which can be long.
    if let Some(kind) = there.filter(|kind| !kind.is_replaceable) {
        return Err(refuse(kind));
    }
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if secret {
        0o600
    } else {
        0o666
    }));
    let folder = path.parent().unwrap_or(Path::new("")).join(".");
    let draft = builder.tempfile_in(&folder).with_context(place)?;
    if secret {
        keep_private(draft.path()).with_context(place)?;
    }
    let mut draft = BufWriter::with_capacity(1 << 16, draft);
    let written = write(&mut draft)?;
    let draft = draft.into_inner().map_err(io::IntoInnerError::into_error).with_context(place)?;
    if let Some(kind) = there
        && there != FileKind::of(draft.path()).with_context(place)?
    {
        return Err(refuse(kind));
    }
    put_in_place(draft, path).with_context(place)?;
    Ok(written)
}

/// sled can panic on damaged files. The store catches that and reports it in its own words.
pub fn quiet_sled_panics() {
    let default = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("sled-0.34")) {
            default(panic);
        }
    }));
}
