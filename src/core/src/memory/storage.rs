//! How arrays and expressions share a buffer.
//!
//! Arrays that must see each other's writes share a [`Storage`]. Expressions must not see them, so they claim the
//! buffer inside it, and a write moves the storage to fresh memory first.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::sync::Counted;
use crate::{Buffer, Latch, Result};

/// A reference that counts on the buffer's values staying as they are.
pub struct Claim(Arc<Buffer>);

impl Claim {
    pub fn new(buffer: Arc<Buffer>) -> Self {
        buffer.claims.fetch_add(1, Relaxed);
        Self(buffer)
    }

    /// The claims on this buffer, this one included.
    pub fn count(&self) -> usize {
        self.0.claims.load(Acquire)
    }
}

impl Clone for Claim {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.claims.fetch_sub(1, Release);
    }
}

impl Deref for Claim {
    type Target = Arc<Buffer>;

    fn deref(&self) -> &Arc<Buffer> {
        &self.0
    }
}

/// The cell that an array shares with its retained copies and its views.
#[derive(Clone)]
pub struct Storage(Counted<Cell>);

struct Cell {
    claim: Latch<Claim>,
    /// Of the first buffer. No later one is smaller.
    bytes: usize,
}

impl Storage {
    pub fn new(claim: Claim) -> Self {
        Self(Counted::new(Cell { bytes: claim.bytes(), claim: Latch::new(claim) }))
    }

    pub fn buffer(&self) -> Arc<Buffer> {
        Arc::clone(&self.0.claim.lock())
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub fn is_exposed(&self) -> bool {
        self.0.claim.lock().is_exposed()
    }

    pub fn holds(&self, buffer: &Arc<Buffer>) -> bool {
        Arc::ptr_eq(&self.0.claim.lock(), buffer)
    }

    pub fn claim(&self) -> Claim {
        self.0.claim.lock().clone()
    }

    /// The arrays that share this cell.
    pub fn arrays(&self) -> usize {
        Counted::strong_count(&self.0)
    }

    /// The arrays and expressions that hold the buffer.
    pub fn holders(&self) -> usize {
        self.arrays() + self.0.claim.lock().count() - 1
    }

    /// The buffer, once no expression would see a write to it.
    pub fn writable(&self) -> Result<Arc<Buffer>> {
        let (buffer, claims) = {
            let claim = self.0.claim.lock();
            (Arc::clone(&claim), claim.count())
        };
        if claims == 1 || buffer.is_exposed() {
            return Ok(buffer);
        }
        let fresh = Arc::new(Buffer::new(buffer.device(), buffer.bytes())?);
        buffer.device().copy(&fresh, 0, &buffer, 0, buffer.bytes())?;
        let mut claim = self.0.claim.lock();
        // Another writer may have moved the storage meanwhile; both must then write to its copy.
        if Arc::ptr_eq(&claim, &buffer) {
            *claim = Claim::new(fresh.clone());
        }
        Ok(Arc::clone(&claim))
    }
}
