//! Every reason that a club gives for saying no. No sentence names a flag or a route, since any door may show it.

use std::fmt;

use super::ClubError;
use crate::engine::Illegal;
use crate::lang::{Lang, Words};
use crate::log::Fault;
use crate::paper::Impossible;
use crate::store::StoreError;
use crate::tournament::TournamentError;
use crate::verify::Code;

/// Each group has a code and an HTTP status. Each refusal has a reason, and a sentence in English and in Norwegian.
macro_rules! refusals {
    ($($code:literal $status:literal {
        $($variant:ident $({ $($field:ident: $type:ty),* })? = $reason:literal, $english:literal, $norwegian:literal;)*
    })*) => {
        /// Why a request was not carried out. Nothing of it was stored.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each sentence shows its fields")]
        pub enum Refusal {
            $($(#[doc = concat!("`", $english, "`")] $variant $({ $($field: $type),* })?,)*)*
            /// The move breaks a rule of the game.
            Illegal(Illegal),
            /// No legal round gives this row of a sheet.
            Impossible(Impossible),
        }

        impl Refusal {
            /// The kind, such as `forbidden`. An illegal move has its rule's code.
            pub fn code(&self) -> &'static str {
                match self {
                    $($(Refusal::$variant { .. })|* => $code,)*
                    Refusal::Illegal(illegal) => illegal.code(),
                    Refusal::Impossible(cause) => Fault::Impossible(*cause).code(),
                }
            }

            /// A stable name that tells this refusal from others of its kind.
            pub fn reason(&self) -> &'static str {
                match self {
                    $($(Refusal::$variant { .. } => $reason,)*)*
                    Refusal::Illegal(_) | Refusal::Impossible(_) => self.code(),
                }
            }

            /// The HTTP status that stands for its kind.
            pub fn status(&self) -> u16 {
                match self {
                    $($(Refusal::$variant { .. })|* => $status,)*
                    Refusal::Illegal(_) | Refusal::Impossible(_) => 422,
                }
            }

            /// A sentence for whoever asked.
            #[allow(unused_variables, reason = "a cause is for the operator alone")]
            pub fn message(&self, lang: Lang) -> String {
                match self {
                    $($(Refusal::$variant { $($($field),*)? } => lang.pick(format!($english), format!($norwegian)),)*)*
                    Refusal::Illegal(illegal) => illegal.message(lang),
                    Refusal::Impossible(cause) => cause.message(lang),
                }
            }
        }
    };
}

