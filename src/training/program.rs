//! A running outside program, which is trusted neither to read, to answer nor to end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::engine::{Action, View};

const MAX_ANSWER_BYTES: usize = 4096;
const LAST_WORDS_BYTES: usize = 400;
/// A process that left the group can hold standard error open for ever.
const LAST_WORDS_WAIT: Duration = Duration::from_millis(200);

pub(crate) struct Program {
    processes: Processes,
    views: Sender<Vec<u8>>,
    answers: Receiver<Vec<u8>>,
    last_words: Receiver<String>,
    time_limit: Duration,
}

impl Program {
    pub(super) fn start(command: &str, time_limit: Duration) -> io::Result<Program> {
        let processes = Processes::start(command).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot start an outside program: {error}"))
        });
        let (processes, input, output, errors) = processes?;
        let ((views, view_queue), (answer_queue, answers)) = (mpsc::channel(), mpsc::channel());
        let (farewell, last_words) = mpsc::channel();
        // Pipes have no timeouts, so threads do the blocking. They end when the pipes close.
        thread::Builder::new().spawn(move || converse(input, output, view_queue, answer_queue))?;
        thread::Builder::new().spawn(move || farewell.send(tail(errors)))?;
        Ok(Program { processes, views, answers, last_words, time_limit })
    }

    /// The program's answer to a view, or why it is none.
    pub(super) fn ask(&mut self, view: &View) -> Result<Action, String> {
        let mut line = serde_json::to_vec(view).expect("a view is valid JSON");
        line.push(b'\n');
        // If the thread is gone, waiting for the answer says so.
        let _ = self.views.send(line);
        match self.answers.recv_timeout(self.time_limit) {
            Err(RecvTimeoutError::Timeout) => {
                Err(format!("no answer within {} ms", self.time_limit.as_millis()))
            }
            Err(RecvTimeoutError::Disconnected) => Err("it ended without an answer".into()),
            Ok(answer) if answer.len() > MAX_ANSWER_BYTES => {
                Err(format!("the answer is over {MAX_ANSWER_BYTES} bytes"))
            }
            Ok(answer) => serde_json::from_slice(&answer).map_err(|error| {
                format!("the answer is not an action: {:.200}", error.to_string())
            }),
        }
    }

    /// Ends the program, and gives the end of its standard error.
    pub(super) fn stop(&mut self) -> String {
        self.processes.kill();
        self.last_words.recv_timeout(LAST_WORDS_WAIT).unwrap_or_default()
    }
}

fn converse(
    mut input: ChildStdin,
    output: ChildStdout,
    views: Receiver<Vec<u8>>,
    answers: Sender<Vec<u8>>,
) {
    let mut output = BufReader::new(output);
    for view in views {
        // A program that answers and exits may be gone before the write. Its answer counts either way.
        let _ = input.write_all(&view);
        let mut answer = Vec::new();
        let read = output.by_ref().take(MAX_ANSWER_BYTES as u64 + 1).read_until(b'\n', &mut answer);
        if !matches!(read, Ok(1..)) || answers.send(answer).is_err() {
            return;
        }
    }
}

fn tail(mut errors: ChildStderr) -> String {
    let (mut kept, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = errors.read(&mut chunk) {
        kept.extend_from_slice(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS_BYTES));
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}

/// A command and all that it starts, as one process group that is killed on drop.
///
/// The group's leader is a guard, which kills the group when its input closes. So the group also
/// ends when we are interrupted or killed, and no destructor runs.
struct Processes(Vec<Child>);

impl Processes {
    #[cfg(unix)]
    fn start(command: &str) -> io::Result<(Processes, ChildStdin, ChildStdout, ChildStderr)> {
        use std::os::unix::process::CommandExt;

        let guard =
            shell("read line; kill -s KILL 0").stdin(Stdio::piped()).process_group(0).spawn()?;
        let group = guard.id() as i32;
        let mut processes = Processes(vec![guard]);
        let mut child = shell(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(group)
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.expect("all three are piped");
        processes.0.push(child);
        Ok((processes, input, output, errors))
    }

    #[cfg(not(unix))]
    fn start(_command: &str) -> io::Result<(Processes, ChildStdin, ChildStdout, ChildStderr)> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "exec: needs a Unix shell"))
    }

    fn kill(&mut self) {
        // The guard may have been stopped, so it is not relied on here. Until it is waited for, its
        // id cannot become another group's.
        if let Some(guard) = self.0.first() {
            let _ = shell(&format!("kill -s KILL -- -{}", guard.id())).status();
        }
        for mut child in self.0.drain(..) {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        self.kill();
    }
}

fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    shell
}
