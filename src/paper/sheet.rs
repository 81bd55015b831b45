//! The rounds of a paper game as they stand after every correction, and what they add up to.

use super::{HouseRules, Impossible, Motion, Row, Scorer};
use crate::engine::{Phase, RoundResult, Scoreboard, Table};
use crate::rules::{MAX_DEALS, PerSeat, Points, Seat};

/// One round of a sheet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The round as it was last written.
    pub row: Row,
    /// What each seat won or lost.
    pub points: PerSeat<Points>,
    /// Whether a ruling wrote it. Such a round may be impossible.
    pub is_ruled: bool,
    /// False if a correction has made the game end before it.
    pub counts: bool,
    is_played: bool,
    /// Each declarer and partner that it may have had, and whether they made their bid.
    sides: Vec<(Seat, Option<Seat>, bool)>,
    after: Scoreboard,
}

impl Line {
    /// Each seat's total after this round.
    pub fn totals(&self) -> PerSeat<Points> {
        self.after.scores
    }

    /// The declarer and whether the bid was made, unless points alone leave that open.
    pub fn outcome(&self) -> Option<(Seat, bool)> {
        let &(declarer, _, made) = self.sides.first()?;
        self.sides
            .iter()
            .all(|side| (side.0, side.2) == (declarer, made))
            .then_some((declarer, made))
    }
}

/// The score sheet of a paper game.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub(crate) scorer: Scorer,
    start: Scoreboard,
    lines: Vec<Line>,
    pub(crate) proposal: Option<(Seat, Motion)>,
    pub(crate) corrections: u16,
    /// How many each seat has made.
    pub(crate) proposals: [u16; crate::rules::MAX_SEATS],
}

impl Sheet {
    /// It carries the table's scores over. A deal that was not played out is thrown in.
    pub(crate) fn after(table: &Table, house: HouseRules) -> Sheet {
        let round = table.round() + u16::from(table.phase() == Phase::RoundOver);
        let start = Scoreboard {
            scores: table.scores(),
            round,
            rounds_played: table.rounds_played(),
            end: None,
        };
        Sheet {
            scorer: Scorer { rules: *table.rules(), house },
            start,
            lines: Vec::new(),
            proposal: None,
            corrections: 0,
            proposals: Default::default(),
        }
    }

    /// The house rules.
    pub fn house(&self) -> HouseRules {
        self.scorer.house
    }

    /// The scores that the table had when it went over to paper.
    pub fn carried(&self) -> PerSeat<Points> {
        self.start.scores
    }

    /// The rounds, from number 1.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// What waits for another player's word, and who proposed it.
    pub fn proposal(&self) -> Option<(Seat, Motion)> {
        self.proposal
    }

    /// The game's round, from 1, that the sheet begins with.
    #[cfg(feature = "bots")]
    pub(crate) fn first_round(&self) -> u32 {
        u32::from(self.start.round) + 1
    }

    pub(crate) fn scoreboard(&self) -> Scoreboard {
        self.lines.last().map_or(self.start, |line| line.after)
    }

    /// Scores a row for round `number`, which is one that the sheet has, or the next.
    pub(crate) fn judge(&self, number: u16, row: Row, is_ruled: bool) -> Result<Line, Impossible> {
        if usize::from(number) > self.lines.len() && self.scoreboard().end.is_some() {
            return Err(Impossible::AfterTheEnd {
                last: self.lines.iter().filter(|line| line.counts).count() as u16,
            });
        }
        let (readings, forced) = match self.scorer.readings(&row) {
            Err(_) if is_ruled => self
                .scorer
                .force(&row)
                .map(|(result, points)| (Vec::from_iter(result), Some(points)))?,
            readings => (readings?, None),
        };
        let points = forced.or(readings.first().map(|result| result.points));
        let side = |result: &RoundResult| (result.contract.declarer, result.partner, result.made);
        Ok(Line {
            row,
            points: points.unwrap_or(PerSeat::new(self.start.scores.len())),
            is_ruled,
            counts: true,
            is_played: points.is_some(),
            sides: readings.iter().map(side).collect(),
            after: self.start,
        })
    }

    /// Writes a line that was judged for this number, and adds up again from there.
    pub(crate) fn put(&mut self, number: u16, line: Line) {
        let place = usize::from(number) - 1;
        self.corrections += u16::from(place < self.lines.len());
        self.lines.splice(place..self.lines.len().min(place + 1), [line]);
        let mut board = place.checked_sub(1).map_or(self.start, |before| self.lines[before].after);
        for line in &mut self.lines[place..] {
            line.counts = board.end.is_none();
            if line.counts {
                board = self.scorer.add(board, line);
            }
            line.after = board;
        }
    }
}

impl Scorer {
    fn add(&self, mut board: Scoreboard, line: &Line) -> Scoreboard {
        if line.is_played {
            board
                .scores
                .iter_mut()
                .zip(line.points.iter())
                .for_each(|(score, &points)| *score += points);
            board.rounds_played += 1;
            let winner = |declarer, partner| {
                self.rules.winner_beside(&board.scores, board.rounds_played, declarer, partner)
            };
            let mut winners =
                line.sides.iter().map(|&(declarer, partner, _)| winner(Some(declarer), partner));
            // Where points alone do not say who declared, and that decides, nobody is named.
            let first = winners.next().unwrap_or_else(|| winner(None, None));
            board.end =
                first.map(|first| winners.all(|other| other == Some(first)).then_some(first));
        }
        board.end = board.end.or((board.round + 1 >= MAX_DEALS).then_some(None));
        board.round += u16::from(board.end.is_none());
        board
    }
}
