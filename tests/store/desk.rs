//! An evening run from Rust: what its scores must hold to, and when a step is refused.

use amerikaner_replay::bots::play_out;
use amerikaner_replay::club::{Club, Desk};
use amerikaner_replay::log::{Change, Ruling, Status, Verdict};
use amerikaner_replay::store::{Outcome, Store};
use amerikaner_replay::tournament::{
    Arrival, Grounds, Pairing, Placing, Scoring, Season, SigningKey, Terms,
};
use amerikaner_replay::{Points, Rules, Seat, Seed};
use tempfile::TempDir;

struct Cup {
    club: Club,
    _folder: TempDir,
}

impl Cup {
    /// Every entrant is the same deterministic bot.
    fn new(players: usize, choose: impl FnOnce(&mut Terms)) -> Cup {
        let folder = TempDir::new().unwrap();
        let (club, mut terms) =
            (Club::with_time(Store::create(folder.path()).unwrap(), || 1), Terms::new("cup"));
        terms.rules = Rules::TRADITIONAL;
        choose(&mut terms);
        let key = SigningKey::new("club", &Seed::for_simulation(2)).unwrap();
        let cup = Cup { club: club.with_key(key), _folder: folder };
        cup.club.open_tournament(&terms, Some(Seed::for_simulation(1))).unwrap();
        let mut arrivals: Vec<_> =
            (0..players).map(|number| Arrival::named(format!("P{number}"))).collect();
        let bot = cup.club.enter_bot(&"greedy".parse().unwrap()).unwrap();
        arrivals.iter_mut().for_each(|arrival| arrival.bot = Some(bot.clone()));
        cup.desk().check_in(&arrivals).unwrap();
        cup
    }

    fn desk(&self) -> Desk<'_> {
        self.club.desk("cup")
    }

    fn play(&self, id: &str) {
        let mut log = self.club.store().log(id).unwrap();
        play_out(&mut log, &[]).unwrap();
        self.club.store().add(&[log], &[]).unwrap();
    }

    /// The members at each table.
    fn round(&self, dice: &str, is_final: bool) -> Vec<Vec<usize>> {
        let drawn = self.desk().draw(dice, is_final).unwrap();
        drawn.round().tables.iter().for_each(|table| self.play(&table.game));
        drawn
            .round()
            .tables
            .iter()
            .map(|table| table.seats.iter().flatten().copied().collect())
            .collect()
    }

    fn rule(&self, table: &str, verdict: Verdict) -> Result<Outcome, String> {
        let ruling = Change::Ruling(Ruling::new(verdict, "judge", "a reason"));
        self.club
            .instruct(&format!("cup-{table}"), &ruling.into())
            .map_err(|error| error.to_string())
    }

    fn placing(&self, member: usize) -> Placing {
        self.desk()
            .ranking()
            .unwrap()
            .standings
            .into_iter()
            .find(|player| player.name == format!("P{member}"))
            .unwrap()
    }
}

#[test]
fn duplicate_ranks_identical_bots_equal_at_any_size_of_field() {
    for players in [8, 13, 22] {
        let cup = Cup::new(players, |terms| terms.scoring = Scoring::Duplicate);
        ["11111111", "22222222", "33333333"].iter().for_each(|dice| drop(cup.round(dice, false)));
        let standings = cup.desk().ranking().unwrap().standings;
        assert!(
            standings.iter().all(|player| (player.rank, player.score.to_f64()) == (1, 150.0)),
            "{standings:?}"
        );
        assert!(standings.iter().any(|player| player.points != standings[0].points));
    }
}

#[test]
fn the_mean_placement_is_the_same_at_every_size_of_table() {
    let mut sizes = Vec::new();
    for players in [3, 4, 5, 6, 7] {
        let cup = Cup::new(players, |terms| {
            let mut switches = Rules::STANDARD.switches();
            switches.seats = players.min(6) as u8;
            terms.rules = Rules::new(switches).unwrap();
        });
        for table in cup.round("11111111", false) {
            let sum: f64 = table.iter().map(|&member| cup.placing(member).score.to_f64()).sum();
            assert!((sum / table.len() as f64 - 50.0).abs() < 0.01, "{table:?}");
            sizes.push(table.len());
        }
    }
    assert_eq!(sizes, [3, 4, 5, 6, 4, 3]);
}

