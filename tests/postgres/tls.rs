//! Each `sslmode`, against a cluster with certificates that are made here.

use std::fs;
use std::process::Command;

use amerikaner_replay::store::{Snapshot, Store};

use crate::cli::{Scratch, assert_contains, run};
use crate::cluster::{Cluster, Database, stdout_of};

/// Writes NAME.crt and NAME.key for a subject. Without a signer it signs itself.
pub fn certify(scratch: &Scratch, name: &str, subject: &str, signer: Option<&str>) {
    let signing = signer.map_or(String::new(), |signer| {
        format!("-CA {signer}.crt -CAkey {signer}.key -addext basicConstraints=CA:FALSE")
    });
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={subject} \
        -addext subjectAltName=DNS:{subject} -keyout {name}.key -out {name}.crt {signing}"
    );
    stdout_of(
        Command::new("openssl").args(request.split_whitespace()).current_dir(scratch.path("")),
    );
}

struct Site {
    cluster: Cluster,
    database: Database,
    scratch: Scratch,
}

impl Site {
    fn new() -> Site {
        let (cluster, scratch) = (Cluster::start(), Scratch::new());
        let database = cluster.database();
        Store::create(&database.url).unwrap();
        certify(&scratch, "root", "root", None);
        certify(&scratch, "self", "db.test", None);
        certify(&scratch, "signed", "db.test", Some("root"));
        certify(&scratch, "client", "owner", Some("root"));
        Site { cluster, database, scratch }
    }

    /// Made as in PostgreSQL's manual, which gives X.509 v1 up to OpenSSL 3.1. Later ones give v3,
    /// and get a key on a curve that rustls lacks.
    fn certificate_that_only_psql_takes(&self) -> &'static str {
        let version = stdout_of(Command::new("openssl").arg("version"));
        let gives_v1 =
            ["1.", "3.0.", "3.1."].iter().any(|old| version.starts_with(&format!("OpenSSL {old}")));
        let curve = if gives_v1 { "P-256" } else { "P-521" };
        for step in [
            &format!(
                "req -new -newkey ec -pkeyopt ec_paramgen_curve:{curve} -nodes -subj /CN=db.test \
            -keyout old.key -out old.csr"
            ),
            "x509 -req -in old.csr -days 2 -CA root.crt -CAkey root.key -CAcreateserial -out old.crt",
        ] {
            let folder = self.scratch.path("");
            stdout_of(Command::new("openssl").args(step.split_whitespace()).current_dir(folder));
        }
        "old"
    }

    /// Restarts the database with TLS, and with one line for `pg_hba.conf`.
    fn use_tls(&self, certificate: &str, access: &str) {
        let data = self.cluster.data();
        self.cluster.stop("fast");
        for ending in ["crt", "key"] {
            let file = self.scratch.path(&format!("{certificate}.{ending}"));
            fs::copy(file, data.join(format!("server.{ending}"))).unwrap();
        }
        fs::copy(self.scratch.path("root.crt"), data.join("root.crt")).unwrap();
        fs::write(data.join("postgresql.auto.conf"), "ssl = on\nssl_ca_file = 'root.crt'").unwrap();
        fs::write(data.join("pg_hba.conf"), access).unwrap();
        self.cluster.resume();
    }

    /// `hostaddr` keeps every name on the cluster's own address, and away from any resolver.
    fn command(&self, host: &str, parameters: &str) -> Command {
        let url = self.database.url.replace("127.0.0.1", host);
        let mut command =
            self.scratch.command(&format!("repair {url}?hostaddr=127.0.0.1&{parameters}"));
        command
            .env("HOME", self.scratch.path(""))
            .env_remove("PGSSLMODE")
            .env_remove("PGSSLROOTCERT");
        command
    }

    #[track_caller]
    fn accepts(&self, host: &str, parameters: &str) {
        run(&mut self.command(host, parameters), 0);
    }

    #[track_caller]
    fn refuses(&self, host: &str, parameters: &str, cause: &str) {
        assert_contains(&run(&mut self.command(host, parameters), 2).stderr, cause);
    }
}

