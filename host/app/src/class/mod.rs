//! A class that is open: its hub listens on the local network for as long as this lasts.

mod limits;
mod listener;

use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::ops::Range;
use std::sync::Arc;

use thetabox_office::hub::Hub;
use thetabox_office::{Error, Result};
use tokio::runtime::{Builder, Runtime};

/// A browser keeps a tablet's answers by the hub's address, so the port is the same each time if it can be.
const USUAL_PORTS: Range<u16> = 8642..8662;
/// Each waits for the disk, which can serve many at once.
const THREADS: usize = 32;

/// A hub on the local network.
pub struct Class {
    /// The hub itself, for the teacher's actions.
    pub hub: Arc<Hub>,
    /// The port that it listens on.
    pub port: u16,
    runtime: Option<Runtime>,
}

impl Class {
    /// Listens on every IPv4 address of this computer, on `port` or else on a usual one.
    pub fn open(hub: Hub, port: Option<u16>) -> Result<Self> {
        let (hub, first) = (Arc::new(hub), port.unwrap_or(USUAL_PORTS.start));
        let bind = |port| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port));
        let listen = || {
            let mut others = USUAL_PORTS.filter(|_| port.is_none());
            let listener = bind(first).or_else(|cause| others.find_map(|it| bind(it).ok()).ok_or(cause))?;
            listener.set_nonblocking(true)?;
            let port = listener.local_addr()?.port();
            let runtime = Builder::new_multi_thread()
                .worker_threads(1)
                .max_blocking_threads(THREADS)
                .enable_all()
                .build()?;
            let listener = {
                let _within = runtime.enter();
                tokio::net::TcpListener::from_std(listener)?
            };
            runtime.spawn(listener::listen(listener, hub.clone()));
            Ok((port, Some(runtime)))
        };
        let (port, runtime) = listen().map_err(|cause| Error::io(format!("port {first}").as_ref(), cause))?;
        Ok(Self { hub, port, runtime })
    }

    /// The addresses at which tablets can reach it now, the likeliest first.
    pub fn addresses(&self) -> Vec<String> {
        let own = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter_map(|it| match it.ip() {
            IpAddr::V4(address) if it.is_oper_up() && !address.is_loopback() => Some(address),
            _ => None,
        });
        let mut own = Vec::from_iter(own);
        // Routers and hotspots mostly give 192.168, and virtual machines 172.
        own.sort_by_key(|it| {
            (!it.is_private(), [192, 10, 172].iter().position(|&first| first == it.octets()[0]), *it)
        });
        own.iter().map(|address| format!("http://{address}:{}", self.port)).collect()
    }
}

impl Drop for Class {
    /// Waits for the requests that are being stored. A runtime cannot do that on a thread that runs another.
    fn drop(&mut self) {
        let runtime = self.runtime.take();
        std::thread::spawn(|| drop(runtime)).join().ok();
    }
}