#[test]
fn swiss_and_the_final_seat_the_leaders_and_the_final_decides() {
    let cup =
        Cup::new(12, |terms| (terms.pairing, terms.scoring) = (Pairing::Swiss, Scoring::Points));
    cup.round("11111111", false);
    let ranks = || Vec::from_iter((0..12).map(|member| cup.placing(member).rank));
    let (before, tables) = (ranks(), cup.round("22222222", false));
    let sums = Vec::from_iter(
        tables.iter().map(|table| table.iter().map(|&member| before[member]).sum::<usize>()),
    );
    assert!(sums[0] < sums[2], "{sums:?}");
    let (before, first) = (ranks(), cup.round("33333333", true).remove(0));
    let worst = first.iter().map(|&member| before[member]).max().unwrap();
    assert!((0..12).all(|member| first.contains(&member) || before[member] >= worst));
    let standings = cup.desk().ranking().unwrap().standings;
    assert!(standings[..4].iter().all(|player| player.final_place == Some(player.rank)));
    assert!(
        cup.desk().draw("44444444", false).unwrap_err().to_string().contains("the final is played")
    );
}

#[test]
fn bots_that_fill_the_tables_are_not_ranked() {
    let cup = Cup::new(6, |terms| {
        terms.fill = Some("greedy".parse::<amerikaner_replay::bots::Bot>().unwrap().pin())
    });
    assert_eq!(cup.round("11111111", false).iter().map(Vec::len).collect::<Vec<_>>(), [3, 3]);
    assert_eq!(cup.club.store().log("cup-r1-t2").unwrap().players().len(), 4);
    assert_eq!(cup.desk().ranking().unwrap().standings.len(), 6);
}

#[test]
fn rulings_count_until_they_are_undone() {
    let (cup, seat) = (Cup::new(8, |_| ()), Seat::default());
    let member = cup.round("11111111", false)[0][0];
    let before = cup.placing(member);
    let figures = |player: Placing| (player.score.to_f64(), player.games, player.missed);
    for (verdict, expected) in [
        (Verdict::Adjust { seat, points: Points::whole(1000) }, (100.0, 1, 0)),
        (Verdict::Absent { seat }, (0.0, 0, 1)),
        (Verdict::Void, (50.0, 0, 0)),
    ] {
        let Ok(Outcome::Applied(version)) = cup.rule("r1-t1", verdict) else {
            panic!("{verdict:?}")
        };
        assert_eq!(cup.rule("r1-t1", verdict), Ok(Outcome::Duplicate(version)));
        assert_eq!(figures(cup.placing(member)), expected);
        if verdict == Verdict::Void {
            assert!(
                cup.rule("r1-t1", Verdict::Absent { seat })
                    .unwrap_err()
                    .contains("count for nothing")
            );
        }
        let _ = cup.rule("r1-t1", Verdict::Undo { revision: version.revision }).unwrap();
        assert_eq!(cup.placing(member), before);
    }
    cup.desk().close().unwrap();
    assert!(cup.rule("r1-t1", Verdict::Void).unwrap_err().contains("closed"));
}

#[test]
fn a_stopped_table_plays_on_only_until_the_next_roll_call() {
    let cup = Cup::new(8, |terms| terms.scoring = Scoring::Duplicate);
    cup.desk().draw("11111111", false).unwrap();
    cup.play("cup-r1-t2");
    assert!(cup.desk().draw("22222222", false).unwrap_err().to_string().contains("cup-r1-t1"));
    assert!(cup.desk().ranking().unwrap().standings.iter().all(|player| player.games == 0));

    let _ = cup.rule("r1-t1", Verdict::End).unwrap();
    assert!(cup.club.may_resume("cup-r1-t2").unwrap());
    let _ = cup.rule("r1-t1", Verdict::Undo { revision: 1 }).unwrap();
    assert_eq!(cup.club.store().log("cup-r1-t1").unwrap().status(), Status::Running);
    let _ = cup.rule("r1-t1", Verdict::End).unwrap();
    cup.desk().roll_call(false).unwrap();
    assert!(!cup.club.may_resume("cup-r1-t2").unwrap());
    assert!(
        cup.rule("r1-t1", Verdict::Undo { revision: 3 }).unwrap_err().contains("cannot play on")
    );
}

