//! The threads that simulate. Each question has a pool to itself, so a quick one never queues behind a long one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};
use whatif_api::Progress;

use crate::problem::Problem;

/// A burst of quick questions waits its turn rather than being refused.
const PATIENCE: Duration = Duration::from_millis(500);
/// As much as the command line has on its main thread.
const STACK_BYTES: usize = 8 << 20;

pub struct Workers {
    most: usize,
    places: Arc<Semaphore>,
    idle: Arc<Mutex<Vec<Arc<ThreadPool>>>>,
    refused: AtomicU64,
}

/// Work that is under way. Dropping it, as happens when its client leaves, cancels it.
pub struct Job<T> {
    pub progress: Arc<Progress>,
    outcome: oneshot::Receiver<Result<T, Problem>>,
}

impl Workers {
    pub fn new(most: usize) -> Self {
        Self { most, places: Arc::new(Semaphore::new(most)), idle: Arc::default(), refused: AtomicU64::new(0) }
    }

    pub fn running(&self) -> usize {
        self.most - self.places.available_permits()
    }

    pub fn refused(&self) -> u64 {
        self.refused.load(Ordering::Relaxed)
    }

    pub async fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<Progress>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<Job<T>, Problem> {
        let Ok(Ok(place)) = tokio::time::timeout(PATIENCE, self.places.clone().acquire_owned()).await else {
            self.refused.fetch_add(1, Ordering::Relaxed);
            let detail = format!("as many simulations are running as --max-simulations allows ({})", self.most);
            return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, detail));
        };
        let spare = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let pool = spare.map_or_else(|| pool(0).map(Arc::new), Ok)?;
        let (progress, (tell, outcome)) = (Arc::<Progress>::default(), oneshot::channel());
        let (job, idle) = (Job { progress: progress.clone(), outcome }, self.idle.clone());
        pool.clone().spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&progress)));
            idle.lock().unwrap_or_else(PoisonError::into_inner).push(pool);
            drop(place);
            drop(tell.send(outcome.unwrap_or_else(|_| Err(Problem::internal()))));
        });
        Ok(job)
    }
}

/// 0 threads is one for each core.
pub fn pool(threads: usize) -> Result<ThreadPool, Problem> {
    let built = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    built.map_err(|error| Problem::new(StatusCode::SERVICE_UNAVAILABLE, format!("cannot start a thread: {error}")))
}

impl<T> Job<T> {
    /// If this future is dropped, the job goes on.
    pub async fn outcome(&mut self) -> Result<T, Problem> {
        (&mut self.outcome).await.unwrap_or_else(|_| Err(Problem::internal()))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
