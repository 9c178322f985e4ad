//! An HTTPS server on loopback that answers as a test tells it to, and remembers who called.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustls::{ServerConnection, StreamOwned};
use url::form_urlencoded;

use super::api::Api;
use super::tls::LOOPBACK;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn flag(&self, name: &str) -> bool {
        self.query.get(name).is_some_and(|value| value == "true")
    }

    fn read(mut stream: impl BufRead) -> Option<Self> {
        let mut lines = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ');
        let (method, target) = (words.next()?, words.next()?);
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers: BTreeMap<_, String> = lines
            .filter_map(|line| {
                line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().into()))
            })
            .collect();
        let query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let length = headers.get("content-length").map_or(Ok(0), |length| length.parse()).ok()?;
        let body = io::read_to_string(stream.take(length)).ok()?;
        Some(Self { method: method.into(), path: path.into(), query, headers, body })
    }
}

/// The answer to one request. Its body has no declared length: it ends when the handler returns.
pub struct Reply<'a> {
    stream: StreamOwned<ServerConnection, TcpStream>,
    stopped: &'a AtomicBool,
}

impl Reply<'_> {
    pub fn head(&mut self, status: u16, headers: &[(&str, &str)]) -> io::Result<()> {
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        self.send(&format!("HTTP/1.1 {status} Mock\r\nConnection: close\r\n{headers}\r\n"))
    }

    pub fn send(&mut self, text: &str) -> io::Result<()> {
        self.stream.write_all(text.as_bytes())?;
        self.stream.flush()
    }

    pub fn json(&mut self, status: u16, body: &serde_json::Value) -> io::Result<()> {
        self.head(status, &[("Content-Type", "application/json")])?;
        self.send(&body.to_string())
    }

    /// Answers with what a real API server says, line by line so that watches work.
    pub fn relay(&mut self, request: &Request, api: &Api) -> io::Result<()> {
        let response = api.open(&request.path, &request.query).map_err(io::Error::other)?;
        self.head(response.status().as_u16(), &[("Content-Type", "application/json")])?;
        BufReader::new(response).lines().try_for_each(|line| self.send(&format!("{}\n", line?)))
    }

    /// Waits a moment. It fails once the mock is dropped, which ends a handler that loops.
    pub fn pause(&self) -> io::Result<()> {
        thread::sleep(Duration::from_millis(50));
        if self.stopped.load(SeqCst) { Err(io::ErrorKind::ConnectionAborted.into()) } else { Ok(()) }
    }
}

pub trait Handler: Fn(&Request, &mut Reply) -> io::Result<()> + Send + Sync + 'static {}
impl<F: Fn(&Request, &mut Reply) -> io::Result<()> + Send + Sync + 'static> Handler for F {}

struct State {
    handler: Box<dyn Handler>,
    connections: AtomicUsize,
    requests: Mutex<Vec<Request>>,
    stopped: AtomicBool,
}

pub struct Mock {
    pub address: SocketAddr,
    state: Arc<State>,
}

impl Mock {
    pub fn start(handler: impl Handler) -> Self {
        Self::start_on(Ipv4Addr::LOCALHOST, handler)
    }

    pub fn start_on(ip: Ipv4Addr, handler: impl Handler) -> Self {
        assert!(ip.is_loopback());
        let listener = TcpListener::bind((ip, 0)).unwrap();
        let state = Arc::new(State {
            handler: Box::new(handler),
            connections: AtomicUsize::new(0),
            requests: Mutex::default(),
            stopped: AtomicBool::new(false),
        });
        let mock = Self { address: listener.local_addr().unwrap(), state: Arc::clone(&state) };
        let tls = LOOPBACK.server_config();
        thread::spawn(move || {
            for socket in listener.incoming().flatten().take_while(|_| !state.stopped.load(SeqCst)) {
                state.connections.fetch_add(1, SeqCst);
                let stream = StreamOwned::new(ServerConnection::new(Arc::clone(&tls)).unwrap(), socket);
                let state = Arc::clone(&state);
                thread::spawn(move || state.answer(stream));
            }
        });
        mock
    }

    pub fn url(&self) -> String {
        format!("https://{}", self.address)
    }

    /// Counts also those that never got as far as TLS.
    pub fn connections(&self) -> usize {
        self.state.connections.load(SeqCst)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.requests.lock().unwrap().clone()
    }
}

impl State {
    fn answer(&self, mut stream: StreamOwned<ServerConnection, TcpStream>) -> io::Result<()> {
        let request = Request::read(BufReader::new(&mut stream)).ok_or(io::ErrorKind::InvalidData)?;
        self.requests.lock().unwrap().push(request.clone());
        let mut reply = Reply { stream, stopped: &self.stopped };
        (self.handler)(&request, &mut reply)?;
        reply.stream.conn.send_close_notify();
        reply.stream.flush()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.state.stopped.store(true, SeqCst);
        // Wakes the thread that is waiting to accept.
        let _ = TcpStream::connect(self.address);
    }
}
