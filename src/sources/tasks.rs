//! Background work that ends with its owner, and the waits between its attempts.

use std::time::Duration;

use tokio::task::JoinHandle;

pub struct Task(JoinHandle<()>);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + Send + 'static) -> Self {
        Self(tokio::spawn(work))
    }

    /// Returns once it can send nothing more.
    pub async fn stop(mut self) {
        self.0.abort();
        let _ = (&mut self.0).await;
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Doubles from half a second to fifteen, with jitter so that watches do not retry in step.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    pub fn reset(&mut self) {
        self.failures = 0;
    }

    pub async fn wait(&mut self) {
        let full = (Duration::from_millis(500) * 2u32.pow(self.failures.min(5))).min(Duration::from_secs(15));
        self.failures = self.failures.saturating_add(1);
        tokio::time::sleep(full.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
    }
}
