//! Writes to one thing take turns within this process, since Backlog has no lock.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

/// Held from reading a text until it has been written.
pub type Turn = OwnedMutexGuard<()>;

/// A queue for each thing that is being written, by its URL. A clone has the same queues.
#[derive(Clone, Default)]
pub struct Turns(Arc<Mutex<HashMap<String, Weak<Mutex<()>>>>>);

impl Turns {
    pub async fn wait_for(&self, url: String) -> Turn {
        let queue = {
            let mut queues = self.0.lock().await;
            queues.retain(|_, queue| queue.strong_count() > 0);
            let queue = queues.get(&url).and_then(Weak::upgrade).unwrap_or_default();
            queues.insert(url, Arc::downgrade(&queue));
            queue
        };
        queue.lock_owned().await
    }
}
