use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::Common;
use crate::cli::output::{DIM, Exit, Out};
use crate::printable::printable;
use crate::store::{News, NewsFeed, NewsKind, Position};

const PAGE: usize = 1000;

/// Show the updates of all games, in one order
///
/// It holds no secret, changes nothing, and works beside a server.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay feed club --follow --json")]
pub struct Args {
    /// The store
    store: PathBuf,
    /// Begin after the update that had this position
    #[arg(long, value_name = "POSITION")]
    after: Option<Position>,
    /// Wait for more, until interrupted
    #[arg(long)]
    follow: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let mut feed = NewsFeed::open(&args.store, args.after)?;
    while !out.is_closed() {
        let page = feed.wait(PAGE, Duration::from_secs(args.follow.into()))?;
        if page.is_empty() && !args.follow {
            break;
        }
        for news in &page {
            if common.json { out.json(news) } else { out.say(line(news)) }?;
        }
        out.flush()?;
    }
    Ok(Exit::Fine)
}

fn line(news: &News) -> String {
    let what = match (&news.kind, news.status) {
        (NewsKind::Created { .. }, _) => "created",
        (_, Some(status)) => status.name(),
        (_, None) => "erased",
    };
    format!(
        "{DIM}{}{DIM:#}  {} {} {what}",
        news.position,
        printable(&news.game),
        news.update.version.revision
    )
}
