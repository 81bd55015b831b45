//! A volunteer's laptop: its networks, its port, its backup, and its sleep.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::cli::{Scratch, run};
use crate::support::{OPERATOR, Server, wait_until};

#[test]
fn the_server_keeps_a_backup_and_tells_when() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--backup copy");
    wait_until(|| server.get("/room", OPERATOR).json(200)["backup"]["time"].is_u64());
    server.post("/tournaments", OPERATOR, &json!({ "name": "cup" })).json(201);
    server.signal("TERM");
    assert_eq!(server.exit_status(), Some(0));
    scratch.run("tournament check-in copy --name cup --player Åse", 0);

    scratch.write("taken/letter.txt", "no store");
    let server = Server::start(&scratch, "--backup taken");
    wait_until(|| {
        server.get("/room", OPERATOR).json(200)["backup"] == json!({ "time": null, "failed": true })
    });
}

fn shell(script: &str) {
    run(Command::new("sh").args(["-ec", script]), 0);
}

fn decoded(rows: &[Vec<bool>]) -> String {
    const SCALE: usize = 4;
    const MARGIN: usize = 4;
    let size = (rows.len() + 2 * MARGIN) * SCALE;
    let at = |pixel: usize| (pixel / SCALE).checked_sub(MARGIN);
    let is_dark = |x, y| at(y).and_then(|y| rows.get(y)?.get(at(x)?)) == Some(&true);
    rqrr::PreparedImage::prepare_from_bitmap(size, size, is_dark).detect_grids()[0]
        .decode()
        .unwrap()
        .1
}

/// A network namespace with one adapter on the laptop's wireless network.
struct Phone(std::process::Child);

impl Phone {
    fn within(&self) -> String {
        format!("nsenter -t {} -n", self.0.id())
    }

    fn opens(&self, link: &str) -> bool {
        let get = format!("{} curl -sf --noproxy '*' -m 2 -o /dev/null '{link}'", self.within());
        Command::new("sh").args(["-c", &get]).status().unwrap().success()
    }
}

impl Drop for Phone {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Gives this namespace VirtualBox's adapter first, and then a wireless one with the default route.
fn club_network() -> Phone {
    let mut sleeper = Command::new("unshare")
        .args(["-n", "sh", "-c", "echo; exec sleep 600"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(sleeper.stdout.take().unwrap()).lines().next();
    let phone = Phone(sleeper);
    let (id, within) = (phone.0.id(), phone.within());
    shell(&format!(
        "ip link set lo up
        ip link add eth2 type veth peer name guest && ip addr add 192.168.56.1/24 dev eth2
        ip link add wlan0 type veth peer name phone netns {id} && ip addr add 10.7.0.2/24 dev wlan0
        for adapter in eth2 guest wlan0; do ip link set $adapter up; done
        {within} ip addr add 10.7.0.9/24 dev phone && {within} ip link set phone up
        ip route add default via 10.7.0.1
        until [ $(ip -br link | grep -c ' UP ') = 3 ]; do sleep 0.1; done"
    ));
    phone
}

#[test]
#[ignore = "needs Linux's namespaces, ip and curl"]
fn phones_follow_the_code_in_a_network_of_its_own() {
    const INSIDE: &str = "IN_OWN_NETWORK";
    if std::env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again
            .arg("-rn")
            .arg(std::env::current_exe().unwrap())
            .args(["--ignored", "laptop::phones"]);
        return assert!(run(again.env(INSIDE, "1"), 0).stdout.contains("1 passed"));
    }
    let (scratch, phone, _busy) =
        (Scratch::new(), club_network(), TcpListener::bind("0.0.0.0:8080").unwrap());
    for (program, script) in [("xdg-open", ""), ("systemd-inhibit", "touch awake; cat; rm awake")] {
        scratch.write(&format!("bin/{program}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(
            scratch.path(&format!("bin/{program}")),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }
    let serve = |options: &str| {
        let mut command = scratch.command(&format!("serve --store club --lan {options}"));
        command
            .env("AMERIKANER_TOKEN", OPERATOR)
            .env("PATH", format!("{}:/usr/bin:/bin", scratch.path("bin").display()));
        command
    };

    let mut server = Server::spawn(&mut serve("--open --json"));
    assert!(server.address.port() == 8081 && !phone.opens("http://10.7.0.2:8081/"));
    let room = |server: &Server| server.get("/room", OPERATOR).json(200);
    let invite = |body: Value| {
        let address = server.post("/room", OPERATOR, &body).json(200)["address"].take();
        wait_until(|| std::net::TcpStream::connect("192.168.56.1:8081").is_ok());
        let rows = server.post("/qr", OPERATOR, &json!({ "links": [address] })).json(200)["codes"]
            [0]
        .take();
        let row = |row: &Value| row.as_str().unwrap().chars().map(|square| square == '#').collect();
        decoded(&Vec::from_iter(rows.as_array().unwrap().iter().map(row)))
    };
    let link = invite(json!({}));
    assert!(
        room(&server)["reached"].is_null()
            && phone.opens(&link)
            && room(&server)["reached"].is_u64(),
        "{link}"
    );
    assert_eq!(invite(json!({ "adapter": "eth2" })), "http://192.168.56.1:8081/");
    shell("ip addr del 10.7.0.2/24 dev wlan0 && ip addr add 10.7.0.3/24 dev wlan0");
    let moved = invite(json!({ "adapter": "wlan0" }));
    assert!(moved != link && phone.opens(&moved));

    assert!(!scratch.path("awake").exists());
    server.post("/tournaments", OPERATOR, &json!({ "name": "cup" })).json(201);
    wait_until(|| scratch.path("awake").exists());
    server.kill();
    wait_until(|| !scratch.path("awake").exists());
    let mut server = Server::spawn(&mut serve("--open --json"));
    wait_until(|| phone.opens(&moved));
    server.kill();

    let mut printing = serve("").stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(printing.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut lines = lines.skip_while(|line| !line.contains('█'));
    let first = lines.next().unwrap();
    let height = first.trim().chars().count().div_ceil(2);
    let halves = |line: String| {
        ["█▀", "█▄"].map(|dark| line.chars().map(|sign| dark.contains(sign)).collect())
    };
    let link =
        decoded(&Vec::from_iter([first].into_iter().chain(lines).take(height).flat_map(halves)));
    let opens = phone.opens(&link);
    printing.kill().and_then(|()| printing.wait()).unwrap();
    assert!(opens, "{link}");
}
