//! What phones saw, held against the logs. Only a note that the club has signed can be a finding.

use std::collections::{HashMap, HashSet};

use super::signatures::SignedSeat;
use super::{Code, Finding, Level, Newer};
use crate::lang::{Lang, Words, words};
use crate::log::chance::Pledge;
use crate::log::{GameLog, Hash, Status};
use crate::rules::Seat;
use crate::tournament::{DrawnRound, Evening, VerifyingKey};
use crate::witness::notes::{DrawNote, Stage, ViewNote, text_of};
use crate::witness::{HeardDraw, Testimony};

/// With more, the draw is the best of too many.
pub(super) const MOST_THROWN_AWAY: usize = 2;

/// The games that some witness may speak of, each with its place in the ledger and its source.
pub(super) struct Witnesses {
    commitments: HashSet<Hash>,
    ids: HashSet<String>,
    games: Vec<(GameLog, usize, String)>,
}

/// What the witnesses come to.
#[derive(Default)]
pub(super) struct Witnessed {
    /// For each evening's or table's commitment, whether every witness of it vouches for its draws.
    pub(super) dealt: HashMap<Hash, bool>,
    /// The tables whose shuffles were held against a witness, by their places in the ledger. Another may share a commitment.
    pub(super) shuffled: HashSet<usize>,
    /// The evenings whose key a witness has.
    pub(super) keyed: HashSet<Hash>,
    /// The games outside any evening that a note seals, by their places in the ledger.
    pub(super) sealed: HashSet<usize>,
    pub(super) newer: Vec<Newer>,
    pub(super) findings: Vec<Finding>,
    /// Why a level is not proved. They quote no users' text.
    pub(super) doubts: Vec<(Level, Words)>,
}

impl Witnesses {
    pub(super) fn new(all: &[Testimony]) -> Witnesses {
        let notes =
            all.iter().flat_map(|it| it.views.iter().chain(it.draws.iter().map(|it| &it.note)));
        let ids =
            notes.filter_map(|note| Some(note.lines().nth(2)?.strip_prefix("of ")?.to_owned()));
        let commitments = all.iter().filter_map(|it| it.commitment).collect();
        Witnesses { commitments, ids: ids.collect(), games: Vec::new() }
    }

    pub(super) fn wants(&self, id: &str, commitment: Option<Hash>) -> bool {
        self.ids.contains(id) || commitment.is_some_and(|it| self.commitments.contains(&it))
    }

    pub(super) fn meet(&mut self, log: GameLog, row: usize, source: &str) {
        self.games.push((log, row, source.to_owned()));
    }

    /// `keys` are the auditor's own. With `one_game`, the others are not missed.
    pub(super) fn hear(
        &self,
        all: &[Testimony],
        evenings: &[&Evening],
        keys: &[VerifyingKey],
        one_game: Option<&str>,
    ) -> Witnessed {
        let mut out = Witnessed::default();
        for seen in all {
            let club = seen.club.as_ref().and_then(|line| VerifyingKey::read(line.as_bytes()).ok());
            let evening =
                evenings.iter().copied().find(|it| Some(it.opening().hash()) == seen.commitment);
            let mut hearing = Hearing {
                seen,
                club,
                keys,
                evenings,
                games: &self.games,
                one_game,
                is_whole: true,
                out: &mut out,
            };
            let (draws, views) = (hearing.draws(), hearing.views());
            let is_dealt = match evening {
                Some(evening) => hearing.of_evening(evening, &draws, &views),
                None => hearing.of_table(&draws, &views),
            };
            hearing.check_own_key();
            if let count @ 1.. = seen.doubts {
                hearing.doubt(Level::Seal, words!(
                    "The phone was told things that the club had not signed, or that it took back. Times: {count}.",
                    "Telefonen fikk vite ting som klubben ikke hadde signert, eller som den tok tilbake. Ganger: {count}."
                ));
            }
            let holds = is_dealt && hearing.is_whole && seen.doubts == 0;
            seen.commitment
                .into_iter()
                .for_each(|it| *out.dealt.entry(it).or_insert(true) &= holds);
        }
        out.findings.dedup();
        out
    }
}

