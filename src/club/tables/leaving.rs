//! A player leaves her seat to a bot, and comes back.

use crate::club::{Club, Refusal};
use crate::log::kinds::Effect;
use crate::log::{Change, GameLog, Player};
use crate::rules::Seat;
use crate::store::Instruction;

/// How the command id of her own leaving begins. One whom a director has replaced cannot take the seat back.
const LEAVES: &str = "leaves the seat at ";
/// The level that plays for her. The strongest bot would make leaving a way to win.
const STAND_IN: &str = "regular";

/// The person who has left this seat to the bot that sits there.
pub(in crate::club) fn away_from(log: &GameLog, seat: Seat) -> Option<Player> {
    let now = log.players().get(seat.index()).filter(|player| player.bot.is_some())?;
    let changes = log
        .entries()
        .filter(|(entry, _)| matches!(entry.change.effect(), Effect::Seat(own, _) if own == seat));
    let command = changes.last()?.0.command?;
    command.id.starts_with(LEAVES).then(|| Player { name: now.name.clone(), bot: None })
}

impl Club {
    /// `is_leaving` false gives her the seat again. Either changes nothing if it is so already.
    pub(in crate::club) fn leave_seat(
        &self,
        id: &str,
        seat: Seat,
        is_leaving: bool,
    ) -> Result<(), Refusal> {
        let bot = is_leaving
            .then(|| self.enlist(&self.named_bot(STAND_IN, "bot")?).map_err(Refusal::from));
        let bot = bot.transpose()?.and_then(|player| player.bot);
        self.store.step(|step| {
            let log = step.log(id)?;
            let now = &log.players()[seat.index()];
            if log.header().commitment().is_some() {
                return Err(Refusal::NeedsRuling);
            }
            if log.sheet().is_some() {
                return Err(Refusal::BotOnPaper);
            }
            if now.bot.is_some() == is_leaving || !is_leaving && away_from(log, seat).is_none() {
                return Ok(());
            }
            let player = Player { name: now.name.clone(), bot: bot.clone() };
            let instruction = Instruction {
                command_id: is_leaving.then(|| format!("{LEAVES}{}", log.revision())),
                time: Some(self.now().saturating_add(self.lead_of(log))),
                ..Change::Player { seat, player }.into()
            };
            Ok(step.instruct(id, &instruction).map(drop)?)
        })?;
        self.wake(id);
        Ok(())
    }
}
