//! A store behind a game server, in short: create a game with a bot in it, submit
//! the people's moves, and follow its events.
//!
//! Run it with `cargo run --example embed`.

use std::error::Error;
use std::time::Duration;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::club::Club;
use amerikaner_replay::log::{Player, Setup, Waiting};
use amerikaner_replay::store::{Outcome, Store, StoreError, Submission};
use amerikaner_replay::{Action, Deals, Event, Rules, Seat, Seed};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let club = Club::new(Store::create(folder.path())?);
    let store = club.store();
    let mut setup = Setup::new("friday", Rules::TRADITIONAL, Deals::Seeded(Seed::random()?));
    setup.players = ["Åse", "Per", "Kari"].map(Player::named).into();
    setup.players.push(club.enlist(&"pimc:fast".parse()?)?);
    club.create_game(setup, None)?;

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

    // This stands for the three people's clients, which get their own seats' views.
    let (client, key) = ("greedy".parse::<Bot>()?, Seed::random()?);
    loop {
        // The bot's moves are stored with all that `verify --bots` needs.
        while club.play_bot("friday")?.is_some() {}
        let log = store.log("friday")?;
        let (seat, action) = match log.waiting_for() {
            Waiting::Person(seat) => {
                (seat, client.decide(&store.view("friday", Some(seat))?.0, &key)?.action)
            }
            Waiting::NextRound { .. } => (Seat::default(), Action::Next),
            _ => break,
        };
        let submission =
            Submission::new(seat, action, log.revision(), format!("move-{}", log.revision()));
        match club.submit("friday", &submission)? {
            Outcome::Applied(_) | Outcome::Duplicate(_) => {}
            refused => return Err(format!("{refused:?}").into()),
        }
    }
    follower.join().expect("the follower does not panic")?;
    println!("head {}", store.log("friday")?.head());
    Ok(store.close()?)
}
