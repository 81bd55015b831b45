//! A store behind a game server, in short: create a game, submit moves, and follow its events.
//!
//! Run it with `cargo run --example embed`.

use std::error::Error;
use std::time::Duration;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Player, Setup};
use amerikaner_replay::store::{Outcome, Store, StoreError, Submission};
use amerikaner_replay::{Action, Deals, Event, Phase, Rules, Seed};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let store = Store::create(folder.path())?;
    let mut setup = Setup::new("friday", Rules::TRADITIONAL, Deals::Seeded(Seed::random()?));
    setup.players = ["Åse", "Per", "Kari", "Ola"].map(Player::named).into();
    store.create_game(setup)?;

    // Events are public, so one feed can serve every client of the game.
    let mut feed = store.follow("friday", 0)?;
    let follower = std::thread::spawn(move || -> Result<(), StoreError> {
        while !feed.is_over() {
            for update in feed.wait(Duration::from_secs(30))? {
                for event in &update.events {
                    if let Event::RoundOver { scores, .. } = event {
                        println!("revision {}: {scores:?}", update.version.revision);
                    }
                }
            }
        }
        Ok(())
    });

    // A bot stands in for the four people.
    let (stand_in, key) = ("greedy".parse::<Bot>()?, Seed::random()?);
    loop {
        let (public, version) = store.view("friday", None)?;
        let seat = public.table().turn().unwrap_or_default();
        let action = match public.table().phase() {
            Phase::Finished => break,
            Phase::RoundOver => Action::Next,
            _ => stand_in.decide(&store.view("friday", Some(seat))?.0, &key)?.action,
        };
        let submission =
            Submission::new(seat, action, version.revision, format!("move-{}", version.revision));
        match store.submit("friday", &submission)? {
            Outcome::Applied(_) | Outcome::Duplicate(_) => {}
            refused => return Err(format!("{refused:?}").into()),
        }
    }
    follower.join().expect("the follower does not panic")?;
    println!("head {}", store.log("friday")?.head());
    Ok(store.close()?)
}
