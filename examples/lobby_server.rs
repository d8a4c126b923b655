//! A lobby server on tokio, with some clients to play against it. Each connection is a task with an
//! `async` machine, which sleeps until a line comes or `due_in` says that a timer is up.
//!
//! A client answers `WHO` with `HELLO name` and each `PING` with `PONG`. It may `SAY words` to all,
//! or `QUIT`. The server's last line is `BYE` and the reason.

use std::collections::HashSet;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fsm_runtime::prelude::*;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{broadcast, mpsc};
use tokio::time::{Instant, sleep, sleep_until, timeout};

const LONGEST_LINE: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Reason {
    Quit,
    NoHello,
    NameTaken,
    Rubbish,
    Silent,
    Vanished,
    /// It doesn't read as fast as the others talk.
    TooSlow,
}

fsm! {
    /// One client, from its handshake until it is dropped.
    #[fsm(time = Duration)]
    async machine Session;
    context link: Link;
    error Reason;

    states {
        Connected {
            states {
                Greeting { enter { link.write("WHO").await? } },
                Seated {
                    name: String,
                    enter { link.hall.tell_all(format!("JOINED {name}")) }
                    exit { link.hall.give_up(name) }
                    states { Alive, Doubted { enter { link.write("PING").await? } } }
                },
            }
        },
        final Dropped {
            reason: Reason,
            // The client may be past hearing it.
            enter { _ = link.write(&format!("BYE {reason:?}")).await }
        },
    }
    events { Hello(String), Say(String), Pong, News(String), End(Reason) }
    transitions {
        Greeting + Hello(name) => match link.hall.claim(&name) {
            true => Seated { name },
            false => Dropped { reason: Reason::NameTaken },
        },
        Greeting + News(_) => {}
        Greeting after link.hall.patience => Dropped { reason: Reason::NoHello },

        Alive after link.hall.heartbeat => Doubted,
        Doubted + Pong => Alive,
        Doubted after link.hall.patience => Dropped { reason: Reason::Silent },

        Seated { name } + Say(words) => link.hall.tell_all(format!("SAID {name} {words}")),
        Seated + News(line) => link.write(&line).await?,

        Connected + End(reason) => Dropped { reason },
        Connected + _ => Dropped { reason: Reason::Rubbish },
        Connected failed(reason) => Dropped { reason },
    }
}

/// What all the connections share.
struct Hall {
    /// The time from one `PONG` to the next `PING`.
    heartbeat: Duration,
    /// How long a client may take to answer, or to make room for a line.
    patience: Duration,
    names: Mutex<HashSet<String>>,
    news: broadcast::Sender<String>,
}

impl Hall {
    fn tell_all(&self, line: String) {
        // It fails only if nobody is listening.
        _ = self.news.send(line);
    }

    fn claim(&self, name: &str) -> bool {
        self.names.lock().unwrap().insert(name.to_owned())
    }

    fn give_up(&self, name: &str) {
        self.names.lock().unwrap().remove(name);
        self.tell_all(format!("LEFT {name}"));
    }
}

struct Link {
    socket: OwnedWriteHalf,
    hall: Arc<Hall>,
}

impl Link {
    /// No timer of the machine fires while a hook awaits, so this has a time limit of its own.
    async fn write(&mut self, line: &str) -> Result<(), Reason> {
        let line = format!("{line}\n");
        let written = timeout(self.hall.patience, self.socket.write_all(line.as_bytes())).await;
        written.or(Err(Reason::TooSlow))?.or(Err(Reason::Vanished))
    }
}

/// Reads the client's next line. If `select!` drops this half-way, `line` keeps what has come.
async fn hear(socket: &mut BufReader<OwnedReadHalf>, line: &mut Vec<u8>) -> SessionEvent {
    let mut socket = socket.take((LONGEST_LINE - line.len()) as u64);
    // After an error, as at the end of the stream, the line is left without its end.
    _ = socket.read_until(b'\n', line).await;
    match std::mem::take(line) {
        line if line.ends_with(b"\n") => parse(&line).unwrap_or(SessionEvent::End(Reason::Rubbish)),
        line if line.len() == LONGEST_LINE => SessionEvent::End(Reason::Rubbish),
        _ => SessionEvent::End(Reason::Vanished),
    }
}

