//! Serves the page on the loopback interface, to whoever has the address with its secret.

mod api;
mod http;

use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;
use std::{fmt, io};

use crate::live::threads::Threads;
use crate::store::Store;
use crate::{page, random_token};
use api::Api;
use http::{Request, Response};

const MOST_CONNECTIONS: usize = 64;

pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

/// It prints as what to open.
#[derive(Clone)]
pub struct Address {
    port: u16,
    secret: String,
}

impl Address {
    /// Wakes the server, so that it sees that it must end.
    pub fn knock(&self) {
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://127.0.0.1:{}/{}/", self.port, self.secret)
    }
}

struct Site {
    address: Address,
    api: Api,
}

impl Server {
    /// For the process that it is in, which the page may control.
    pub fn live(store: Arc<Mutex<Store>>, port: u16) -> io::Result<Self> {
        Self::bind(Api::new(store, Vec::new()), port)
    }

    pub fn of_recording(store: Store, files: Vec<PathBuf>, port: u16) -> io::Result<Self> {
        Self::bind(Api::new(Arc::new(Mutex::new(store)), files), port)
    }

    fn bind(api: Api, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let site = Site {
            address: Address {
                port: listener.local_addr()?.port(),
                secret: random_token()?,
            },
            api,
        };
        Ok(Self {
            listener,
            site: Arc::new(site),
        })
    }

    /// Serves until the threads must end.
    pub fn spawn(self, threads: &Threads) -> io::Result<Address> {
        let address = self.site.address.clone();
        threads.spawn("server", move |threads| self.run(threads))?;
        Ok(address)
    }

    fn run(self, threads: &Threads) {
        // Browsers open connections that they never use, which would hold up the end.
        let mut open = Vec::<Weak<TcpStream>>::new();
        for stream in self.listener.incoming().take_while(|_| !threads.must_end()) {
            let Ok(stream) = stream else {
                // Most likely the process is out of descriptors.
                thread::sleep(Duration::from_millis(100));
                continue;
            };
            if Arc::strong_count(&self.site) <= MOST_CONNECTIONS {
                let (site, stream) = (Arc::clone(&self.site), Arc::new(stream));
                open.retain(|stream| stream.strong_count() > 0);
                open.push(Arc::downgrade(&stream));
                // A connection that fails is the client's to try again.
                let _ = threads.spawn("answer", move |_| _ = site.serve(&stream));
            }
        }
        for stream in open.iter().filter_map(Weak::upgrade) {
            let _ = stream.shutdown(Shutdown::Both);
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
        if !is_loopback(host) {
            return Err(forbidden("The Host is not this server."));
        }
        if request
            .origins
            .iter()
            .any(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}")))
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
        let secret = &self.address.secret;
        let differences = guess
            .bytes()
            .zip(secret.bytes())
            .map(|(one, other)| one ^ other);
        guess.len() == secret.len() && differences.fold(0, |all, bits| all | bits) == 0
    }
}

/// Any port will do, or none: 80 is left unsaid, and a tunnel has a port of its own.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = name.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|ours| name.eq_ignore_ascii_case(ours))
}
