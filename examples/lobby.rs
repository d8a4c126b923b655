//! A network lobby that is generic over its transport: it runs on real TCP here, and on a fake in
//! the tests. The socket lives in the states that need it, and is closed when they are left. A
//! `failed` row takes each error, and each new attempt waits twice as long as the last.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::time::Duration;
use std::{mem, thread};

use fsm_runtime::fsm;

const FRAME: Duration = Duration::from_millis(10);
const FIRST_DELAY: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(10);
const ATTEMPTS: u32 = 4;

fsm! {
    /// A player's link to the server.
    #[fsm(time = Duration)]
    machine Lobby<T: Transport>;
    context net: T;
    error io::Error;

    states {
        Offline,
        Connecting {
            failures: u32 = 0,
            states {
                Dialling,
                Greeting {
                    socket: T::Socket,
                    enter { socket.say("hello")? }
                    update { if let Some(line) = socket.hear()? { fsm.raise(Heard(line)) } }
                },
                BackingOff,
            }
        },
        Online {
            // It needs no default, as the one row that leads here sets it.
            socket: T::Socket,
            update { if let Some(line) = socket.hear()? { fsm.raise(Heard(line)) } }
            states { Browsing, InRoom { pub room: String } }
        },
    }

    events { Connect, Join(&'static str), Quit, Heard(String) }

    transitions {
        Offline + Connect => Connecting,
        Dialling => Greeting { socket: net.dial()? },
        Greeting + Heard(line) if line == "welcome" => Online { move socket },
        Greeting after PATIENCE => Err(ErrorKind::TimedOut)?,

        Connecting { failures } failed(error) => {
            net.report(&error);
            *failures += 1;
            if *failures < ATTEMPTS { BackingOff } else { Offline }
        }
        BackingOff { failures } after FIRST_DELAY * 2u32.pow(*failures - 1) => Dialling,
        Online failed(error) => { net.report(&error); Connecting }

        Connecting + Join => defer,
        Online { socket } + Join(room) => socket.say(&format!("join {room}"))?,
        Online + Heard(line) => {
            let room = line.strip_prefix("joined ").ok_or(ErrorKind::InvalidData)?;
            InRoom { room: room.to_owned() }
        }

        !Offline + Quit => Offline,
    }

    on transition(from, to) { println!("{from} -> {to}") }
}

/// A way to reach the server.
trait Transport {
    type Socket: Socket;

    fn dial(&mut self) -> io::Result<Self::Socket>;

    /// Shows the player what went wrong.
    fn report(&mut self, error: &io::Error);
}

/// Carries lines of text, until it is dropped.
trait Socket {
    fn say(&mut self, line: &str) -> io::Result<()>;

    /// The next line, if one has come.
    fn hear(&mut self) -> io::Result<Option<String>>;
}

struct Tcp {
    server: SocketAddr,
    errors: usize,
}

struct TcpSocket {
    stream: BufReader<TcpStream>,
    /// What has come of the next line.
    line: Vec<u8>,
}

impl Transport for Tcp {
    type Socket = TcpSocket;

    fn dial(&mut self) -> io::Result<TcpSocket> {
        let stream = TcpStream::connect_timeout(&self.server, PATIENCE)?;
        stream.set_nonblocking(true)?;
        Ok(TcpSocket {
            stream: BufReader::new(stream),
            line: Vec::new(),
        })
    }

    fn report(&mut self, error: &io::Error) {
        println!("  error: {error}");
        self.errors += 1;
    }
}

impl Socket for TcpSocket {
    fn say(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.stream.get_mut(), "{line}")
    }

    fn hear(&mut self) -> io::Result<Option<String>> {
        match self.stream.read_until(b'\n', &mut self.line) {
            Ok(_) if self.line.pop() == Some(b'\n') => {
                let line = String::from_utf8(mem::take(&mut self.line));
                Ok(Some(line.or(Err(ErrorKind::InvalidData))?))
            }
            Ok(_) => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// What the server says to a line.
fn answer(line: &str) -> String {
    match line.strip_prefix("join ") {
        Some(room) => format!("joined {room}"),
        None => "welcome".to_owned(),
    }
}

/// Hangs up on two calls, then serves the third until the caller hangs up.
fn serve(listener: &TcpListener) -> io::Result<()> {
    for _ in 0..2 {
        listener.accept()?;
    }
    let (stream, _) = listener.accept()?;
    for line in BufReader::new(&stream).lines() {
        writeln!(&stream, "{}", answer(&line?))?;
    }
    Ok(())
}

/// Gets into a room on a busy server, and quits. Returns the room, and how many attempts failed.
fn visit_over_tcp() -> io::Result<(String, usize)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let server = listener.local_addr()?;
    let serving = thread::spawn(move || serve(&listener));

    let (mut lobby, mut net) = (Lobby::new(), Tcp { server, errors: 0 });
    lobby.send(LobbyEvent::Connect, &mut net)?;
    lobby.send(LobbyEvent::Join("dungeon"), &mut net)?;
    let room = loop {
        lobby.tick(FRAME, &mut net)?;
        match lobby.room() {
            Some(room) => break room.clone(),
            None if lobby.is(LobbyStateId::Offline) => return Err(ErrorKind::NotConnected.into()),
            None => thread::sleep(FRAME),
        }
    };

    // Leaving `Online` drops the socket, which is what ends the server.
    lobby.send(LobbyEvent::Quit, &mut net)?;
    serving.join().expect("the server panicked")?;
    Ok((room, net.errors))
}

fn main() -> io::Result<()> {
    let (room, failures) = visit_over_tcp()?;
    println!("Visited the {room}, after {failures} failed attempts.");
    Ok(())
}

#[cfg(all(test, feature = "explore"))]
#[path = "explored/lobby.rs"]
mod explored;

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::VecDeque;
    use std::rc::Rc;

    use super::LobbyEvent::*;
    use super::LobbyStateId::*;
    use super::*;

    #[derive(Default)]
    struct Server {
        is_down: bool,
        is_mute: bool,
        calls: u32,
        replies: VecDeque<String>,
        reported: Option<ErrorKind>,
    }

    /// The transport, and each of its sockets, is a handle on one server.
    #[derive(Default)]
    struct Fake(Rc<RefCell<Server>>);

    impl Fake {
        fn open_sockets(&self) -> usize {
            Rc::strong_count(&self.0) - 1
        }
    }

    impl Transport for Fake {
        type Socket = Self;

        fn dial(&mut self) -> io::Result<Self> {
            let mut server = self.0.borrow_mut();
            server.calls += 1;
            if server.is_down {
                return Err(ErrorKind::ConnectionRefused.into());
            }
            Ok(Self(Rc::clone(&self.0)))
        }

        fn report(&mut self, error: &io::Error) {
            self.0.borrow_mut().reported = Some(error.kind());
        }
    }

    impl Socket for Fake {
        fn say(&mut self, line: &str) -> io::Result<()> {
            let mut server = self.0.borrow_mut();
            if !server.is_mute {
                server.replies.push_back(answer(line));
            }
            Ok(())
        }

        fn hear(&mut self) -> io::Result<Option<String>> {
            let mut server = self.0.borrow_mut();
            if server.is_down {
                return Err(ErrorKind::ConnectionReset.into());
            }
            Ok(server.replies.pop_front())
        }
    }

    fn connecting() -> (Lobby<Fake>, Fake) {
        let (mut lobby, mut net) = (Lobby::new(), Fake::default());
        lobby.send(Connect, &mut net).unwrap();
        (lobby, net)
    }

    /// Plays the frames, and returns each error with the frame that it came in.
    fn play(lobby: &mut Lobby<Fake>, net: &mut Fake, frames: u32) -> Vec<(u32, ErrorKind)> {
        let errors = (0..frames).filter_map(|at| {
            lobby.tick(FRAME, net).unwrap();
            Some((at, net.0.borrow_mut().reported.take()?))
        });
        errors.collect()
    }

    #[test]
    fn the_third_call_over_real_tcp_gets_into_the_room() {
        assert_eq!(visit_over_tcp().unwrap(), ("dungeon".to_owned(), 2));
    }

    #[test]
    fn a_failed_dial_is_reported_and_backs_off_in_the_same_call() {
        let (mut lobby, mut net) = connecting();
        net.0.borrow_mut().is_down = true;
        lobby.settle(&mut net).unwrap();
        assert_eq!(net.0.borrow().reported, Some(ErrorKind::ConnectionRefused));
        assert_eq!(lobby.id(), BackingOff);
    }

    #[test]
    fn the_delay_doubles_until_the_lobby_gives_up() {
        let (mut lobby, mut net) = connecting();
        net.0.borrow_mut().is_down = true;
        // Between two attempts, 10, 20 and then 40 whole frames pass.
        let attempts = [0, 10, 30, 70].map(|at| (at, ErrorKind::ConnectionRefused));
        assert_eq!(play(&mut lobby, &mut net, 500), attempts);
        assert_eq!(lobby.id(), Offline);
    }

    #[test]
    fn one_socket_goes_from_the_greeting_to_the_room_and_is_closed_on_quitting() {
        let (mut lobby, mut net) = connecting();
        lobby.send(Join("attic"), &mut net).unwrap();
        assert_eq!(play(&mut lobby, &mut net, 3), []);
        assert_eq!(lobby.room().unwrap(), "attic");
        assert_eq!((net.0.borrow().calls, net.open_sockets()), (1, 1));
        lobby.send(Quit, &mut net).unwrap();
        assert_eq!((lobby.room(), net.open_sockets()), (None, 0));
    }

    #[test]
    fn a_silent_server_times_out() {
        let (mut lobby, mut net) = connecting();
        net.0.borrow_mut().is_mute = true;
        assert_eq!(
            play(&mut lobby, &mut net, 1001),
            [(1000, ErrorKind::TimedOut)]
        );
        assert_eq!((lobby.id(), net.open_sockets()), (BackingOff, 0));
    }

    #[test]
    fn a_garbled_line_drops_the_link_and_the_lobby_dials_again() {
        let (mut lobby, mut net) = connecting();
        play(&mut lobby, &mut net, 2);
        net.0.borrow_mut().replies.push_back("static".to_owned());
        assert_eq!(play(&mut lobby, &mut net, 4), [(1, ErrorKind::InvalidData)]);
        assert_eq!(lobby.id(), Browsing);
        assert_eq!((net.0.borrow().calls, net.open_sockets()), (2, 1));
    }
}
