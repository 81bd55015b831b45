//! Where the operator's token comes from, and which seats get one.

use std::fs::File;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::cli::{Scratch, assert_contains, run};
use crate::support::{OPERATOR, SERVE, Server, people};

#[test]
fn a_token_is_made_once_kept_private_and_never_printed() {
    let scratch = Scratch::new();
    let start = || {
        let errors = File::options().create(true).append(true).open(scratch.path("errors"));
        Server::spawn(scratch.command(SERVE).env_remove("AMERIKANER_TOKEN").stderr(errors.unwrap()))
    };
    let server = start();
    let token = scratch.read_text("club/operator-token").trim().to_owned();
    let mode = scratch.path("club/operator-token").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    let created = server.post("/games", &token, &json!({ "id": "g" })).json(201);
    drop(server);
    assert_eq!(start().get("/games/g/tokens", &token).json(200)["tokens"], created["tokens"]);
    assert!(!scratch.read_text("errors").contains(&token));
}

#[test]
fn a_file_outranks_the_environment_and_a_new_token_revokes_the_seats() {
    let scratch = Scratch::new();
    let seats = Server::start(&scratch, "").create("g", people());
    scratch.write("token", "sixteen-letters!\n");
    let server = Server::start(&scratch, "--token-file token");
    server.get("/games/g", "sixteen-letters!").json(200);
    server.get("/games/g", OPERATOR).json(401);
    server.get("/games/g", &seats[0]).json(401);
}

#[test]
fn a_short_token_is_refused_before_a_store_is_made() {
    let scratch = Scratch::new();
    let printed = run(scratch.command(SERVE).env("AMERIKANER_TOKEN", "fifteen-letters"), 2);
    assert_contains(&printed.stderr, "AMERIKANER_TOKEN: the operator's token must be 16");
    assert!(!printed.stderr.contains("fifteen") && !scratch.path("club").exists());
}

#[test]
fn an_imported_game_has_no_tokens() {
    let scratch = Scratch::new();
    scratch.write("g.jsonl", crate::cli::project_file("fixtures/games/match-3p-t30.jsonl"));
    scratch.run("import g.jsonl --store club", 0);
    let path = format!("/games/{}/tokens", scratch.list("club")[0]["id"].as_str().unwrap());
    let tokens = Server::start(&scratch, "").get(&path, OPERATOR).json(200);
    assert_eq!(tokens["tokens"], json!([null, null, null]));
}

#[test]
fn every_token_of_the_second_release_still_opens_its_door() {
    let scratch = Scratch::with_copy_of("fixtures/released/v2");
    let server = Server::spawn(&mut scratch.command(&SERVE.replace("club", "store")));
    let lines = crate::cli::json_lines(&scratch.read_text("tokens.ndjson"));
    assert_eq!(lines.len(), 10);
    for line in lines {
        server.get(line["opens"].as_str().unwrap(), line["token"].as_str().unwrap()).json(200);
    }
}

#[test]
fn each_token_of_the_third_release_opens_its_door_unless_it_was_revoked() {
    let scratch = Scratch::with_copy_of("fixtures/released/v3");
    let server = Server::spawn(
        scratch.command(&SERVE.replace("club", "store")).env("AMERIKANER_TOKEN", OPERATOR),
    );
    let lines = crate::cli::json_lines(&scratch.read_text("tokens.ndjson"));
    assert_eq!(lines.len(), 6);
    for line in lines {
        assert_eq!(
            server.get(line["opens"].as_str().unwrap(), line["token"].as_str().unwrap()).status,
            line["status"]
        );
    }
}
