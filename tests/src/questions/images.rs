//! Images, from beside the question file into the bank.

use thetabox::tables::ItemSheet;
use thetabox_core::Bank;

use super::{fixed_form, png};
use crate::reading::assert_refused;
use crate::support::Scratch;

fn svg(inside: &str) -> Vec<u8> {
    format!("<?xml version=\"1.0\"?><svg xmlns=\"http://www.w3.org/2000/svg\">{inside}</svg>").into()
}

#[test]
fn images_are_found_beside_the_file_and_stored_once() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("figures")).unwrap();
    let drawing = svg("<circle id=\"c\" r=\"4\"/><use href=\"#c\"/>");
    scratch.write("figures/図 1.png", png(8)).write("b.svg", &drawing);
    let table = "item,question,key,image,image_alt\na,?,1.5,figures\\図 1.png,A square\nb,?,2.5,b.svg,\nc,?,0,figures/図 1.png,Again\n";
    let gift = "::a::[html]?<img src\\=\"@@PLUGINFILE@@/figures/%E5%9B%B3%201.png\" alt\\=\"A square\">{#1.5}\n\n\
                ::b::[markdown]?![](b.svg){#2.5}\n\n::c::?<img src='figures/図 1.png' alt=Again>{#0}";
    for (name, contents) in [("items.csv", table), ("quiz.txt", gift)] {
        let packed =
            fixed_form(&ItemSheet::read(&scratch.write(name, contents).path(name)).unwrap()).unwrap();
        assert!(packed.notes.iter().any(|note| note.starts_with("b: a screen reader")), "{:?}", packed.notes);
        let bank = Bank::open(&packed.bytes).unwrap();
        let file =
            |index| Some(bank.reveal_image(index, &bank.open_key().unwrap(), &mut [0; 1000]).ok()?.to_vec());
        assert_eq!([0, 1, 2].map(file), [Some(png(8)), Some(drawing.clone()), None]);
    }
}

#[test]
fn an_unfit_image_is_named() {
    let scratch = Scratch::new();
    scratch.write("items.csv", "item,question,key,image\nq1,?,1.5,a.png\nq2,?,2.5,lost.png\n");
    let sheet = ItemSheet::read(&scratch.path("items.csv")).unwrap();
    for (contents, cause) in [
        (b"a password".to_vec(), "not a whole PNG"),
        (png(20_000), "pixels"),
        ([png(8), vec![0; 5 << 20]].concat(), "4,194,304 bytes"),
        (svg("<script>alert(1)</script>"), "a script"),
        (svg("<g onLoad=\"alert(1)\"/>"), "a script"),
        (svg("<a xlink:href=\"javascript:alert(1)\"/>"), "a link"),
        (svg("<foreignObject/>"), "HTML"),
        (svg("<g>"), "not a whole"),
    ] {
        scratch.write("a.png", contents);
        assert_refused(fixed_form(&sheet), &["item q1", "a.png", cause, "item q2", "lost.png"]);
    }
}
