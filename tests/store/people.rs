//! A club's register: nobody gets another's results, and who is who can be put right.

use std::path::Path;

use amerikaner_replay::club::{self, Club, ClubError, Inputs, Refusal};
use amerikaner_replay::log::Verdict;
use amerikaner_replay::tournament::{Arrival, Grounds, Season, Terms};

use crate::audit;
use crate::evenings::{open, rule};

on_both_backends!(
    doubt_gets_a_question_and_lets_nobody_in,
    a_number_finds_its_person_in_any_spelling,
    a_season_follows_merges_and_splits_in_the_store_and_in_its_files,
    a_nickname_keeps_a_name_out_of_every_file_until_it_is_forgotten,
);

pub fn grounds() -> Grounds {
    Grounds::new("Liv", "a slip")
}

/// `Name#number`.
fn arrival(text: &str) -> Arrival {
    let (name, id) = text.split_once('#').map_or((text, None), |(name, id)| (name, Some(id)));
    let mut arrival = Arrival::named(name);
    arrival.id = id.map(Into::into);
    arrival
}

/// Their ids, or the question.
fn check_in(club: &Club, evening: &str, arrivals: &[Arrival]) -> Result<Vec<String>, String> {
    club.open_tournament(&Terms::new(evening), None).unwrap();
    match club.desk(evening).check_in(arrivals) {
        Ok(attendance) => Ok(attendance.players.into_iter().map(|player| player.id).collect()),
        Err(ClubError::Refused(question @ Refusal::WhoIsThis { .. })) => Err(question.to_string()),
        Err(error) => panic!("{error}"),
    }
}

fn play(club: &Club, evening: &str, arrivals: [Arrival; 3]) -> Vec<String> {
    let ids = check_in(club, evening, &arrivals).unwrap();
    club.desk(evening).roll_call(false).unwrap();
    club.desk(evening).draw("11111111", false).unwrap();
    rule(club, &format!("{evening}-r1-t1"), Verdict::End);
    club.desk(evening).close().unwrap();
    ids
}

fn evenings_of(season: &Season) -> Vec<(String, usize)> {
    let mut all =
        Vec::from_iter(season.standings.iter().map(|it| (it.label.clone(), it.evenings.len())));
    all.sort();
    all
}

fn evidence(club: &Club, evening: &str) -> tempfile::NamedTempFile {
    let file = tempfile::Builder::new().suffix(".amlog").tempfile().unwrap();
    club.desk(evening).write_evidence(&file).unwrap();
    file
}

fn doubt_gets_a_question_and_lets_nobody_in(location: &Path) {
    let club = open(location);
    let known = ["Ola Berg#117", "Jan Olsen#1", "Jan Olsen#2", "Eva Sand"].map(arrival);
    let ids = check_in(&club, "a", &known).unwrap();
    for (text, question) in [
        ("Eva Sand#117", "is not that of \"Eva Sand\""),
        ("Jan Olsen", "which \"Jan Olsen\""),
        ("Eva J. Sand", "the same person as \"Eva Sand\""),
        ("eva sand", "the same person as \"Eva Sand\""),
        ("Per", "is there twice"),
    ] {
        let asked = check_in(&club, "b", &["Per", text].map(arrival)).unwrap_err();
        assert!(asked.contains(question), "{asked}");
    }
    assert!(club.desk("b").evening().unwrap().members().is_empty());

    let mut same = arrival("Eva J. Sand");
    same.same_as = Some(ids[3].clone());
    assert_eq!(check_in(&club, "b", &[same]).unwrap(), ids[3..]);
    assert_eq!(club.desk("b").check_in(&[arrival("Eva Sand")]).unwrap().already, ids[3..]);
    let [namesake, other] = ["Eva Sand", "Eva Sand (Moss)"].map(|name| {
        let mut new = arrival(name);
        new.is_new = true;
        [new]
    });
    assert!(check_in(&club, "b", &namesake).unwrap_err().contains("to be told from"));
    let second = check_in(&club, "b", &other).unwrap();
    assert_eq!((second != ids[3..], check_in(&club, "b", &other).unwrap()), (true, second));
    assert!(check_in(&club, "c", &[arrival("Eva Sand")]).unwrap_err().contains("which"));
}

