//! Fits an item response model again and again until every item has its right role.

use thetabox_core::ModelKind;
use thetabox_files::Progress;
use thetabox_files::text::counted;

use super::census::Census;
use super::design::Design;
use super::irt::{self, Anchor, Calibration, Role, Specification};
use super::parts::Parts;
use super::screening::{Finding, screen};
use super::uninformative::FLAT;
use super::{Assumption, Options, drm};
use crate::model::{Flag, Model, ModelItem, ScaleError};
use crate::responses::{Item, Responses};
use crate::{Error, Result};

/// A link on fewer items rests heavily on each of them.
const FIRM_LINK: usize = 5;

pub(super) fn calibrate(
    responses: &Responses,
    census: &Census,
    options: &Options,
    most_joint_unknowns: usize,
    progress: Progress,
) -> Result<Model> {
    let old_items = old_items(responses, options.anchors.as_ref())?;
    let mut roles: Vec<Role<'_>> = old_items
        .iter()
        .enumerate()
        .map(|(item, old)| first_role(census, item, *old, options.priors))
        .collect();
    let offered = anchors(&roles).len();
    let mut flags: Vec<Vec<Flag>> = vec![Vec::new(); roles.len()];
    let mut screened = false;
    let common_slope = match options.kind {
        ModelKind::Rasch => Some(1.0),
        ModelKind::Drm => options.anchors.as_ref().and_then(drm::slope),
        _ => None,
    };
    loop {
        let anchors = anchors(&roles);
        check_anchors(options, anchors.len(), offered)?;
        let parts = Parts::find(responses, &census.varies, &anchors);
        if parts.count() > 1 && options.assume.is_none() {
            return Err(Error::Unlinked { count: parts.count(), parts: parts.describe(responses) });
        }
        let design = Design::new(responses, &parts, &options.grouping, options.assume, options.priors)?;
        let specification = Specification {
            kind: options.kind,
            common_slope,
            responses,
            score_counts: &census.score_counts,
            design: &design,
            assume: options.assume,
            priors: options.priors,
            guessing_prior: options.guessing_prior,
            anchored_population: options.anchors.as_ref().map(|old| &old.population),
            most_joint_unknowns,
        };
        let old_anchors = || anchors.iter().filter_map(|&item| Some((item, old_items[item]?)));
        let history: Vec<_> =
            old_anchors().map(|(item, old)| Anchor { item, old_answers: old.answered }).collect();
        let inherited_error = ScaleError::held_by(old_anchors().map(|(_, old)| old), options.kind);
        let mut model = match irt::fit(&specification, &roles, &history, inherited_error, progress)? {
            Calibration::Fitted(model) => *model,
            Calibration::Drifted(drifted) => {
                for item in drifted {
                    (roles[item], flags[item]) = (Role::Ordinary, vec![Flag::Drifted]);
                }
                continue;
            }
        };
        if !std::mem::replace(&mut screened, true) {
            let mut refit = false;
            for (item, finding) in screen(&model, responses, &design, options.priors)?.into_iter().enumerate()
            {
                let answered = model.items[item].answered;
                flags[item]
                    .extend(weigh(finding, roles[item], answered, old_items[item], options.priors).flags());
                // The prior holds slopes positive, which would make such an item look merely weak.
                if flags[item].iter().any(Flag::excludes) && options.priors {
                    (roles[item], refit) = (Role::Outlier, true);
                }
            }
            if refit {
                continue;
            }
        }
        for (item, known) in model.items.iter_mut().enumerate() {
            if common_slope.is_some() && roles[item] == Role::Outlier {
                // It was fitted with a slope of its own, which this model cannot hold.
                (known.parameters, known.standard_errors) = (None, None);
            }
            let is_confirmed = |old: &ModelItem| {
                flags[item].contains(&Flag::Uninformative) && is_known_noise(old, known.answered)
            };
            match old_items[item] {
                Some(old) if anchors.contains(&item) || known.answered == 0 || is_confirmed(old) => {
                    *known = inherited(old)
                }
                _ => known.flags = settle_flags(known, census.flag(item), &flags[item], model.population.sd),
            }
        }
        model.notes = link_notes(responses, census, &design, &parts, &anchors, options);
        if let Some(old) = &options.anchors {
            carry_over(&mut model, old, anchors.len());
        }
        for known in model.items.iter_mut().filter(|_| options.priors) {
            known.calibration_error = match known.scoring_curve() {
                Some(_) => known.likely_error(options.kind),
                None => Default::default(),
            };
        }
        return Ok(model);
    }
}

/// For each item of the responses, its namesake in the anchors.
fn old_items<'m>(responses: &Responses, old: Option<&'m Model>) -> Result<Vec<Option<&'m ModelItem>>> {
    let by_name = old.map(Model::items_by_name).unwrap_or_default();
    let namesake = |item: &Item| match by_name.get(item.name.as_str()) {
        Some(old) if old.usable_curve().is_some() && old.item.highest_score() != item.highest_score() => {
            Err(Error::AnchorRescored { item: item.name.clone() })
        }
        old => Ok(old.copied()),
    };
    responses.items().iter().map(namesake).collect()
}

