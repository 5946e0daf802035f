//! A web site on loopback that records what the browser asks for and what its pages report.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A page calls `hit(x)` to tell the test what really happened, whatever the reply claims.
const PRELUDE: &str = "<!doctype html><meta charset=utf-8><script>function hit(x){\
    const r=new XMLHttpRequest;r.open('POST','/hit',false);r.send(String(x))}</script>";

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// Serves one set of routes under two sites, `127.0.0.1` and `localhost`, until it is dropped.
pub struct Site {
    shared: Arc<Shared>,
    port: u16,
}

#[derive(Default)]
struct Shared {
    routes: Mutex<HashMap<String, Handler>>,
    folders: Mutex<Vec<(String, PathBuf)>>,
    requests: Mutex<Vec<Request>>,
    connections: Mutex<usize>,
    closing: AtomicBool,
}

/// What the browser asked for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The method.
    pub method: String,
    /// The path, without the query.
    pub path: String,
    /// The decoded query.
    pub query: HashMap<String, String>,
    /// The headers, by their names in lower case.
    pub headers: HashMap<String, String>,
    /// The body.
    pub body: String,
}

/// An answer.
#[derive(Clone, Debug)]
pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    delay: Duration,
    stays_open: bool,
}

impl Response {
    /// A page that can call `hit`.
    pub fn page(html: impl AsRef<str>) -> Self {
        Self::of("text/html; charset=utf-8", format!("{PRELUDE}{}", html.as_ref()))
    }

    /// Bytes of any type.
    pub fn of(media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let headers = vec![("Content-Type".to_owned(), media_type.to_owned())];
        Self { status: 200, headers, body: body.into(), delay: Duration::ZERO, stays_open: false }
    }

    /// A redirect.
    pub fn redirect(to: &str) -> Self {
        Self::of("text/plain", "").status(302).header("Location", to)
    }

    /// With another status.
    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// With one more header.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Sent only after this many milliseconds.
    pub fn after(self, milliseconds: u64) -> Self {
        Self { delay: Duration::from_millis(milliseconds), ..self }
    }

    /// Never ended.
    pub fn endless(self) -> Self {
        Self { stays_open: true, ..self }
    }
}

impl Site {
    /// Starts serving on a free port.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        let site = Self { shared: Arc::default(), port: listener.local_addr().expect("it is bound").port() };
        let shared = Arc::clone(&site.shared);
        std::thread::spawn(move || {
            for stream in
                listener.incoming().flatten().take_while(|_| !shared.closing.load(Ordering::Relaxed))
            {
                *shared.connections.lock().unwrap() += 1;
                let shared = Arc::clone(&shared);
                std::thread::spawn(move || shared.answer(stream));
            }
        });
        site
    }

    /// Its origin, such as `http://127.0.0.1:8080`.
    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// One of its addresses, on another site.
    pub fn cross_site(&self, url: &str) -> String {
        url.replace("127.0.0.1", "localhost")
    }

    /// Adds a page that can call `hit`, and gives its address.
    pub fn page(&self, html: impl AsRef<str>) -> String {
        self.respond(Response::page(html))
    }

    /// Adds a response, and gives its address.
    pub fn respond(&self, response: Response) -> String {
        let path = format!("/p{}", self.shared.routes.lock().unwrap().len() + 1);
        self.route(&path, move |_| response.clone())
    }

    /// Answers `path` with a function, and gives its address.
    pub fn route(
        &self,
        path: &str,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> String {
        self.shared.routes.lock().unwrap().insert(path.to_owned(), Arc::new(handler));
        self.origin() + path
    }

    /// Serves a folder under a prefix such as `/doc/`, and gives the prefix's address.
    pub fn folder(&self, prefix: &str, folder: impl Into<PathBuf>) -> String {
        self.shared.folders.lock().unwrap().push((prefix.to_owned(), folder.into()));
        self.origin() + prefix
    }

    /// All that was asked for so far.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    /// How many connections were made, with or without a request.
    pub fn connections(&self) -> usize {
        *self.shared.connections.lock().unwrap()
    }

    /// What the pages have passed to `hit` since the last time that this was asked.
    pub fn take_hits(&self) -> Vec<String> {
        self.shared
            .requests
            .lock()
            .unwrap()
            .extract_if(.., |request| request.path == "/hit")
            .map(|request| request.body)
            .collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.shared.closing.store(true, Ordering::Relaxed);
        TcpStream::connect(("127.0.0.1", self.port)).ok();
    }
}

impl std::fmt::Debug for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.origin())
    }
}

impl Shared {
    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = read_request(&mut BufReader::new(&stream))?;
        self.requests.lock().unwrap().push(request.clone());
        let handler = self.routes.lock().unwrap().get(&request.path).cloned();
        let response = handler.map_or_else(|| self.file(&request.path), |handler| handler(&request));
        self.pause(response.delay);
        let mut head = format!("HTTP/1.1 {} X\r\nConnection: close\r\n", response.status);
        response.headers.iter().for_each(|(name, value)| head += &format!("{name}: {value}\r\n"));
        if !response.stays_open {
            head += &format!("Content-Length: {}\r\n", response.body.len());
        }
        stream.write_all(&[head.as_bytes(), b"\r\n", &response.body].concat())?;
        self.pause(Duration::from_secs(if response.stays_open { 600 } else { 0 }));
        Ok(())
    }

    fn pause(&self, time: Duration) {
        let end = Instant::now() + time;
        while Instant::now() < end && !self.closing.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn file(&self, path: &str) -> Response {
        let folders = self.folders.lock().unwrap().clone();
        let found = folders
            .iter()
            .filter(|_| !path.contains(".."))
            .find_map(|(prefix, folder)| std::fs::read(folder.join(path.strip_prefix(prefix)?)).ok());
        let media_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js" | "mjs") => "text/javascript; charset=utf-8",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => "application/octet-stream",
        };
        let status = if matches!(path, "/hit" | "/favicon.ico") { 204 } else { 404 };
        found.map_or_else(
            || Response::of("text/plain", "").status(status),
            |bytes| Response::of(media_type, bytes),
        )
    }
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Request> {
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut words = head.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ');
    let (method, target) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let headers: HashMap<_, _> = head
        .iter()
        .filter_map(|line| line.split_once(": "))
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = Vec::new();
    reader
        .take(headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0))
        .read_to_end(&mut body)?;
    let query = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    Ok(Request {
        method: method.to_owned(),
        path: path.to_owned(),
        query,
        headers,
        body: String::from_utf8_lossy(&body).into_owned(),
    })
}
