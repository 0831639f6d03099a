//! The one HTTP client, for the dictionary and for encoders.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};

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
