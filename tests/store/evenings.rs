//! Evenings in a store: what is withheld, what an erasure leaves, and the director's room on a sheet.

use std::path::Path;

use amerikaner_replay::Seat;
use amerikaner_replay::club::{self, Club, ClubError, Inputs, Refusal};
use amerikaner_replay::log::{Change, Mark, Ruling, Status, Verdict};
use amerikaner_replay::paper::{HouseRules, Motion, Row};
use amerikaner_replay::store::{Filter, NewsFeed, NewsKind, Outcome, Snapshot, Store, erase};
use amerikaner_replay::tournament::{Arrival, Scoring, Season, Terms};
use amerikaner_replay::verify::{Item, Options, Source};

use crate::{audit, make_move};

on_both_backends!(
    a_stopped_duplicate_table_keeps_its_group_withheld_until_the_round_is_gone,
    an_erased_game_takes_only_its_own_evening_out_of_the_season,
);

/// An evening whose first round is drawn.
pub fn drawn(club: &Club, name: &str, players: usize, choose: impl FnOnce(&mut Terms)) {
    let mut terms = Terms::new(name);
    choose(&mut terms);
    club.open_tournament(&terms, None).unwrap();
    let arrivals = Vec::from_iter((0..players).map(|number| Arrival::named(format!("P{number}"))));
    club.desk(name).check_in(&arrivals).unwrap();
    club.desk(name).roll_call(false).unwrap();
    club.desk(name).draw("11111111", false).unwrap();
}

pub fn ruling(verdict: Verdict) -> Change {
    Change::Ruling(Ruling::new(verdict, "judge", "a reason"))
}

/// Gives the ruling's revision.
pub fn rule(club: &Club, id: &str, verdict: Verdict) -> u64 {
    match club.instruct(id, &ruling(verdict).into()).unwrap() {
        Outcome::Applied(version) => version.revision,
        other => panic!("{other:?}"),
    }
}

pub fn open(location: &Path) -> Club {
    Club::new(Store::open_or_create(location).unwrap())
}

fn a_stopped_duplicate_table_keeps_its_group_withheld_until_the_round_is_gone(location: &Path) {
    let club = open(location);
    drawn(&club, "d", 8, |terms| terms.scoring = Scoring::Duplicate);
    let (store, desk) = (club.store(), club.desk("d"));
    make_move(store, "d-r1-t1");
    store.abandon("d-r1-t1", "over for good").unwrap();
    let withheld = || {
        let hides = |mut feed: NewsFeed| {
            feed.page(100).unwrap().iter().any(|news| news.kind == NewsKind::Withheld)
        };
        let (snapshot, mut in_snapshot) = (Snapshot::open(location).unwrap(), Vec::new());
        let read = Source::store("store", &snapshot).only(Some("d-r1-t1")).try_for_each(|item| {
            in_snapshot.extend(if let Item::Game(game) = item {
                Some(game.withheld)
            } else {
                None
            });
            Ok::<_, ()>(())
        });
        let (_, audited) = club::rankings(&Inputs::find([location]), &["d"]).unwrap().remove(0);
        assert_eq!((read, &audited), (Ok(()), &desk.ranking().unwrap()));
        [
            store.withholds("d-r1-t1").unwrap(),
            store.list(&Filter::default(), None, 1).unwrap()[0].withheld,
            hides(store.news(None)),
            hides(NewsFeed::open(location, None).unwrap()),
            in_snapshot[0],
            audited.standings.iter().all(|player| player.score.to_f64() == 0.0),
        ]
    };
    for verdict in [Verdict::End, Verdict::Void] {
        let revision = rule(&club, "d-r1-t2", verdict);
        assert_eq!((withheld(), club.may_resume("d-r1-t1").unwrap()), ([true; 6], true));
        rule(&club, "d-r1-t2", Verdict::Undo { revision });
        assert_eq!(withheld(), [true; 6]);
    }
    rule(&club, "d-r1-t2", Verdict::End);
    desk.roll_call(false).unwrap();
    assert_eq!((withheld(), club.may_resume("d-r1-t1").unwrap()), ([false; 6], false));

    desk.roll_call(false).unwrap();
    desk.draw("22222222", false).unwrap();
    ["d-r2-t1", "d-r2-t2"].iter().for_each(|id| _ = rule(&club, id, Verdict::End));
    assert!(store.withholds("d-r2-t1").unwrap() && !store.withholds("d-r1-t1").unwrap());
    desk.close().unwrap();
    assert!(!store.withholds("d-r2-t1").unwrap() && audit(location).is_ok());
}