fn first_role<'m>(census: &Census, item: usize, old: Option<&'m ModelItem>, priors: bool) -> Role<'m> {
    let anchor = old.filter(|old| old.usable_curve().is_some()).and_then(|old| old.parameters.as_ref());
    match (census.flag(item), anchor) {
        (Some(Flag::NotSeen), _) => Role::LeftOut,
        (_, Some(parameters)) => Role::Anchor(parameters),
        // That a whole class failed an item says much of the class, and the prior keeps the item finite.
        (Some(Flag::AllRight | Flag::AllWrong), None) if priors => Role::Ordinary,
        (Some(_), None) => Role::LeftOut,
        (None, None) => Role::Ordinary,
    }
}

/// What stands of a finding on `answered` answers, beside what an earlier model knew of the item.
fn weigh(finding: Finding, role: Role<'_>, answered: u64, old: Option<&ModelItem>, priors: bool) -> Finding {
    let is_uninformative = match (role, old) {
        // Without priors an uninformative item keeps its own flat slope, so it need not be singled out.
        _ if !priors => false,
        // The test for drift is lenient with an anchor from a small class, which may have been noise all along.
        (Role::Anchor(_), Some(old)) => finding.is_uninformative && (1..answered).contains(&old.answered),
        (_, Some(old)) if is_known_noise(old, answered) => !finding.rises,
        _ => finding.is_uninformative,
    };
    Finding { is_uninformative, fault: finding.fault.filter(|_| role == Role::Ordinary), ..finding }
}

/// Whether an item was found uninformative on more than `answered` answers.
fn is_known_noise(old: &ModelItem, answered: u64) -> bool {
    old.flags.contains(&Flag::Uninformative) && answered < old.answered
}

fn anchors(roles: &[Role<'_>]) -> Vec<usize> {
    (0..roles.len()).filter(|&item| matches!(roles[item], Role::Anchor(_))).collect()
}

fn check_anchors(options: &Options, left: usize, offered: usize) -> Result<()> {
    if options.anchors.is_some() && offered < 2 {
        Err(Error::TooFewAnchors(offered))
    } else if options.anchors.is_some() && (left < 2 || 2 * left < offered) {
        Err(Error::AnchorsDrifted { drifted: offered - left, anchors: offered })
    } else {
        Ok(())
    }
}

fn settle_flags(item: &ModelItem, constant: Option<Flag>, found: &[Flag], ability_sd: f32) -> Vec<Flag> {
    let mut flags: Vec<Flag> = constant.into_iter().chain(found.iter().copied()).collect();
    match &item.parameters {
        Some(parameters) if irt::is_unbounded(parameters) && constant.is_none() => {
            flags.push(Flag::Unbounded)
        }
        Some(parameters)
            if f64::from(parameters.discrimination * ability_sd) < FLAT
                && !flags.iter().any(Flag::excludes) =>
        {
            flags.push(Flag::Flat)
        }
        _ => {}
    }
    flags
}

fn link_notes(
    responses: &Responses,
    census: &Census,
    design: &Design,
    parts: &Parts,
    anchors: &[usize],
    options: &Options,
) -> Vec<String> {
    let assumed = options.assume.filter(|_| parts.count() > 1).map(|assumption| {
        let belief = match assumption {
            Assumption::EquivalentForms => "their forms are equally hard",
            Assumption::EquivalentGroups => "their examinees are equally able",
        };
        let (opening, parts) = (Model::ASSUMED_LINK, parts.count());
        format!("{opening} {parts} unlinked parts. Comparing them rests on the assumption that {belief}.")
    });
    let links = design.links(responses, &census.varies, anchors).into_iter().map(|(one, other, items)| {
        let [one, other] =
            [one, other].map(|at| design.groups.get(at).map_or("the earlier model", |group| &group.name));
        format!("Link between {one} and {other}: {}.", held_by(items))
    });
    assumed.into_iter().chain(links).collect()
}

fn held_by(items: usize) -> String {
    counted(items, "common item") + if items < FIRM_LINK { ", which is weak" } else { "" }
}

/// An old item as it stands in the new model. That it drifted was news only in its own year.
fn inherited(old: &ModelItem) -> ModelItem {
    let mut known = old.clone();
    known.flags.retain(|flag| *flag != Flag::Drifted);
    known
}

/// Keeps the old items that this year's responses lack, so that the bank only grows.
fn carry_over(model: &mut Model, old: &Model, anchors: usize) {
    let present = model.items_by_name();
    let absent: Vec<ModelItem> =
        old.items.iter().filter(|old| !present.contains_key(old.item.name.as_str())).map(inherited).collect();
    model.items.extend(absent);
    model.keep_withdrawals(old);
    model.notes.insert(0, format!("{}, whose scale this one keeps: {}.", Model::ANCHORED, held_by(anchors)));
    model.keep_assumed_link(old);
}
