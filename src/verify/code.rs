//! What an audit can find, each with its stable name and a sentence for a player.

use crate::lang::{Lang, Words};
use crate::log::Fault;

macro_rules! codes {
    (wrong { $($wrong:tt)* } unchecked { $($unchecked:ident = $($said:literal),*;)* }) => {
        codes!($($wrong)* $($unchecked = $($said),*;)*);

        impl Code {
            /// Whether it only says that something stood in the way of checking.
            pub(crate) fn is_unchecked(self) -> bool {
                matches!(self, $(Code::$unchecked)|*)
            }
        }
    };
    ($($variant:ident = $name:literal, $english:literal, $norwegian:literal;)*) => {
        /// The kind of a finding, unless it is an illegal move, which has its rule's code.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code { $($variant),* }

        const CODES: &[(Code, &str, &str, &str)] = &[$((Code::$variant, $name, $english, $norwegian)),*];
    };
}

codes! {
    wrong {
        WrongClaim = "wrong-claim", "The record claims another outcome than the move gives.", "Loggen oppgir et annet utfall enn det trekket gir.";
        Malformed = "malformed", "A part of the file is not in the log’s format.", "En del av filen følger ikke loggformatet.";
        Truncated = "truncated", "The file was cut short.", "Filen er kuttet av.";
        HashMismatch = "hash-mismatch", "A recorded hash does not fit the game: the log was changed or damaged.", "En lagret hash stemmer ikke med kampen: loggen er endret eller skadet.";
        TrailerMismatch = "trailer-mismatch", "The file does not hold what its last part says: it was changed or damaged.", "Filen inneholder ikke det avslutningen sier: den er endret eller skadet.";
        DuplicateGame = "duplicate-game", "The file holds a game’s id twice.", "Filen har samme kamp-id to ganger.";
        ErasedButPresent = "erased-but-present", "A game that was erased is still there.", "En kamp som er slettet, finnes fortsatt.";
        ErasedPromised = "erased-promised", "A promised game was erased.", "En lovet kamp er slettet.";
        EarlyTimeOut = "early-time-out", "The clock made a move before the time had run out.", "Klokken gjorde et trekk før tiden var ute.";
        GameEnded = "game-ended", "The record goes on after the game has ended.", "Loggen fortsetter etter at kampen er slutt.";
        CommandReused = "command-reused", "The record holds the same request twice.", "Loggen har samme forespørsel to ganger.";
        StoreDamaged = "store-damaged", "The store is damaged.", "Lageret er skadet.";
        BotMove = "bot-move", "The bot would not have made this move.", "Boten ville ikke ha gjort dette trekket.";
        BotReceiptMissing = "bot-receipt-missing", "A bot’s move has no receipt for its work.", "Et bottrekk mangler kvittering for arbeidet.";
        BotReceipt = "bot-receipt", "A bot’s move has a receipt that its settings rule out.", "Et bottrekk har en kvittering som innstillingene utelukker.";
        WrongSecret = "wrong-secret", "The revealed secret is not the one that was promised.", "Hemmeligheten som er vist, er ikke den som ble lovet.";
        OtherCommitment = "other-commitment", "The game was made under another commitment.", "Kampen er laget under en annen forpliktelse.";
        OtherOutsideValue = "other-outside-value", "The cards come from other dice or numbers than you gave.", "Kortene kommer fra andre terninger eller tall enn du oppga.";
        ChosenSeed = "chosen-seed", "The cards are not those that were promised.", "Kortene er ikke de som ble lovet.";
        SwappedSeats = "swapped-seats", "The players are not seated as promised.", "Spillerne sitter ikke slik det ble lovet.";
        PlayerReplaced = "player-replaced", "A promised player was replaced.", "En lovet spiller er byttet ut.";
        OtherRules = "other-rules", "The rules are not those that were promised.", "Reglene er ikke de som ble lovet.";
        OtherHeader = "other-header", "The game was not set up as promised.", "Kampen er ikke satt opp slik det ble lovet.";
        DroppedGame = "dropped-game", "A promised game is missing.", "En lovet kamp mangler.";
        UnpromisedGame = "unpromised-game", "The game claims a commitment that does not promise it.", "Kampen viser til en forpliktelse som ikke lover den.";
        PlayedAgain = "played-again", "Promised cards were played twice.", "Lovede kort er spilt to ganger.";
        ChosenSeating = "chosen-seating", "The seats are not those that the draw gives.", "Plassene er ikke de som trekningen gir.";
        DrawnAgain = "drawn-again", "A round was drawn again, or from other dice than you gave.", "En runde er trukket på nytt, eller fra andre terninger enn du oppga.";
        LateCheckIn = "late-check-in", "Those present were changed after the roll call.", "Listen over frammøtte er endret etter oppropet.";
        HiddenRuling = "hidden-ruling", "A ruling was removed, or left out of the standings.", "En avgjørelse er fjernet, eller holdt utenfor resultatene.";
        GameRewritten = "game-rewritten", "The game was changed after the tournament counted it.", "Kampen er endret etter at turneringen talte den.";
        LogRewritten = "log-rewritten", "The tournament’s log was changed.", "Turneringens logg er endret.";
        DroppedRound = "dropped-round", "A round of the tournament is missing.", "En runde i turneringen mangler.";
        EditedStandings = "edited-standings", "The standings do not follow from the games.", "Resultatene følger ikke av kampene.";
        ImpossibleRound = "impossible-round", "No legal round gives a row of the sheet.", "Ingen lovlig runde gir en av radene på arket.";
        SealSignature = "seal-signature", "The seal was edited, or signed with another key.", "Seglet er endret, eller signert med en annen nøkkel.";
        SealRewritten = "seal-rewritten", "The game was rewritten after it was sealed.", "Kampen er skrevet om etter at den ble forseglet.";
        SealShortened = "seal-shortened", "Entries were removed after the game was sealed.", "Oppføringer er fjernet etter at kampen ble forseglet.";
        SealRemoved = "seal-removed", "A sealed game is gone.", "En forseglet kamp er borte.";
        SealOtherGame = "seal-other-game", "The seal does not cover this game.", "Seglet dekker ikke denne kampen.";
        MemoryRewritten = "memory-rewritten", "A game or a tournament was rewritten after an earlier audit.", "En kamp eller turnering er skrevet om etter en tidligere kontroll.";
        MemoryShortened = "memory-shortened", "Entries were removed after an earlier audit.", "Oppføringer er fjernet etter en tidligere kontroll.";
        MemoryRemoved = "memory-removed", "A game or a tournament of an earlier audit is gone.", "En kamp eller turnering fra en tidligere kontroll er borte.";
        Unfinished = "unfinished", "The game is not finished.", "Kampen er ikke ferdig.";
        GameCount = "game-count", "The number of games is not the one expected.", "Antallet kamper er ikke som ventet.";
        Unsigned = "unsigned", "A move in a seat that has a key is not signed with it.", "Et trekk på en plass som har nøkkel, er ikke signert med den.";
        FalseView = "false-view", "The club signed that it showed a player something that the game does not have.", "Klubben signerte at den viste en spiller noe som kampen ikke har.";
        NameTaken = "name-taken", "A player was renamed to a name that another played under.", "En spiller har fått et navn som en annen har spilt under.";
        SteerableBot = "steerable-bot", "A bot in a tournament has a setting by which the organizer can steer it.", "En bot i en turnering har en innstilling som arrangøren kan styre den med.";
        AgainstRewritten = "against-rewritten", "A game or a tournament has another history than before.", "En kamp eller turnering har en annen historie enn før.";
        AgainstShortened = "against-shortened", "Entries that were there before are removed.", "Oppføringer som fantes før, er fjernet.";
        AgainstRemoved = "against-removed", "A game or a tournament that was there before is gone.", "En kamp eller turnering som fantes før, er borte.";
        AgainstChanged = "against-changed", "A result was changed, and not by one of the league’s directors.", "Et resultat er endret, og ikke av en av ligaens turneringsledere.";
        LeagueRules = "league-rules", "The game does not have the league’s rules.", "Kampen har ikke ligaens regler.";
        LeaguePlayer = "league-player", "A player is not one of the league’s.", "En spiller er ikke med i ligaen.";
        LeagueDirector = "league-director", "A ruling is not by one of the league’s directors.", "En avgjørelse er ikke tatt av en av ligaens turneringsledere.";
        LeagueUntrusted = "league-untrusted", "The league trusts neither the tournament’s key nor its commitment.", "Ligaen stoler verken på turneringens nøkkel eller på forpliktelsen.";
        LeagueSeed = "league-seed", "The players could have known the cards.", "Spillerne kan ha kjent kortene.";
        NoStandings = "no-standings", "The games cannot be added up to standings.", "Kampene kan ikke legges sammen til en resultatliste.";
    }
    unchecked {
        Ambiguous = "ambiguous", "What was written can be read in two ways.", "Det som er skrevet, kan leses på to måter.";
        Unreadable = "unreadable", "A file or a store could not be read.", "En fil eller et lager kunne ikke leses.";
        NoGames = "no-games", "A file or a folder holds no games.", "En fil eller en mappe har ingen kamper.";
        Unsupported = "unsupported", "A newer program wrote a part of this, which may well be valid.", "Et nyere program har skrevet en del av dette, og det kan godt være gyldig.";
        BotUnchecked = "bot-unchecked", "This program cannot recompute one of the bots.", "Dette programmet kan ikke regne etter en av botene.";
        TooManyWorlds = "too-many-worlds", "Recomputing the bots would take more work than was allowed.", "Å regne etter botene ville kreve mer arbeid enn tillatt.";
        SecretUnrevealed = "secret-unrevealed", "The commitment’s secret is not revealed yet.", "Hemmeligheten bak forpliktelsen er ikke vist ennå.";
        LevelUnchecked = "level-unchecked", "A check that was asked for could not be made.", "En kontroll det ble bedt om, kunne ikke gjøres.";
        UnusedEvidence = "unused-evidence", "Something that you brought could not be used.", "Noe du la ved, kunne ikke brukes.";
    }
}

impl Code {
    pub(crate) fn name(self) -> &'static str {
        CODES[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<Code> {
        CODES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub(crate) fn of_fault(fault: &Fault) -> Code {
        Code::named(fault.code()).unwrap_or(Code::Malformed)
    }

    /// It quotes nothing, so it tells of no hand.
    pub(crate) fn meaning(self, lang: Lang) -> &'static str {
        let (_, _, english, norwegian) = CODES[self as usize];
        lang.pick(english, norwegian)
    }

    #[cfg(feature = "tournament")]
    pub(crate) fn telling(self, fault: &Fault) -> Words {
        if let Fault::Disallowed(words) = fault { words.clone() } else { self.quoting(fault) }
    }

    /// For a cause that exists only in English, such as a parser's or the system's.
    pub(crate) fn quoting(self, cause: impl ToString) -> Words {
        Words::quoting(self.meaning(Lang::Norwegian).trim_end_matches('.'), cause)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_every_code() {
        let manual = include_str!("../../docs/findings.md");
        for (_, name, ..) in super::CODES {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
