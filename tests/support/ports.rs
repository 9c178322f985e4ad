//! Loopback ports for programs that cannot be told to pick their own.

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpSocket;

use super::locks::try_lock;

/// The OpenStack lab needs the most.
const BLOCK: u16 = 9;

/// Nine free ports in a row, which no other test is given while this lives.
pub struct Ports {
    pub first: u16,
    _lock: File,
}

impl Ports {
    pub fn reserve() -> Self {
        // Below the ephemeral range, so that no outgoing connection takes one while its server restarts.
        (0..1000)
            .map(|_| 20_000 + BLOCK * fastrand::u16(..1000))
            .find_map(|first| {
                let lock = try_lock(&format!("ports-{first}"))?;
                (first..first + BLOCK).all(is_free).then_some(Self { first, _lock: lock })
            })
            .expect("no free ports")
    }
}

fn is_free(port: u16) -> bool {
    // A listener could leak into a child that another thread is forking, and block the port's real user.
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, port).into()).is_ok()
}

/// A port that refuses connections: it is bound, so nobody else can have it, but not listened on.
pub struct ClosedPort(TcpSocket);

impl ClosedPort {
    pub fn bind() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        Self(socket)
    }

    pub fn address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }
}
