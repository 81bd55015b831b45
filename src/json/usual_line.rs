//! A short cut for nearly every line of a hashed log: a card or a bid, spelt as we write it.
//! Any other spelling is left to the general reader, which gives the same entry.

use crate::cards::{Card, Suit};
use crate::engine::Action;
use crate::log::{Command, Entry, Hash, Receipt};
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
    fn action(&mut self) -> Option<Action> {
        if self.skip(br#"SPILL","spiller":"#).is_some() {
            let seat = self.seat()?;
            self.skip(br#","kort":{"farge":""#)?;
            let letter = char::from(*self.0.split_off_first()?);
            let suit = Suit::ALL.into_iter().find(|suit| suit.letter() == letter)?;
            self.skip(br#"","verdi":"#)?;
            let card = Card::new(suit, self.number()?)?;
            return self.skip(b"}}").map(|()| Action::Play { seat, card });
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

    #[inline]
    pub(super) fn entry(&self) -> (Entry, Hash) {
        let entry = Entry {
            time: self.time,
            command: self.command.map(|(seat, id)| Command { seat: Some(seat), id: id.into() }),
            receipt: self.worlds.map(|worlds| Receipt { worlds, capped: Vec::new() }),
            ..self.action.into()
        };
        let values = self.hash.map(|digit| (digit & 15) + 9 * (digit >> 6));
        (entry, Hash(std::array::from_fn(|at| values[2 * at] << 4 | values[2 * at + 1])))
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
                let Some(ours) = UsualLine::at_start_of(&bytes).map(|usual| usual.entry()) else {
                    continue;
                };
                let line = Line { number: 1, bytes, is_usual: false };
                assert_eq!(hashed::any_entry(&line, &Rules::STANDARD).unwrap(), ours);
                taken += 1;
            }
        }
        assert!(taken > 5000);
    }
}