const TLS_ONLY: &str = "hostssl all all 127.0.0.1/32 scram-sha-256";

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_host_that_is_not_known_to_be_this_machine_must_prove_its_name() {
    let site = Site::new();
    // The resolver reads this as the loopback address without asking anybody, and the store does not.
    let url = site.database.url.replace("127.0.0.1", "0x7f000001");
    let repair = |parameters: &str, status| {
        let mut command = site.scratch.command(&format!("repair {url}?{parameters}"));
        command.env("HOME", site.scratch.path("")).env_remove("PGSSLMODE");
        run(command.env_remove("PGSSLROOTCERT"), status).stderr
    };
    assert_contains(&repair("", 2), "does not support TLS; beyond this machine the default is");
    repair("sslmode=disable", 0);

    site.use_tls("signed", TLS_ONLY);
    assert_contains(&repair("sslrootcert=root.crt", 2), "beyond this machine the default is");
    let mut trusting = site.command("db.test", "sslmode=verify-full");
    run(trusting.env("SSL_CERT_FILE", "root.crt"), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn each_mode_checks_what_libpq_checks() {
    let site = Site::new();
    site.accepts("db.test", "sslmode=prefer");
    site.refuses("db.test", "sslmode=require", "does not support TLS");

    site.use_tls("signed", TLS_ONLY);
    site.refuses("db.test", "sslmode=disable", "no encryption");
    for mode in ["", "sslmode=allow", "sslmode=require&channel_binding=require"] {
        site.accepts("other.test", mode);
    }
    site.accepts("other.test", "sslmode=verify-ca&sslrootcert=root.crt");
    site.accepts("db.test", "sslmode=verify-full&sslrootcert=root.crt");
    site.refuses("other.test", "sslmode=verify-full&sslrootcert=root.crt", "not valid for name");
    for mode in ["require", "verify-ca", "verify-full"] {
        site.refuses("db.test", &format!("sslmode={mode}&sslrootcert=self.crt"), "UnknownIssuer");
    }
    site.refuses("db.test", "sslrootcert=system", "UnknownIssuer");
    let mut trusting = site.command("db.test", "sslrootcert=system");
    run(trusting.env("SSL_CERT_FILE", "root.crt"), 0);
    site.refuses("db.test", "sslmode=require&sslrootcert=system", "needs sslmode=verify-full");
    site.refuses("db.test", "sslmode=verify-ca", "needs sslrootcert");
    run(site.command("db.test", "").env("PGSSLMODE", "verify-full"), 2);
    site.refuses("db.test", "sslmode=require&sslrootcert=missing.crt", "missing.crt");
    site.refuses("db.test", "sslmode=require&sslrootcert=root.key", "no PEM certificate");
    site.refuses("db.test", "sslmode=verify", "sslmode must be");

    site.scratch.write(".postgresql/root.crt", site.scratch.read("root.crt"));
    site.accepts("db.test", "sslmode=verify-full");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_server_can_sign_itself_ask_for_a_certificate_or_refuse_tls() {
    let site = Site::new();
    site.use_tls("self", TLS_ONLY);
    site.accepts("db.test", "sslmode=verify-full&sslrootcert=self.crt");
    site.refuses("other.test", "sslmode=verify-full&sslrootcert=self.crt", "not valid for name");
    site.refuses("db.test", "sslmode=verify-ca&sslrootcert=root.crt", "invalid peer certificate");

    site.use_tls("signed", "hostssl all all 127.0.0.1/32 cert");
    site.accepts("db.test", "sslmode=require&sslcert=client.crt&sslkey=client.key");
    site.refuses("db.test", "sslmode=require", "client certificate");

    site.use_tls("signed", "hostnossl all all 127.0.0.1/32 scram-sha-256");
    site.accepts("db.test", "sslmode=prefer");
    site.accepts("db.test", "sslmode=prefer&sslrootcert=self.crt");
    site.refuses("db.test", "sslmode=require", "pg_hba.conf");
}

const EITHER: &str = "host all all 127.0.0.1/32 scram-sha-256";

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn falling_back_to_plaintext_is_told_to_writers_and_readers() {
    let site = Site::new();
    let url = &site.database.url;
    let commands = [
        "simulate --games 1 --seed 1 --store URL",
        "list URL",
        "replay URL",
        "verify URL",
        "export URL --out all.amlog",
        "report URL --out page.html",
        "backup URL --out copy",
        "repair URL",
    ];
    let notices =
        || [Store::open(url).unwrap().notices(), Snapshot::open(url).unwrap().notices()].concat();
    assert_eq!(notices(), [""; 0]);
    site.use_tls("signed", EITHER);
    assert_eq!(notices(), [""; 0]);

    for (certificate, access, cause) in [
        (site.certificate_that_only_psql_takes(), EITHER, "TLS failed (error performing TLS"),
        ("signed", "hostnossl all all 127.0.0.1/32 scram-sha-256", "pg_hba.conf"),
    ] {
        site.use_tls(certificate, access);
        let encrypted =
            site.database.sql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
        assert_eq!(encrypted == "t", access == EITHER);
        let [writers, readers] = &notices()[..] else { panic!("{cause}") };
        assert_contains(writers, cause);
        assert_eq!(writers, readers);
        for command in commands {
            let printed = site.scratch.run(&command.replace("URL", url), 0);
            let printed = printed.stdout + &printed.stderr;
            assert!(printed.contains("NOT ENCRYPTED"), "{command}: {printed}");
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_open_store_falls_back_to_plaintext_only_if_it_has_said_so() {
    let site = Site::new();
    site.use_tls("signed", EITHER);
    let encrypted = Store::open(&site.database.url).unwrap();
    let certificate = site.certificate_that_only_psql_takes();
    site.use_tls(certificate, EITHER);
    let warned = Store::open(&site.database.url).unwrap();
    site.use_tls(certificate, EITHER);
    assert_contains(&encrypted.health().unwrap_err().to_string(), "does not fall back");
    warned.health().unwrap();
}