// `{words}` is the English of some `Words`, and `{words:#}` their Norwegian.
refusals! {
    "malformed" 400 {
        Malformed { words: Words } = "malformed", "{words}", "{words:#}";
        WhoIsThis { words: Words } = "who-is-this", "{words}", "{words:#}";
    }
    "no-such-revision" 400 {
        NoSuchRevision { words: Words } = "no-such-revision", "{words}", "{words:#}";
    }
    "unauthorized" 401 {
        Unauthorized = "unauthorized", "this link or token is not valid here; ask for a new one", "denne lenken virker ikke lenger; be om en ny";
    }
    "forbidden" 403 {
        NeedsOperator = "needs-operator", "this needs the operator's token", "dette krever operatørens tilgangskode";
        NeedsDirector = "needs-director", "this needs a director, or the operator's token", "dette kan bare en turneringsleder gjøre";
        NeedsSeat = "needs-seat", "this needs a seat's token", "dette kan bare en av spillerne ved bordet gjøre";
        NeedsInvitation = "needs-invitation", "a seat is taken with the table's invitation", "du trenger invitasjonen til bordet for å sette deg";
        Away = "away", "you have left the seat to a bot; take it back first", "du har overlatt plassen til en bot; ta den tilbake først";
        NoHint = "no-hint", "a hint is given on your turn, and only against bots outside a tournament", "du får hint når det er din tur, og bare mot boter utenfor turneringer";
        NeedsSignature = "needs-signature", "a phone signs for this seat, and has not signed this; if you have changed phones, ask for a new link", "en telefon signerer for denne plassen, og har ikke signert dette; har du byttet telefon, så be om en ny lenke";
        OtherKey = "other-key", "another phone signs here; ask for a new link", "en annen telefon signerer her; be om en ny lenke";
        NotJoined = "not-joined", "this is a link to a seat; join with it to get the seat's token", "dette er en lenke til en plass; åpne den for å sette deg";
        OnlyReads = "only-reads", "this token only reads", "med denne lenken kan du bare se på";
        OperatorInQuery = "operator-in-query", "the operator's token is not taken in an address, which ends up in logs; send it as a header, or use a reader's token", "operatørens tilgangskode kan ikke stå i en adresse, for adresser havner i logger";
        StillRunning = "still-running", "that shows every hand, so it waits until the game is over", "dette viser alle hendene, så det må vente til kampen er slutt";
        MayResume = "may-resume", "a stopped table may yet play on with these cards; ask again when the next round is called", "kortene kan fortsatt være i spill; prøv igjen når neste runde er ropt opp";
        Withheld = "withheld", "the game is withheld until every table of its duplicate group is done", "andre bord spiller fortsatt med de samme kortene; prøv igjen når runden er over";
        SharedHand = "shared-hand", "other tables play this bot's cards, so no person can take its seat; she can join the next round", "andre bord spiller med denne botens kort, så ingen kan overta plassen; hun kan bli med i neste runde";
        SeatTaken = "seat-taken", "the seat in the next game is another's now", "en annen har fått plassen i neste kamp";
        CodeSpent = "code-spent", "this link is used or too old: it works once, within an hour. Ask a director for a new one, or start the server again", "denne lenken er brukt eller for gammel: den virker én gang, innen en time. Be en turneringsleder om en ny, eller start programmet på nytt";
        TooManyDevices { most: usize } = "too-many-devices", "this link has been opened on {most} devices; ask for a new one", "denne lenken er åpnet på {most} enheter; be om en ny";
    }
    "wrong-seat" 403 {
        WrongSeat = "wrong-seat", "that move is another seat's to make", "det trekket er det en annen som skal gjøre";
    }
    "no-such-game" 404 {
        NoSuchGame { id: String } = "no-such-game", "there is no game {id:?}", "det finnes ingen kamp {id:?}";
    }
    "no-such-tournament" 404 {
        NoTournaments { name: String } = "no-tournaments", "there is no tournament {name:?}, nor any other; open one first", "det finnes ingen turnering {name:?}, og heller ingen andre; åpne en først";
        NoSuchTournament { name: String, latest: String } = "no-such-tournament", "there is no tournament {name:?}; the latest are {latest}", "det finnes ingen turnering {name:?}; de siste er {latest}";
    }
    "no-such-token" 404 {
        NoSuchToken { id: String } = "no-such-token", "no token has the id {id:?}", "ingen tilgang har id-en {id:?}";
    }
    "no-such-route" 404 {
        NoSuchRoute = "no-such-route", "there is no such route; /openapi.json lists them", "det finnes ingenting på denne adressen";
    }
    "wrong-method" 405 {
        WrongMethod = "wrong-method", "the Allow header lists this route's methods", "denne adressen tar ikke imot en slik forespørsel";
    }
    "timeout" 408 {
        TooSlow = "timeout", "the body came too slowly", "forespørselen kom for sakte";
    }
    "conflict" 409 {
        Conflict { revision: u64 } = "conflict", "the game is at revision {revision}", "noen kom deg i forkjøpet, og kampen er nå på revisjon {revision}";
    }
    "diverged" 409 {
        Diverged { words: Words } = "diverged", "{words}", "{words:#}";
    }
    "id-taken" 409 {
        IdTaken { words: Words } = "id-taken", "{words}", "{words:#}";
    }
    "not-live" 409 {
        NotLive { words: Words } = "not-live", "{words}", "{words:#}";
    }
    "game-ended" 409 {
        GameEnded = "game-ended", "the game has ended, and only a ruling can follow", "kampen er slutt";
    }
    "command-reused" 409 {
        CommandReused { id: String } = "command-reused", "the command id {id:?} was already used by this seat", "denne plassen har allerede brukt kommando-id-en {id:?}";
    }
    // What the state of a game or a tournament rules out.
    "refused" 409 {
        BotOnPaper = "bot-on-paper", "a bot cannot play with real cards", "en bot kan ikke spille med ekte kort";
        BotAtPaperTable = "bot-at-paper-table", "a bot cannot play with real cards, so put a person in its seat first", "en bot kan ikke spille med ekte kort, så sett en person på plassen først";
        BotSteerable = "bot-steerable", "a tournament's bots must do fixed work, with no time budget and no node cap", "botene i en turnering må gjøre et fast arbeid, uten tidsbudsjett og uten nodegrense";
        CannotPlayAgain = "cannot-play-again", "only a game that is over, and of no tournament, can be played again", "bare en kamp som er slutt, og som ikke hører til en turnering, kan spilles på nytt";
        TableFull = "table-full", "the table is full", "bordet er fullt";
        NameAtTable { name: String } = "name-at-table", "somebody called {name:?} sits here already; add a letter or a surname", "det sitter allerede noen her som heter {name:?}; legg til en bokstav eller et etternavn";
        AccountAtTable = "account-at-table", "that account has a seat here already", "den kontoen har allerede en plass her";
        TooManyTables { most: usize } = "too-many-tables", "{most} tables are waiting already; call some off", "{most} bord venter allerede; avlys noen av dem";
        TooManyWishes = "too-many-wishes", "this table has been asked too often; play on, or ask the host to end it", "dette bordet er spurt for mange ganger; spill videre, eller be verten avslutte";
        SeedUsed = "seed-used", "that seed has dealt a game here before, so its cards may be known; leave it out, or give a fresh one", "det frøet har delt ut en kamp her før, så kortene kan være kjent; utelat det, eller oppgi et nytt";
        GameVoid = "game-void", "the game is void, so the ruling would count for nothing; undo the voiding first, or rule on another game", "kampen er annullert, så avgjørelsen ville ikke telle; angre annulleringen først";
        CardsShown = "cards-shown", "the players could read every hand once the game was stopped, so it cannot go on; only a table of a tournament's present round can", "spillerne kunne se alle hendene da kampen ble stoppet, så den kan ikke fortsette";
        RoundGone = "round-gone", "the next round is called, so this table cannot play on; adjust its scores or void it instead", "neste runde er ropt opp, så dette bordet kan ikke spille videre; juster poengene eller annuller kampen i stedet";
        LeftUnfinished = "left-unfinished", "that would leave the game unfinished, and the next round is called; the director can adjust its scores instead", "da ville kampen bli stående uferdig, og neste runde er ropt opp; turneringslederen kan justere poengene i stedet";
        NeedsRuling = "needs-ruling", "in a tournament, that takes a ruling by the director", "i en turnering er det turneringslederen som avgjør det";
        NeedsSubstitution = "needs-substitution", "in a tournament, a change of player must say who decided and why, as a substitution does", "i en turnering må et spillerbytte si hvem som bestemte det, og hvorfor";
        NoAbandoning = "no-abandoning", "in a tournament, end the table or void its game, and say who decided and why", "i en turnering må du avslutte bordet eller annullere kampen, og si hvem som bestemte det og hvorfor";
        BadEvidence { line: u64, cause: String } = "bad-evidence", "the evidence is no typed round: line {line}: {cause}", "beviset er ingen nedskrevet runde: linje {line}: {cause}";
        NameOfTournament { name: String } = "name-of-tournament", "the name {name:?} is taken by an earlier tournament in this store; choose another, such as one with the date", "navnet {name:?} er brukt på en tidligere turnering; velg et annet, gjerne med datoen";
        NameOfGames { name: String } = "name-of-games", "the name {name:?} is taken by games in this store; choose another, such as one with the date", "navnet {name:?} er brukt på tidligere kamper; velg et annet, gjerne med datoen";
        SecretUsed = "secret-used", "that secret was used for an earlier tournament, whose closing publishes it", "den hemmeligheten er brukt i en tidligere turnering, som viser den når den avsluttes";
        SecretMissing = "secret-missing", "this store does not have the tournament's secret; go on in the store that it was opened in, or a backup of it", "dette lageret har ikke turneringens hemmelighet; fortsett i lageret den ble åpnet i, eller i en sikkerhetskopi av det";
        KeyMissing { key: String } = "key-missing", "the tournament was opened with the key {key}, which this store does not keep; give its secret half", "turneringen ble åpnet med nøkkelen {key}, som ikke ligger i dette lageret; oppgi den hemmelige delen av den";
        PlayersName { id: String, from: String, to: String } = "players-name", "{from:?} (id {id}) cannot be renamed to {to:?}: another player has played under that name in this tournament. Check the id, or give a name that tells them apart", "{from:?} (id {id}) kan ikke få navnet {to:?}, for en annen har spilt under det navnet i denne turneringen. Sjekk medlemsnummeret, eller bruk et navn som skiller dem";
        DiceUsed { round: usize, dice: String } = "dice-used", "round {round} was drawn from {dice:?}, and each round needs a fresh outside value; roll again, with more dice", "runde {round} ble trukket med de samme terningene; kast på nytt";
        SignsNothing = "signs-nothing", "this server lacks the key that signs for that game", "denne serveren mangler nøkkelen som signerer for den kampen";
        CallRollFirst = "call-roll-first", "when people play, dice count only after a roll call; call the roll, and then roll them", "når mennesker spiller, teller terninger bare etter et opprop; ta opprop, og kast dem så";
        NoPhones = "no-phones", "no phone answered. Let the players open their pages and draw again, or call the roll and roll dice", "ingen telefon svarte. Be spillerne åpne siden sin og trekk igjen, eller ta opprop og kast terninger";
        NeedsDice = "needs-dice", "the roll is called, and the phones have not given all the chance; roll dice, or ask the phones again", "oppropet er tatt, og telefonene har ikke gitt all tilfeldigheten; kast terninger, eller spør telefonene igjen";
        NeedsNoDice = "needs-no-dice", "the phones are giving this round its chance; draw without dice", "telefonene gir denne runden tilfeldigheten; trekk uten terninger";
        CalledOrdinary = "called-ordinary", "the roll was called for an ordinary round, so draw that first, or call the roll again", "det er ropt opp til en vanlig runde, så trekk den først, eller ta nytt opprop";
        FinalPlayed = "final-played", "the final is played, so close the tournament. If it came too early, void its game first", "finalen er spilt, så avslutt turneringen. Kom den for tidlig, må du først annullere kampen";
        FinalReplaced = "final-replaced", "the tournament has gone on without this final, so it stays void", "turneringen har fortsatt uten denne finalen, så den forblir annullert";
        AppealErased = "appeal-erased", "a game of the tournament is erased, so its standings cannot be worked out again", "en kamp i turneringen er slettet, så resultatene kan ikke regnes ut på nytt";
        NotCancelled = "not-cancelled", "the tournament was not called off", "turneringen er ikke avlyst";
        PlayedTogether { one: String, other: String, tournament: String, round: u32 } = "played-together", "{one:?} and {other:?} were both drawn in round {round} of {tournament:?}, so they are two people. If one of them was somebody else that evening, split it off first", "{one:?} og {other:?} ble begge trukket i runde {round} av {tournament:?}, så de er to personer. Var en av dem en annen den kvelden, må du skille den ut først";
        NumberTaken { number: String, name: String } = "number-taken", "{number} is the number of {name:?}. If they are one person, merge them", "{number} er nummeret til {name:?}. Er de samme person, slår du dem sammen";
        NeverMerged { id: String } = "never-merged", "the id {id:?} was not merged into another. To give away some of a person's tournaments, name them, and who played", "id {id:?} er ikke slått sammen med noen annen. Skal noen av en persons turneringer flyttes, må du oppgi dem, og hvem som spilte";
        SameName { name: String } = "same-name", "{name:?} is she herself. Give her namesake a name that tells them apart, such as \"{name} (2)\"", "{name:?} er henne selv. Gi navnesøsteren et navn som skiller dem, for eksempel \"{name} (2)\"";
        WasNotThere { name: String, tournament: String } = "was-not-there", "{name:?} has not checked in to {tournament:?}", "{name:?} er ikke sjekket inn i {tournament:?}";
        NoFullName { name: String } = "no-full-name", "the club keeps no other name for {name:?}; give her a nickname first", "klubben har ikke noe annet navn på {name:?}; gi henne et kallenavn først";
        RegisterFull { most: usize } = "register-full", "the register of people may have {most} entries", "personregisteret kan ha {most} oppføringer";
        TooManyCalls = "too-many-calls", "this table has called too often; go and find the director", "dette bordet har tilkalt for mange ganger; gå og finn turneringslederen";
        NoSuchAdapter { name: String } = "no-such-adapter", "this machine has no network called {name:?} now", "denne maskinen har ikke noe nettverk som heter {name:?} nå";
        RoundNotOver { round: usize, count: usize, games: String } = "round-not-over", "round {round} is not over; tables still playing: {count} ({games}). Wait for them, or end them", "runde {round} er ikke ferdig; bord som fortsatt spiller: {count}. Vent på dem, eller avslutt dem";
        NotClosed = "not-closed", "the tournament's file shows every hand, so close it first", "turneringens fil viser alle hendene, så avslutt turneringen først";
        Closed = "closed", "the tournament is closed, and its standings are final. A wrong result takes an appeal", "turneringen er avsluttet, og resultatene er endelige. Et feil resultat rettes ved anke";
        OutOfOrder { words: Words } = "out-of-order", "{words}", "{words:#}";
        SecretInPlay { game: String, count: usize } = "secret-in-play", "the secret would give away the cards of {game:?}; games that are not over in this store: {count}", "hemmeligheten ville røpe kortene i {game:?}; kamper som ikke er slutt: {count}";
        GenomeMissing { name: String, bot: String } = "genome-missing", "{name:?} plays as {bot}; give that genome's file", "{name:?} spiller som {bot}; oppgi filen med det genomet";
        TooManyTokens { most: usize } = "too-many-tokens", "a club may have {most} directors and readers; revoke some first", "en klubb kan ha {most} turneringsledere og lesere; fjern noen først";
        ClubKeyMissing { key: String } = "club-key-missing", "this store's last tournament was opened with the key {key}, which it does not keep; give that key, or put it back in the store. A new one would be another club's", "den siste turneringen i dette lageret ble åpnet med nøkkelen {key}, som ikke ligger her; oppgi den, eller legg den tilbake i lageret. En ny nøkkel ville vært en annen klubbs";
        Unusable { words: Words } = "unusable", "{words}", "{words:#}";
    }
    "erased" 410 {
        Erased { words: Words } = "erased", "{words}", "{words:#}";
    }
    "too-large" 413 {
        TooLarge = "too-large", "a body may have 64 KiB, and a roster 2 MiB", "en forespørsel kan være på 64 KiB, og en spillerliste på 2 MiB";
    }
    "rate-limited" 429 {
        RateLimited = "rate-limited", "this token is making too many requests", "det kommer for mange forespørsler med denne lenken";
    }
    "internal" 500 {
        Unsound { cause: String } = "unsound", "the store holds something wrong, and the server has told its operator what", "noe i lageret er galt, og serveren har sagt fra til operatøren om hva";
        Failed { cause: String } = "internal", "the server failed, and has told its operator why", "serveren feilet, og har sagt fra til operatøren om hvorfor";
    }
    "damaged" 503 {
        Damaged = "damaged", "the store is damaged, or cannot keep its second copy; the server has told its operator how", "lageret er skadet, eller får ikke skrevet kopien sin; serveren har sagt fra til operatøren";
    }
    "too-many-connections" 503 {
        Full = "too-many-connections", "the server is full; try again later", "serveren er full; prøv igjen om litt";
    }
    "unavailable" 503 {
        Unavailable { cause: String } = "unavailable", "the store is unavailable; repeat the request later", "lageret svarer ikke; prøv igjen om litt";
    }
}