type Draws<'a> = Vec<(DrawNote<'a>, &'a HeardDraw)>;

/// One witness.
struct Hearing<'a, 'o> {
    seen: &'a Testimony,
    club: Option<VerifyingKey>,
    keys: &'a [VerifyingKey],
    evenings: &'a [&'a Evening],
    games: &'a [(GameLog, usize, String)],
    one_game: Option<&'a str>,
    /// Whether all its notes could be used.
    is_whole: bool,
    out: &'o mut Witnessed,
}

impl<'a> Hearing<'a, '_> {
    fn doubt(&mut self, level: Level, words: Words) {
        self.out.doubts.extend(Some((level, words)).filter(|new| !self.out.doubts.contains(new)));
    }

    fn cannot_use(&mut self, cause: Words) {
        if std::mem::take(&mut self.is_whole) {
            self.out.findings.push(Finding::new(Code::UnusedEvidence, cause));
        }
    }

    fn lacks(&mut self) {
        self.cannot_use(words!(
            "the phone saw games or draws that are not here; give the file that was published at the end too",
            "telefonen så kamper eller trekninger som ikke er her; legg også ved filen som ble delt til slutt"
        ));
    }

    /// Anybody can sign with a key that she has written in the file herself, so that one accuses nobody.
    fn accuse(&mut self, finding: Finding, key_in_log: Option<String>) {
        let club = self.club.as_ref().expect("its note was checked");
        if key_in_log == Some(club.to_string()) || self.keys.contains(club) {
            self.is_whole = false;
            return self.out.findings.push(finding);
        }
        self.cannot_use(words!(
            "the file contradicts what the key {club} signed for the phone. If that key is the club's, give it, and this is a finding",
            "filen motsier det nøkkelen {club} signerte for telefonen. Er den nøkkelen klubbens, så legg den ved, og dette blir et funn"
        ));
    }

    fn signed<T>(&mut self, note: &'a str, read: fn(&'a str) -> Option<T>) -> Option<T> {
        let read = self.club.as_ref().and_then(|club| read(text_of(note, club)?));
        if read.is_none() {
            self.cannot_use(words!(
                "the witness file has a note that the club did not sign, so it was changed or damaged",
                "vitnefilen har et notat som klubben ikke signerte, så den er endret eller skadet"
            ));
        }
        read
    }

    fn draws(&mut self) -> Draws<'a> {
        let seen = self.seen;
        let signed =
            |heard: &'a HeardDraw| Some((self.signed(&heard.note, DrawNote::read)?, heard));
        seen.draws.iter().filter_map(signed).collect()
    }

    fn evening_under(&self, commitment: Option<Hash>) -> Option<&'a Evening> {
        self.evenings.iter().copied().find(|it| Some(it.opening().hash()) == commitment)
    }

    fn key_in(&self, log: &GameLog) -> Option<String> {
        let evening = self.evening_under(log.header().commitment());
        evening
            .map(|it| it.opening().key().to_string())
            .or(log.chance.as_ref().map(|it| it.club.clone()))
    }

    /// Holds each game to its notes, and gives those.
    fn views(&mut self) -> Vec<ViewNote<'a>> {
        let all = self.seen.views.iter().filter_map(|note| self.signed(note, ViewNote::read));
        let mut notes = Vec::from_iter(all);
        notes.retain(|note| self.one_game.is_none_or(|only| only == note.id));
        notes.sort_by_key(|note| (note.game, note.revision));
        for own in notes.chunk_by(|a, b| a.game == b.game) {
            let ViewNote { game, id, commitment, .. } = own[0];
            let copies =
                Vec::from_iter(self.games.iter().filter(|(log, ..)| log.first_head() == game));
            for (log, row, source) in &copies {
                match contradiction(log, own) {
                    Some((code, cause)) => self.accuse(
                        Finding::new(code, cause).in_game(id).in_source(source),
                        self.key_in(log),
                    ),
                    None if log.revision() < own[own.len() - 1].revision => self.lacks(),
                    None => self.take_game(log, *row, own),
                }
            }
            let is_promised = |log: &GameLog| {
                log.id() == id
                    && log.header().commitment().or(log.chance.as_ref().map(|it| it.commitment()))
                        == Some(commitment)
            };
            match self.games.iter().find(|(log, ..)| is_promised(log)) {
                _ if !copies.is_empty() => {}
                Some((log, _, source)) => {
                    let cause = words!(
                        "the club signed that it showed the phone another game under this name",
                        "klubben signerte at den viste telefonen en annen kamp med dette navnet"
                    );
                    self.accuse(
                        Finding::new(Code::PlayedAgain, cause).in_game(id).in_source(source),
                        self.key_in(log),
                    );
                }
                None => self.lacks(),
            }
        }
        notes
    }

    fn take_game(&mut self, log: &GameLog, row: usize, notes: &[ViewNote<'_>]) {
        let last = notes[notes.len() - 1];
        if self.evening_under(log.header().commitment()).is_none() {
            self.out.sealed.insert(row);
            let entries = log.revision() - last.revision;
            self.out.newer.extend((entries > 0).then(|| Newer {
                game: log.id().into(),
                sealed: true,
                entries,
            }));
        }
        self.check_own_moves(log, last.seat);
    }

    /// Otherwise the club could sign in her seat, and tell her phone of none.
    fn check_own_key(&mut self) {
        let signing = self.games.iter().flat_map(|(log, ..)| &log.signing);
        if !signing.flat_map(|it| &it.signers).any(|it| it.key == self.seen.key) {
            self.doubt(
                Level::Signed,
                words!(
                    "The phone signed for no seat in these games.",
                    "Telefonen signerte ikke for noen plass i disse kampene."
                ),
            );
        }
    }

    fn check_own_moves(&mut self, log: &GameLog, seat: Seat) {
        let signers = log.signing.iter().flat_map(|signing| &signing.signers);
        let own: u64 = signers
            .filter(|it| it.seat == seat && it.key == self.seen.key)
            .map(|it| it.count)
            .sum();
        let all = SignedSeat::all(log, Lang::English).into_iter().filter(|it| it.seat == seat);
        if all.map(|it| it.signed + it.unsigned).sum::<u64>() > own {
            self.doubt(Level::Signed, words!(
                "Moves were made in the phone's seat that it did not sign. That is as it should be if another phone or a substitute played there.",
                "På telefonens plass er det gjort trekk som den ikke signerte. Det er som det skal være hvis en annen telefon eller en vikar spilte der."
            ));
        }
    }

    fn of_evening(&mut self, evening: &Evening, draws: &Draws<'_>, views: &[ViewNote<'_>]) -> bool {
        let (commitment, key) = (evening.opening().hash(), evening.opening().key());
        let yielded =
            HashSet::<_>::from_iter(DrawNote::of_evening(evening).iter().map(DrawNote::text));
        for (note, _) in draws.iter().filter(|(note, _)| !yielded.contains(&note.text())) {
            let (round, name) = (note.round, evening.name());
            let cause = words!(
                "the club signed a roll call or a draw for round {round} of {name:?} that its log does not have",
                "klubben signerte et opprop eller en trekning til runde {round} av {name:?} som loggen ikke har"
            );
            match note.commitment == commitment
                && (evening.has_ended() || round <= evening.rounds().len())
            {
                true => self.accuse(Finding::new(Code::DrawnAgain, cause), Some(key.to_string())),
                false => self.lacks(),
            }
        }
        self.out.keyed.extend((self.club.as_ref() == Some(key)).then_some(commitment));
        let member =
            evening.members().iter().position(|it| Some(&it.id) == self.seen.member.as_ref());
        let mut is_dealt = self.club.as_ref() == Some(key);
        for (log, ..) in
            self.games.iter().filter(|(log, ..)| log.header().commitment() == Some(commitment))
        {
            let table = (0..).zip(evening.tables()).find(|(_, table)| table.game == log.id());
            let drawn = table.and_then(|(_, it)| {
                it.seats.iter().position(|it| member.is_some() && *it == member)
            });
            let drawn = drawn.and_then(Seat::new).filter(|seat| seat.index() < log.players().len());
            drawn.into_iter().for_each(|seat| self.check_own_moves(log, seat));
            let stood_in = evening.mended.stand_ins.iter().filter(|it| {
                table.is_some_and(|(game, _)| game == it.game) && Some(it.member.into()) == member
            });
            let own = stood_in.filter_map(|it| Seat::new(it.seat.into())).chain(drawn);
            is_dealt &= self.saw_only(&Vec::from_iter(own), log, views);
        }
        for round in evening.rounds() {
            let why_not = why_not_proved(evening, round, member, draws);
            is_dealt &= why_not.is_none();
            why_not.into_iter().for_each(|words| self.doubt(Level::Deals, words));
        }
        is_dealt
    }

    /// An organizer who has seen the deals must not choose who gets which.
    fn saw_only(&mut self, own: &[Seat], log: &GameLog, views: &[ViewNote<'_>]) -> bool {
        let is_own =
            views.iter().all(|note| note.game != log.first_head() || own.contains(&note.seat));
        if !is_own {
            self.doubt(
                Level::Deals,
                words!(
                    "The phone was shown another seat than its owner was drawn for.",
                    "Telefonen fikk se en annen plass enn eieren ble trukket til."
                ),
            );
        }
        is_own
    }

    fn of_table(&mut self, draws: &Draws<'_>, views: &[ViewNote<'_>]) -> bool {
        let Some(name) = draws.first().map(|(note, _)| note.name) else { return false };
        let mut tables = self.games.iter().filter(|(log, ..)| log.id() == name).peekable();
        if tables.peek().is_none() {
            self.lacks();
        }
        tables.all(|(log, row, source)| {
            self.out.shuffled.insert(*row);
            let yielded = log
                .chance
                .iter()
                .flat_map(|it| DrawNote::of_table(log.header(), it, Stage::Drawn("")));
            let yielded = Vec::from_iter(yielded.map(|note| note.text()));
            if draws.iter().any(|(note, _)| note.name == name && !yielded.contains(&note.text())) {
                let cause = words!(
                    "the club signed a shuffle for this table that its log does not have",
                    "klubben signerte en stokking for dette bordet som loggen ikke har"
                );
                self.accuse(
                    Finding::new(Code::DrawnAgain, cause).in_game(name).in_source(source),
                    self.key_in(log),
                );
            }
            let Some(chance) = log.chance.as_ref().filter(|_| self.is_whole) else { return false };
            let own = own_pledge(chance.pledges(), &yielded[yielded.len() - 2], draws);
            let seat = own
                .and_then(|it| Seat::new(it.who.into()))
                .filter(|it| it.index() < log.players().len());
            seat.into_iter().for_each(|seat| self.check_own_moves(log, seat));
            let why_not = match own {
                _ if chance.attempts.len() > MOST_THROWN_AWAY + 1 => {
                    too_many(1, chance.attempts.len() - 1)
                }
                None if draws.iter().any(|(_, heard)| heard.left_out) => left_out(1),
                None => absent(1),
                Some(_) => return self.saw_only(seat.as_slice(), log, views),
            };
            self.doubt(Level::Deals, why_not);
            false
        })
    }
}

