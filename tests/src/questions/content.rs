//! Formulas and markup, seen through their text form and their nodes.

use proptest::prelude::*;
use thetabox::content::{Content, Node, Role};

use super::shown;
use crate::reading::assert_refused;
use crate::support::seeded;

fn content(format: &str, text: &str) -> Result<Content, String> {
    let table = format!("item,format,question,key\nq7,{format},\"{}\",1.5", text.replace('"', "\"\""));
    shown("items.csv", table).map(|mut items| items.remove(0).question)
}

fn formulas(content: &Content) -> usize {
    content.descendants().filter(|node| matches!(node, Node::Formula(_))).count()
}

#[test]
fn a_formula_reads_on_one_line_as_the_same_mathematics() {
    for (tex, line) in [
        (r"\frac{x-1}{3}=k", "(x − 1)/3 = k"),
        (r"x^{2}+y_1", "x² + y₁"),
        (r"2^{n+m}", "2^(n+m)"),
        (r"\sqrt{x+1}", "√(x + 1)"),
        (r"\frac{1}{2x}", "1/(2x)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"3\frac{1}{2}", "3 1/2"),
        (r"50% \mbox{ of } x", "50% of x"),
        (r"\Large 90\degree", "90°"),
    ] {
        assert_eq!(&*content("", &format!("${tex}$")).unwrap(), line);
    }
}

#[test]
fn the_commands_of_common_packages_are_known() {
    for tex in [
        r"\boxed{1}",
        r"\textcolor{red}{x}",
        r"\sum_{\substack{a\\b}}",
        r"1+\dotsb+n",
        r"\textnormal{a}",
        r"\begin{eqnarray*}a&=&b\\c&=&d\end{eqnarray*}",
        r"\begin{matrix}a\cr b\\large\end{matrix}",
    ] {
        assert_eq!(formulas(&content("", &format!(r"\[{tex}\]")).unwrap()), 1, "{tex}");
    }
}

#[test]
fn money_and_code_are_no_formulas() {
    for (format, text) in [
        ("", "Pay $5 and then $10."),
        ("", r"Pay \$x or \$y."),
        ("", "US$5 or CA$ 6"),
        ("", "echo $HOME/$USER"),
        ("", "echo $PATH:$HOME"),
        ("", "5$+10$=20$"),
        ("", "<code>echo $a$b</code>"),
        ("markdown", "`$x$`"),
        ("plain", r"$\frac{1}{2}$"),
    ] {
        assert_eq!(formulas(&content(format, text).unwrap()), 0, "{text}");
    }
}

#[test]
fn a_formula_may_touch_a_word_or_a_number() {
    for (text, count) in [("3$x$ + 2$y$", 2), ("a$<$b", 1), ("$|x|$cm", 1), ("A$'$B$'$C", 2)] {
        let read = content("", text).unwrap();
        assert_eq!((formulas(&read), read.contains('$')), (count, false), "{text}");
    }
}

#[test]
fn only_a_bare_math_span_is_tex_without_delimiters() {
    for (class, inside, count) in [
        ("math", "x^2", 1),
        ("math inline", r"\(x^2\)", 1),
        ("math inline", "2 + 3", 0),
        ("math display", "2 + 3", 0),
    ] {
        let read = content("html", &format!("<span class='{class}'>{inside}</span>")).unwrap();
        assert_eq!(formulas(&read), count, "{class}: {inside}");
    }
}

#[test]
fn a_begin_with_no_end_is_text() {
    let text = r"What does \begin{document} do?";
    for format in ["", "html"] {
        assert_eq!(content(format, text).unwrap(), text);
    }
}

fn has_role(html: &str, role: Role) -> bool {
    content("html", html)
        .unwrap()
        .descendants()
        .any(|node| matches!(node, Node::Group(own, _) if *own == role))
}

#[test]
fn word_s_raised_text_is_a_script_only_if_it_is_short_text() {
    for (raise, inside, expected) in [
        ("3.0pt", "2", [true, false]),
        ("-.5pt", "2", [false, true]),
        ("0", "2", [false; 2]),
        ("-0.0pt", "2", [false; 2]),
        ("1pt", "a whole clause that is lined up", [false; 2]),
        ("-4pt", "<math><mi>y</mi></math>", [false; 2]),
        ("-4pt", "<img class=equation_image title=y>", [false; 2]),
    ] {
        let html = format!("x<span style='mso-text-raise:{raise}'>{inside}</span>");
        assert_eq!(
            [Role::Superscript, Role::Subscript].map(|role| has_role(&html, role)),
            expected,
            "{html}"
        );
    }
}

#[test]
fn the_colouring_of_syntax_is_no_highlight() {
    for (html, expected) in [
        ("<span class=highlight>a</span>", true),
        ("<span class=txt-highlight>a</span>", true),
        ("<span class=txt-highlight><code>a</code></span>", true),
        ("<span class=nohighlight>a</span>", false),
        ("<code class=highlight>a</code>", false),
        ("<div class=highlight><pre>a</pre></div>", false),
    ] {
        assert_eq!(has_role(html, Role::Highlight), expected, "{html}");
    }
}

#[test]
fn html_and_markdown_give_the_same_tree() {
    for (html, markdown) in [
        ("<b>a</b> <i>b</i> <del>c</del>", "**a** *b* ~~c~~"),
        ("<span style='font-weight: bold'>a</span>", "**a**"),
        ("<i class=no-underline>a</i><b style='display: none !important'>b</b>", "*a*"),
        ("<p>a</p><ol><li>b<li>c</ol>", "a\n\n1. b\n2. c"),
        (
            "<table><tr><th>a<th>b<tr><td>1<td>\\(x_1 * y_1\\)</table>",
            "| a | b |\n|-|-|\n| 1 | $x_1 * y_1$ |",
        ),
        ("<math><msup><mi>x</mi><mn>2</mn></msup></math>", "$x^2$"),
    ] {
        assert_eq!(content("html", html).unwrap(), content("markdown", markdown).unwrap());
    }
}

#[test]
fn what_cannot_be_shown_names_its_question() {
    for (text, cause) in [
        (r"\(\frac{1}\)", "TeX"),
        (r"\(\nosuch\)", r"\nosuch"),
        ("<video src=a.mp4></video>", "cannot"),
        ("<img src=lost.png>", "lost.png"),
        ("<span style='font-family: Symbol'>a</span>", "Greek"),
        (r"\begin{align}a\end{align}", "outside a formula"),
        (r"<p>\begin{align}a</p><p>\end{align}</p>", "outside a formula"),
        ("{mlang en}a{mlang}", "languages"),
        ("0.<span style='text-decoration: overline'>3</span>", "line over it"),
        ("<ol><li>a<li value=5>b</ol>", "count up"),
        ("<math><mfrac><mn>1</mn></mfrac></math>", "2 parts"),
    ] {
        assert_refused(content("html", text), &["q7", cause]);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn plain_text_is_shown_as_it_is(text in r"[a-c][a-c<>&;$\\*_/(){} ]{0,20}[a-c]") {
        prop_assert_eq!(&*content("plain", &text).unwrap(), &*text);
    }
}
