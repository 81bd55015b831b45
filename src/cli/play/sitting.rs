//! The turns of one game, until it ends or the person leaves.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Context, ensure};

use super::answer::{self, Answer};
use super::keyboard::Keyboard;
use super::{prompt, saved};
use crate::bots::reasons::Reasons;
use crate::bots::{Agent, Bot, Decision};
use crate::cli::output::{Out, WARN};
use crate::cli::telling;
use crate::lang::say;
use crate::log::{GameLog, RecordKind, Waiting};
use crate::store::{Mover, Outcome, Store, Submission};
use crate::text::{Narrator, Pace, Sight, rules_in_brief, signs};
use crate::{Action, Lang, Seat, View};

/// Short enough that a typed line is taken up without a pause that shows.
const PONDER_SLICE: Duration = Duration::from_millis(20);
/// The most rows of a hint's table, its heading included.
const HINT_ROWS: usize = 6;

pub struct Sitting<'a> {
    store: &'a Store,
    log: GameLog,
    person: Seat,
    agents: Vec<(Seat, Agent)>,
    narrator: Narrator,
    keyboard: Keyboard,
    lang: Lang,
}

impl<'a> Sitting<'a> {
    pub fn new(store: &'a Store, log: GameLog, lang: Lang) -> anyhow::Result<Sitting<'a>> {
        let person = saved::persons_seat(&log)
            .with_context(|| format!("{:?} is not a game of one person against bots", log.id()))?;
        let (records, mut agents) = (store.records_of(RecordKind::Genome)?, Vec::new());
        for (seat, player) in log.game().table().rules().seats().zip(log.players()) {
            let Some(pin) = &player.bot else { continue };
            let agent = Agent::new(Bot::from_pin(pin, &records)?, log.bot_key(seat));
            ensure!(agent.bot().pin() == *pin, "the bot {pin} has no time budget for live play");
            agents.push((seat, agent));
        }
        let narrator = Narrator::new(&log, Sight::Seat(person), lang);
        Ok(Sitting { store, log, person, agents, narrator, keyboard: Keyboard::new()?, lang })
    }

    /// Returns whether the game reached its end.
    pub fn play(&mut self, out: &mut Out) -> anyhow::Result<bool> {
        self.retell_round(out)?;
        loop {
            out.flush()?;
            let (seat, Decision { action, receipt, .. }) = match self.log.waiting_for() {
                Waiting::Bot(seat, _) => {
                    let (_, agent) = (self.agents.iter_mut().find(|(own, _)| *own == seat))
                        .expect("each bot has its agent");
                    (seat, agent.decide(&self.log.game().view(seat))?)
                }
                Waiting::NextRound { .. } => (self.person, Action::Next.into()),
                Waiting::Person(seat) => match self.ask(out)? {
                    Some(action) => (seat, action.into()),
                    None => return Ok(false),
                },
                Waiting::Deal | Waiting::Nothing => break,
            };
            // Stored before it is shown, so that no crash takes back what was seen. A game from
            // `--seed` is a simulated one.
            let submission = Submission::unnamed(seat, action, self.log.revision(), receipt);
            let outcome = self.store.submit_as(self.log.id(), submission, Mover::Practising)?;
            ensure!(
                matches!(outcome, Outcome::Applied(_)),
                "the game is being played somewhere else too"
            );
            self.log = self.store.log(self.log.id())?;
            let step = self.log.steps().last().expect("an entry was just appended");
            say_all(out, telling::step(&mut self.narrator, &step, Pace::ByCard))?;
        }
        Ok(true)
    }

    fn retell_round(&mut self, out: &mut Out) -> io::Result<()> {
        let mut lines = telling::deal(&self.narrator, &self.log.first_state());
        for step in self.log.steps() {
            lines.extend(telling::step(&mut self.narrator, &step, Pace::ByCard));
            if step.after.table().round() != step.before.table().round() {
                let score = prompt::score(&step.after.view(self.person), &self.narrator, self.lang);
                lines = [vec![score], telling::deal(&self.narrator, &step.after)].concat();
            }
        }
        say_all(out, lines)
    }

    /// The person's legal move, or none if they leave.
    fn ask(&mut self, out: &mut Out) -> anyhow::Result<Option<Action>> {
        let (view, legal, lang) =
            (self.log.game().view(self.person), self.log.game().legal(), self.lang);
        say_all(out, prompt::turn(&view, &legal, &self.narrator, lang))?;
        loop {
            let Some(line) = self.read_line(out)? else { return Ok(None) };
            match answer::parse(&line, &legal, lang) {
                Ok(Answer::Quit) => return Ok(None),
                Ok(Answer::Help) => out.say(prompt::help(lang))?,
                Ok(Answer::Rules) => say_all(out, rules_in_brief(view.table().rules(), lang))?,
                Ok(Answer::Score) => out.say(prompt::score(&view, &self.narrator, lang))?,
                Ok(Answer::Hint) => say_all(out, self.hint(&view)?)?,
                Ok(Answer::Move(action)) => match self.log.game().apply(action) {
                    Ok(_) => return Ok(Some(action)),
                    Err(illegal) => {
                        out.say(format_args!("{WARN}{}{WARN:#}", illegal.message(lang)))?
                    }
                },
                Err(mistake) => out.say(format_args!("{WARN}{mistake}{WARN:#}"))?,
            }
        }
    }

    /// Waits for a line while the bots ponder.
    fn read_line(&mut self, out: &mut Out) -> io::Result<Option<String>> {
        write!(out, "> ")?;
        out.flush()?;
        if out.is_closed() {
            return Ok(None);
        }
        let line = self.keyboard.line(|| {
            let mut more = false;
            for (seat, agent) in &mut self.agents {
                more |= agent.ponder(&self.log.game().view(*seat), PONDER_SLICE);
            }
            more
        });
        // Only a terminal echoes the end of a line.
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(out)?;
        }
        Ok(line)
    }

    fn hint(&self, view: &View) -> anyhow::Result<Vec<String>> {
        let adviser = "expert".parse::<Bot>()?.live();
        let decision = adviser.decide(view, &self.log.bot_key(self.person))?;
        let mut lines = telling::candidates(&Reasons::of(&adviser, view, &decision), self.lang);
        lines.truncate(HINT_ROWS);
        lines.push(say!(self.lang, "Hint: {}", "Tips: {}", signs::action(decision.action)));
        Ok(lines)
    }
}

fn say_all(out: &mut Out, lines: Vec<String>) -> io::Result<()> {
    lines.iter().try_for_each(|line| out.say(line))
}