/// The first thing that the club signed, and that the game does not have. `notes` are in order.
fn contradiction(log: &GameLog, notes: &[ViewNote<'_>]) -> Option<(Code, Words)> {
    let (mut then, mut entries) = (GameLog::new(log.header().clone()).ok()?, log.entries());
    for note in notes {
        let revision = note.revision;
        for (entry, _) in
            entries.by_ref().take((revision - then.revision()).try_into().unwrap_or(usize::MAX))
        {
            if then.append(&entry).is_err() {
                let cause = words!(
                    "the game is too long to be held against a witness",
                    "kampen er for lang til å holdes opp mot et vitne"
                );
                return Some((Code::UnusedEvidence, cause));
            }
        }
        if then.revision() < revision {
            let cause = words!(
                "the club signed for the phone that the game had {revision} entries, and it has fewer",
                "klubben signerte for telefonen at kampen hadde {revision} oppføringer, og den har færre"
            );
            // A game that is running may just be an earlier copy.
            return (log.status() != Status::Running).then_some((Code::SealShortened, cause));
        } else if then.head() != note.head {
            return Some((
                Code::SealRewritten,
                words!(
                    "up to entry {revision}, the club signed another history of the game for the phone",
                    "fram til oppføring {revision} signerte klubben en annen historie i kampen for telefonen"
                ),
            ));
        } else if ViewNote::of(&then, note.seat) != Some(*note) {
            return Some((
                Code::FalseView,
                words!(
                    "up to entry {revision}, the club signed that it showed the phone other cards, bids or scores than the game has",
                    "fram til oppføring {revision} signerte klubben at den viste telefonen andre kort, bud eller poeng enn kampen har"
                ),
            ));
        }
    }
    None
}

/// The pledge whose value the phone sent for the note with this text, and for no other.
fn own_pledge<'p>(pledges: &'p [Pledge], called: &str, draws: &Draws<'_>) -> Option<&'p Pledge> {
    let (_, heard) = draws.iter().find(|(note, _)| note.text() == called)?;
    pledges.iter().find(|pledge| pledge.value.is_some() && pledge.value == heard.value)
}

fn why_not_proved(
    evening: &Evening,
    round: &DrawnRound,
    member: Option<usize>,
    draws: &Draws<'_>,
) -> Option<Words> {
    let (number, call, dice) = (round.number, &round.call, &*round.outside_value);
    let text = |stage| DrawNote::of_call(evening, number as usize, call, stage).text();
    let heard =
        |stage| draws.iter().find(|(note, _)| note.text() == text(stage)).map(|(_, heard)| heard);
    let (called, thrown_away) = (heard(Stage::Called), evening.attempts_thrown_away(number));
    let own = own_pledge(&call.pledges, &text(Stage::Called), draws);
    let before_dice = if call.pledges.is_empty() { called } else { heard(Stage::Listed) };
    Some(match heard(Stage::Drawn(dice)).and_then(|heard| heard.agrees) {
        _ if thrown_away > MOST_THROWN_AWAY => too_many(number, thrown_away),
        _ if dice.is_empty() => match own {
            Some(own) if Some(own.who.into()) == member => return None,
            _ if called.is_some_and(|heard| heard.left_out) => left_out(number),
            _ => absent(number),
        },
        Some(false) => words!(
            "Round {number} rests on dice, and the phone's owner said that they were not those that she saw.",
            "Runde {number} hviler på terninger, og telefonens eier sa at det ikke var dem hun så."
        ),
        Some(true) if before_dice.is_some_and(|heard| heard.live) => return None,
        Some(true) => words!(
            "Round {number} rests on dice, and the phone did not have the roll call before they were rolled.",
            "Runde {number} hviler på terninger, og telefonen hadde ikke oppropet før de ble kastet."
        ),
        None if own.is_none() && called.is_some_and(|heard| heard.value.is_some()) => words!(
            "Round {number} lacks the value that the phone sent. It rests on dice, which its owner has not confirmed.",
            "Runde {number} mangler verdien som telefonen sendte. Den hviler på terninger, som eieren ikke har bekreftet."
        ),
        None => words!(
            "Round {number} rests on dice, which the phone's owner has not confirmed.",
            "Runde {number} hviler på terninger, som telefonens eier ikke har bekreftet."
        ),
    })
}

fn too_many(round: u32, count: usize) -> Words {
    words!(
        "Draw {round} came after {count} attempts that were thrown away.",
        "Trekning {round} kom etter {count} forsøk som ble forkastet."
    )
}

fn left_out(round: u32) -> Words {
    words!(
        "The phone offered to take part in draw {round}, and was left out.",
        "Telefonen tilbød seg å være med i trekning {round}, og ble utelatt."
    )
}

fn absent(round: u32) -> Words {
    words!(
        "The phone had no part in draw {round}: it slept, or was not there yet. Ask a player whose phone had.",
        "Telefonen var ikke med i trekning {round}: den sov, eller var ikke kommet. Spør en spiller med en telefon som var med."
    )
}
