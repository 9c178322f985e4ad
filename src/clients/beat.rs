//! Watches hand over their changes on a common beat, and the engine judges between beats. A change that is handled
//! alone finds the processor's caches cold, and costs more; see `CONTRIBUTING.md`.

use std::time::{Duration, SystemTime};

use tokio::task::yield_now;
use tokio::time::sleep;

pub const BEAT: Duration = Duration::from_millis(250);
/// A stream that is silent for this long has no backlog.
const CAUGHT_UP: Duration = Duration::from_millis(3);

/// The time until `offset` past a beat.
pub fn until_beat(offset: Duration) -> Duration {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(offset);
    BEAT - Duration::from_nanos_u128(now.as_nanos() % BEAT.as_nanos())
}

/// Gives what is waiting at once, and holds what comes later until the next beat.
pub async fn on_the_beat<T>(next: impl Future<Output = T>) -> T {
    let mut next = std::pin::pin!(next);
    let silence = async {
        sleep(CAUGHT_UP).await;
        // On a busy thread that time can pass before the connection's task has had its turns.
        for _ in 0..4 {
            yield_now().await;
        }
    };
    tokio::select! {
        biased;
        waiting = &mut next => return waiting,
        () = silence => {}
    }
    let later = next.await;
    sleep(until_beat(Duration::ZERO)).await;
    later
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_backlog_does_not_wait_even_on_a_thread_that_is_busy() {
        assert_eq!(on_the_beat(async { 1 }).now_or_never(), Some(1));

        let (mut arrived, mut turns_since) = (false, 0);
        let slow = async {
            yield_now().await;
            std::thread::sleep(2 * CAUGHT_UP);
            yield_now().await;
            yield_now().await;
        };
        let seen = std::cell::Cell::new(false);
        let mut held = std::pin::pin!(on_the_beat(slow.map(|()| seen.set(true))));
        while !arrived {
            arrived = futures::poll!(&mut held).is_ready();
            turns_since += usize::from(seen.get() && !arrived);
            yield_now().await;
        }
        assert_eq!(turns_since, 0);
    }
}
