//! A round's outcome and its fate, in clauses without a full stop.

use super::{Fate, Turn};
use crate::cards::Card;
use crate::engine::Table;
use crate::lang::{Lang, say};
use crate::text::signs;

/// What everybody saw, such as "Bid 10, took 9". There is none before the auction is over.
pub(crate) fn tally(table: &Table, lang: Lang) -> Option<String> {
    let bid = table.contract()?.bid;
    Some(match table.result() {
        Some(result) => {
            say!(lang, "Bid {bid}, took {}", "Bød {bid}, tok {}", result.side_tricks)
        }
        None => say!(lang, "Bid {bid}, not played out", "Bød {bid}, ikke spilt ferdig"),
    })
}

impl Fate {
    /// The card that decided the contract.
    pub(crate) fn decider(&self) -> Option<&Turn> {
        self.turns.last()
    }

    /// What follows the [`tally`]. `player` is the name of whoever played the deciding card.
    #[rustfmt::skip]
    pub(crate) fn describe(&self, player: &str, lang: Lang) -> String {
        let trick = |(number, cards): &(usize, Vec<Card>)| format!("{number}: {}", Vec::from_iter(cards.iter().map(|card| card.pretty())).join(" "));
        let way = Vec::from_iter(self.way.iter().map(trick)).join("; ");
        let way = say!(lang, "can be made against any defence. One way, by trick, is {way}", "kan klares mot ethvert forsvar. Én måte, stikk for stikk, er {way}");
        match (self.way.is_empty(), self.decider()) {
            (true, _) => self.describe_past(player, lang),
            (false, None) => way,
            (false, Some(_)) => say!(lang, "{}. From here it {way}", "{}. Herfra gjelder dette: budet {way}", self.describe_past(player, lang)),
        }
    }

    #[rustfmt::skip]
    fn describe_past(&self, player: &str, lang: Lang) -> String {
        let Some(turn) = self.decider() else {
            return match self.makeable {
                Some(false) => say!(lang, "could not be made against the best defence", "kunne ikke klares mot beste forsvar"),
                Some(true) => say!(lang, "the defence had no way to beat it", "forsvaret hadde ingen måte å felle budet på"),
                None => say!(lang, "the deciding card was not found within the work limit", "det avgjørende kortet ble ikke funnet innenfor arbeidsgrensen"),
            };
        };
        let (trick, card, instead) = (turn.trick, turn.card.pretty(), turn.instead(lang));
        let decided = match turn.loses {
            true => say!(lang, "lost in trick {trick} by {card} ({player}); {instead}", "tapt i stikk {trick} med {card} ({player}); {instead}"),
            false => say!(lang, "given away in trick {trick} by {card} ({player}); {instead}", "gitt bort i stikk {trick} med {card} ({player}); {instead}"),
        };
        match (turn.loses, self.makeable) {
            (true, Some(false)) => say!(lang, "{decided}. The best defence would have beaten it from the start", "{decided}. Beste forsvar ville ha felt budet fra starten"),
            (false, Some(true)) => say!(lang, "{decided}. Best play would have made it from the start", "{decided}. Beste spill ville ha klart budet fra starten"),
            _ => decided,
        }
    }

    /// What one of its turns did, said at that card.
    #[rustfmt::skip]
    pub(crate) fn describe_turn(&self, turn: &Turn, lang: Lang) -> String {
        let instead = turn.instead(lang);
        match (turn.loses, self.decider() == Some(turn)) {
            (true, true) => say!(lang, "This card lost the contract: {instead}", "Dette kortet tapte budet: {instead}"),
            (false, true) => say!(lang, "This card gave the contract away: {instead}", "Dette kortet ga bort budet: {instead}"),
            (true, false) => say!(lang,
                "This card let the defence beat the contract: {instead}. The defence later missed its chance",
                "Dette kortet lot forsvaret felle budet: {instead}. Forsvaret misbrukte siden sjansen"),
            (false, false) => say!(lang,
                "This card let the contract be made: {instead}. The declaring side later missed its chance",
                "Dette kortet gjorde budet mulig å klare: {instead}. Budlaget misbrukte siden sjansen"),
        }
    }
}

impl Turn {
    fn instead(&self, lang: Lang) -> String {
        let cards = signs::any_of(self.better, lang);
        match self.loses {
            true => say!(lang, "{cards} would have made it", "{cards} ville ha klart det"),
            false => say!(lang, "{cards} would have beaten it", "{cards} ville ha felt det"),
        }
    }
}
