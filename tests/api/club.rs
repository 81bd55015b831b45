use amerikaner_replay::bots::Bot;
use amerikaner_replay::club::{self, Club, Desk, Import, Inputs, Start};
use amerikaner_replay::log::{Change, Player, Ruling, Setup, Verdict, Waiting};
use amerikaner_replay::store::{Outcome, Store, Submission, Version};
use amerikaner_replay::tournament::{
    Arrival, Checkpoint, Commitment, Plan, Season, SigningKey, Terms,
};
use amerikaner_replay::{Action, Bid, Deals, Rules, Seat, Seed};

#[test]
fn a_timed_game_has_a_bot_in_it() -> crate::Outcome {
    let (folder, greedy) = (tempfile::tempdir()?, "greedy".parse::<Bot>()?);
    let club = Club::new(Store::create(folder.path())?);
    let mut setup = Setup::new("friday", Rules::STANDARD, Deals::Seeded(Seed::random()?));
    setup.players[1] = club.enlist(&greedy)?;
    club.create_game(setup, Some(club.clock(600_000, &greedy)?))?;
    let moved: Version = club.play_bot("friday")?.unwrap();
    let Waiting::Person(seat) = club.store().log("friday")?.waiting_for() else {
        panic!("no person")
    };
    let deadline: Option<u64> = club.deadline("friday")?;
    assert!(deadline.is_some() && club.resume("friday")?.is_none());
    let pass = Submission::new(seat, Action::Bid { seat, bid: Bid::Pass }, moved.revision, "a");
    assert!(matches!(club.submit("friday", &pass)?, Outcome::Applied(_)));
    Ok(club.restart_clocks()?)
}

#[test]
fn an_evening_is_run_from_the_desk() -> crate::Outcome {
    let folder = tempfile::tempdir()?;
    let club = Club::new(Store::create(folder.path())?);
    let commitment: String = club.open_tournament(&Terms::new("friday"), None)?.opening.to_json();
    let desk: Desk<'_> = club.desk("friday");
    desk.check_in(&["Åse", "Per", "Kari", "Ola", "Nils"].map(Arrival::named))?;
    desk.withdraw("Nils")?;
    let note: String = desk.roll_call(false)?.signed_head.to_string();
    assert!(commitment.contains("friday") && note.contains("present 4"));
    let game: String = desk.draw("3 5 1 6 6 2 4 1", false)?.round().tables[0].game.clone();

    let (seat, by, why) = (Seat::default(), "Liv".to_owned(), "late".to_owned());
    let player: Player = club.substitute(&game, seat, None, Some(&"greedy".parse()?))?;
    let end = Change::Ruling(Ruling::new(Verdict::End, &by, &why));
    for change in [Change::Substitute { seat, player, by, why }, end] {
        assert!(matches!(club.instruct(&game, &change.into())?, Outcome::Applied(_)));
    }
    desk.close()?;
    let mut file = Vec::new();
    desk.write_evidence(&mut file)?;
    assert!(file.starts_with(b"AMLOG"));
    let _: Season = club.season(None)?;
    assert_eq!(club::rankings(&Inputs::find([folder.path()]), &["friday"])?[0].1, desk.ranking()?);

    let grounds = amerikaner_replay::tournament::Grounds::new("Liv", "misspelt");
    assert_eq!(club.rename("Nils", "Niels", &grounds)?.name, "Niels");
    assert!(desk.cancel(true, &grounds).is_ok() && desk.evening()?.is_cancelled());
    Ok(())
}

#[test]
fn a_schedule_is_played_sealed_revealed_and_imported() -> crate::Outcome {
    let (folder, other) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut players = ["A", "B", "C", "D"].map(Player::named);
    for player in &mut players {
        player.bot = Some("greedy".parse::<Bot>()?.pin());
    }
    let (mut plan, secret) =
        (Plan::new("cup", players.into(), "a lottery", "rising"), Seed::random()?);
    plan.rules = serde_json::from_str(r#"{"antallRunder":1}"#)?;
    let (commitment, club) =
        (Commitment::new(&plan, &secret)?, Club::new(Store::create(folder.path())?));
    assert_eq!(club.start(&Start::check(&commitment, &secret, "3,9", &[])?)?, 1);
    assert_eq!(club.play_bot_tables(|_| {})?, (1, 0));
    club.store().close()?;
    drop(club);

    let key = SigningKey::new("club.example", &Seed::random()?)?;
    let seal: Checkpoint = club::seal(folder.path(), &key, &[])?.checkpoint;
    let records = Store::open(folder.path())?.records()?;
    assert_eq!(Checkpoint::kept_in(&records)?.next_back().unwrap()?.hash(), seal.hash());
    let games = || Inputs::find([folder.path()]);
    assert_eq!(club::standings(&games(), Some(&commitment))?.table().len(), 4);
    assert!(club::reveal(&commitment, &secret, &games())?.contains(&secret.reveal()));

    let copy = Club::new(Store::create(other.path())?);
    copy.import(Import::check(games())?)?;
    assert_eq!(copy.store().log("cup-r1-t1")?.players().len(), 4);
    Ok(())
}
