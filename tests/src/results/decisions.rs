//! What a cut decides, against examinees whose ability is known and who really sit twice.

use super::{drawn, mean, number, sat, wide, with_model};
use crate::exams::fixtures::{fixed_length, two_pl};
use crate::support::assert_near;

#[test]
fn the_share_accuracy_and_consistency_are_those_of_real_sittings() {
    let model = two_pl((0..20).map(|item| (1.0 + 0.25 * (item % 3) as f32, (item - 10) as f32 / 6.0)));
    let scratch = with_model(&model);
    let ratings = (1..=20).map(|item| format!("q{item},40\n"));
    scratch.write("panel.csv", "item,Ann\n".to_owned() + &String::from_iter(ratings));
    scratch.write("whole.toml", fixed_length(20));
    for (centre, options) in [(0.0, ""), (0.0, "--exam whole.toml"), (-0.9, "--responses first.csv")] {
        let abilities = drawn(12_000, centre, 1.0, 1);
        for (name, seed) in [("first.csv", 1), ("second.csv", 2)] {
            scratch.write(name, wide(&sat(&model, &abilities, seed), "", |_| String::new()));
        }
        let grade = &scratch.json(&format!("cuts model panel.csv {options}"))["grades"][0];
        let cut = (number(&grade["cut"]) - 500.0) / 100.0;
        let [first, second] = ["first", "second"].map(|name| {
            Vec::from_iter(
                scratch.table(&format!("score model {name}.csv")).iter().map(|it| it.number("theta") >= cut),
            )
        });
        let is_able = |row: usize| f64::from(abilities[row]) >= cut;
        let shares: [(_, &dyn Fn(usize) -> bool); 5] = [
            ("share", &|row| first[row]),
            ("true_share", &is_able),
            ("accuracy", &|row| first[row] == is_able(row)),
            ("false_passes", &|row| first[row] && !is_able(row)),
            ("consistency", &|row| first[row] == second[row]),
        ];
        for (name, holds) in shares {
            assert_near(
                number(&grade[name]),
                mean((0..abilities.len()).map(holds)),
                0.013,
                &format!("{name} {options}"),
            );
        }
    }
}
