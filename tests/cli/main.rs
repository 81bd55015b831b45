//! The command, run as its users run it.
#![cfg(feature = "cli")]

#[allow(dead_code, reason = "the benchmark uses the rest")]
mod cheats;
mod logs;
mod samples;
mod support;

mod analyze;
mod arena;
mod bot_budget;
mod checkpoints;
mod damaged_logs;
mod erasures;
mod evening;
mod exit_statuses;
mod explain;
mod export;
mod findings;
mod genomes;
mod given_deals;
mod import;
mod interventions;
mod league;
mod limits;
mod list;
mod manuals;
mod neat;
mod newer_logs;
mod paper;
mod people;
mod play;
mod released;
mod remember;
mod replaced_files;
mod replay;
mod report;
mod running_games;
mod saved_files;
mod schemas;
mod simulate;
mod solve;
mod standings;
mod store_audit;
mod story;
mod time_outs;
mod tournament;
mod tournament_files;
mod train_master;
mod untrusted_text;
mod usage;
mod verify_options;
mod whole_audit;
