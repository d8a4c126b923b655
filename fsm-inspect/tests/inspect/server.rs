//! Who is let in.

use std::io::Write;
use std::net::{TcpListener, TcpStream};

use fsm_runtime::fsm;

use crate::support::{Page, folder, game, live, replay, run};

fsm! {
    states { Idle, Busy }
    transitions { Idle after 1.0 => Busy }
}

fn play() {
    let mut machine = Machine::new();
    machine.tick(1.0);
    assert_eq!(machine.tick(1.0).transitions(), 1);
}

#[test]
fn a_request_needs_the_secret_the_host_and_the_origin() {
    let page = replay(play);
    let Page { host, secret } = &page;
    assert!(host.starts_with("127.0.0.1:") && secret.len() == 32);
    let status = |path: &str, headers: &str| {
        page.exchange(&format!("GET {path} HTTP/1.1\r\n{headers}\r\n"))
            .0
    };
    let (path, ours) = (&*format!("/{secret}/view"), &*format!("Host: {host}\r\n"));

    assert_eq!(status(path, ours), 200);
    for host in [
        "localhost",
        "127.0.0.1",
        "LOCALHOST:8080",
        "[::1]:9",
        "[::1]",
    ] {
        let headers = format!("Host: {host}\r\nOrigin: http://{}\r\n", host.to_lowercase());
        assert_eq!(status(path, &headers), 200, "{host}");
    }
    assert_eq!(
        status(path, &format!("{ours}Origin: http://{host}\r\n")),
        200
    );
    for path in [
        "/",
        "/view",
        "//view",
        &format!("/{}/", &secret[..31]),
        &format!("/{}/", "0".repeat(32)),
    ] {
        assert_eq!(status(path, ours), 403, "{path}");
    }
    for headers in [
        String::new(),
        ours.replace("127.0.0.1", "other.invalid"),
        ours.replace("127.0.0.1", "localhost.other.invalid"),
        "Host: localhost:1.other.invalid\r\n".into(),
        format!("{ours}Origin: http://127.0.0.1:1\r\n"),
        ours.repeat(2),
        format!("{ours}Origin: http://other.invalid\r\n"),
        format!("{ours}Origin: null\r\n"),
    ] {
        assert_eq!(status(path, &headers), 403, "{headers}");
    }
}

#[test]
fn it_serves_no_files_and_takes_no_large_requests() {
    let page = replay(play);
    for route in ["Cargo.toml", "../Cargo.toml", "src/app.js"] {
        assert_eq!(page.ask("GET", route).0, 404);
    }
    assert_eq!(page.ask("POST", "go").0, 404, "a recording has no controls");
    assert_eq!(page.ask("PUT", "").0, 405);
    assert_eq!(page.ask("GET", "view?machine=x").0, 400);
    assert_eq!(
        page.ask("GET", "view?machine=0&state=9999&instance=7").0,
        200
    );
    assert_eq!(
        page.exchange("POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n")
            .0,
        413
    );
    assert_eq!(
        page.exchange(&format!("GET /{}", "a".repeat((16 << 10) - 5)))
            .0,
        431
    );
    assert_eq!(page.exchange("\u{1}\r\n\r\n").0, 400);
}

#[test]
fn stuck_clients_hold_up_neither_the_game_nor_the_page() {
    live(|page| {
        let Page { host, secret } = page;
        let requests = [
            "GET /".into(),
            format!("GET /{secret}/ HTTP/1.1\r\nHost: {host}\r\n\r\n"),
        ];
        let stuck = |request: &String| {
            let mut stream = TcpStream::connect(host).unwrap();
            stream.write_all(request.as_bytes()).unwrap();
            stream
        };
        let _streams: Vec<_> = requests.iter().cycle().take(16).map(stuck).collect();
        play();
        assert_eq!(page.ask("GET", "view").0, 200);
    });
}

#[test]
fn the_variable_prints_an_address_or_one_reason_and_the_game_goes_on() {
    let mut game = game(play);
    let mut said = |value: &str| {
        let said = run(game.env("FSM_INSPECT", value));
        assert_eq!(said.lines().count(), 1, "{said}");
        said
    };
    assert!(said("1").starts_with("fsm-inspect: open http://127.0.0.1:"));
    assert_ne!(Page::at(&said("1")).secret, Page::at(&said("1")).secret);
    assert_eq!(
        said("yes"),
        "fsm-inspect: FSM_INSPECT must be 1, `stay` or a port, not `yes`\n"
    );
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    assert!(
        said(&port.to_string()).starts_with(&format!("fsm-inspect: can't listen on port {port}:"))
    );
}

#[test]
fn with_no_variable_it_does_nothing() {
    let mut game = game(|| {
        let open = || {
            ["/proc/self/task", "/proc/self/fd"]
                .map(|all| std::fs::read_dir(all).map(Iterator::count).ok())
        };
        let before = open();
        play();
        assert_eq!(open(), before);
    });
    let folder = folder();
    assert_eq!(run(game.current_dir(&folder)), "");
    assert_eq!(
        run(game.envs([("FSM_INSPECT", "0"), ("FSM_LOG", ""), ("FSM_RECORD", "")])),
        ""
    );
    for no in ["off", "False", "NO"] {
        let all = ["FSM_INSPECT", "FSM_LOG", "FSM_RECORD"].map(|variable| (variable, no));
        assert_eq!(run(game.envs(all)), "");
    }
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn shutting_down_frees_the_port_though_a_client_is_stuck() {
    live(|page| {
        play();
        let _stuck = TcpStream::connect(&page.host).unwrap();
        assert_eq!(page.ask("GET", "view").0, 200);
        fsm_runtime::inspect::shut_down();
        assert!(TcpListener::bind(&page.host).is_ok());
        play();
    });
}
