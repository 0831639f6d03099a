//! A question file reaches nothing outside its package, and cannot exhaust the computer.

use thetabox::Progress;
use thetabox::tables::ItemSheet;

use super::{png, shown};
use crate::reading::{assert_refused, zipped};
use crate::support::Scratch;

fn essay(html: &str) -> String {
    format!(
        "<quiz><question type='essay'><name><text>e</text></name>\
         <questiontext format='html'><text><![CDATA[Say. {html}]]></text></questiontext></question></quiz>"
    )
}

#[test]
fn no_script_or_outside_address_is_kept() {
    for html in [
        "<script>alert(1)</script>",
        "<iframe src='https://example.org'></iframe>",
        "<img src='https://example.org/a.png'>",
        "<img src='//example.org/a.png'>",
        "<audio src='https://example.org/a.mp3'></audio>",
        "<svg onload='alert(1)'></svg>",
    ] {
        assert_refused(shown("quiz.xml", essay(html)), &["`e`"]);
    }
    let html = "<p onclick='alert(1)' style='background: url(//example.org)'><a href='javascript:alert(1)'>go</a>\
                <math href='//example.org'><mi onclick='alert(1)' style='border-image: url(//example.org)'>x</mi></math></p>";
    let kept = format!("{:?}", shown("quiz.xml", essay(html)).unwrap());
    assert!(!kept.contains("alert") && !kept.contains("example.org"), "{kept}");
}

#[test]
fn no_file_outside_the_folder_is_read() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("inner")).unwrap();
    let secret = scratch.write("secret.png", png(8)).path("secret.png");
    let mut addresses =
        vec!["../secret.png", "%2e%2e/secret.png", r"..\secret.png", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, scratch.path("inner/link.png")).unwrap();
        addresses.push("link.png");
    }
    for address in addresses {
        scratch.write("inner/quiz.xml", essay(&format!("<img src='{address}'>")));
        let survey = ItemSheet::survey(&scratch.path("inner/quiz.xml"), Progress::Hidden).unwrap();
        assert!(survey.sheet.items.is_empty() && survey.left_out[0].reason.contains("outside"), "{address}");
    }
}

#[test]
fn entities_are_never_expanded() {
    for definition in ["'&#x61;&#x61;'", "SYSTEM 'quiz.xml'"] {
        let xml = format!("<!DOCTYPE quiz [<!ENTITY own {definition}>]>{}", essay("]]>&own;<![CDATA["));
        assert_refused(shown("quiz.xml", xml), &["entit"]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |name: &str| format!("<{name}>").repeat(5000) + "x" + &format!("</{name}>").repeat(5000);
    assert_refused(shown("quiz.xml", format!("<quiz>{}</quiz>", deep("a"))), &["100"]);
    assert_refused(shown("quiz.xml", essay(&deep("div"))), &["100"]);
    for (tex, cause) in
        [("{".repeat(1000), "deep"), (r"\sqrt".repeat(700) + " 2", "deep"), ("x".repeat(5000), "4,000")]
    {
        assert_refused(shown("quiz.xml", essay(&format!(r"\({tex}\)"))), &[cause]);
    }
}

#[test]
fn a_zip_is_refused_by_the_size_that_it_states() {
    let mut zip = zipped(&[("item.xml", "<assessmentItem/>")]);
    // In the zip's directory, the unpacked size is 24 bytes after the signature of its entry.
    let size = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    zip[size..size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_refused(shown("package.zip", zip), &["134,217,728"]);
}

#[test]
fn nesting_within_the_limits_takes_no_time_that_doubles_with_each_level() {
    let roots = format!(r"\({}x{}\)", r"a\sqrt{".repeat(24), "}b".repeat(24));
    for html in ["<sup>a".repeat(60), roots] {
        assert_eq!(shown("quiz.xml", essay(&html)).unwrap().len(), 1);
    }
}

#[test]
fn a_chain_of_sections_is_refused() {
    let section = |at: usize| {
        format!("<assessmentSection><assessmentSectionRef href='{:02}.xml'/></assessmentSection>", at + 1)
    };
    let files: Vec<_> = (0..30).map(|at| (format!("{at:02}.xml"), section(at))).collect();
    let zip = zipped(&files.iter().map(|(name, xml)| (&**name, &**xml)).collect::<Vec<_>>());
    assert_refused(shown("package.zip", zip), &["each lead to the next"]);
}