#[test]
fn the_roll_call_fixes_who_is_drawn() {
    let cup = Cup::new(7, |_| ());
    let signed = cup.desk().roll_call(false).unwrap().signed_head;
    cup.desk().check_in(&[Arrival::named("Late")]).unwrap();
    cup.desk().withdraw("p0").unwrap();
    assert_eq!(cup.desk().roll_call(false).unwrap().signed_head, signed);
    let mut seated = cup.round("11111111", false).concat();
    seated.sort_unstable();
    assert_eq!(seated, Vec::from_iter(0..7));
    let next: Vec<_> = cup
        .desk()
        .roll_call(false)
        .unwrap()
        .players
        .into_iter()
        .map(|player| player.name)
        .collect();
    assert_eq!(next, ["P1", "P2", "P3", "P4", "P5", "P6", "Late"]);
    assert!(
        cup.desk().draw("11111111", false).unwrap_err().to_string().contains("fresh outside value")
    );
}

fn member(id: &str, name: &str) -> Arrival {
    let mut arrival = Arrival::named(name);
    arrival.id = Some(id.into());
    arrival
}

#[test]
fn nobody_is_renamed_to_a_name_that_another_played_under() {
    let cup = Cup::new(4, |_| {});
    cup.round("11111111", false);
    let before = cup.desk().evening().unwrap();
    let id = &before.members()[0].id;
    let rename = |name| cup.club.rename(id, name, &Grounds::new("judge", "a reason"));
    let refusal = rename("p1").unwrap_err();
    assert!(refusal.to_string().contains("another player has played under"), "{refusal}");
    assert_eq!(cup.desk().evening().unwrap().head(), before.head());
    for name in ["Eva", "P0"] {
        rename(name).unwrap();
        assert_eq!(cup.desk().evening().unwrap().members()[0].name, name);
    }
}

#[test]
fn those_who_were_never_drawn_change_neither_the_final_standings_nor_the_season() {
    for scoring in [Scoring::Placement, Scoring::Points, Scoring::Duplicate] {
        let [plain, padded] = [&[][..], &["Eva", "Bo"].map(Arrival::named)].map(|extras| {
            let cup = Cup::new(8, |terms| terms.scoring = scoring);
            cup.round("11111111", false);
            let _ = cup.rule("r1-t1", Verdict::Absent { seat: Seat::new(0).unwrap() }).unwrap();
            cup.desk().check_in(extras).unwrap();
            assert_eq!(cup.desk().ranking().unwrap().standings.len(), 8 + extras.len());
            (cup.desk().close().unwrap().ranking, cup.club.season(None).unwrap())
        });
        assert_eq!((padded.0.standings.len(), padded.1.standings.len()), (8, 7));
        assert_eq!(plain, padded);
    }
}

#[test]
fn a_clocks_stand_in_must_do_fixed_work() {
    let cup = Cup::new(4, |_| {});
    cup.desk().draw("11111111", false).unwrap();
    let set = |bot: &str| {
        let clock = cup.club.clock(30_000, &bot.parse().unwrap()).unwrap();
        cup.club.instruct("cup-r1-t1", &Change::Clock(clock).into())
    };
    assert!(set("pimc:ms=1").unwrap_err().to_string().contains("fixed work"));
    assert!(matches!(set("pimc"), Ok(Outcome::Applied(_))));
}

#[test]
fn a_member_number_belongs_to_its_club() {
    let evening = |key, names: [&str; 3]| {
        let folder = TempDir::new().unwrap();
        let key = SigningKey::new("club", &Seed::for_simulation(key)).unwrap();
        let club = Club::new(Store::create(folder.path()).unwrap()).with_key(key);
        let cup = Cup { club, _folder: folder };
        cup.club.open_tournament(&Terms::new("cup"), None).unwrap();
        cup.desk().check_in(&[0, 1, 2].map(|id| member(&id.to_string(), names[id]))).unwrap();
        cup.desk().roll_call(false).unwrap();
        cup.desk().draw("11111111", false).unwrap();
        let _ = cup.rule("r1-t1", Verdict::End).unwrap();
        let ranking = cup.desk().close().unwrap().ranking;
        (cup.desk().evening().unwrap(), ranking)
    };
    // The last evening shows that number 0 of both clubs is one person, who has changed her name.
    let evenings = [
        evening(1, ["Åse Berg", "Per", "Liv"]),
        evening(2, ["Åse Lie", "Ola", "liv"]),
        evening(1, ["Åse Lie", "Per Olsen", "Liv"]),
    ];
    let season = Season::of(&evenings, None);
    let mut people: Vec<_> = season
        .standings
        .iter()
        .map(|own| (&*own.id, own.evenings.len(), own.clubs.len()))
        .collect();
    people.sort_unstable();
    assert_eq!(people, [("0", 3, 2), ("1", 1, 1), ("1", 2, 1), ("2", 3, 2)]);
    assert_eq!((season.evenings.len(), season.clubs.len()), (3, 2));
}
