//! A relay in front of a test's database, which can lose an answer.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::cluster::Database;

pub struct Relay {
    pub url: String,
    marker: Arc<Mutex<Option<&'static str>>>,
}

impl Relay {
    pub fn to(database: &Database) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = database.address().to_owned();
        let url = database.url.replace(&address, &listener.local_addr().unwrap().to_string());
        let relay = Relay { url, marker: Arc::default() };
        let marker = relay.marker.clone();
        thread::spawn(move || {
            for client in listener.incoming() {
                let (client, server) = (client.unwrap(), TcpStream::connect(&address).unwrap());
                let marker = marker.clone();
                thread::spawn(move || pass_on(&client, &server, &marker));
            }
        });
        relay
    }

    /// The next request that holds this text reaches the database, whose answer cuts the line.
    pub fn lose_answer_to(&self, text: &'static str) {
        *self.marker.lock().unwrap() = Some(text);
    }
}

fn pass_on(client: &TcpStream, server: &TcpStream, marker: &Mutex<Option<&str>>) {
    let is_doomed = AtomicBool::new(false);
    let copy = |mut from: &TcpStream, mut to: &TcpStream, passes: &dyn Fn(&[u8]) -> bool| {
        let mut buffer = [0; 1 << 16];
        to.set_nodelay(true)?;
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && passes(&buffer[..length])
        {
            to.write_all(&buffer[..length])?;
        }
        io::Result::Ok(to.shutdown(Shutdown::Both))
    };
    thread::scope(|scope| {
        scope.spawn(|| copy(server, client, &|_| !is_doomed.load(SeqCst)));
        let _ = copy(client, server, &|request| {
            let holds = |text: &mut &str| String::from_utf8_lossy(request).contains(*text);
            is_doomed.fetch_or(marker.lock().unwrap().take_if(holds).is_some(), SeqCst);
            true
        });
    });
}