fn a_number_finds_its_person_in_any_spelling(location: &Path) {
    let club = open(location);
    play(&club, "a", ["Ola Berg#0042", "Eva Sand", "Per#n/a"].map(arrival));
    assert_eq!(
        play(&club, "b", ["Ola J. Berg#42.0", "Eva Sand#7", "Per"].map(arrival))[..2],
        ["0042", "7"]
    );
    assert_eq!(
        play(&club, "c", ["ola berg#42", "Eva Sand", "Per#-"].map(arrival))[..2],
        ["0042", "7"]
    );
    let expected = ["Eva Sand", "Ola Berg", "Per"].map(|name| (name.into(), 3));
    assert_eq!(evenings_of(&club.season(None).unwrap()), expected);
}

fn a_season_follows_merges_and_splits_in_the_store_and_in_its_files(location: &Path) {
    let club = open(location);
    let ids = play(&club, "a", ["Kari Moe", "Jan#1", "Ola"].map(arrival));
    play(&club, "b", ["Kari Lie#9", "Jan#1", "Ola"].map(arrival));
    let refused = club.merge("Ola", "Jan", &grounds());
    assert!(matches!(refused, Err(ClubError::Refused(Refusal::PlayedTogether { .. }))));
    let refused = club.split("Ola", &["a"], "Jan", &grounds());
    assert!(matches!(refused, Err(ClubError::Refused(Refusal::PlayedTogether { .. }))));
    let before = club.season(None).unwrap();
    club.merge("Kari Moe", "9", &grounds()).unwrap();
    club.unmerge(&ids[0], &grounds()).unwrap();
    assert_eq!(club.season(None).unwrap(), before);
    for _ in 0..2 {
        assert_eq!(club.merge(&ids[0], "9", &grounds()).unwrap().former_ids, ids[..1]);
        assert_eq!(club.split("1", &["b"], "Jan (Moss)", &grounds()).unwrap().evenings.len(), 1);
    }
    assert_eq!(play(&club, "c", ["Kari Moe", "Jan (Moss)", "Ola"].map(arrival))[0], "9");

    let expected = [("Jan", 1), ("Jan (Moss)", 2), ("Kari Lie", 3), ("Ola", 3)]
        .map(|(name, count)| (name.into(), count));
    let files = ["a", "b", "c"].map(|evening| evidence(&club, evening));
    assert_eq!(evenings_of(&club.season(None).unwrap()), expected);
    for inputs in [Inputs::find([location]), Inputs::find(files.iter().map(|file| file.path()))] {
        assert_eq!(
            evenings_of(&Season::of(&club::rankings(&inputs, &[]).unwrap(), None)),
            expected
        );
    }
    let report = audit(location);
    assert!(
        report.is_ok() && report.notes.iter().any(|note| note.contains("Decided by Liv: a slip"))
    );
}

fn a_nickname_keeps_a_name_out_of_every_file_until_it_is_forgotten(location: &Path) {
    let club = open(location);
    let mut shy = arrival("Signe Hemmelig");
    shy.nickname = Some("Spardame".into());
    let first = play(&club, "a", [shy, arrival("Per"), arrival("Ola")]);
    assert_eq!(play(&club, "b", ["Signe Hemmelig", "Per", "Ola"].map(arrival)), first);
    let has_name = |bytes: &[u8]| bytes.windows(8).any(|part| part == b"Hemmelig");
    assert!(!has_name(&std::fs::read(evidence(&club, "b")).unwrap()));
    let substitute = club.substitute("b-r1-t1", Default::default(), Some("signe hemmelig"), None);
    assert_eq!(substitute.unwrap().name.as_deref(), Some("Spardame"));
    play(&club, "c", ["Eva#5", "Per", "Ola"].map(arrival));
    club.merge("Spardame", "5", &grounds()).unwrap();
    club.unmerge(&first[0], &grounds()).unwrap();
    assert_eq!(club.people().unwrap()[0].name, "Eva");
    let full_name = || club.people().unwrap().pop().unwrap().full_name;
    assert_eq!(full_name().as_deref(), Some("Signe Hemmelig"));
    for _ in 0..2 {
        club.forget("Spardame", &grounds()).unwrap();
    }
    assert_eq!((full_name(), club.season(None).unwrap().standings.len()), (None, 4));
    let files = std::fs::read_dir(location).into_iter().flatten().flatten();
    assert!(!files.flat_map(|file| std::fs::read(file.path())).any(|bytes| has_name(&bytes)));
}