fn an_erased_game_takes_only_its_own_evening_out_of_the_season(location: &Path) {
    let club = open(location);
    for name in ["old", "new", "open"] {
        drawn(&club, name, 8, |_| ());
        let points = amerikaner_replay::Points::whole(5);
        rule(&club, &format!("{name}-r1-t1"), Verdict::Adjust { seat: Seat::default(), points });
        (1..=2).for_each(|table| _ = rule(&club, &format!("{name}-r1-t{table}"), Verdict::End));
    }
    let [sealed, _] = ["old", "new"].map(|name| club.desk(name).close().unwrap().ranking);
    // Of the open evening, one game that a roll call has pinned is erased, and one that is running.
    club.desk("open").roll_call(false).unwrap();
    club.desk("open").draw("22222222", false).unwrap();
    drop(club);
    let gone = ["old-r1-t1", "open-r1-t1", "open-r2-t1"];
    gone.iter().for_each(|id| _ = erase(location, id, "asked").unwrap());

    let club = open(location);
    let desk = club.desk("open");
    desk.replace_link("P0").unwrap();
    rule(&club, "open-r2-t2", Verdict::End);
    assert!(club.may_resume("open-r2-t2").unwrap());
    desk.roll_call(false).unwrap();
    assert_eq!(desk.close().unwrap().ranking.erased, gone[1..]);

    let ranks = |ranking: amerikaner_replay::tournament::Ranking| {
        Vec::from_iter(ranking.standings.into_iter().map(|it| (it.id, it.rank, it.score)))
    };
    assert_eq!(ranks(club.desk("old").ranking().unwrap()), ranks(sealed));
    assert!(!club.desk("old").close().unwrap().is_new);
    let season = club.season(None).unwrap();
    assert_eq!(season.evenings, ["new"]);
    assert!(season.left_out == ["old", "open"] && season.erased == season.left_out);
    assert_eq!(Season::of(&club::rankings(&Inputs::find([location]), &[]).unwrap(), None), season);

    let file = tempfile::Builder::new().suffix(".amlog").tempfile().unwrap();
    desk.write_evidence(&file).unwrap();
    for (path, count) in [(location, 3), (file.path(), 2)] {
        let report = Inputs::find([path]).audit(Options::default(), None).unwrap();
        let codes = Vec::from_iter(report.findings.iter().map(|finding| finding.code));
        assert_eq!(codes, vec!["erased-promised"; count]);
    }
}

#[test]
fn a_seat_that_keeps_proposing_leaves_the_sheet_to_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let (club, id) = (open(folder.path()), "p-r1-t1");
    drawn(&club, "p", 4, |terms| terms.paper = Some(HouseRules::default()));
    let (row, [one, two]) = (Row::passed(4), [0, 1].map(|seat| Seat::new(seat).unwrap()));
    let round = |number| Motion::Round { number, row };
    let propose = |seat, number| Change::Sheet(Mark::Propose { seat, motion: round(number) });
    let confirm = |seat| Change::Sheet(Mark::Confirm { seat, motion: round(1) });
    let write = |change: Change| club.instruct(id, &change.into()).map_err(|it| it.to_string());
    // As an earlier release could have stored them.
    let fill = |changes: &mut dyn Iterator<Item = Change>| {
        let mut log = club.store().log(id).unwrap();
        let taken = changes.take_while(|change| log.append(&change.clone().into()).is_ok()).count();
        club.store().add(&[log], &[]).unwrap();
        taken
    };

    fill(&mut std::iter::repeat_n(propose(one, 1), 999));
    assert!(write(propose(one, 1)).is_ok());
    assert!(write(propose(one, 1)).unwrap_err().contains("too many proposals"));
    assert!(write(Change::Sheet(Mark::Dispute { seat: two, why: String::new() })).is_ok());
    assert!(write(propose(two, 1)).is_ok() && write(confirm(one)).is_ok());

    assert_eq!(fill(&mut [propose(two, 1), confirm(one)].into_iter().cycle()), 2000);
    fill(&mut std::iter::repeat(propose(two, 2)));
    assert_eq!(club.store().log(id).unwrap().revision(), 25_000);
    assert!(write(Change::Sheet(Mark::Write(row))).is_ok());
    rule(&club, id, Verdict::Round { number: 1, row });
    rule(&club, id, Verdict::End);
    assert!(club.desk("p").close().unwrap().is_new);
    assert_eq!(club.store().log(id).unwrap().status(), Status::Ended);
    assert!(audit(folder.path()).is_ok());
}

#[test]
fn a_store_whose_key_is_lost_makes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    drawn(&open(folder.path()), "cup", 4, |_| ());
    std::fs::remove_file(folder.path().join("club.key")).unwrap();
    let club = open(folder.path());
    let refused = club.open_tournament(&Terms::new("next"), None);
    assert!(matches!(refused, Err(ClubError::Refused(Refusal::ClubKeyMissing { .. }))));
    rule(&club, "cup-r1-t1", Verdict::End);
    assert!(matches!(
        club.desk("cup").close(),
        Err(ClubError::Refused(Refusal::KeyMissing { .. }))
    ));
    assert!(!folder.path().join("club.key").exists());
}
