//! Serves the page on the loopback interface, to whoever has the address with its secret.

mod api;
mod http;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::store::Store;
use crate::{page, random_token};
use api::Api;
use http::{Request, Response};

const MOST_CONNECTIONS: usize = 64;

pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    port: u16,
    secret: String,
    api: Api,
}

impl Server {
    /// For the process that it is in, which the page may control.
    pub fn live(store: Arc<Mutex<Store>>, port: u16) -> io::Result<Self> {
        Self::bind(Api::new(store, true), port)
    }

    pub fn of_recording(store: Store, port: u16) -> io::Result<Self> {
        Self::bind(Api::new(Arc::new(Mutex::new(store)), false), port)
    }

    fn bind(api: Api, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let site = Site {
            port: listener.local_addr()?.port(),
            secret: random_token()?,
            api,
        };
        Ok(Self {
            listener,
            site: Arc::new(site),
        })
    }

    /// Serves on a thread of its own for as long as the process lives. Gives the address to open.
    pub fn spawn(self) -> io::Result<String> {
        let address = format!("http://127.0.0.1:{}/{}/", self.site.port, self.site.secret);
        thread::Builder::new()
            .name("fsm-inspect server".into())
            .spawn(move || self.run())?;
        Ok(address)
    }

    fn run(self) {
        for stream in self.listener.incoming() {
            let Ok(stream) = stream else {
                // Most likely the process is out of descriptors.
                thread::sleep(Duration::from_millis(100));
                continue;
            };
            if Arc::strong_count(&self.site) <= MOST_CONNECTIONS {
                let site = Arc::clone(&self.site);
                // A connection that fails is the client's to try again.
                let _ = thread::Builder::new().spawn(move || site.serve(&stream));
            }
        }
    }
}

impl Site {
    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        let answer = Request::read(stream)?.and_then(|request| self.answer(&request));
        answer.unwrap_or_else(|refusal| refusal).send(stream)
    }

    fn answer(&self, request: &Request) -> Result<Response, Response> {
        let forbidden = |reason| Response::refusal("403 Forbidden", reason);
        // Another site can point a name of its own at this address, or send requests from its page.
        let [host] = &request.hosts[..] else {
            return Err(forbidden("A request needs one Host."));
        };
        if !["127.0.0.1", "localhost"]
            .iter()
            .any(|name| *host == format!("{name}:{}", self.port))
        {
            return Err(forbidden("The Host is not this server."));
        }
        if request
            .origins
            .iter()
            .any(|origin| *origin != format!("http://{host}"))
        {
            return Err(forbidden("The Origin is another site."));
        }
        let path = request.path.strip_prefix('/').unwrap_or_default();
        let (_, route) = path
            .split_once('/')
            .filter(|(secret, _)| self.is_secret(secret))
            .ok_or_else(|| forbidden("Open the whole address that was printed."))?;

        match (request.is_post, route) {
            (false, "") => {
                let html = page::html(None).map_err(|error| {
                    Response::refusal("500 Internal Server Error", &error.to_string())
                })?;
                Ok(Response::ok("text/html", html))
            }
            _ => Ok(Response::ok(
                "application/json",
                self.api.answer(route, request)?,
            )),
        }
    }

    /// Takes as long wherever the first wrong byte is.
    fn is_secret(&self, guess: &str) -> bool {
        let differences = guess
            .bytes()
            .zip(self.secret.bytes())
            .map(|(one, other)| one ^ other);
        guess.len() == self.secret.len() && differences.fold(0, |all, bits| all | bits) == 0
    }
}
