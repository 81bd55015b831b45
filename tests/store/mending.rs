//! An evening's mistakes are put right on record, and the audit accuses nobody for that.

use std::path::Path;

use amerikaner_replay::club::{Club, ClubError, Inputs, Refusal};
use amerikaner_replay::log::{Status, Verdict};
use amerikaner_replay::paper::HouseRules;
use amerikaner_replay::tournament::{Arrival, Placing, Terms};
use amerikaner_replay::verify::{Level, Options};
use amerikaner_replay::{Lang, Points, Seat};

use crate::audit;
use crate::evenings::{drawn, open, rule, ruling};
use crate::people::grounds;

on_both_backends!(
    a_roll_call_and_a_final_can_be_taken_back,
    two_in_each_others_chairs_get_their_own_results,
    an_appeal_gives_a_new_closing_that_the_season_follows,
    a_tournament_that_is_called_off_counts_in_no_season,
    a_round_that_is_wholly_void_changes_no_rank,
    jokers_follow_each_tables_size,
);

fn end_round(club: &Club) {
    let evening = club.desk("cup").evening().unwrap();
    evening
        .rounds()
        .last()
        .unwrap()
        .tables
        .iter()
        .for_each(|table| _ = rule(club, &table.game, Verdict::End));
}

fn bonus(seat: usize) -> Verdict {
    Verdict::Adjust { seat: Seat::new(seat).unwrap(), points: Points::whole(9) }
}

fn leader(club: &Club) -> Placing {
    club.desk("cup").ranking().unwrap().standings.remove(0)
}

fn drawn_at(club: &Club, table: usize, seat: usize) -> String {
    let evening = club.desk("cup").evening().unwrap();
    evening.members()[evening.rounds()[0].tables[table].seats[seat].unwrap()].name.clone()
}

/// What a clean audit lists.
#[track_caller]
fn acts(location: &Path) -> String {
    let report = audit(location);
    assert!(report.is_ok(), "{:?}", report.findings);
    report
        .tournaments
        .iter()
        .flat_map(|it| &it.acts)
        .map(|act| act.describe(Lang::English))
        .collect()
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(outcome: Result<T, ClubError>) -> &'static str {
    Refusal::from(outcome.unwrap_err()).reason()
}

fn a_roll_call_and_a_final_can_be_taken_back(location: &Path) {
    let club = open(location);
    drawn(&club, "cup", 8, |_| ());
    let desk = club.desk("cup");
    end_round(&club);
    assert_eq!(refusal(desk.roll_call_again(false, &grounds())), "out-of-order");
    let first = desk.roll_call(true).unwrap().signed_head;
    desk.check_in(&[Arrival::named("Late")]).unwrap();
    let [second, repeated] = [(); 2].map(|()| desk.roll_call_again(false, &grounds()).unwrap());
    assert_eq!(
        (second.is_final, second.players.len(), &second.signed_head),
        (false, 9, &repeated.signed_head)
    );
    desk.roll_call(false).unwrap();
    desk.draw("22222222", false).unwrap();
    end_round(&club);

    desk.roll_call(true).unwrap();
    let drawn = serde_json::to_value(desk.draw("33333333", true).unwrap()).unwrap();
    assert_eq!(drawn["byLot"].as_array().unwrap().len(), 8);
    end_round(&club);
    assert_eq!(refusal(desk.draw("44444444", false)), "final-played");
    let revision = rule(&club, "cup-r3-t1", Verdict::Void);
    desk.roll_call(false).unwrap();
    desk.draw("44444444", false).unwrap();
    assert_eq!(
        refusal(club.instruct("cup-r3-t1", &ruling(Verdict::Undo { revision }).into())),
        "final-replaced"
    );
    end_round(&club);
    desk.close().unwrap();

    assert_eq!(acts(location).matches("roll call for round 2 is taken back").count(), 1);
    let mut options = Options::default();
    options.evidence.signed_heads = vec![first, second.signed_head];
    assert!(Inputs::find([location]).audit(options, None).unwrap().findings.is_empty());
}

fn two_in_each_others_chairs_get_their_own_results(location: &Path) {
    let club = open(location);
    drawn(&club, "cup", 8, |terms| terms.paper = Some(HouseRules::default()));
    let (desk, [one, other]) = (club.desk("cup"), [0, 1].map(|table| drawn_at(&club, table, 2)));
    rule(&club, "cup-r1-t1", bonus(2));
    end_round(&club);
    desk.roll_call(false).unwrap();
    desk.draw("22222222", false).unwrap();
    assert_eq!(leader(&club).name, one);
    for _ in 0..2 {
        desk.swap([&one, &other], Some(1), false, &grounds()).unwrap();
        assert_eq!(leader(&club).name, other);
    }
    let listed = audit(location).interventions.listed;
    assert!(listed[0].describe(Lang::English).contains(&format!("points for {other}:")));
    assert_eq!(refusal(desk.swap([&one, &one], None, false, &grounds())), "out-of-order");
    let names = || {
        Vec::from_iter(
            (1..=2)
                .flat_map(|table| {
                    club.store().log(&format!("cup-r2-t{table}")).unwrap().players().to_vec()
                })
                .map(|it| it.name.unwrap()),
        )
    };
    let mut expected = names();
    desk.swap([&expected[0], &expected[7]], None, false, &grounds()).unwrap();
    expected.swap(0, 7);
    assert_eq!(names(), expected);
    end_round(&club);
    desk.close().unwrap();
    assert_eq!(acts(location).matches("each other's chairs").count(), 2);
}