impl Refusal {
    /// What went wrong through no fault of the asker's. It may name files or servers, so it is for the operator.
    pub fn cause(&self) -> Option<&str> {
        match self {
            Refusal::Failed { cause }
            | Refusal::Unsound { cause }
            | Refusal::Unavailable { cause } => {
                Some(cause.as_str()).filter(|cause| !cause.is_empty())
            }
            _ => None,
        }
    }

    /// For a parser's cause, which exists only in English.
    pub(crate) fn malformed(cause: impl ToString) -> Refusal {
        Refusal::Malformed { words: Words::quoting("noe er feil fylt ut", cause) }
    }

    pub(crate) fn failed(cause: impl ToString) -> Refusal {
        Refusal::Failed { cause: cause.to_string() }
    }

    pub(super) fn unusable(cause: impl ToString) -> ClubError {
        Refusal::Unusable { words: Code::Unreadable.quoting(cause) }.into()
    }

    pub(super) fn no_such_tournament(name: &str, known: &[&str]) -> Refusal {
        let latest: Vec<_> = known.iter().rev().take(20).map(|name| format!("{name:?}")).collect();
        match latest.is_empty() {
            true => Refusal::NoTournaments { name: name.into() },
            false => Refusal::NoSuchTournament { name: name.into(), latest: latest.join(", ") },
        }
    }
}

