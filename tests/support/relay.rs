//! A TCP relay on loopback, to break the way to a real server.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Default)]
struct State {
    silent: AtomicBool,
    stopped: AtomicBool,
    sockets: Mutex<Vec<TcpStream>>,
}

pub struct Relay {
    pub address: SocketAddr,
    state: Arc<State>,
}

impl Relay {
    pub fn to(server: SocketAddr) -> Self {
        assert!(server.ip().is_loopback());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = Arc::clone(&relay.state);
        thread::spawn(move || {
            for near in listener.incoming().flatten().take_while(|_| !state.stopped.load(SeqCst)) {
                let Ok(far) = TcpStream::connect(server) else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let (from, to, state) =
                        (from.try_clone().unwrap(), to.try_clone().unwrap(), Arc::clone(&state));
                    thread::spawn(move || pump(from, to, &state));
                }
                state.sockets.lock().unwrap().extend([near, far]);
            }
        });
        relay
    }

    /// While it is silent, bytes vanish and nothing is closed.
    pub fn set_silent(&self, silent: bool) {
        self.state.silent.store(silent, SeqCst);
    }

    /// Closes the connections that are open now.
    pub fn cut(&self) {
        for socket in self.state.sockets.lock().unwrap().drain(..) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

/// A connection that has lost bytes stays dead.
fn pump(mut from: TcpStream, mut to: TcpStream, state: &State) {
    let (mut buffer, mut dead) = ([0; 16384], false);
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        dead |= state.silent.load(SeqCst);
        if !dead && to.write_all(&buffer[..count]).is_err() {
            break;
        }
    }
    if !dead {
        let _ = to.shutdown(Shutdown::Both);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.state.stopped.store(true, SeqCst);
        self.cut();
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}