fn an_appeal_gives_a_new_closing_that_the_season_follows(location: &Path) {
    let club = open(location);
    drawn(&club, "cup", 4, |_| ());
    let desk = club.desk("cup");
    let stop = rule(&club, "cup-r1-t1", Verdict::End);
    rule(&club, "cup-r1-t1", bonus(0));
    let old = desk.close().unwrap().head;
    let mut options = Options::default();
    options.evidence.openings.push(desk.evening().unwrap().opening().clone());
    let is_sealed = || {
        Inputs::find([location])
            .audit(options.clone(), None)
            .unwrap()
            .checked
            .contains(&Level::Seal)
    };
    let appeal = |verdict| club.appeal("cup-r1-t1", &ruling(verdict).into());
    assert_eq!(refusal(club.instruct("cup-r1-t1", &ruling(bonus(1)).into())), "closed");
    assert_eq!(refusal(appeal(Verdict::Undo { revision: stop })), "round-gone");
    assert!(desk.evening().unwrap().is_closed() && is_sealed());

    let _ =
        appeal(Verdict::Adjust { seat: Seat::new(1).unwrap(), points: Points::whole(20) }).unwrap();
    assert!(acts(location).contains("set aside by an appeal") && !is_sealed());
    assert_eq!(refusal(desk.check_in(&[Arrival::named("Late")])), "out-of-order");
    assert_eq!(desk.close().unwrap().replaces, Some(old));
    assert_eq!(club.season(None).unwrap().standings[0].name, drawn_at(&club, 0, 1));
    assert!(acts(location).contains(&format!("replaces that with the head {old}")) && is_sealed());
}

fn a_tournament_that_is_called_off_counts_in_no_season(location: &Path) {
    let club = open(location);
    club.open_tournament(&Terms::new("slip"), None).unwrap();
    drawn(&club, "trial", 4, |_| ());
    drawn(&club, "cup", 4, |_| ());
    end_round(&club);
    club.desk("cup").close().unwrap();
    for name in ["slip", "trial", "cup"] {
        assert_eq!(
            [(); 2].map(|()| club.desk(name).cancel(true, &grounds()).unwrap().is_new),
            [true, false]
        );
    }
    assert_eq!(club.store().log("trial-r1-t1").unwrap().status(), Status::Voided);
    assert!(club.season(None).unwrap().standings.is_empty());
    club.desk("cup").cancel(false, &grounds()).unwrap();
    let season = club.season(None).unwrap();
    assert!(season.evenings == ["cup"] && season.cancelled == ["slip", "trial"]);
    assert_eq!(acts(location).matches("is called off").count(), 3);
}

fn a_round_that_is_wholly_void_changes_no_rank(location: &Path) {
    let club = open(location);
    drawn(&club, "cup", 4, |_| ());
    rule(&club, "cup-r1-t1", bonus(0));
    end_round(&club);
    let (desk, before) = (club.desk("cup"), club.desk("cup").ranking().unwrap().standings);
    desk.withdraw(&before[0].id).unwrap();
    desk.roll_call(false).unwrap();
    desk.draw("22222222", false).unwrap();
    rule(&club, "cup-r2-t1", Verdict::Void);
    assert_eq!(desk.close().unwrap().ranking.standings, before);
    assert!(audit(location).is_ok());
}

fn jokers_follow_each_tables_size(location: &Path) {
    let (club, mut house) = (open(location), HouseRules::default());
    house.tricks = Some(14);
    drawn(&club, "cup", 9, |terms| terms.paper = Some(house));
    let mut tables = [1, 2]
        .map(|table| club.store().log(&format!("cup-r1-t{table}")).unwrap())
        .map(|log| (log.players().len(), log.sheet().unwrap().house().tricks));
    tables.sort_unstable();
    assert_eq!(tables, [(4, Some(14)), (5, Some(11))]);
    assert!(audit(location).is_ok());
}

#[test]
fn where_separators_are_typed_changes_no_draw() {
    let folder = tempfile::tempdir().unwrap();
    let club = Club::new(amerikaner_replay::store::Store::create(folder.path()).unwrap());
    club.open_tournament(&Terms::new("cup"), None).unwrap();
    let desk = club.desk("cup");
    desk.check_in(&["Åse", "Bo", "Cato"].map(Arrival::named)).unwrap();
    desk.roll_call(false).unwrap();
    assert_eq!(desk.draw("35 166 24 1", false).unwrap().round().outside_value, "35166241");
    assert!(!desk.draw("3-5-1-6, 6-2-4-1", false).unwrap().is_new);
}
