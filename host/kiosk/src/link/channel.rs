//! One request and its answer, as one handshake of Noise IK in base 64. No session has to outlast a restart.

use data_encoding::{BASE32, BASE64};
use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::{Cipher, Dh, Hash, Random};
use snow::{Builder, HandshakeState};

use super::messages::{Answer, Report};

const PATTERN: &str = "Noise_IK_25519_ChaChaPoly_BLAKE2s";
/// Changes with the messages, so that a page and a hub of different releases refuse each other.
const PROLOGUE: &[u8] = b"thetabox hub 1";
const LONGEST_MESSAGE: usize = 65535;
const TAG_LEN: usize = 16;
/// The hub's half of the handshake: a key, and the tag of an empty payload.
const GREETING_LEN: usize = 32 + TAG_LEN;
/// The most bytes in the body of a request.
pub const LONGEST_REQUEST: usize = LONGEST_MESSAGE.div_ceil(3) * 4;

/// A private key of X25519, which is 32 random bytes.
pub type Secret = [u8; 32];
/// The public key by which a tablet or a hub is known.
pub type PublicKey = [u8; 32];

/// The module imports nothing, so the one key that a handshake draws comes from the caller.
struct Drawn(Secret);

impl Random for Drawn {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        *<&mut Secret>::try_from(bytes).map_err(|_| snow::Error::Rng)? = self.0;
        Ok(())
    }
}

impl CryptoResolver for Drawn {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        Some(Box::new(Self(self.0)))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

fn builder(own: &Secret, fresh: Secret) -> Option<Builder<'_>> {
    let builder = Builder::with_resolver(PATTERN.parse().ok()?, Box::new(Drawn(fresh)));
    builder.prologue(PROLOGUE).ok()?.local_private_key(own).ok()
}

/// The public key of a private one.
pub fn public_key(secret: &Secret) -> PublicKey {
    let mut curve = DefaultResolver.resolve_dh(&DHChoice::Curve25519).expect("its feature is on");
    curve.set(secret);
    curve.pubkey().try_into().expect("its keys have 32 bytes")
}

/// Four characters that a tablet shows, by which a teacher finds it in the room.
pub fn code_of(key: &PublicKey) -> String {
    BASE32.encode(&key[..5])[..4].into()
}

/// A tablet's request that awaits its answer.
pub struct Call(HandshakeState);

impl Call {
    /// Also returns the request's body. `fresh` is random, and never used again.
    pub fn start(own: &Secret, hub: &PublicKey, fresh: Secret, report: &Report) -> Option<(Self, String)> {
        let mut state = builder(own, fresh)?.remote_public_key(hub).ok()?.build_initiator().ok()?;
        let mut message = vec![0; LONGEST_MESSAGE];
        let length = state.write_message(&postcard::to_allocvec(report).ok()?, &mut message).ok()?;
        Some((Self(state), BASE64.encode(&message[..length])))
    }

    /// The answer, if the hub wrote it for this very request.
    pub fn finish(mut self, body: &[u8]) -> Option<Answer> {
        let bytes = BASE64.decode(body).ok()?;
        let (greeting, messages) = bytes.split_at_checked(GREETING_LEN)?;
        self.0.read_message(greeting, &mut []).ok()?;
        let (mut transport, mut plain, mut length) =
            (self.0.into_transport_mode().ok()?, vec![0; bytes.len()], 0);
        for message in messages.chunks(LONGEST_MESSAGE) {
            length += transport.read_message(message, &mut plain[length..]).ok()?;
        }
        postcard::from_bytes(&plain[..length]).ok()
    }
}

/// A request as the hub sees it. Anyone who overheard it can send it again, and cannot read the answer.
pub struct Caller {
    /// The tablet that wrote it.
    pub key: PublicKey,
    /// What it says.
    pub report: Report,
    state: HandshakeState,
}

impl Caller {
    /// Opens a request's body, if it is for the hub with this `secret`. `fresh` is random, and never used again.
    pub fn receive(secret: &Secret, fresh: Secret, body: &[u8]) -> Option<Self> {
        let (mut state, message) =
            (builder(secret, fresh)?.build_responder().ok()?, BASE64.decode(body).ok()?);
        let mut plain = vec![0; message.len()];
        let length = state.read_message(&message, &mut plain).ok()?;
        let key = state.get_remote_static()?.try_into().ok()?;
        Some(Self { key, report: postcard::from_bytes(&plain[..length]).ok()?, state })
    }

    /// The body of the answer.
    pub fn answer(mut self, answer: &Answer) -> Option<String> {
        let plain = postcard::to_allocvec(answer).ok()?;
        let pieces = plain.chunks(LONGEST_MESSAGE - TAG_LEN);
        let mut bytes = vec![0; GREETING_LEN + plain.len() + TAG_LEN * pieces.len()];
        let mut length = self.state.write_message(&[], &mut bytes).ok()?;
        let mut transport = self.state.into_transport_mode().ok()?;
        for piece in pieces {
            length += transport.write_message(piece, &mut bytes[length..]).ok()?;
        }
        Some(BASE64.encode(&bytes))
    }
}
