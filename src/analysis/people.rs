//! Who made each move. In a tournament that is a person of the club's register. Elsewhere it is a name, which anybody can type, so
//! such games are never put on a member's record.

use std::collections::HashMap;

use crate::lang::Lang;
use crate::log::{GameLog, Hash};
use crate::review::deals::Sitter;
use crate::rules::Seat;
use crate::tournament::evening::season::identities;
use crate::tournament::{Evening, Ranking, folded, told_apart};

/// A place in [`People::names`].
pub(super) type Who = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Member((String, usize)),
    Name(String),
}

#[derive(Default)]
pub(super) struct People {
    all: Vec<(Key, String)>,
    places: HashMap<Key, Who>,
    /// For each evening, its members by their names there.
    members: HashMap<Hash, Vec<(String, Who)>>,
    /// For each of its games, whose each seat is.
    seats: HashMap<(Hash, String), Vec<Option<Who>>>,
}

impl People {
    pub(super) fn of(evenings: &[(Evening, Ranking)]) -> People {
        let mut people = People::default();
        let mut in_order =
            Vec::from_iter(evenings.iter().map(|(evening, _)| evening).zip(identities(evenings)));
        in_order.sort_by_key(|(evening, _)| evening.opening().time());
        for (evening, identities) in in_order {
            let mut members = Vec::new();
            for (member, (id, name)) in evening.members().iter().zip(identities) {
                let who = people.place(Key::Member(id), &name);
                people.all[who].1 = name;
                members.push((member.name.clone(), who));
            }
            let commitment = evening.opening().hash();
            for (table, seats) in evening
                .rounds()
                .iter()
                .flat_map(|round| round.tables.iter().zip(evening.credited(round)))
            {
                let seats = seats.iter().map(|member| member.map(|it| members[it].1));
                people.seats.insert((commitment, table.game.clone()), seats.collect());
            }
            people.members.insert(commitment, members);
        }
        people
    }

    fn place(&mut self, key: Key, name: &str) -> Who {
        *self.places.entry(key).or_insert_with_key(|key| {
            self.all.push((key.clone(), name.to_owned()));
            self.all.len() - 1
        })
    }

    pub(super) fn in_seat(
        &mut self,
        log: &GameLog,
        seat: Seat,
        Sitter { player, since }: &Sitter,
    ) -> Who {
        let (starters, commitment) = (&log.header().setup().players, log.header().commitment());
        let first = &starters[seat.index()];
        let mut name = player.label(seat, Lang::English);
        // A bot that takes over keeps her name on the table, and must not borrow her record.
        if let Some(bot) =
            player.bot.as_ref().filter(|_| first.bot.is_none() || player.name != first.name)
        {
            name = format!("bot {}", bot.name);
        } else if let Some(commitment) = commitment {
            let seats = self.seats.get(&(commitment, log.id().to_owned()));
            let drawn = seats.and_then(|seats| *seats.get(seat.index())?);
            let called =
                self.members.get(&commitment).into_iter().flatten().filter(|(own, _)| *own == name);
            match (drawn, &Vec::from_iter(called.map(|&(_, who)| who))[..]) {
                (Some(who), called)
                    if *since == 0 || player.name == first.name || called.contains(&who) =>
                {
                    return who;
                }
                (_, &[who]) if *since > 0 => return who,
                _ => {}
            }
        }
        if starters[..seat.index()]
            .iter()
            .any(|other| other.name.as_deref().map(folded) == Some(folded(&name)))
        {
            name = format!("{name} (seat {seat})");
        }
        self.place(Key::Name(folded(&name)), &name)
    }

    /// Each one's name, which no other has, and her id.
    pub(super) fn names(&self) -> Vec<(String, Option<String>)> {
        let id = |key| if let Key::Member((id, _)) = key { Some(id) } else { None };
        let ids = Vec::from_iter(self.all.iter().map(|(key, _)| id(key.clone())));
        let members =
            ids.iter().zip(&self.all).filter_map(|(id, (_, name))| Some((id.as_deref()?, &**name)));
        // Members come first among all.
        let (mut labels, mut taken) =
            (told_apart(members, false).into_iter(), HashMap::<_, usize>::new());
        let named = ids.iter().zip(&self.all).map(|(id, (_, name))| {
            let label = labels.next().unwrap_or_else(|| name.clone());
            let count = taken.entry(folded(&label)).and_modify(|it| *it += 1).or_insert(1);
            match (*count, id) {
                (1, _) => (label, id.clone()),
                (_, None) => (format!("{label} (outside tournaments)"), None),
                (count, _) => (format!("{label} ({count})"), id.clone()),
            }
        });
        named.collect()
    }
}
