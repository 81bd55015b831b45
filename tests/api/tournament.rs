use amerikaner_replay::log::{GameLog, Player};
use amerikaner_replay::tournament::{Commitment, Plan};
use amerikaner_replay::verify::{Audit, EvidenceKind, Grade, Options, Source};
use amerikaner_replay::{Lang, Seed};

use crate::Outcome;

#[test]
fn a_schedule_is_committed_to() -> Outcome {
    let players = ["Åse", "Per", "Kari", "Ola", "Liv", "Nils", "Siri"].map(Player::named);
    let (plan, secret) =
        (Plan::new("friday", players.into(), "a lottery", "rising"), Seed::for_simulation(1));
    let games: Vec<GameLog> = Commitment::new(&plan, &secret)?.games(&secret, "3,9,14")?;
    assert_eq!(Vec::from_iter(games.iter().map(|game| game.players().len())), [4, 3]);
    Ok(())
}

#[test]
fn an_evening_is_audited_with_a_players_evidence() -> Outcome {
    let mut options = Options::default();
    options.evidence.add(
        EvidenceKind::Commitment,
        include_bytes!("../../fixtures/released/v2/commitment.json"),
    )?;
    options.evidence.dice = vec!["35166241".into(), "22614453".into()];
    let mut audit = Audit::new(options);
    let file: &[u8] = include_bytes!("../../fixtures/released/v2/friday.amlog");
    audit.check(Source::reader("friday.amlog", file), |_| {});
    assert_eq!(audit.finish().verdict(Lang::English).grade, Grade::Proved);
    Ok(())
}
