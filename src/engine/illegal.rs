use std::fmt;

use super::Phase;
use crate::cards::{Card, Suit};
use crate::lang::{Lang, say};
use crate::rules::{Bid, Seat};

/// Why an action is refused.
///
/// A refusal depends only on the action and on what the acting seat knows, so it reveals no hidden
/// card to that seat. It does tell of that seat's own hand: show it to nobody else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Illegal {
    WrongPhase {
        phase: Phase,
    },
    NotYourTurn {
        turn: Seat,
    },
    DealDoesNotFit,
    BidOutOfRange {
        lowest: u8,
        highest: u8,
    },
    BidTooLow {
        standing: Bid,
    },
    NoSolo,
    WrongDiscardCount {
        expected: u8,
    },
    /// Only JSON can name a card twice: [`crate::Action::Discard`] holds a set.
    DuplicateDiscard {
        card: Card,
    },
    DiscardNotInHand {
        card: Card,
    },
    MustCall,
    CannotCall,
    CalledNotTrump {
        trump: Suit,
    },
    CalledOwnCard {
        card: Card,
    },
    CalledDiscardedCard {
        card: Card,
    },
    CalledDroppedCard {
        card: Card,
    },
    MustLeadTrump {
        trump: Suit,
    },
    MustPlayCalledCard {
        card: Card,
    },
    CardNotInHand {
        card: Card,
    },
    MustFollowSuit {
        led: Suit,
    },
}

impl Illegal {
    /// A stable name for programs.
    pub fn code(&self) -> &'static str {
        self.code_and_paragraph().0
    }

    /// The paragraph of REGLER.md that the action breaks.
    pub fn paragraph(&self) -> u8 {
        self.code_and_paragraph().1
    }

    fn code_and_paragraph(&self) -> (&'static str, u8) {
        match self {
            Illegal::WrongPhase { .. } => ("wrong-phase", 10),
            Illegal::NotYourTurn { .. } => ("not-your-turn", 10),
            Illegal::DealDoesNotFit => ("deal-does-not-fit", 2),
            Illegal::BidOutOfRange { .. } => ("bid-out-of-range", 3),
            Illegal::BidTooLow { .. } => ("bid-too-low", 3),
            Illegal::NoSolo => ("no-solo", 11),
            Illegal::WrongDiscardCount { .. } => ("wrong-discard-count", 4),
            Illegal::DuplicateDiscard { .. } => ("duplicate-discard", 4),
            Illegal::DiscardNotInHand { .. } => ("card-not-in-hand", 4),
            Illegal::MustCall => ("must-call", 5),
            Illegal::CannotCall => ("cannot-call", 11),
            Illegal::CalledNotTrump { .. } => ("called-not-trump", 5),
            Illegal::CalledOwnCard { .. } => ("called-own-card", 5),
            Illegal::CalledDiscardedCard { .. } => ("called-discarded-card", 5),
            Illegal::CalledDroppedCard { .. } => ("called-dropped-card", 11),
            Illegal::MustLeadTrump { .. } => ("must-lead-trump", 6),
            Illegal::MustPlayCalledCard { .. } => ("must-play-called-card", 6),
            Illegal::CardNotInHand { .. } => ("card-not-in-hand", 7),
            Illegal::MustFollowSuit { .. } => ("must-follow-suit", 7),
        }
    }

    /// The reason for people, with its paragraph.
    pub fn message(&self, lang: Lang) -> String {
        format!("{} (REGLER.md § {})", self.reason(lang), self.paragraph())
    }

    #[rustfmt::skip]
    pub(crate) fn reason(&self, lang: Lang) -> String {
        match *self {
            Illegal::WrongPhase { phase } => awaited(phase, lang).to_owned(),
            Illegal::NotYourTurn { turn } => say!(lang,
                "it is seat {turn}'s turn",
                "det er plass {turn} sin tur"),
            Illegal::DealDoesNotFit => say!(lang,
                "the deal does not fit the rules of this table",
                "kortene er ikke gitt slik reglene ved dette bordet krever"),
            Illegal::BidOutOfRange { lowest, highest } => say!(lang,
                "a number bid must be from {lowest} to {highest}",
                "et tallbud må være fra {lowest} til {highest}"),
            Illegal::BidTooLow { standing } => say!(lang,
                "a bid must top the standing bid, {standing}",
                "et bud må være høyere enn det stående budet, {standing}"),
            Illegal::NoSolo => say!(lang,
                "there is no SOLO where AMERIKANER is played alone",
                "SOLO finnes ikke når AMERIKANER spilles alene"),
            Illegal::WrongDiscardCount { expected } => say!(lang,
                "the discard must be as large as the kitty: {expected}",
                "vraket må være like stort som talongen: {expected}"),
            Illegal::DuplicateDiscard { card } => say!(lang,
                "{} is discarded twice",
                "{} er vraket to ganger", card.pretty()),
            Illegal::DiscardNotInHand { card } | Illegal::CardNotInHand { card } => say!(lang,
                "{} is not in the player's hand",
                "spilleren har ikke {} på hånden", card.pretty()),
            Illegal::MustCall => say!(lang,
                "the declarer must call a card",
                "budvinneren må etterlyse et kort"),
            Illegal::CannotCall => say!(lang,
                "no card is called when AMERIKANER is played alone",
                "ingen kort etterlyses når AMERIKANER spilles alene"),
            Illegal::CalledNotTrump { trump } => say!(lang,
                "the called card must be in the trump suit, {}",
                "det etterlyste kortet må være i trumffargen, {}", lang.suit(trump)),
            Illegal::CalledOwnCard { card } => say!(lang,
                "the declarer holds {} and cannot call it",
                "budvinneren har selv {} og kan ikke etterlyse det", card.pretty()),
            Illegal::CalledDiscardedCard { card } => say!(lang,
                "the declarer discarded {} and cannot call it",
                "budvinneren har vraket {} og kan ikke etterlyse det", card.pretty()),
            Illegal::CalledDroppedCard { card } => say!(lang,
                "{} is not in the deck and cannot be called",
                "{} er tatt ut av kortstokken og kan ikke etterlyses", card.pretty()),
            Illegal::MustLeadTrump { trump } => say!(lang,
                "the declarer must lead a trump ({}) to the first trick",
                "budvinneren må spille ut trumf ({}) i første stikk", lang.suit(trump)),
            Illegal::MustPlayCalledCard { card } => say!(lang,
                "the called card, {}, must be played to the first trick",
                "det etterlyste kortet, {}, må legges i første stikk", card.pretty()),
            Illegal::MustFollowSuit { led } => say!(lang,
                "a player who holds {} must follow suit",
                "den som har {}, må følge farge", lang.suit(led)),
        }
    }
}

fn awaited(phase: Phase, lang: Lang) -> &'static str {
    match phase {
        Phase::Dealing => lang.pick("the cards are not dealt yet", "kortene er ikke gitt ennå"),
        Phase::Auction => lang.pick("a bid or a pass is due now", "nå skal det bys eller passes"),
        Phase::Discard => {
            lang.pick("the declarer's discard is due now", "nå skal budvinneren vrake")
        }
        Phase::Choose => {
            lang.pick("the declarer is to name trump now", "nå skal budvinneren velge trumf")
        }
        Phase::Play => lang.pick("a card is due now", "nå skal det legges et kort"),
        Phase::RoundOver => lang.pick(
            "the round is over, and only NESTE can follow",
            "runden er over, og bare NESTE kan følge",
        ),
        Phase::Finished => lang.pick("the game is over", "kampen er over"),
    }
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(Lang::English))
    }
}

impl std::error::Error for Illegal {}
