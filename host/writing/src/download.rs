//! The one HTTP client, for the dictionary and for encoders.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use thetabox_files::Progress;
use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

const BYTES_PER_UPDATE: u64 = 1 << 20;
const LONGEST_CONNECTION: Duration = Duration::from_secs(30);
/// A mirror may fetch a whole file itself before it sends any.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

/// A client that uses the system's proxy variables and certificates, as a school's network may require.
pub(crate) fn agent() -> Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds far faster than aws-lc")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(ring);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(LONGEST_CONNECTION))
        .timeout_per_read(Some(LONGEST_SILENCE))
        // The hub redirects small files within itself, and large ones to other hosts, which must not see a token.
        .redirect_auth_headers(RedirectAuthHeaders::SameHost);
    config.build().into()
}

/// Copies a reply's `body` to `out`, as the `stage` of some work. If that is cancelled, it fails.
pub(crate) fn copy(body: Body, out: &mut impl Write, stage: &str, progress: Progress<'_>) -> io::Result<()> {
    let (task, mut body) = (progress.task(stage, body.content_length()), body.into_reader());
    while let bytes @ 1.. = io::copy(&mut body.by_ref().take(BYTES_PER_UPDATE), out)? {
        task.advance(bytes).map_err(io::Error::other)?;
    }
    Ok(())
}
