//! An evening's log as the acts that it records. They are worked out when asked for, so the fold pays nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::act::{Act, Deed, Seated, Sitter};
use super::{DrawnRound, DrawnTable, Entry, Evening, Member, Mend, entry};
use crate::log::Player;
use crate::tournament::folded;
use crate::tournament::people::Amendment;

impl Evening {
    /// All that was done, in order. A check-in gives an act for each person.
    pub fn story(&self) -> Vec<Act> {
        let mut story = Vec::new();
        self.tell(|act, _| story.push(act));
        story
    }

    /// The renames by which a member took a name that another had played under, and she had not. One
    /// that was undone before the next roll call or the log's end misled nobody, and is left out.
    pub(crate) fn taken_names(&self) -> Vec<Act> {
        let mut bearers = HashMap::<String, HashSet<String>>::new();
        // Each id's folded name before the renames that can still be undone.
        let mut settled = HashMap::<String, String>::new();
        let (mut taken, mut pending) = (Vec::new(), BTreeMap::new());
        self.tell(|act, members| match &act.kind {
            Deed::Rename { id, from, to, .. } => {
                let name = folded(to);
                let is_undoing = *settled.entry(id.clone()).or_insert_with(|| folded(from)) == name;
                if !is_undoing && bearers.get(&name).is_some_and(|ids| !ids.contains(id)) {
                    pending.insert(id.clone(), act);
                } else {
                    pending.remove(id);
                }
            }
            Deed::RollCall { .. } => {
                taken.extend(std::mem::take(&mut pending).into_values());
                settled.clear();
                for Member { id, name, .. } in members.iter().filter(|member| member.present) {
                    for form in [folded(name), folded(&format!("{name} ({id})"))] {
                        bearers.entry(form).or_default().insert(id.clone());
                    }
                }
            }
            _ => {}
        });
        taken.extend(pending.into_values());
        taken.sort_by_key(|act| act.entry);
        taken
    }

    /// Gives each act, with the members as it leaves them.
    fn tell(&self, mut listener: impl FnMut(Act, &[Member])) {
        let (name, commitment) = (self.name().into(), self.opening().hash());
        let kind = Deed::Opening { name, commitment };
        listener(Act { entry: 1, time: self.opening().time(), kind, grounds: None }, &[]);
        let (mut members, mut calls, mut draws, mut closings) = (Vec::<Member>::new(), 0, 0, 0);
        for (record, place) in self.records()[1..].iter().zip(2..) {
            let (_, time) = entry::link(record.data()).expect("the fold took it");
            let act = |kind| Act { entry: place, time, kind, grounds: None };
            let kind = match Entry::decode(record.data()).expect("the fold took it") {
                Entry::CheckIn(all) => {
                    for (id, player) in all {
                        listener(act(check_in(&mut members, id, player, calls > 0)), &members);
                    }
                    continue;
                }
                Entry::Withdraw(number) => {
                    let member = &mut members[usize::from(number)];
                    member.present = false;
                    Deed::Withdrawal { id: member.id.clone(), player: member.name.clone() }
                }
                Entry::NewLink(number) => {
                    let member = &members[usize::from(number)];
                    Deed::NewLink { id: member.id.clone(), player: member.name.clone() }
                }
                Entry::Values(_) => continue,
                Entry::Key(number, _) => {
                    let member = &members[usize::from(number)];
                    Deed::Key { id: member.id.clone(), player: member.name.clone() }
                }
                Entry::RollCall { is_final, ranks, .. } => {
                    calls += 1;
                    Deed::RollCall { round: draws + 1, is_final, present: ranks.len() }
                }
                Entry::Draw { .. } => {
                    draws += 1;
                    self.drawn(&self.rounds()[draws as usize - 1])
                }
                Entry::Timer(ends) => Deed::Timer { round: draws, ends },
                Entry::Close { .. } => {
                    closings += 1;
                    Deed::Closing {
                        again: closings > 1,
                        replaces: self.closings[closings - 1].replaces,
                    }
                }
                Entry::Seal(_) => Deed::Seal,
                Entry::Mend(mend, grounds) => {
                    let kind = match self.calls().get(calls.max(1) - 1) {
                        Some((_, call)) if mend == Mend::Recall && !call.pledges.is_empty() => {
                            Deed::Redraw { round: draws + 1, missing: call.phones()[1].clone() }
                        }
                        _ => mended(&mut members, mend, draws + 1),
                    };
                    listener(Act { grounds: Some(grounds), ..act(kind) }, &members);
                    continue;
                }
                Entry::StandIn(stand_in) => {
                    let Member { id, name: player, .. } =
                        members[usize::from(stand_in.member)].clone();
                    let table =
                        self.tables().nth(stand_in.game as usize).expect("the fold took it");
                    Deed::StandIn { id, player, game: table.game.clone() }
                }
                Entry::Register(entries) => {
                    for text in entries {
                        let Amendment { change, grounds, .. } =
                            Amendment::read(text.as_bytes()).expect("the fold took it");
                        listener(
                            Act { grounds: Some(grounds), ..act(Deed::Register { change }) },
                            &members,
                        );
                    }
                    continue;
                }
            };
            listener(act(kind), &members);
        }
    }

