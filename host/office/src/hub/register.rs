//! The room as the teacher sees it.

use foldhash::HashSet;
use serde::Serialize;
use thetabox_files::text::register_order;
use thetabox_kiosk::link::{Phase, Progress, PublicKey, Stage, code_of};

use super::device::Device;
use super::room::Room;

/// Who has joined, and how far each is.
#[derive(Debug, Clone, Serialize)]
pub struct Register {
    /// Where the room stands.
    pub phase: Phase,
    /// The tablets that ask to be admitted.
    pub waiting: Vec<Row>,
    /// Those at which someone asks for an id that only the teacher can grant.
    pub asking: Vec<Row>,
    /// Those at which nobody has given an id yet.
    pub vacant: Vec<Row>,
    /// Each examinee's sittings, and those on the roster who have none.
    pub examinees: Vec<Row>,
    /// Why something could not be stored.
    pub failure: Option<String>,
}

/// A tablet, an examinee, or both.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Row {
    /// The tablet's key.
    pub tablet: Option<PublicKey>,
    /// What the tablet calls itself.
    pub code: String,
    /// The examinee's id.
    pub id: String,
    /// Their name on the roster.
    pub name: String,
    /// Where they stand.
    pub standing: Standing,
    /// The number of answers, less written ones.
    pub answered: usize,
    /// The time left when the tablet was last heard.
    pub seconds_left: Option<u32>,
    /// Whether the tablet has fallen silent. In a request, whether the one that the examinee would leave has.
    pub is_away: bool,
    /// Whether the teacher's orders would reach it.
    pub takes_orders: bool,
    /// Whether one has yet to.
    pub has_order_pending: bool,
}

/// Where an examinee stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// At no tablet.
    #[default]
    Absent,
    /// Asks for an id that the roster lacks.
    Unlisted,
    /// Asks to go on from another tablet.
    WantsToMove,
    /// Asks for an id that is waiting to begin at another tablet.
    WantsSeat,
    /// Asks to sit again.
    WantsResit,
    /// Asks for a tablet that someone else has used.
    WantsTurn,
    /// Seated, and has not begun.
    Ready,
    /// Their sitting is on its way to this tablet.
    Moving,
    /// At a question.
    Answering,
    /// At a written question.
    Writing,
    /// Paused.
    Paused,
    /// Waits for the teacher, because the page was closed.
    Interrupted,
    /// Finished, with the result not yet on the disk.
    Arriving,
    /// Finished, with the result on the disk.
    Collected,
    /// Ended by the teacher while the tablet is silent, so the answers that arrived stand in for its result.
    EndedUnheard,
    /// Voided at the tablet.
    Void,
}

impl Room {
    pub fn register(&self) -> Register {
        let (mut waiting, mut asking, mut vacant, mut examinees) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (key, device) in &self.devices {
            let row = |id: &str| Row {
                tablet: Some(*key),
                code: code_of(key),
                is_away: device.is_away(),
                ..self.row_of(id)
            };
            match (&device.wish, device.terms.is_admitted) {
                _ if device.is_away() => {}
                (wish, false) => waiting.push(row(wish.as_deref().unwrap_or_default())),
                (Some(wish), true) => asking.push(self.request(row(wish))),
                (None, true) if device.examinee().is_none() && device.sittings.is_empty() => {
                    vacant.push(row(""))
                }
                (None, true) => {}
            }
            examinees
                .extend(device.sittings.values().filter_map(|it| of_sitting(device, it, row(&it.examinee))));
            examinees.extend(device.grant().map(|grant| Row {
                standing: if grant.handover.is_some() { Standing::Moving } else { Standing::Ready },
                takes_orders: true,
                ..row(&grant.examinee)
            }));
        }
        let present = HashSet::from_iter(examinees.iter().map(|row| row.id.clone()));
        let listed = self.roster.iter().flat_map(|roster| roster.people());
        examinees.extend(listed.filter(|it| !present.contains(&it.id)).map(|it| self.row_of(&it.id)));
        for rows in [&mut waiting, &mut examinees] {
            rows.sort_by(|one, other| register_order(&one.id).cmp(&register_order(&other.id)));
        }
        let failure = self.devices.values().find_map(|device| device.failure.clone());
        Register { phase: self.phase, waiting, asking, vacant, examinees, failure }
    }

    fn row_of(&self, id: &str) -> Row {
        let name = self.roster.as_ref().and_then(|roster| roster.name(id)).unwrap_or_default();
        Row { id: id.into(), name: name.into(), ..Row::default() }
    }

    fn request(&self, row: Row) -> Row {
        let holders = self.holders_of(&row.id);
        let standing = if self.unfinished(&row.id).is_some() {
            Standing::WantsToMove
        } else if !holders.is_empty() {
            Standing::WantsSeat
        } else if self.sittings_of(&row.id).next().is_some() {
            Standing::WantsResit
        } else if self.is_listed(&row.id) {
            Standing::WantsTurn
        } else {
            Standing::Unlisted
        };
        Row { standing, is_away: holders.iter().all(|key| self.devices[key].is_away()), ..row }
    }
}

/// A sitting that has moved on has its row at the other tablet.
fn of_sitting(device: &Device, sitting: &Progress, row: Row) -> Option<Row> {
    let standing = match sitting.stage {
        Stage::Left => return None,
        Stage::Void => Standing::Void,
        Stage::Over if device.is_saved(sitting) => Standing::Collected,
        Stage::Over => Standing::Arriving,
        _ if device.is_given_up() => return None,
        _ if device.is_ended_unheard() && device.has_stand_in => {
            return Some(Row {
                standing: Standing::EndedUnheard,
                answered: sitting.answered,
                is_away: false,
                ..row
            });
        }
        Stage::Answering => Standing::Answering,
        Stage::Writing => Standing::Writing,
        Stage::Paused => Standing::Paused,
        Stage::Interrupted => Standing::Interrupted,
    };
    Some(Row {
        standing,
        answered: sitting.answered,
        seconds_left: sitting.seconds_left,
        is_away: row.is_away && (sitting.is_open() || standing == Standing::Arriving),
        takes_orders: sitting.is_open(),
        has_order_pending: sitting.is_open()
            && device.terms.orders.iter().any(|it| it.0 > sitting.last_order),
        ..row
    })
}