fn parse(line: &[u8]) -> Option<SessionEvent> {
    let line = std::str::from_utf8(line).ok()?.trim_end();
    match line.split_once(' ').unwrap_or((line, "")) {
        // These would reach the other players' terminals.
        _ if line.contains(char::is_control) => None,
        ("HELLO", name) if !name.is_empty() && !name.contains(' ') => {
            Some(SessionEvent::Hello(name.into()))
        }
        ("SAY", words) => Some(SessionEvent::Say(words.into())),
        ("PONG", "") => Some(SessionEvent::Pong),
        ("QUIT", "") => Some(SessionEvent::End(Reason::Quit)),
        _ => None,
    }
}

/// Serves one client, and returns why it was dropped.
async fn serve(socket: TcpStream, hall: Arc<Hall>) -> Result<Reason, Reason> {
    socket.set_nodelay(true).or(Err(Reason::Vanished))?;
    let (reader, socket) = socket.into_split();
    let (mut reader, mut line, mut news) =
        (BufReader::new(reader), Vec::new(), hall.news.subscribe());
    let (mut session, link, mut last) =
        (Session::new(), &mut Link { socket, hall }, Instant::now());
    loop {
        session.settle(link).await?;
        if let SessionState::Dropped { reason } = session.state() {
            return Ok(*reason);
        }
        let nap = session.due_in(link);
        let event = tokio::select! {
            event = hear(&mut reader, &mut line) => Some(event),
            news = news.recv() => Some(news.map_or(SessionEvent::End(Reason::TooSlow), SessionEvent::News)),
            () = sleep_until(last + nap.unwrap_or_default()), if nap.is_some() => None,
        };
        let now = Instant::now();
        session.tick(now - last, link).await?;
        last = now;
        if let Some(event) = event {
            session.send(event, link).await?;
        }
    }
}

struct Server {
    address: SocketAddr,
    /// The reason for each client that has been dropped.
    dropped: mpsc::UnboundedReceiver<Reason>,
}

impl Server {
    /// It serves until the runtime ends.
    async fn start(heartbeat: Duration, patience: Duration) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, (report, dropped)) = (listener.local_addr()?, mpsc::unbounded_channel());
        let (names, news) = (Mutex::default(), broadcast::Sender::new(1024));
        let hall = Arc::new(Hall {
            heartbeat,
            patience,
            names,
            news,
        });
        tokio::spawn(async move {
            loop {
                let Ok((socket, _)) = listener.accept().await else {
                    // Most likely it is out of sockets, until some client leaves.
                    sleep(heartbeat).await;
                    continue;
                };
                let (hall, report) = (hall.clone(), report.clone());
                tokio::spawn(async move {
                    let (Ok(reason) | Err(reason)) = serve(socket, hall).await;
                    _ = report.send(reason);
                });
            }
        });
        Ok(Self { address, dropped })
    }

    async fn connect(&self) -> io::Result<Client> {
        let mut client = Client(BufReader::new(TcpStream::connect(self.address).await?));
        client.wait_for("WHO").await?;
        Ok(client)
    }

    async fn join(&self, name: &str) -> io::Result<Client> {
        let mut client = self.connect().await?;
        client.write(format!("HELLO {name}\n")).await?;
        client.wait_for(&format!("JOINED {name}")).await?;
        Ok(client)
    }
}

struct Client(BufReader<TcpStream>);

impl Client {
    async fn write(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.write_all(bytes.as_ref()).await
    }