    fn drawn(&self, round: &DrawnRound) -> Deed {
        let sitter = |seat: &Option<usize>| {
            let Player { name, bot } = self.player_in(round, *seat);
            Sitter {
                id: seat.map(|member| self.members()[member].id.clone()),
                name: name.or(bot.as_ref().map(|bot| bot.name().into())).unwrap_or_default(),
                bot,
            }
        };
        let seated = |table: &DrawnTable| Seated {
            game: table.game.clone(),
            players: table.seats.iter().map(sitter).collect(),
        };
        let [phones, missing] = round.call.phones();
        Deed::Draw {
            phones,
            missing,
            round: round.number,
            is_final: round.is_final,
            outside_value: round.outside_value.clone(),
            tables: round.tables.iter().map(seated).collect(),
            by_lot: self.by_lot(&round.call),
        }
    }
}

fn mended(members: &mut [Member], mend: Mend, next_round: u32) -> Deed {
    match mend {
        Mend::Recall => Deed::Recall { round: next_round },
        Mend::Swap { round, members: numbers } => {
            let members = numbers.map(|number| members[usize::from(number)].clone());
            Deed::Swap {
                round,
                players: members.map(|Member { id, name, bot, .. }| Sitter {
                    id: Some(id),
                    name,
                    bot,
                }),
            }
        }
        Mend::Appeal => Deed::Appeal,
        Mend::Cancel(cancelled) => Deed::Cancellation { cancelled },
        Mend::Rename(number, to) => {
            let Member { id, name, bot, .. } = &mut members[usize::from(number)];
            let from = std::mem::replace(name, to.clone());
            Deed::Rename {
                id: id.clone(),
                from,
                to,
                from_bot: bot.clone(),
                bot: bot.clone(),
                returns: false,
            }
        }
    }
}

