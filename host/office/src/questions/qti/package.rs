//! Finds the items of a package, in the order of its tests.

use foldhash::{HashMap, HashSet};
use thetabox_files::Progress;
use thetabox_files::tables::{Sought, Source};
use thetabox_files::text::quoted;

use super::{item, version1};
use crate::content::{Content, Dollars, Element, Package, Reader};
use crate::limits;
use crate::questions::listing::Listing;
use crate::questions::{SheetItem, moodle, names};

const DEEPEST_CHAIN: usize = 10;

/// Reads the one file that is `given` with its root, or else the whole package.
pub(in crate::questions) fn read(
    package: &Package,
    given: Option<(&str, Element)>,
    listing: &mut Listing,
    progress: Progress<'_>,
) -> Result<(), String> {
    let mut walk =
        Walk { package, listing, progress, seen: HashSet::default(), tags: HashMap::default(), depth: 0 };
    if let Some((path, root)) = given {
        let is_known = walk.file(path, &root, &Section::default())?;
        return is_known.then_some(()).ok_or(format!(
            "this XML is {}, and neither Moodle XML nor QTI",
            quoted(&format!("<{}>", root.name))
        ));
    }
    let mut paths = package.paths()?;
    paths.retain(|path| path.to_lowercase().ends_with(".xml"));
    if paths.iter().any(|path| path.ends_with("imsmanifest.xml")) {
        paths.retain(|path| path.ends_with("imsmanifest.xml"));
    }
    let mut files = Vec::new();
    for path in paths {
        match walk.parse(&path) {
            Ok(root) => files.push((root, path)),
            Err(cause) => walk.listing.refuse(&path, &path, cause),
        }
    }
    // A test gives its items their order and their passages.
    files.sort_by_key(|(root, _)| root.name != "assessmenttest");
    files.iter().try_for_each(|(root, path)| walk.file(path, root, &Section::default()).map(drop))
}

struct Walk<'w> {
    package: &'w Package,
    listing: &'w mut Listing,
    progress: Progress<'w>,
    seen: HashSet<String>,
    /// The keywords that a manifest gives each file.
    tags: HashMap<String, Vec<String>>,
    /// The files that led to the one being read.
    depth: usize,
}

/// What a test's section gives its items.
#[derive(Default, Clone)]
struct Section {
    passage: Content,
    topic: Option<String>,
}

