//! GIFT. The expected readings follow Moodle's description of the format, and its importer and exporter.

use thetabox::tables::{ItemSheet, SheetItem};

use super::{fixed_form, key, number, parse, resaved, shown, text};
use crate::reading::assert_refused;

/// Laid out as Moodle exports.
pub const EXPORT: &str = r#"// question: 0  name: Switch category to $course$/top/Science/Matter
$CATEGORY: $course$/top/Science/Matter


// question: 11  name: water
::water::[html]<p dir\="ltr" style\="text-align\: left;">Which is H<sub>2</sub>O?<br></p>{
	~%-50%<p>Salt</p>#<p>No\: that is NaCl.</p>
	=<p>Water&nbsp;&amp; ice</p>
	~[plain]a <b> tag
	####<p>General feedback.</p>
}


// question: 12  name: boil
// [id:7] [tag:pretest]
::boil::Water boils at {#
	=%100%100:0.5#Yes
	=%0%212:0#Fahrenheit
	~#No
} degrees.


$CATEGORY: $course$/top/Science/地理

::首都::日本の首都はどこですか。表に書きなさい。{
	=%100%東京#
	=%100%とうきょう#
	=%0%*#
}

::富士::富士山は日本で二番目に高い山です。{FALSE#いいえ#はい}
"#;

pub fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|letter| ":#={}~\\".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

fn one(gift: &str) -> SheetItem {
    let [item] = parse("quiz.txt", gift).unwrap().try_into().unwrap();
    item
}

#[test]
fn an_export_is_read_however_it_was_saved() {
    let item = |name: &str, question: &str, topic: &str| SheetItem {
        name: name.into(),
        question: question.into(),
        topic: Some(topic.into()),
        ..SheetItem::default()
    };
    let expected = [
        SheetItem {
            options: ["Salt", "Water & ice", "a <b> tag"].map(Into::into).into(),
            key: Some(1),
            question: one("[html]Which is H<sub>2</sub>O?{T}").question,
            ..item("water", "", "Matter")
        },
        SheetItem {
            typed: number("99.5", "100.5"),
            pretest: true,
            ..item("boil", "Water boils at _____ degrees.", "Matter")
        },
        SheetItem {
            typed: text("東京\nとうきょう"),
            ..item("首都", "日本の首都はどこですか。表に書きなさい。", "地理")
        },
        SheetItem {
            options: vec!["正しい".into(), "誤り".into()],
            key: Some(1),
            ..item("富士", "富士山は日本で二番目に高い山です。", "地理")
        },
    ];
    // In Shift_JIS, 表 ends in the byte of a backslash.
    for bytes in resaved(EXPORT).into_iter().chain([EXPORT.into()]) {
        let items = parse("export.txt", bytes).unwrap();
        assert_eq!(Vec::from_iter(items.iter().map(|item| item.feedback.len())), [2, 3, 0, 2]);
        let bare = items.into_iter().map(|item| SheetItem { feedback: Vec::new(), ..item });
        assert_eq!(Vec::from_iter(bare), expected);
    }
}

#[test]
fn each_kind_of_answer_is_read() {
    assert_eq!(
        (one("Ice floats.{T}").key, one("Ice floats.{true}").options),
        (Some(0), vec!["True".into(), "False".into()])
    );
    assert_eq!(one("Pick {~a ~%100%b ~50% of c}").key, Some(1));
    assert_eq!(one("A -> B? {=a -> b ~b -> a}").options, ["a -> b", "b -> a"]);
    assert_eq!(one(r"Tight {~C\#=B#Right~A#Wrong}").options, ["C#", "B", "A"]);
    assert_eq!(one("Lines {\n= a\n= b # why\n}").typed, text("a\nb"));
    assert_eq!(one("Ratio? {=1:2:3 ~3:2:1}").options, ["1:2:3", "3:2:1"]);
    for (answers, key) in [
        ("{#-1..2.5}", number("-1", "2.5")),
        ("{#0.3:0.1 #close enough}", number("0.2", "0.4")),
        ("{#=3:0 =3:1}", number("2", "4")),
        ("{=four =4}", text("four\n4")),
        ("{four}", text("four")),
        ("{1:2:3}", text("1:2:3")),
        (r"{=2\*2 =x\=2}", text("2*2\nx=2")),
    ] {
        assert_eq!(one(&format!("What? {answers}")).typed, key, "{answers}");
    }
}

#[test]
fn weights_pairs_and_gaps_are_read() {
    for (gift, expected) in [
        ("Milk?{~=any~many}", "any"),
        ("Pick.{=a ~%50%b ~%-25%c}", "Single: [a 100, b 50]"),
        ("Tick.{~%50%a ~%50%b ~%-100%c}", "Single: [a 50, b 50, c -100] up to 3"),
        // Ticking all four would earn everything, so each wrong one is made to cost a half.
        ("Tick.{~%50%a ~%50%b ~c ~d}", "Single: [a 50, b 50, c -50, d -50] up to 4"),
        ("Match.{=a -> 1 =b -> 2 = -> 3}", "Match: a[1 100]; b[2 100]"),
        ("Fill {=a =b} and {=c ~d} and {#2:1}.", "Gaps: [\"a|b\" 100]; [c 100]; [1..3 100]"),
        ("Fill {2:SHORTANSWER_C:=In} {1:MC:=x~y}.", "Gaps: 2×[\"In\"! 100]; [x 100]"),
        ("Name.{=ox* =%50%cow}", "Single: [\"ox*\" 100, \"cow\" 50]"),
        ("Root.{#=2 =%50%-2}", "Single: [2..2 100, -2..-2 50]"),
    ] {
        assert_eq!(key(&one(gift)), expected);
    }
}

#[test]
fn a_description_is_the_passage_of_the_questions_up_to_the_next_category() {
    let items = parse("q.gift", "A{T}\n\nTides rise.\n\nB{T}\n\nC{F}\n\n$CATEGORY: x\n\nD{T}").unwrap();
    let passages: Vec<_> = items.iter().map(|item| item.passage.as_deref()).collect();
    assert_eq!(passages, [None, Some("Tides rise."), Some("Tides rise."), None]);
}

#[test]
fn tags_keep_the_capitals_of_names() {
    let item = one("// [TAG:Pretest] [tag:Enemy=Big One] [tag:topic=Tides]\n::a::A{T}");
    assert_eq!(
        (item.pretest, item.enemies, item.topic),
        (true, vec!["Big One".into()], Some("Tides".into()))
    );
}

#[test]
fn no_two_copies_of_a_question_may_meet() {
    let items = parse("q.gift", "A{T}\n\n".repeat(3)).unwrap();
    assert_eq!(items[2].enemies, [&*items[0].name, &*items[1].name]);
}

#[test]
fn text_comes_through_as_it_was_meant() {
    for (written, shown) in [
        (r"Is \{1\} \= \#2\: \~3\nor \\n, or \pi?", "Is {1} = #2: ~3\nor \\n, or \\pi?"),
        ("Two\n// a remark\nlines", "Two\nlines"),
        ("Is a<b and b>c, or x<y?", "Is a<b and b>c, or x<y?"),
        ("What does <script>alert(1)</script> do?", "What does <script>alert(1)</script> do?"),
        ("Is x<sup>-2</sup> &lt; <i>e</i><sup>x+y</sup>?", "Is x⁻² < e^(x+y)?"),
        ("[markdown]Is 2 * 3 **even**?", "Is 2 * 3 even?"),
        ("[html]<p>One\n  two</p><ol type\\=a><li>x</li><li>y</li></ol>", "One two\na. x\nb. y"),
        (
            "[html]The <u>lead</u> pipe: say the word in <b>bold</b>",
            "The _lead_ pipe: say the word in _bold_",
        ),
        ("[html]<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>", "山（やま）"),
        ("[3 marks] Add", "[3 marks] Add"),
    ] {
        assert_eq!(one(&format!("{written}{{T}}")).question, shown);
    }
}

#[test]
fn what_cannot_be_asked_is_refused_by_line_and_name() {
    for (question, cause) in [
        ("Solve.{~x = 1 =x = 2}", "more than one option starts with ="),
        ("Law.{=F=ma}", "the = in `=F=ma`"),
        ("Law.{=F = ma}", "write \\="),
        ("City.{=Lima #capital = seat of government}", "write \\="),
        ("Sum.{#=5 #as 2+3=5}", "write \\="),
        ("Span.{=10~20 ~30~40}", "the ~ in `=10~20`"),
        ("Time.{\n=long #it takes ~5 min\n~short\n}", "write \\~"),
        ("Runs on .NET?{=C# ~Java}", "the # in `C#`"),
        ("Runs on .NET?{=C##Right}", "write \\#"),
        ("Key.{=F# minor ~D major}", "write \\#"),
        ("Open {=a ~b", "no }"),
        ("Pick.{~a ~b}", "no option is right"),
        ("Pick.{a =b ~c}", "must start with"),
        ("Count.{#five}", "not a number"),
        ("[html]Is x<y{T}", "&lt;"),
        ("[html]<img src\\=\"https://example.org/a.png\">{T}", "on the web"),
    ] {
        let gift = format!("::first:: Fine.{{T}}\n\n// a remark\n::second:: {question}\n");
        assert_refused(shown("quiz.txt", gift), &["quiz.txt: line 4, `second`", cause]);
    }
    assert_refused(parse("q.gift", "A{~a}\n\nB{T}\n\nC{~c}"), &["line 1, `A{~a}`", "line 5, `C{~c}`"]);
    assert_refused(parse("q.gift", "// nothing\n"), &["no questions"]);
    assert_refused(parse("q.gift", "x{T}\n\n".repeat(1_000_000)), &["65,535"]);
}

#[test]
fn an_untitled_question_keeps_its_name_wherever_it_stands() {
    let names =
        |gift: &str| parse("q.gift", gift).unwrap().into_iter().map(|item| item.name).collect::<Vec<_>>();
    let before = names("Which is prime?{~4 =5}\n\nWhich is prime?{~6 =7}");
    let after = names("New{T}\n\nWhich  is\nprime? {=4 ~5}\n\nWhich is prime?{~6 =7}");
    assert_eq!(before, after[1..]);
    // The top 40 bits of what `xz --check=crc64` stores for "Which is prime?\n4\n5\n". Models depend on it.
    assert_eq!(before[0], "q-ff27508967");
    assert_eq!(names("::Which is prime?::Which is prime?{~4 =5}"), before[..1]);
    assert_eq!(parse("q.txt", "Which is prime?\nA. 4\nB. 5\nANSWER: B").unwrap()[0].name, before[0]);
}

#[test]
fn categories_that_end_alike_stay_apart() {
    let gift =
        "$CATEGORY: Algebra/Easy\nA{T}\n\n$CATEGORY: Shapes/Easy\n\nB{T}\n\n$CATEGORY: top/In//Out\n\nC{T}";
    let topics: Vec<_> = parse("q.txt", gift).unwrap().into_iter().filter_map(|item| item.topic).collect();
    assert_eq!(topics, ["Algebra/Easy", "Shapes/Easy", "In/Out"]);
}

#[test]
fn equal_options_are_refused_if_they_score_differently() {
    let packed =
        |answers: &str| fixed_form(&ItemSheet { items: vec![one(&format!("::twins:: ?{{{answers}}}"))] });
    assert_refused(packed("=é ~b ~e\u{301} [fixed]"), &["twins", "read the same"]);
    assert!(packed("=a ~b ~b").unwrap().notes.contains(&"twins: two wrong options read the same".into()));
    assert!(!packed("=Co ~CO").unwrap().notes.concat().contains("read the same"));
}

#[test]
fn a_match_keeps_its_name_when_its_key_is_corrected() {
    assert_eq!(one("Match.{=a -> x =b -> y}").name, one("Match.{=a -> y =b -> x}").name);
}

#[test]
fn a_command_that_starts_with_n_is_no_line_break() {
    assert_eq!(one(r"Is \(\frac\{a\}\{b\} \neq c\)?{T}").question, "Is a/b ≠ c?");
}

#[test]
fn a_line_break_in_a_formula_is_no_command() {
    for (typed, read) in [
        (r"x \= 1 \n + y", "x = 1 + y"),
        (r"x = 1 \n + y", "x = 1 + y"),
        (r"x \= 1 +\ny", "x = 1 + y"),
        (r"x \= \nu \ne y", "x = ν ≠ y"),
    ] {
        assert_eq!(one(&format!("Is $${typed}$$?{{T}}")).question, &*format!("Is {read}?"));
    }
    assert_refused(shown("quiz.gift", r"Is $$x = \nosuch$$?{T}"), &[r"\nosuch"]);
}