fn check_in(members: &mut Vec<Member>, id: String, who: Player, late: bool) -> Deed {
    let (player, bot) = (who.name.unwrap_or_default(), who.bot);
    let now = Member {
        id: id.clone(),
        name: player.clone(),
        bot: bot.clone(),
        present: true,
        lost_links: 0,
        key: None,
    };
    let Some(known) = members.iter_mut().find(|known| known.id == id) else {
        members.push(now);
        return Deed::CheckIn { id, player, bot, late };
    };
    let Member { name: from, bot: from_bot, present, .. } = std::mem::replace(known, now);
    if from != player {
        Deed::Rename { id, from, to: player, from_bot, bot, returns: !present }
    } else if from_bot != bot {
        Deed::BotChange { id, player, from_bot, bot, returns: !present }
    } else if present {
        Deed::CheckIn { id, player, bot, late }
    } else {
        Deed::Return { id, player, bot, late }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::deal::Seed;
    use crate::lang::Lang;
    use crate::log::BotPin;
    use crate::tournament::{Opening, SigningKey, Terms};

    fn arrive(people: &[(&str, &str)]) -> Entry {
        Entry::CheckIn(people.iter().map(|&(id, name)| (id.into(), Player::named(name))).collect())
    }

    /// Åse, Per and a second Per have been called for the first round.
    fn after(entries: impl IntoIterator<Item = Entry>) -> Evening {
        let secret = Seed::from_bytes(std::array::from_fn(|at| at as u8 * 7 + 1));
        let key = SigningKey::new("club", &secret).unwrap().verifying_key();
        let mut evening =
            Evening::open(Opening::new(&Terms::new("friday"), &secret, &key, 0).unwrap());
        let start = [
            arrive(&[("1", "Åse"), ("2", "Per"), ("3", "Per")]),
            Entry::RollCall {
                promises: Vec::new(),
                is_final: false,
                pins: Vec::new(),
                ranks: vec![0; 3],
            },
        ];
        for entry in start.into_iter().chain(entries) {
            evening.append(entry, 1_772_821_805_000).unwrap();
        }
        evening
    }

    fn taken(check_ins: &[(&str, &str)]) -> Vec<usize> {
        let evening = after(check_ins.iter().map(|&person| arrive(&[person])));
        evening.taken_names().iter().map(|act| act.entry).collect()
    }

    #[test]
    fn a_name_that_another_played_under_is_taken_in_any_spelling() {
        assert_eq!(taken(&[("1", "Per"), ("2", "åSE")]), [4, 5]);
        assert_eq!(taken(&[("2", "Per  (3)")]), [4]);
        assert_eq!(taken(&[("1", "Liv"), ("2", "Åse")]), [5]);
    }

    #[test]
    fn namesakes_and_undone_renames_take_no_name() {
        assert_eq!(taken(&[("4", "åse"), ("4", "Åse")]), [0; 0]);
        assert_eq!(taken(&[("2", "Per Olsen"), ("2", "Per"), ("3", "Per (3)")]), [0; 0]);
        assert_eq!(taken(&[("1", "Per"), ("1", "Åse")]), [0; 0]);
    }

    #[test]
    fn the_acts_that_can_change_a_result_are_told_by_name() {
        let bot = BotPin { name: "master".into(), version: 1, settings: "worlds=256".into() };
        let disguised = Player { name: Some("Åse".into()), bot: Some(bot) };
        let story = after([
            Entry::Withdraw(1),
            arrive(&[("2", "Per"), ("4", "Liv")]),
            Entry::CheckIn(vec![("1".into(), disguised)]),
            arrive(&[("1", "Eva")]),
            Entry::NewLink(3),
        ])
        .story();
        let listed = story.iter().filter(|act| act.can_change_result());
        assert_eq!(
            Vec::from_iter(listed.map(|act| act.describe(Lang::English))),
            [
                "Per (id 2) is withdrawn.",
                "Per (id 2) comes back after the first roll call.",
                "Liv (id 4) checks in after the first roll call.",
                "Åse (id 1) is now played by the bot master v1 (worlds=256) instead of a person.",
                "Åse (id 1) is renamed to Eva, is now played by a person instead of the bot master v1 (worlds=256).",
                "Liv (id 4) gets a new link.",
            ]
        );
        assert_eq!(
            json!(story[5]),
            json!({ "entry": 4, "time": 1_772_821_805_000_u64, "kind": "withdrawal", "id": "2", "player": "Per" })
        );
        assert_eq!(story[5].when(), "2026-03-06 18:30:05 UTC");
        assert!(Act { time: u64::MAX, ..story[5].clone() }.when().ends_with("615 ms"));
    }
}
