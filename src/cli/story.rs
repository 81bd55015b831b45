//! What `replay` tells of tournaments.

use std::io;

use serde::Serialize;

use crate::Lang;
use crate::cli::Common;
use crate::cli::output::{BOLD, DIM, Out};
use crate::cli::table_output::TableArgs;
use crate::cli::tournament::ranking;
use crate::club::{ClubError, Inputs};
use crate::lang::say;
use crate::log::{Hash, titled};
use crate::printable::printable;
use crate::tournament::evening::{Chains, Deed};
use crate::tournament::{Act, Evening};
use crate::verify::Item;

/// The tournaments that a path holds.
pub struct Survey {
    chains: Chains,
    /// Scripts rely on `--json` for the transcript of a path's only game.
    wants_transcript: bool,
}

impl Survey {
    pub fn of(games: &Inputs, is_json: bool) -> Result<Survey, ClubError> {
        let mut chains = Chains::default();
        // No game has the empty id, so a large store is not read for nothing.
        games.each_item(Some(""), |item| {
            if let Item::Record(record) = &item {
                chains.add(record);
            }
            Ok::<_, ClubError>(())
        })?;
        let wants_transcript = is_json && !chains.openings().is_empty() && has_one_game(games);
        Ok(Survey { chains, wants_transcript })
    }

    pub fn has_story(&self) -> bool {
        !self.chains.openings().is_empty() && !self.wants_transcript
    }
}

fn has_one_game(games: &Inputs) -> bool {
    let mut first = None;
    let are_alike = games.each_item(None, |item| match item {
        Item::Game(game) => match game.log.map(|log| log.head()) {
            Some(head) if *first.get_or_insert(head) != head => Err(()),
            _ => Ok(()),
        },
        _ => Ok(()),
    });
    are_alike.is_ok() && first.is_some()
}

#[derive(Serialize)]
struct ActLine {
    #[serde(flatten)]
    act: Act,
    commitment: Hash,
}

/// Each log is told as far as it is sound. If anything is wrong, there are no standings, and that is the error.
pub fn tell(
    Survey { chains, .. }: &Survey,
    games: &Inputs,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    let (ranked, lang) = (crate::club::rankings(games, &[]), common.lang);
    for opening in chains.openings() {
        let (evening, _) = chains.fold(opening);
        if common.json {
            for act in evening.story() {
                out.json(&ActLine { act, commitment: opening.hash() })?;
            }
            continue;
        }
        acts(&evening, lang, out)?;
        if let Some((_, standings)) =
            ranked.iter().flatten().find(|(own, _)| own.opening() == opening)
        {
            let heading = match evening.is_closed() {
                true => lang.pick("Final standings", "Sluttresultat"),
                false => lang.pick("Standings so far", "Stillingen så langt"),
            };
            out.say(format_args!("\n{BOLD}{heading}{BOLD:#}"))?;
            ranking::show(standings, &TableArgs::default(), common, out)?;
        }
        out.say("")?;
    }
    if !common.json {
        out.say(lang.pick(
            "To have one game told, with its rulings and substitutes, add --game and its id.",
            "Legg til --game og kampens id for å få én kamp fortalt, med avgjørelser og vikarer.",
        ))?;
    }
    Ok(ranked.map(drop)?)
}

fn acts(evening: &Evening, lang: Lang, out: &mut Out) -> io::Result<()> {
    let (name, hash) = (printable(evening.name()), evening.opening().hash());
    out.say(format_args!("{BOLD}{name}{BOLD:#}"))?;
    out.say(say!(lang, "Commitment: {hash}", "Forpliktelse: {hash}"))?;
    for act in evening.story() {
        out.say(format_args!("{DIM}{}{DIM:#}  {}", act.when(), printable(&act.describe(lang))))?;
        let Deed::Draw { tables, .. } = &act.kind else { continue };
        for table in tables {
            let players =
                table.players.iter().map(|player| titled(&player.name, player.bot.as_slice()));
            let line = format!("    {}: {}", table.game, Vec::from_iter(players).join(", "));
            out.say(printable(&line))?;
        }
    }
    Ok(())
}
