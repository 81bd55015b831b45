//! Making and recognising tokens.
//!
//! A seat's token is a game pass followed by a seat pass. The game pass needs no store to check, so
//! neither an error nor a delay tells a stranger whether a game exists.

use crate::deal::Seed;
use crate::log::{GameLog, Origin};
use crate::rules::Seat;
use crate::tournament::Evening;

const PASS_BYTES: usize = 16;

/// Who follows a tournament with a link of its own.
#[derive(Clone, Copy)]
pub(super) enum Guest {
    /// By her place among its members.
    Player(usize),
    Projector,
}

/// Holds a digest of the operator's token, so that the token itself cannot be printed.
#[derive(Clone, Debug)]
pub(super) struct Tokens {
    operator: Seed,
    pub(super) deputy: Option<Seed>,
}

impl Tokens {
    pub(super) fn new(operator: &str) -> Option<Tokens> {
        let is_sound = (16..=1024).contains(&operator.len())
            && operator.bytes().all(|byte| byte.is_ascii_graphic());
        is_sound.then(|| Tokens { operator: digest(operator), deputy: None })
    }

    pub(super) fn is_operator(&self, token: &str) -> bool {
        [self.operator]
            .into_iter()
            .chain(self.deputy)
            .any(|known| same_digest(digest(token), known))
    }

    /// Whether the token was made for a game of this id.
    pub(super) fn is_for_game(&self, token: &str, id: &str) -> bool {
        token.get(..2 * PASS_BYTES).is_some_and(|pass| same(pass, &self.game_pass(id)))
    }

    /// A bot needs no token, and the key of a game that is not live is no secret.
    pub(super) fn of_seat(&self, log: &GameLog, seat: Seat) -> Option<String> {
        let player = log.players().get(seat.index())?;
        if player.bot.is_some() || log.header().origin() != Origin::Live {
            return None;
        }
        let mut input = self.operator.to_bytes().to_vec();
        input.extend([seat.index() as u8, player.name.is_some().into()]);
        input.extend(player.name.as_deref().unwrap_or_default().bytes());
        Some(self.token(log, Some(seat), log.header().key.derive_from("seat token", &input)))
    }

    pub(super) fn of_spectators(&self, log: &GameLog) -> String {
        self.token(
            log,
            None,
            log.header().key.derive_from("spectator token", &self.operator.to_bytes()),
        )
    }

    pub(super) fn is_spectators(&self, token: &str, log: &GameLog) -> bool {
        same(token, &self.of_spectators(log))
    }

    fn token(&self, log: &GameLog, holder: Option<Seat>, secret: Seed) -> String {
        self.game_pass(log.id())
            + &pass(match log.revocations(holder) {
                0 => secret,
                count => secret.derive("revocation", count.into()),
            })
    }

    pub(super) fn seat_of(&self, token: &str, log: &GameLog) -> Option<Seat> {
        let mut seats = log.game().table().rules().seats();
        seats.find(|&seat| self.of_seat(log, seat).is_some_and(|own| same(token, &own)))
    }

    /// Whether the token was made for a tournament of this name.
    pub(super) fn is_for_tournament(&self, token: &str, name: &str) -> bool {
        token.get(..2 * PASS_BYTES).is_some_and(|pass| same(pass, &self.tournament_pass(name)))
    }

    pub(super) fn of_guest(&self, evening: &Evening, guest: Guest) -> String {
        let (number, lost_links) = match guest {
            Guest::Player(number) => (number as u16, evening.members()[number].lost_links),
            Guest::Projector => (u16::MAX, 0),
        };
        let input =
            [&evening.opening().hash().0[..], &number.to_le_bytes(), &lost_links.to_le_bytes()]
                .concat();
        format!(
            "{}{number:04x}{}",
            self.tournament_pass(evening.name()),
            pass(self.operator.derive_from("guest token", &input))
        )
    }

    pub(super) fn guest_of(&self, token: &str, evening: &Evening) -> Option<Guest> {
        let number =
            usize::from_str_radix(token.get(2 * PASS_BYTES..2 * PASS_BYTES + 4)?, 16).ok()?;
        let guest =
            if number < evening.members().len() { Guest::Player(number) } else { Guest::Projector };
        same(token, &self.of_guest(evening, guest)).then_some(guest)
    }

    fn tournament_pass(&self, name: &str) -> String {
        pass(self.operator.derive_from("tournament pass", name.as_bytes()))
    }

    fn game_pass(&self, id: &str) -> String {
        pass(self.operator.derive_from("game pass", id.as_bytes()))
    }
}

fn pass(secret: Seed) -> String {
    hex::encode(&secret.to_bytes()[..PASS_BYTES])
}

pub(super) fn digest(token: &str) -> Seed {
    Seed::from_bytes([0; 32]).derive_from("token", token.as_bytes())
}

fn same(one: &str, other: &str) -> bool {
    same_digest(digest(one), digest(other))
}

/// BLAKE3's hashes compare in constant time, which arrays do not.
fn same_digest(one: Seed, other: Seed) -> bool {
    blake3::Hash::from(one.to_bytes()) == blake3::Hash::from(other.to_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::{Change, Header, Player, Setup};
    use crate::{Deals, Rules};

    #[test]
    fn a_token_follows_its_player_its_key_and_its_operator() {
        let tokens = Tokens::new("0123456789abcdef").unwrap();
        let setup = Setup::new("g", Rules::STANDARD, Deals::Original(1));
        let live = |key| GameLog::new(Header::live(setup.clone(), Seed::for_simulation(key)));
        let (mut log, seat) = (live(1).unwrap(), Seat::new(2).unwrap());
        let token = tokens.of_seat(&log, seat).unwrap();
        assert_eq!(tokens.seat_of(&token, &log), Some(seat));
        assert_eq!(tokens.seat_of(&token, &live(2).unwrap()), None);
        assert_eq!(Tokens::new("0123456789abcdeF").unwrap().seat_of(&token, &log), None);

        log.append(&Change::Player { seat, player: Player::named("Åse") }.into()).unwrap();
        assert_eq!(tokens.seat_of(&token, &log), None);
    }
}
