//! Just enough HTTP: one request without a body on each connection, with limits on size and time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MOST_HEAD_BYTES: usize = 16 << 10;
const MOST_HEADERS: usize = 64;
const TIME_TO_ASK: Duration = Duration::from_secs(5);
const TIME_TO_LISTEN: Duration = Duration::from_secs(10);

pub struct Request {
    pub is_post: bool,
    pub path: String,
    query: Vec<(String, String)>,
    pub hosts: Vec<String>,
    pub origins: Vec<String>,
}

pub struct Response {
    pub status: &'static str,
    pub content_type: &'static str,
    pub body: String,
}

impl Response {
    pub fn ok(content_type: &'static str, body: String) -> Self {
        Self {
            status: "200 OK",
            content_type,
            body,
        }
    }

    pub fn refusal(status: &'static str, reason: &str) -> Self {
        Self {
            status,
            content_type: "text/plain",
            body: reason.into(),
        }
    }

    pub fn bad_request(reason: &str) -> Self {
        Self::refusal("400 Bad Request", reason)
    }

    pub fn send(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Self {
            status,
            content_type,
            body,
        } = self;
        stream.set_write_timeout(Some(TIME_TO_LISTEN))?;
        let length = body.len();
        let text = format!(
            "HTTP/1.1 {status}\r\n\
             Content-Type: {content_type}; charset=utf-8\r\n\
             Content-Length: {length}\r\n\
             Connection: close\r\n\
             Cache-Control: no-store\r\n\
             Content-Security-Policy: frame-ancestors 'none'\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\
             Referrer-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\n\r\n{body}"
        );
        stream.write_all(text.as_bytes())?;
        stream.shutdown(Shutdown::Write)
    }
}

impl Request {
    /// The inner error is the answer to a request that we don't accept.
    pub fn read(mut stream: &TcpStream) -> io::Result<Result<Self, Response>> {
        let deadline = Instant::now() + TIME_TO_ASK;
        let (mut bytes, mut filled) = (vec![0; MOST_HEAD_BYTES], 0);
        while filled < bytes.len() {
            // A timeout of zero is an error, which is what is wanted.
            stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
            match stream.read(&mut bytes[filled..])? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                more => filled += more,
            }
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            match head.parse(&bytes[..filled]) {
                Ok(httparse::Status::Partial) => {}
                Ok(httparse::Status::Complete(_)) => return Ok(Self::from_head(&head)),
                Err(error) => return Ok(Err(Response::bad_request(&error.to_string()))),
            }
        }
        let status = "431 Request Header Fields Too Large";
        Ok(Err(Response::refusal(status, "The request is too large.")))
    }

    fn from_head(head: &httparse::Request<'_, '_>) -> Result<Self, Response> {
        let values = |name: &str| -> Vec<String> {
            let headers = head
                .headers
                .iter()
                .filter(|header| header.name.eq_ignore_ascii_case(name));
            headers
                .map(|header| String::from_utf8_lossy(header.value).into())
                .collect()
        };
        let has_body = values("content-length").iter().any(|length| length != "0");
        if has_body || !values("transfer-encoding").is_empty() {
            return Err(Response::refusal(
                "413 Content Too Large",
                "A request has no body.",
            ));
        }
        if !matches!(head.method, Some("GET" | "POST")) {
            return Err(Response::refusal(
                "405 Method Not Allowed",
                "Use GET or POST.",
            ));
        }
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        Ok(Self {
            is_post: head.method == Some("POST"),
            path: path.into(),
            query: form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
            hosts: values("host"),
            origins: values("origin"),
        })
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.query
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| &**value)
    }

    pub fn optional<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Response> {
        let parsed = self.text(name).map(str::parse).transpose();
        parsed.map_err(|_| unreadable(name))
    }

    /// The values that stand between commas.
    pub fn list<T: std::str::FromStr>(&self, name: &str) -> Result<Vec<T>, Response> {
        let items = self.text(name).unwrap_or_default().split_terminator(',');
        items
            .map(|item| item.parse().map_err(|_| unreadable(name)))
            .collect()
    }

    pub fn required<T: std::str::FromStr>(&self, name: &str) -> Result<T, Response> {
        self.optional(name)?
            .ok_or_else(|| Response::bad_request(&format!("`{name}` is missing.")))
    }
}

fn unreadable(name: &str) -> Response {
    Response::bad_request(&format!("`{name}` can't be read."))
}
