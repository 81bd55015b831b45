//! A short cut for nearly every line of a hashed log: a move, spelt as we write it.
//! Any other spelling is left to the general reader, which gives the same entry.

use std::hint::select_unpredictable;

use crate::cards::{Card, CardSet, Suit};
use crate::engine::Action;
use crate::log::items::put_item;
use crate::log::{Command, Entry, Hash, Receipt, wire};
use crate::rules::{Bid, Seat};

/// A line that has been read, with nothing allocated yet.
pub(super) struct UsualLine<'a> {
    action: Action,
    time: Option<u64>,
    command: Option<(Seat, &'a str)>,
    worlds: Option<u32>,
    hash: &'a [u8; 64],
    /// Its bytes, up to and with the closing brace.
    pub(super) length: usize,
}

struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    #[inline(always)]
    fn skip<const N: usize>(&mut self, text: &[u8; N]) -> Option<()> {
        self.0 = self.0.split_first_chunk().filter(|(start, _)| *start == text)?.1;
        Some(())
    }

    /// Digits as JSON has them, with no zero in front.
    #[inline(always)]
    fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let count = self.0.iter().take(18).take_while(|byte| byte.is_ascii_digit()).count();
        let digits =
            self.0.split_off(..count).filter(|it| matches!(it, [_] | [b'1'..=b'9', ..]))?;
        digits.iter().fold(0, |number, digit| 10 * number + u64::from(digit - b'0')).try_into().ok()
    }

    #[inline(always)]
    fn seat(&mut self) -> Option<Seat> {
        Seat::new(self.number()?)
    }

    #[inline(always)]
    fn suit(&mut self) -> Option<Suit> {
        let letter = *self.0.split_off_first()?;
        // With no branch on the letter, which cannot be foreseen.
        let is = |suit: Suit| usize::from(suit.letter() as u8 == letter) * suit.index();
        Some(Suit::ALL[Suit::ALL.map(is).iter().sum::<usize>() & 3])
            .filter(|suit| suit.letter() as u8 == letter)
    }

    #[inline(always)]
    fn card(&mut self) -> Option<Card> {
        self.skip(br#"{"farge":""#)?;
        let suit = self.suit()?;
        self.skip(br#"","verdi":"#)?;
        let [first, second] = self.0.first_chunk::<2>()?.map(|digit| digit.wrapping_sub(b'0'));
        let is_two = (first == 1) & (second < 10);
        self.0 = &self.0[1 + usize::from(is_two)..];
        self.skip(b"}")?;
        Card::new(suit, select_unpredictable(is_two, second.wrapping_add(10), first))
            .filter(|_| first < 10)
    }

    #[inline(always)]
    fn action(&mut self) -> Option<Action> {
        if self.skip(br#"SPILL","spiller":"#).is_some() {
            let seat = self.seat()?;
            self.skip(br#","kort":"#)?;
            let card = self.card()?;
            return self.skip(b"}").map(|()| Action::Play { seat, card });
        }
        if self.skip(br#"NESTE"}"#).is_some() {
            return Some(Action::Next);
        }
        if self.skip(br#"VRAK","spiller":"#).is_some() {
            let seat = self.seat()?;
            self.skip(br#","kort":["#)?;
            let mut cards = CardSet::from(self.card()?);
            while self.skip(b",").is_some() {
                cards |= self.card().filter(|&card| !cards.contains(card))?;
            }
            return self.skip(b"]}").map(|()| Action::Discard { seat, cards });
        }
        if self.skip(br#"VELG","spiller":"#).is_some() {
            let seat = self.seat()?;
            self.skip(br#","trumf":""#)?;
            let trump = self.suit()?;
            self.skip(br#"","etterlyst":"#)?;
            let called = Some(self.card()?);
            return self.skip(b"}").map(|()| Action::Choose { seat, trump, called });
        }
        self.skip(br#"BUD","spiller":"#)?;
        let seat = self.seat()?;
        self.skip(br#","bud":"#)?;
        let bid = match self.skip(br#""PASS""#) {
            Some(()) => Bid::Pass,
            None => Bid::Tricks(self.number().filter(|tricks| (1..=17).contains(tricks))?),
        };
        self.skip(b"}").map(|()| Action::Bid { seat, bid })
    }

    fn command(&mut self) -> Option<(Seat, &'a str)> {
        let seat = self.seat()?;
        self.skip(br#","id":""#)?;
        let is_plain = |byte: &&u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
        let id = self.0.split_off(..self.0.iter().take(256).take_while(is_plain).count())?;
        self.skip(br#""}"#).and(Some((seat, std::str::from_utf8(id).ok()?)))
    }
}

impl<'a> UsualLine<'a> {
    /// The line that these bytes begin with, if it is such a one.
    #[inline]
    pub(super) fn at_start_of(bytes: &'a [u8]) -> Option<UsualLine<'a>> {
        let mut rest = Rest(bytes);
        rest.skip(br#"{"kind":"action","handling":{"type":""#)?;
        let (action, mut time, mut command, mut worlds) = (rest.action()?, None, None, None);
        if rest.skip(br#","time":"#).is_some() {
            time = Some(rest.number()?);
        }
        if rest.skip(br#","command":{"seat":"#).is_some() {
            command = Some(rest.command()?);
        }
        if rest.skip(br#","receipt":{"worlds":"#).is_some() {
            worlds = Some(rest.number()?);
            rest.skip(br#","capped":[]}"#)?;
        }
        rest.skip(br#","hash":""#)?;
        let (hash, after) = rest.0.split_first_chunk::<64>()?;
        // With no early exit, the digits are checked as vectors.
        let is_digit = |byte: u8| (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b'a') < 6);
        let is_hex = hash.iter().fold(0, |odd, &byte| odd | u8::from(!is_digit(byte))) == 0;
        let length = bytes.len() - after.len() + 2;
        (is_hex && after.starts_with(br#""}"#)).then_some(UsualLine {
            action,
            time,
            command,
            worlds,
            hash,
            length,
        })
    }

    /// Appends the item that the binary form has for it.
    #[inline]
    pub(super) fn put(&self, body: &mut Vec<u8>) {
        let byte = |pair: [u8; 2]| {
            let digits = u16::from_le_bytes(pair);
            let values = (digits & 0x0F0F) + 9 * (digits >> 6 & 0x0101);
            (values << 4 | values >> 8) as u8
        };
        let hash = Hash(std::array::from_fn(|at| byte(self.hash.as_chunks().0[at])));
        if let (Action::Play { seat, card }, None, None, None) =
            (self.action, self.time, self.command, self.worlds)
        {
            return put_item(body, &wire::of_bare_card(seat, card), &hash);
        }
        let entry = Entry {
            time: self.time,
            command: self.command.map(|(seat, id)| Command { seat: Some(seat), id: id.into() }),
            receipt: self.worlds.map(|worlds| Receipt { worlds, capped: Vec::new() }),
            ..self.action.into()
        };
        let mut bytes = Vec::with_capacity(64);
        wire::encode_entry(&entry, &mut bytes);
        put_item(body, &bytes, &hash);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::hashed;
    use crate::json::lines::Line;
    use crate::rules::Rules;

    #[test]
    fn whatever_it_takes_the_general_reader_reads_alike() {
        let hash = "0123456789abcdef".repeat(4);
        let notes = r#","time":1700000000000,"command":{"seat":1,"id":"a-7"},"receipt":{"worlds":20,"capped":[]}"#;
        let actions = [
            r#""SPILL","spiller":1,"kort":{"farge":"R","verdi":12}}"#,
            r#""SPILL","spiller":0,"kort":{"farge":"S","verdi":2}}"#,
            r#""VRAK","spiller":2,"kort":[{"farge":"H","verdi":3},{"farge":"H","verdi":10}]}"#,
            r#""VELG","spiller":2,"trumf":"K","etterlyst":{"farge":"K","verdi":14}}"#,
            r#""NESTE"}"#,
            r#""BUD","spiller":0,"bud":10}"#,
            r#""BUD","spiller":3,"bud":"PASS"}"#,
        ];
        let mut taken = 0;
        for (action, notes) in
            actions.into_iter().flat_map(|action| [(action, ""), (action, notes)])
        {
            let line = format!(
                r#"{{"kind":"action","handling":{{"type":{action}{notes},"hash":"{hash}"}}"#
            );
            assert_eq!(UsualLine::at_start_of(line.as_bytes()).unwrap().length, line.len());
            for (at, other) in
                (0..line.len()).flat_map(|at| (0..=255).map(move |other| (at, other)))
            {
                let mut bytes = line.clone().into_bytes();
                bytes[at] = other;
                let (mut ours, mut theirs, mut entry) = (Vec::new(), Vec::new(), Vec::new());
                let Some(usual) = UsualLine::at_start_of(&bytes) else { continue };
                usual.put(&mut ours);
                let line = Line { number: 1, bytes, packed: 0 };
                let (read, hash) = hashed::any_entry(&line, &Rules::STANDARD).unwrap();
                wire::encode_entry(&read, &mut entry);
                put_item(&mut theirs, &entry, &hash);
                assert_eq!(ours, theirs);
                taken += 1;
            }
        }
        assert!(taken > 5000);
    }
}