    /// Reads up to the line that starts so, and answers each `PING` on the way.
    async fn wait_for(&mut self, start: &str) -> io::Result<String> {
        loop {
            let line = (&mut self.0).lines().next_line().await?;
            let line = line.ok_or(io::ErrorKind::UnexpectedEof)?;
            if line == "PING" {
                self.write("PONG\n").await?;
            }
            if line.starts_with(start) {
                return Ok(line);
            }
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let mut server = Server::start(Duration::from_millis(100), Duration::from_secs(1)).await?;
    println!("The lobby is at {}.", server.address);
    let mut ann = server.join("Ann").await?;
    let (mut bob, mut cy) = (server.join("Bob").await?, server.join("Cy").await?);
    let (dee, _silent_eve) = (server.join("Dee").await?, server.join("Eve").await?);
    bob.write("SAY Is anyone up for a game?\nQUIT\n").await?;
    println!("Ann hears: {}", ann.wait_for("SAID").await?);
    cy.write(b"\xff\xfe\n").await?;
    drop(dee);
    for _ in 0..4 {
        println!("Ann hears: {}", ann.wait_for("LEFT").await?);
    }
    ann.write("QUIT\n").await?;
    println!("Ann hears: {}", ann.wait_for("BYE").await?);
    for _ in 0..5 {
        println!(
            "The server dropped a client: {:?}",
            server.dropped.recv().await.unwrap()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEVER: Duration = Duration::from_secs(3600);

    /// Someone who was there before a client was dropped for this reason can still talk.
    async fn assert_dropped(
        server: &mut Server,
        reason: Reason,
        other: &mut Client,
    ) -> io::Result<()> {
        assert_eq!(server.dropped.recv().await, Some(reason));
        other.write("SAY still here\n").await?;
        assert_eq!(other.wait_for("SAID Ann").await?, "SAID Ann still here");
        Ok(())
    }

    #[test]
    fn the_clients_play_to_the_end() -> io::Result<()> {
        main()
    }

    #[tokio::test]
    async fn a_line_may_come_in_pieces_between_other_work() -> io::Result<()> {
        let server = Server::start(NEVER, NEVER).await?;
        let (mut ann, mut bob) = (server.join("Ann").await?, server.join("Bob").await?);
        bob.write("SAY good ").await?;
        ann.write("SAY well?\n").await?;
        bob.wait_for("SAID Ann").await?;
        bob.write("game\r\n").await?;
        assert_eq!(ann.wait_for("SAID Bob").await?, "SAID Bob good game");
        Ok(())
    }

    #[tokio::test]
    async fn rubbish_drops_only_its_sender() -> io::Result<()> {
        let mut server = Server::start(NEVER, NEVER).await?;
        let mut ann = server.join("Ann").await?;
        let endless = [b'a'; LONGEST_LINE];
        for rubbish in [
            &b"DANCE\n"[..],
            b"\xff\n",
            b"SAY \x1b[2J\n",
            b"HELLO Twice\n",
            &endless,
        ] {
            let mut bob = server.join("Bob").await?;
            bob.write(rubbish).await?;
            assert_eq!(bob.wait_for("BYE").await?, "BYE Rubbish");
            assert_dropped(&mut server, Reason::Rubbish, &mut ann).await?;
        }
        Ok(())
    }

    #[tokio::test]
    async fn a_name_is_taken_until_its_owner_vanishes() -> io::Result<()> {
        let mut server = Server::start(NEVER, NEVER).await?;
        let (mut ann, bob) = (server.join("Ann").await?, server.join("Bob").await?);
        let mut twin = server.connect().await?;
        twin.write("HELLO Bob\n").await?;
        assert_dropped(&mut server, Reason::NameTaken, &mut ann).await?;
        drop(bob);
        assert_dropped(&mut server, Reason::Vanished, &mut ann).await?;
        server.join("Bob").await.map(drop)
    }

    #[tokio::test]
    async fn the_handshake_has_a_time_limit() -> io::Result<()> {
        let mut server = Server::start(NEVER, Duration::from_secs(1)).await?;
        let (mut ann, mut mute) = (server.join("Ann").await?, server.connect().await?);
        assert_eq!(mute.wait_for("BYE").await?, "BYE NoHello");
        assert_dropped(&mut server, Reason::NoHello, &mut ann).await
    }

    #[tokio::test]
    async fn only_a_client_that_answers_its_pings_stays() -> io::Result<()> {
        let mut server = Server::start(Duration::from_millis(10), Duration::from_secs(1)).await?;
        let (mut ann, _bob) = (server.join("Ann").await?, server.join("Bob").await?);
        assert_eq!(ann.wait_for("LEFT").await?, "LEFT Bob");
        assert_dropped(&mut server, Reason::Silent, &mut ann).await
    }

    #[tokio::test]
    async fn a_client_that_stops_reading_holds_up_nobody() -> io::Result<()> {
        let mut server = Server::start(NEVER, Duration::from_secs(1)).await?;
        let (mut ann, _bob) = (server.join("Ann").await?, server.join("Bob").await?);
        let chatter = format!("SAY {}\n", "la".repeat(120)).repeat(100);
        while server.dropped.is_empty() {
            ann.write(&chatter).await?;
            for _ in 0..100 {
                ann.wait_for("SAID").await?;
            }
        }
        assert_dropped(&mut server, Reason::TooSlow, &mut ann).await
    }
}