impl Walk<'_> {
    fn parse(&self, path: &str) -> Result<Element, String> {
        Element::from_xml(&decoded(&self.package.read(path)?, self.progress)?)
    }

    /// Returns whether the file is of a known kind.
    fn file(&mut self, path: &str, root: &Element, section: &Section) -> Result<bool, String> {
        self.progress.check().map_err(|cancelled| cancelled.to_string())?;
        if self.listing.is_full() || !self.seen.insert(path.into()) {
            return Ok(true);
        }
        let (package, remarks) = (self.package, self.listing.remarks.clone());
        let files = |file: &str| beside(package, path, file);
        let reader = Reader { dollars: Dollars::IfPlainlyTex, files: &files, remarks: &remarks };
        match &*root.name {
            "manifest" => self.manifest(path, root)?,
            "assessmenttest" | "assessmentsection" => self.section(path, root, section, &reader)?,
            "assessmentitem" => self.item(path, root, section, &reader),
            "questestinterop" => version1::read(root, path, &reader, self.listing),
            "quiz" if root.child("question").is_some() => moodle::read(root, &reader, self.listing),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn follow(&mut self, from: &str, address: &str, section: &Section) -> Result<(), String> {
        let path = Package::resolve(from, &Package::file_in(address));
        match path.and_then(|path| {
            Ok((!self.seen.contains(&path)).then(|| self.parse(&path)).transpose()?.map(|root| (root, path)))
        }) {
            Ok(Some(_)) if self.depth >= DEEPEST_CHAIN => {
                return Err(limits::passed(DEEPEST_CHAIN, "files that each lead to the next"));
            }
            Ok(Some((root, path))) => {
                self.depth += 1;
                self.file(&path, &root, section)?;
                self.depth -= 1;
            }
            Ok(None) => {}
            Err(cause) => self.listing.refuse(from, address, cause),
        }
        Ok(())
    }

    fn manifest(&mut self, path: &str, manifest: &Element) -> Result<(), String> {
        fn address(resource: &Element) -> &str {
            let of_file = resource.child("file").map_or("", |file| file.attribute("href"));
            Some(resource.attribute("href")).filter(|own| !own.is_empty()).unwrap_or(of_file)
        }
        let is_questions = |resource: &&Element| {
            let kind = resource.attribute("type");
            (kind.contains("qti") && !kind.contains("stimulus") && !kind.contains("rptemplate"))
                || address(resource).ends_with(".qti")
        };
        let mut resources: Vec<&Element> = manifest.find("resource").filter(is_questions).collect();
        resources.sort_by_key(|resource| !resource.attribute("type").contains("_test_"));
        for resource in &resources {
            let keywords = resource.find("keyword").map(|keyword| keyword.text().trim().to_owned());
            self.tags.extend(
                Package::resolve(path, &Package::file_in(address(resource)))
                    .ok()
                    .map(|file| (file, keywords.collect())),
            );
        }
        resources.iter().try_for_each(|resource| self.follow(path, address(resource), &Section::default()))
    }

    fn section(
        &mut self,
        path: &str,
        element: &Element,
        outer: &Section,
        reader: &Reader<'_>,
    ) -> Result<(), String> {
        let mut section = outer.clone();
        for rubric in
            element.all("rubricblock").filter(|rubric| rubric.attribute("view").contains("candidate"))
        {
            let text = reader.read_element(rubric.child("contentbody").unwrap_or(rubric));
            section.passage = section.passage.followed_by(text.nodes().iter().cloned());
        }
        if element.child("selection").is_some() {
            let title = Some(element.attribute("title"))
                .filter(|it| !it.is_empty())
                .unwrap_or(element.attribute("identifier"));
            self.listing.note(format!(
                "the section {} draws some of its questions; all are read, as one topic",
                quoted(title)
            ));
            section.topic = Some(title.into());
        }
        element.elements().try_for_each(|child| match &*child.name {
            "testpart" | "assessmentsection" => self.section(path, child, &section, reader),
            "assessmentitemref" | "assessmentsectionref" => {
                self.follow(path, child.attribute("href"), &section)
            }
            _ => Ok(()),
        })
    }

    fn item(&mut self, path: &str, root: &Element, section: &Section, reader: &Reader<'_>) {
        let (package, progress) = (self.package, self.progress);
        let shared = |address: &str| {
            let file = Package::resolve(path, &Package::file_in(address))
                .map_err(|cause| format!("{}: {cause}", quoted(address)))?;
            let text = package.read(&file).and_then(|bytes| decoded(&bytes, progress));
            let is_html = file.ends_with(".html") || file.ends_with(".htm");
            let root = text
                .and_then(|text| if is_html { Element::from_html(&text) } else { Element::from_xml(&text) });
            let root = root.map_err(|cause| format!("its passage {}: {cause}", quoted(address)))?;
            let files = |name: &str| beside(package, &file, name);
            Ok(Reader { files: &files, ..*reader }.read_element(root.child("stimulusbody").unwrap_or(&root)))
        };
        let (identifier, tags) = (root.attribute("identifier"), self.tags.remove(path).unwrap_or_default());
        let named = tags.iter().find_map(|tag| tag.strip_prefix("name=")).map(str::to_owned);
        let label = Some(root.attribute("title")).filter(|title| !title.is_empty()).unwrap_or(identifier);
        let Some(item) = item::read(root, tags, reader, &shared).transpose() else {
            return self.listing.note(format!("{} asks nothing, and is not used", quoted(label)));
        };
        let item = item.map(|item| {
            let own = item.passage.iter().flat_map(|passage| passage.nodes()).cloned();
            let passage =
                Some(section.passage.followed_by(own)).filter(|passage| !passage.nodes().is_empty());
            let name = named
                .or((!names::gives_away(identifier, &item)).then(|| identifier.into()))
                .unwrap_or_default();
            SheetItem { name, passage, topic: item.topic.clone().or(section.topic.clone()), ..item }
        });
        self.listing.add(path, label, item);
    }
}

/// Canvas names its files from the top of the package, or from a folder there.
fn beside(package: &Package, from: &str, file: &str) -> Result<std::sync::Arc<[u8]>, String> {
    let read = |from: &str| package.read(&Package::resolve(from, file)?);
    let above: Vec<&str> = from.match_indices('/').map(|(slash, _)| &from[..=slash]).chain([""]).collect();
    let elsewhere = above.iter().flat_map(|folder| [format!("{folder}web_resources/"), (*folder).into()]);
    read(from).or_else(|cause| elsewhere.take(8).find_map(|folder| read(&folder).ok()).ok_or(cause))
}

fn decoded(bytes: &[u8], progress: Progress<'_>) -> Result<String, String> {
    let source = Source::new("its text".as_ref(), bytes, Sought::noting(progress));
    source.and_then(|source| source.text(limits::XML_BYTES)).map_err(|error| error.to_string())
}