/// In English, and with the cause.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause().map_or_else(|| self.message(Lang::English), str::to_owned))
    }
}

impl std::error::Error for Refusal {}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        match fault {
            Fault::Ended => Refusal::GameEnded,
            Fault::Unsigned => Refusal::NeedsSignature,
            Fault::CommandReused(id) => Refusal::CommandReused { id },
            Fault::Impossible(cause) => Refusal::Impossible(cause),
            Fault::Disallowed(words) => Refusal::Malformed { words },
            fault => Refusal::malformed(fault),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Refusal {
        let words =
            |norwegian: &str| Words { english: error.to_string(), norwegian: norwegian.into() };
        match error {
            StoreError::NoSuchGame(id) => Refusal::NoSuchGame { id },
            StoreError::Erased(_) => Refusal::Erased { words: words("kampen er slettet") },
            StoreError::Diverged(_) => Refusal::Diverged {
                words: words("kampen er hentet fra en sikkerhetskopi, så last den inn på nytt"),
            },
            StoreError::IdTaken(_) => {
                Refusal::IdTaken { words: words("en annen kamp har den id-en") }
            }
            StoreError::NotLive(_) => Refusal::NotLive {
                words: words("kampen er hentet inn eller simulert, så den kan ikke spilles videre"),
            },
            StoreError::NoSuchRevision { .. } => {
                Refusal::NoSuchRevision { words: words("kampen er ikke kommet så langt") }
            }
            StoreError::Damaged(_) => Refusal::Unsound { cause: error.to_string() },
            StoreError::TournamentClosed(_) => Refusal::Closed,
            StoreError::WrongSeat => Refusal::WrongSeat,
            StoreError::Refused(fault) => fault.into(),
            StoreError::Io { .. } => Refusal::Unavailable { cause: error.to_string() },
            error => Refusal::failed(error),
        }
    }
}

impl From<TournamentError> for Refusal {
    fn from(error: TournamentError) -> Refusal {
        match error {
            TournamentError::Disallowed(words) => Refusal::Malformed { words },
            TournamentError::Invalid(cause) => Refusal::malformed(cause),
            error => Refusal::Unsound { cause: error.to_string() },
        }
    }
}

impl From<ClubError> for Refusal {
    fn from(error: ClubError) -> Refusal {
        match error {
            ClubError::Refused(refusal) => refusal,
            ClubError::Store(error) => error.into(),
            ClubError::Tournament(error) => error.into(),
            error => Refusal::failed(error),
        }
    }
}
