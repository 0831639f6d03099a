//! Compiles IPADIC's sources.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use thetabox_files::Progress;
use thetabox_files::disk::read_file;
use thetabox_files::disk::write_with;
use vibrato::SystemDictionaryBuilder;

use super::{Dictionary, as_jis};
use crate::download;
use crate::{Error, Result};

const ARCHIVE_SHA256: &str = "b62f527d881c504576baed9c6ef6561554658b175ce6ae0096a60307e49e3523";
/// An entry for the era 令和, which began after IPADIC's last release. It connects as 平成 does.
const REIWA: &str = "令和,1288,1288,5904,名詞,固有名詞,一般,*,*,*,令和,レイワ,レイワ\n";

/// Source files by name.
type Sources = BTreeMap<String, Vec<u8>>;

impl Dictionary {
    /// Debian's copy of IPADIC 2.7.0-20070801, 12 MB.
    pub const ARCHIVE_URL: &str =
        "https://deb.debian.org/debian/pool/main/m/mecab-ipadic/mecab-ipadic_2.7.0-20070801+main.orig.tar.gz";

    /// Compiles the dictionary to `path`. `sources` is IPADIC's archive or its unpacked folder; without it, the
    /// archive is downloaded from [`ARCHIVE_URL`](Self::ARCHIVE_URL).
    pub fn install(path: &Path, sources: Option<&Path>, progress: Progress<'_>) -> Result<()> {
        let name = sources.unwrap_or(Path::new(Self::ARCHIVE_URL));
        let files = match sources {
            Some(folder) if folder.is_dir() => read_folder(folder),
            Some(archive) => unpack(&read_file(archive)?),
            None => unpack(&download(progress)?),
        };
        let dictionary = files.and_then(|files| compile(&files));
        let dictionary =
            dictionary.map_err(|cause| Error::file(name, format!("this is not IPADIC: {cause}")))?;
        progress.check()?;
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| Error::io(path, cause))?;
        Ok(write_with(path, |file| {
            let mut out = BufWriter::new(file);
            dictionary.write(&mut out).map_err(io::Error::other)?;
            out.flush()
        })?)
    }
}

fn download(progress: Progress<'_>) -> Result<Vec<u8>> {
    let mut archive = Vec::new();
    let reply = download::agent().get(Dictionary::ARCHIVE_URL).call().map_err(ureq::Error::into_io);
    let copied =
        reply.and_then(|reply| download::copy(reply.into_body(), &mut archive, "Downloading", progress));
    progress.check()?;
    copied.map_err(Error::DictionaryDownload)?;
    if HEXLOWER.encode(&Sha256::digest(&archive)) != ARCHIVE_SHA256 {
        return Err(Error::DictionaryDownload(io::Error::other("its checksum is wrong")));
    }
    Ok(archive)
}

fn read_folder(folder: &Path) -> io::Result<Sources> {
    let mut files = Sources::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_file() {
            files.insert(entry.file_name().to_string_lossy().into(), fs::read(entry.path())?);
        }
    }
    Ok(files)
}

fn unpack(archive: &[u8]) -> io::Result<Sources> {
    let (unpacked, _) = niffler::get_reader(Box::new(archive)).map_err(io::Error::other)?;
    let mut files = Sources::new();
    for entry in tar::Archive::new(unpacked).entries()? {
        let mut entry = entry?;
        let name = entry.path()?.file_name().unwrap_or_default().to_string_lossy().into();
        entry.read_to_end(files.entry(name).or_default())?;
    }
    Ok(files)
}

fn compile(files: &Sources) -> io::Result<vibrato::Dictionary> {
    let text = |name: &str| -> io::Result<String> {
        let bytes = files.get(name).ok_or_else(|| io::Error::other(format!("it has no {name}")))?;
        Ok(encoding_rs::EUC_JP.decode(bytes).0.chars().map(as_jis).collect())
    };
    let words = files.keys().filter(|name| name.ends_with(".csv")).map(|name| text(name));
    let words = words.collect::<io::Result<String>>()? + REIWA;
    let (matrix, characters, unknown) = (text("matrix.def")?, text("char.def")?, text("unk.def")?);
    SystemDictionaryBuilder::from_readers(
        words.as_bytes(),
        matrix.as_bytes(),
        characters.as_bytes(),
        unknown.as_bytes(),
    )
    .map_err(io::Error::other)
}
