//! The options that set each value of the DRM paper's Table 1.

use thetabox::train::drm::Settings;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Deep Response Model (the defaults are the paper's Table 1)")]
pub struct DrmArgs {
    /// Units in the examinee network's first layer [default: 50]
    #[arg(long, value_name = "UNITS")]
    examinee_width_1: Option<usize>,
    /// Units in the examinee network's second layer [default: 50]
    #[arg(long, value_name = "UNITS")]
    examinee_width_2: Option<usize>,
    /// Units in the item network's first layer [default: 50]
    #[arg(long, value_name = "UNITS")]
    item_width_1: Option<usize>,
    /// Units in the item network's second layer [default: 50]
    #[arg(long, value_name = "UNITS")]
    item_width_2: Option<usize>,
    /// Full-batch steps of Adam [default: 300]
    #[arg(long, value_name = "N")]
    epochs: Option<u16>,
    /// Adam's learning rate, μ [default: 0.01]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// Adam's guard against division by zero, ε [default: 1e-8]
    #[arg(long)]
    epsilon: Option<f32>,
    /// Adam's decay of the mean gradient, α1 [default: 0.9]
    #[arg(long, value_name = "DECAY")]
    alpha_1: Option<f32>,
    /// Adam's decay of the mean squared gradient, α2 [default: 0.999]
    #[arg(long, value_name = "DECAY")]
    alpha_2: Option<f32>,
    /// Extra loss on a weak examinee's right answer, γ1 [default: 0.1]
    #[arg(long, value_name = "WEIGHT")]
    gamma_1: Option<f32>,
    /// Extra loss on a strong examinee's wrong answer, γ2 [default: 0.1]
    #[arg(long, value_name = "WEIGHT")]
    gamma_2: Option<f32>,
    /// Extra loss on a right answer to a hard item, γ3 [default: 0.1]
    #[arg(long, value_name = "WEIGHT")]
    gamma_3: Option<f32>,
    /// Extra loss on a wrong answer to an easy item, γ4 [default: 0.1]
    #[arg(long, value_name = "WEIGHT")]
    gamma_4: Option<f32>,
    /// An examinee with at most this share right is weak [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    weak_examinee: Option<f32>,
    /// An examinee with at least this share right is strong [default: 0.8]
    #[arg(long, value_name = "SHARE")]
    strong_examinee: Option<f32>,
    /// An item with at most this share right is hard [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    hard_item: Option<f32>,
    /// An item with at least this share right is easy [default: 0.8]
    #[arg(long, value_name = "SHARE")]
    easy_item: Option<f32>,
}

impl DrmArgs {
    /// Table 1 with the user's changes, if there are any.
    pub fn settings(&self) -> Option<Settings> {
        fn set<T: Copy>(setting: &mut T, option: Option<T>) {
            *setting = option.unwrap_or(*setting);
        }
        let mut table = Settings::default();
        set(&mut table.examinee_widths[0], self.examinee_width_1);
        set(&mut table.examinee_widths[1], self.examinee_width_2);
        set(&mut table.item_widths[0], self.item_width_1);
        set(&mut table.item_widths[1], self.item_width_2);
        set(&mut table.optimiser.epochs, self.epochs);
        set(&mut table.optimiser.rate, self.learning_rate);
        set(&mut table.optimiser.epsilon, self.epsilon);
        set(&mut table.optimiser.mean_decay, self.alpha_1);
        set(&mut table.optimiser.square_decay, self.alpha_2);
        set(&mut table.examinee_costs.right_weight, self.gamma_1);
        set(&mut table.examinee_costs.wrong_weight, self.gamma_2);
        set(&mut table.item_costs.right_weight, self.gamma_3);
        set(&mut table.item_costs.wrong_weight, self.gamma_4);
        set(&mut table.examinee_costs.low_rate, self.weak_examinee);
        set(&mut table.examinee_costs.high_rate, self.strong_examinee);
        set(&mut table.item_costs.low_rate, self.hard_item);
        set(&mut table.item_costs.high_rate, self.easy_item);
        (*self != Self::default()).then_some(table)
    }
}
