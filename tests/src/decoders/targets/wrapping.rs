//! Checksums and encryption for any bytes, written from the formats' description.

use aes_siv::KeyInit;
use aes_siv::siv::Aes128Siv;
use thetabox::model::OwnedTable;
use thetabox_core::format::{self, BankFile, Entries, Seal, Secret};
use thetabox_core::{FileKind, Key, Stretch, Table};

const KEY: [u8; 32] = [7; 32];
pub const TAG_LEN: usize = 16;

pub fn key() -> Key {
    Key::from_bytes(KEY)
}

pub fn framed(magic: &[u8; 4], body: &[u8]) -> Vec<u8> {
    static CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);
    let version = FileKind::of(magic).unwrap().version() as u8;
    let mut file = [magic, &[version, 0][..], &(body.len() as u32).to_le_bytes(), body].concat();
    file.extend(CRC.checksum(&file).to_le_bytes());
    file
}

pub fn body(file: &[u8]) -> &[u8] {
    &file[10..file.len() - 8]
}

/// A tag and a ciphertext, under [`key`].
pub fn encrypted(context: [&[u8]; 2], plain: &[u8]) -> Vec<u8> {
    let mut data = plain.to_vec();
    let tag = Aes128Siv::new((&KEY).into()).encrypt_inout_detached(context, (&mut data[..]).into()).unwrap();
    [&tag[..], &data].concat()
}

pub fn decrypted(context: [&[u8]; 2], sealed: &[u8]) -> Vec<u8> {
    let (tag, data) = sealed.split_first_chunk::<TAG_LEN>().unwrap();
    let mut data = data.to_vec();
    Aes128Siv::new((&KEY).into())
        .decrypt_inout_detached(context, (&mut data[..]).into(), tag.into())
        .unwrap();
    data
}

/// A bank sealed under [`key`]. Unlike the product's sealing, this does not ask whether the bank is sound.
pub fn sealed_bank(plain: &[u8]) -> Option<Vec<u8>> {
    let (file, _): (BankFile<'_>, _) = format::open(FileKind::Bank, plain).ok()?;
    let (all, key): (Vec<u8>, _) = (file.secrets.bytes.iter().collect(), key());
    let (mut ends, mut bytes, mut start) = (OwnedTable::default(), Vec::new(), 0);
    for (index, end) in file.secrets.ends.iter().enumerate() {
        let entry = all.get(start..end as usize)?;
        let (name, body) = entry.split_at_checked(1 + usize::from(*entry.first()?))?;
        let (secret, mut copy) = (Secret { name: str::from_utf8(&name[1..]).ok()?, body }, body.to_vec());
        let tag = secret.encrypt(index, &key, &mut copy);
        bytes.extend([name, &tag[..], &copy].concat());
        ends.push(bytes.len() as u32);
        start = end as usize;
    }
    let tag = Seal::tag_of(file.layout, &key);
    let seal = Seal { tag, seed: [0; 16], salt: [0; 16], stretch: Stretch::LEAST, key: key.wrap(&key) };
    let seal = OwnedTable::from_iter([seal]);
    let secrets = Entries { ends: ends.view(), bytes: Table::new(&bytes) };
    let file = BankFile { seal: seal.view(), layout: file.layout, secrets };
    Some(format::write(FileKind::Bank, &file, &mut vec![0; format::written_len(&file)]).ok()?.to_vec())
}
