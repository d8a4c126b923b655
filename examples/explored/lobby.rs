//! The lobby, against a server that may be down, mute or garbled.

use fsm_explore::Explorer;

use super::LobbyStateId::*;
use super::*;

/// How the server treats new calls. It shares nothing with its sockets, so a clone is a world of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Server {
    Up,
    Down,
    Mute,
}

#[derive(Clone, Debug)]
struct Line {
    is_mute: bool,
    reply: Option<String>,
}

impl Transport for Server {
    type Socket = Line;

    fn dial(&mut self) -> io::Result<Line> {
        if *self == Self::Down {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        Ok(Line {
            is_mute: *self == Self::Mute,
            reply: None,
        })
    }

    fn report(&mut self, _: &io::Error) {}
}

impl Socket for Line {
    fn say(&mut self, line: &str) -> io::Result<()> {
        self.reply = (!self.is_mute).then(|| answer(line));
        Ok(())
    }

    fn hear(&mut self) -> io::Result<Option<String>> {
        Ok(self.reply.take())
    }
}

fn lobby(server: Server) -> Explorer<'static, Lobby<Server>, Server, LobbyEvent> {
    Explorer::new(Lobby::new(), server)
        .frame(Duration::from_secs(2))
        .event(LobbyEvent::Join("attic"))
        .always("it is only in a room that it asked for", |it, _| {
            it.room().is_none_or(|room| room == "attic")
        })
        .always("it never rests in mid-dial", |it, _| !it.is(Dialling))
}

#[test]
fn whatever_has_gone_wrong_the_player_can_get_into_a_room_without_quitting() {
    let found = lobby(Server::Up)
        .without("Quit")
        .event(LobbyEvent::Heard("static".to_owned()))
        .action("the server goes down", |server| *server = Server::Down)
        .action("the server goes mute", |server| *server = Server::Mute)
        .action("the server comes back", |server| *server = Server::Up)
        .can_reach("a room", |it, _| it.is(InRoom))
        .run();
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
}

#[test]
fn it_can_always_be_left_and_gives_up_on_a_dead_server() {
    let good = lobby(Server::Up).can_reach("a room", |it, _| it.is(InRoom));
    for explorer in [
        good,
        lobby(Server::Down).without("Quit"),
        lobby(Server::Mute).without("Quit"),
    ] {
        let found = explorer
            .can_reach("being offline", |it, _| it.is(Offline))
            .run();
        assert!(found.is_ok() && found.is_exhaustive(), "{found}");
    }
}
