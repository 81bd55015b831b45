//! A small HTTP/1.1 client, which can also send what a well-made one would not.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};

pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Connection(BufReader<TcpStream>);

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub content_type: String,
    /// The others, each as its line.
    pub headers: Vec<String>,
    /// Empty for a stream, which is read with [`Connection::chunk`].
    pub body: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).expect(&self.body)
    }
}

impl Connection {
    pub fn open(address: SocketAddr) -> io::Result<Connection> {
        let socket = TcpStream::connect(address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Connection(BufReader::new(socket)))
    }

    pub fn send(&mut self, text: &str) -> io::Result<()> {
        self.0.get_mut().write_all(text.as_bytes())
    }

    /// `route` is a method and a path.
    pub fn call(&mut self, route: &str, token: &str, body: &str) -> io::Result<Answer> {
        self.send(&(head(route, token, &format!("content-length: {}", body.len())) + body))?;
        self.answer()
    }

    pub fn answer(&mut self) -> io::Result<Answer> {
        let status = self.line()?[9..12].parse().unwrap();
        let (mut length, mut content_type, mut headers) = (0, String::new(), Vec::new());
        while let Some((name, value)) = self.line()?.split_once(": ") {
            match name {
                "content-length" => length = value.parse().unwrap(),
                "content-type" => content_type = value.into(),
                "date" => {}
                _ => headers.push(format!("{name}: {value}")),
            }
        }
        Ok(Answer { status, content_type, headers, body: self.text(length)? })
    }

    /// The next piece of a stream, which is empty at its end.
    pub fn chunk(&mut self) -> io::Result<String> {
        let length = usize::from_str_radix(&self.line()?, 16).unwrap();
        let text = self.text(length)?;
        self.line().map(|_| text)
    }

    /// All the pieces that are left.
    pub fn rest(&mut self) -> String {
        std::iter::from_fn(|| Some(self.chunk().unwrap()).filter(|chunk| !chunk.is_empty()))
            .collect()
    }

    /// Waits for the server to hang up.
    pub fn is_dropped(&mut self) -> bool {
        self.0.read_to_end(&mut Vec::new()).is_ok()
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        line.strip_suffix("\r\n").map(str::to_owned).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    fn text(&mut self, length: usize) -> io::Result<String> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes)?;
        match bytes.starts_with(b"AMLOG") || bytes.starts_with(b"PK") {
            true => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            false => String::from_utf8(bytes).map_err(io::Error::other),
        }
    }
}

/// The head of a request, with one more header.
pub fn head(route: &str, token: &str, header: &str) -> String {
    format!(
        "{route} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {token}\r\n{header}\r\n\r\n"
    )
}

/// The body of a legal move, if the answer of `/view` offers any.
pub fn choose(view: &Value) -> Option<Value> {
    let (legal, table) = (&view["lovlige"], &view["visning"]);
    let seat = &legal["spiller"];
    let action = match legal["fase"].as_str()? {
        "BUDRUNDE" => {
            let opens = table["budrunde"]["høyeste"].is_null();
            json!({ "type": "BUD", "spiller": seat, "bud": legal["bud"][usize::from(opens)] })
        }
        "VRAK" => {
            let count = legal["antall"].as_u64()? as usize;
            json!({ "type": "VRAK", "spiller": seat, "kort": legal["hånd"].as_array()?[..count] })
        }
        "VELG" => {
            let trump = &legal["trumf"][0];
            let own = [table["dinHånd"].as_array()?.clone(), table["dittVrak"].as_array()?.clone()];
            let mut trumps = (2..=14).map(|rank| json!({ "farge": trump, "verdi": rank }));
            let called = trumps.rfind(|card| !own.concat().contains(card));
            json!({ "type": "VELG", "spiller": seat, "trumf": trump, "etterlyst": called })
        }
        "SPILL" => json!({ "type": "SPILL", "spiller": seat, "kort": legal["kort"][0] }),
        _ => json!({ "type": "NESTE" }),
    };
    let revision = &view["revision"];
    Some(json!({ "handling": action, "revision": revision, "commandId": format!("c{revision}") }))
}
