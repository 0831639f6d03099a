//! How much one address on the local network may ask of the hub.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use foldhash::HashMap;

use crate::work::locked;

/// A tablet makes one to three requests a second, so a room behind one router fits too.
const REQUESTS_A_SECOND: f64 = 150.0;
const BURST: f64 = 600.0;
/// The most connections from one address, and from all.
const MOST_CONNECTIONS: (usize, usize) = (150, 2000);
const MOST_ADDRESSES: usize = 10_000;

#[derive(Default)]
pub struct Limits(Mutex<Usage>);

#[derive(Default)]
struct Usage {
    by_address: HashMap<IpAddr, Share>,
    connections: usize,
}

struct Share {
    connections: usize,
    /// The requests that it could still make at the time beside them.
    allowance: (f64, Instant),
}

/// Counts as a connection until it is dropped.
pub struct Connection {
    limits: Arc<Limits>,
    pub source: IpAddr,
}

impl Limits {
    pub fn connect(self: &Arc<Self>, source: IpAddr) -> Option<Connection> {
        let Usage { by_address, connections } = &mut *locked(&self.0);
        if by_address.len() > MOST_ADDRESSES {
            by_address.retain(|_, share| share.connections > 0);
        }
        let share =
            by_address.entry(source).or_insert(Share { connections: 0, allowance: (BURST, Instant::now()) });
        (share.connections < MOST_CONNECTIONS.0 && *connections < MOST_CONNECTIONS.1).then(|| {
            (share.connections, *connections) = (share.connections + 1, *connections + 1);
            Connection { limits: self.clone(), source }
        })
    }
}

impl Connection {
    /// Whether its address may make a request that costs as much as this many.
    pub fn may_ask(&self, cost: f64) -> bool {
        locked(&self.limits.0).by_address.get_mut(&self.source).is_some_and(|share| {
            let (left, since) = share.allowance;
            let left = (left + REQUESTS_A_SECOND * since.elapsed().as_secs_f64()).min(BURST);
            share.allowance = (if left >= cost { left - cost } else { left }, Instant::now());
            left >= cost
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let mut usage = locked(&self.limits.0);
        usage.connections -= 1;
        usage.by_address.entry(self.source).and_modify(|share| share.connections -= 1);
    }
}
