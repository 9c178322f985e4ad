//! Waiting for something to become true, and checking that it stays true.

use std::fmt::Debug;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Long enough for a loaded machine and a client's longest backoff. Only a failing test waits it out.
pub const DEADLINE: Duration = Duration::from_secs(300);
const PAUSE: Duration = Duration::from_millis(100);

/// Repeats `attempt` until it succeeds. Its last error is shown if it never does.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(seen) if start.elapsed() > DEADLINE => {
                panic!("gave up waiting for {what}; last seen:\n{seen}")
            }
            Err(_) => sleep(PAUSE),
        }
    }
}

/// Repeats `look` until what it gives is `wanted`, and returns that.
#[track_caller]
pub fn until<T: Debug>(what: &str, mut look: impl FnMut() -> T, wanted: impl Fn(&T) -> bool) -> T {
    eventually(what, || {
        let seen = look();
        if wanted(&seen) { Ok(seen) } else { Err(format!("{seen:#?}")) }
    })
}

/// Repeats assertions for a while, to show that something does not happen.
pub fn throughout(seconds: u64, mut check: impl FnMut()) {
    let start = Instant::now();
    while start.elapsed().as_secs() < seconds {
        check();
        sleep(PAUSE);
    }
}
