use amerikaner_replay::training::{Arena, Entrant};
use amerikaner_replay::{Rules, Seed};

#[test]
fn a_bot_has_no_edge_over_itself() -> crate::Outcome {
    let greedy: Entrant = "greedy".parse()?;
    let arena = Arena::new(Rules::STANDARD, Seed::for_simulation(1));
    assert_eq!(arena.deals(&greedy, &greedy, 4, || {})?.edge.mean, 0.0);
    Ok(())
}
