use super::{AMERIKANER, HALF_DECK, NULL, Numbers, PASS, SOLO};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Deals, Seed};
use crate::engine::{Action, Game, Saved};
use crate::json::names::{AMERIKANERS, FIRST_BIDS, PHASES, WINNER_RULES};
use crate::rules::{Bid, MAX_SEATS, PerSeat, Points, Rules, Seat};

/// The game that is written exactly so, if legal play can reach it. It is then also in `copy`.
/// Its JSON tells what is wrong with any other.
pub fn game(numbers: &[i32], copy: &mut Numbers) -> Option<Game> {
    let game = Reader { rest: numbers, seats: MAX_SEATS }.saved()?.restore().ok()?;
    copy.clear().game(&game);
    copy.are(numbers).then_some(game)
}

/// The action that is written so.
pub fn action(numbers: [i32; 4]) -> Option<Action> {
    let mut from = Reader { rest: &numbers[1..], seats: MAX_SEATS };
    let seat = from.seat()?;
    Some(match numbers[0] {
        0 => Action::Bid { seat, bid: from.bid()? },
        1 => {
            let bits = from.whole::<u64>()? | from.whole::<u64>()? << HALF_DECK;
            Action::Discard { seat, cards: CardSet::from_bits(bits)? }
        }
        2 => Action::Choose { seat, trump: from.suit()?, called: from.optional(Reader::card)? },
        3 => Action::Play { seat, card: from.card()? },
        4 => Action::Next,
        _ => return None,
    })
}

struct Reader<'a> {
    rest: &'a [i32],
    seats: usize,
}

impl Reader<'_> {
    #[inline(always)]
    fn whole<T: TryFrom<i32>>(&mut self) -> Option<T> {
        (*self.rest.split_off_first()?).try_into().ok()
    }

    /// Passes over what follows from the rest.
    fn skip(&mut self, count: usize) -> Option<()> {
        self.rest.split_off(..count).map(drop)
    }

    fn skip_list(&mut self, width: usize, after: usize) -> Option<()> {
        let count: u8 = self.whole()?;
        self.skip(usize::from(count) * width + after)
    }

    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if *self.rest.first()? == NULL { self.skip(1).map(|()| None) } else { read(self).map(Some) }
    }

    fn flag(&mut self) -> Option<bool> {
        Some(self.whole::<u8>()? == 1)
    }

    fn named<T: Copy>(&mut self, names: &[(&str, T)]) -> Option<T> {
        Some(names.get(self.whole::<usize>()?)?.1)
    }

    #[inline(always)]
    fn seat(&mut self) -> Option<Seat> {
        Seat::new(self.whole().filter(|&seat| seat < self.seats)?)
    }

    fn suit(&mut self) -> Option<Suit> {
        Suit::ALL.get(self.whole::<usize>()?).copied()
    }

    #[inline(always)]
    fn card(&mut self) -> Option<Card> {
        Card::from_number(self.whole()?)
    }

    fn cards(&mut self) -> Option<CardSet> {
        (0..self.whole::<u8>()?).try_fold(CardSet::EMPTY, |set, _| Some(set | self.card()?))
    }

    fn points(&mut self) -> Option<Points> {
        self.whole().map(Points::from_quarters)
    }

    fn bid(&mut self) -> Option<Bid> {
        Some(match self.whole()? {
            PASS => Bid::Pass,
            AMERIKANER => Bid::Amerikaner,
            SOLO => Bid::Solo,
            tricks => Bid::Tricks(tricks.try_into().ok()?),
        })
    }

    fn said(&mut self) -> Option<(Seat, Bid)> {
        Some((self.seat()?, self.bid()?))
    }

    fn trick(&mut self, plays: &mut Vec<(Seat, Card)>) -> Option<()> {
        for _ in 0..self.whole::<u8>()? {
            plays.push((self.seat()?, self.card()?));
        }
        Some(())
    }

    fn per_seat<T: Copy + Default>(
        &mut self,
        read: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<PerSeat<T>> {
        let mut all = PerSeat::new(self.whole().filter(|&count| count == self.seats)?);
        for value in all.iter_mut() {
            *value = read(self)?;
        }
        Some(all)
    }

    fn rules(&mut self) -> Option<Rules> {
        let mut it = Rules::STANDARD.switches();
        (it.seats, it.kitty, it.target) = (self.whole()?, self.flag()?, self.whole()?);
        it.rounds = self.optional(Self::whole)?;
        (it.lowest_bid, it.declarer_factor) = (self.whole()?, self.whole()?);
        (it.amerikaner, it.first_bid) = (self.named(&AMERIKANERS)?, self.named(&FIRST_BIDS)?);
        it.winner = self.named(&WINNER_RULES)?;
        Rules::new(it).ok()
    }

    fn deals(&mut self) -> Option<Deals> {
        Some(match self.whole()? {
            NULL => Deals::Given,
            1 => Deals::Original(self.whole::<i32>()? as u32),
            _ => {
                let mut bytes = [0; 32];
                for four in bytes.as_chunks_mut().0 {
                    *four = self.whole::<i32>()?.to_be_bytes();
                }
                Deals::Seeded(Seed::from_bytes(bytes))
            }
        })
    }

    fn saved(&mut self) -> Option<Saved> {
        let rules = self.rules()?;
        self.seats = rules.seat_count();
        let (phase, turn) = (self.named(&PHASES)?, self.optional(Self::seat)?);
        let (round, rounds_played, _dealer) = (self.whole()?, self.whole()?, self.skip(1)?);
        let (scores, _winner) = (self.per_seat(Self::points)?, self.skip(1)?);
        let (passed, highest) = (self.per_seat(Self::flag)?, self.optional(Self::said)?);
        let bids = self.optional(|it| (0..it.whole::<u8>()?).map(|_| it.said()).collect())?;
        let (_contract, trump) = (self.skip(2)?, self.optional(Self::suit)?);
        let called = self.optional(Self::card)?;

        // The trick in progress is written first, and was played last.
        let mut current = Reader { ..*self };
        let (_current, _tricks_won) = (self.skip_list(2, 0)?, self.skip_list(1, 1)?);
        let _last_trick = self.optional(|it| it.skip_list(2, 1))?;
        let mut plays = Vec::with_capacity(52);
        for _ in 0..self.whole::<u8>()? {
            let (_cards, _winner) = (self.trick(&mut plays)?, self.skip(1)?);
        }
        current.trick(&mut plays)?;

        let round_points = self.optional(|it| {
            let points = it.per_seat(Self::points)?;
            it.skip(5).and(it.skip_list(1, 0)).and(Some(points))
        })?;
        let (_sizes, deals, hands) = (self.skip(4)?, self.deals()?, self.per_seat(Self::cards)?);
        let (_kitty, discard) = (self.skip_list(1, 0)?, self.cards()?);
        Some(Saved {
            rules,
            deals,
            phase,
            turn,
            round,
            rounds_played: Some(rounds_played),
            scores,
            round_points,
            hands,
            passed,
            highest,
            bids,
            discard,
            trump,
            called,
            plays,
        })
    }
}
