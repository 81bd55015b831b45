use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{BotPlayers, Erased, Finding, Interventions, Remembered};
use crate::lang::{Lang, Words};

/// What an audit can show. `docs/verify.md` says what each level proves, and what it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Every action was legal, and every claimed event and score is right.
    Rules,
    /// The log is whole, and gives the states that were recorded.
    Hashes,
    /// Each move of a bot's seat follows from that seat's view alone.
    Bots,
    /// Nobody chose the cards.
    Deals,
    /// Nothing was rewritten or removed since a signed checkpoint.
    Seal,
    /// Every round on a score sheet is possible, or stands by a ruling, and the scores follow from them.
    Scores,
    /// Every person's move is signed by the key that her seat had.
    Signed,
}

impl Level {
    /// Every level of a game whose cards are recorded. [`Level::Scores`] is for paper games.
    pub const ALL: &[Level] =
        &[Level::Rules, Level::Hashes, Level::Bots, Level::Deals, Level::Seal];

    pub(super) const EVERY: [Level; 7] = [
        Level::Rules,
        Level::Hashes,
        Level::Bots,
        Level::Deals,
        Level::Seal,
        Level::Scores,
        Level::Signed,
    ];

    /// A stable name for programs.
    pub fn name(self) -> &'static str {
        ["rules", "hashes", "bots", "deals", "seal", "scores", "signed"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Level, String> {
        let found =
            Level::EVERY.into_iter().find(|level| level.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            "the levels are rules, hashes, bots, deals, seal, scores and signed".into()
        })
    }
}

/// How many decisions were recomputed, and how many of them a clock or a node cap had a say in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BotCounts {
    /// The moves that were recomputed.
    pub decisions: u64,
    /// Those that finished fewer worlds than the bot's settings allow.
    pub cut_short: u64,
    /// Those in which a world hit the node cap, and was played greedily.
    pub fell_back: u64,
}

impl std::ops::AddAssign for BotCounts {
    fn add_assign(&mut self, other: BotCounts) {
        self.decisions += other.decisions;
        self.cut_short += other.cut_short;
        self.fell_back += other.fell_back;
    }
}

/// What a game has that a checkpoint does not cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Newer {
    /// The game's id.
    pub game: String,
    /// Whether the checkpoint lists the game at all.
    pub sealed: bool,
    /// The entries after those that it covers.
    pub entries: u64,
}

/// How many games the further levels reached, so that a verdict can say what is missing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    /// Those that came without hashes.
    pub(super) unhashed: u64,
    /// Those in which an outside program played.
    pub(super) outside_programs: u64,
    /// Those whose deals, and those whose seal, held against the auditor's own evidence.
    pub(super) dealt: u64,
    pub(super) sealed: u64,
    /// Those that a commitment promised, or that phones shuffled.
    pub(super) promised: u64,
    pub(super) skips_bots: bool,
}

/// The outcome of an audit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The games that were read, good or bad.
    pub games: u64,
    /// Their valid actions.
    pub actions: u64,
    /// The actions whose claimed events were checked.
    pub claims: u64,
    /// The valid games that are still running.
    pub unfinished: u64,
    /// The valid games that were played with real cards, in whole or in part.
    pub paper_games: u64,
    /// The rounds on their sheets.
    pub paper_rounds: u64,
    /// The valid games' rulings, changes of player, abandonments and looks at the cards.
    pub interventions: Interventions,
    /// The moves in valid games that a clock made, `NESTE` among them.
    pub time_outs: u64,
    /// The games that were erased. They are in no other count.
    pub erased: Vec<Erased>,
    /// With [`super::Options::memory`], what was skipped, and the memory for next time.
    pub remembered: Option<Remembered>,
    /// The bots' moves that were recomputed.
    pub bots: BotCounts,
    /// The bots that played, and under which names.
    pub bot_players: BotPlayers,
    /// The tournaments that were run round by round.
    #[cfg(feature = "tournament")]
    pub tournaments: Vec<super::AuditedTournament>,
    /// The first 1,000 draws of evenings and of tables of friends.
    #[cfg(feature = "tournament")]
    pub draws: Vec<super::AuditedDraw>,
    /// Who signed her moves.
    pub signatures: super::Signatures,
    /// How many witness files were used.
    pub witnesses: usize,
    /// What those leave open.
    pub(super) doubts: Vec<(Level, Words)>,
    /// The files in a searched folder that were not read.
    pub skipped: Vec<String>,
    /// The league's policy, if it is not as it was before. The change applies from the next audit.
    pub changed_policy: Option<String>,
    /// What is newer than the checkpoint, and so not bound by it.
    pub newer: Vec<Newer>,
    /// The levels that held for every game.
    pub checked: Vec<Level>,
    /// What is wrong.
    pub findings: Vec<Finding>,
    /// What could not be checked.
    pub unchecked: Vec<Finding>,
    /// What is worth knowing, and is no fault.
    pub notes: Vec<String>,
    pub(super) reach: Reach,
    pub(super) lang: Lang,
}

impl Report {
    pub(super) fn new(lang: Lang, skips_bots: bool) -> Report {
        Report { lang, reach: Reach { skips_bots, ..Reach::default() }, ..Report::default() }
    }

    /// Whether all that was asked for was checked, and nothing is wrong.
    pub fn is_ok(&self) -> bool {
        self.findings.is_empty() && self.unchecked.is_empty()
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        let finding = finding.in_lang(self.lang);
        if finding.is_unchecked() {
            self.unchecked.push(finding)
        } else {
            self.findings.push(finding)
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[cfg(feature = "tournament")]
        let (tournaments, draws) = (&self.tournaments, &self.draws);
        #[cfg(not(feature = "tournament"))]
        let (tournaments, draws) = ([(); 0], [(); 0]);
        crate::json::object!(out, {
            "ok": self.is_ok(),
            "verdict": self.verdict(self.lang),
            "games": self.games,
            "actions": self.actions,
            "claims": self.claims,
            "unfinished": self.unfinished,
            "paperGames": self.paper_games,
            "paperRounds": self.paper_rounds,
            "interventions": self.interventions,
            "timeOuts": self.time_outs,
            "erased": self.erased,
            "remembered": self.remembered,
            "bots": self.bots,
            "botPlayers": self.bot_players,
            "tournaments": tournaments, "draws": draws, "signatures": self.signatures, "witnesses": self.witnesses,
            "skipped": self.skipped,
            "changedPolicy": self.changed_policy,
            "newer": self.newer,
            "checked": self.checked.iter().map(|level| level.name()).collect::<Vec<_>>(),
            "findings": self.findings,
            "unchecked": self.unchecked,
            "notes": self.notes,
        })
    }
}
