//! What can happen in a sitting. Journals and results are both lists of these.

use postcard::Deserializer;
use postcard::de_flavors::Slice;
use serde::{Deserialize, Serialize};

use super::Edit;
use crate::bank::{CAN_WRITE, HAS_PARTS};
use crate::encoding::{Table, Writer};
use crate::{ItemId, Outcome, Place, Reply, SittingId, StopReason};

/// An event, and when it happened.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fact<'a> {
    /// The examinee's time so far, which stands still in a pause or a power cut.
    pub seconds: u32,
    /// What happened.
    #[serde(borrow)]
    pub event: Event<'a>,
}

/// Declares [`Event`], with the number that stands for each kind in journals and results. A kind that is marked
/// `if CAN_WRITE` keeps its number on a build without that feature, which links no code for it.
macro_rules! events {
    ($(
        $(#[$doc:meta])*
        $number:literal $kind:ident $(($value:ident: $value_type:ty))?
        $({ $($(#[$field_doc:meta])* $field:ident: $field_type:ty,)* })? $(if $is_built:ident)?,
    )*) => {
        /// Something that happened in a sitting.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[serde(bound(deserialize = "'de: 'a"))]
        #[non_exhaustive]
        pub enum Event<'a> {
            $($(#[$doc])* $kind $(($value_type))? $({ $($(#[$field_doc])* $field: $field_type,)* })?,)*
        }

        impl<'a> Event<'a> {
            fn put(&self, out: &mut Writer<'_>) {
                match self {
                    $(Self::$kind $(($value))? $({ $($field),* })? => $(if $is_built)? {
                        let number: u8 = $number;
                        out.encode(&number);
                        $(out.encode($value);)?
                        $($(out.encode($field);)*)?
                    })*
                }
            }

            fn take(input: &mut Deserializer<'a, Slice<'a>>) -> Option<Self> {
                Some(match u8::deserialize(&mut *input).ok()? {
                    $($number $(if $is_built)? => {
                        Self::$kind $((<$value_type>::deserialize(&mut *input).ok()?))?
                            $({ $($field: Deserialize::deserialize(&mut *input).ok()?),* })?
                    })*
                    _ => return None,
                })
            }
        }
    };
}

events! {
    /// The sitting began.
    0 Start(opening: Opening<'a>),
    /// An item that the examinee had seen before was ruled out.
    1 Exclude(item: ItemId),
    /// A question was shown and answered.
    2 Answer {
        /// The item.
        item: ItemId,
        /// The answer.
        reply: Reply<'a>,
        /// The score given.
        score: u8,
    },
    /// The exam ended, but for any written questions.
    3 Finish {
        /// The score given, and the reason.
        outcome: Outcome,
        /// The items that count as answered wrongly because it ended too soon.
        forfeited: Table<'a, u16>,
    },
    /// The proctor stopped the clock.
    4 Pause,
    /// The proctor started the clock again.
    5 Resume,
    /// The proctor let the exam go on after the kiosk had been off.
    6 Restart,
    /// The proctor granted these seconds.
    7 AddTime(seconds: u32),
    /// The proctor corrected the examinee's id to this.
    8 CorrectId(examinee: &'a str),
    /// The proctor ruled that the sitting does not count.
    9 Void,
    /// This many records are missing here. Only results have it.
    10 Lost(records: u16),
    /// The proctor confirmed that every earlier fact was exported. Only journals have it.
    11 Exported,
    /// Time passed. Only journals have it.
    12 Tick,
    /// A written answer changed. Only journals have it.
    13 Edit(edit: Edit<'a>) if CAN_WRITE,
    /// The examinee turned to the written question at this place. Only journals have it.
    14 Turn(place: u8) if CAN_WRITE,
    /// The written part ended.
    15 Close(reason: StopReason) if CAN_WRITE,
    /// A written answer as it stood at the end, unless it was empty. Only results have it.
    16 Written {
        /// The question's place among the written ones.
        place: u8,
        /// The answer.
        text: &'a str,
    } if CAN_WRITE,
    /// The pause before this lasted these seconds. A kiosk with no calendar leaves it out.
    17 PauseLength(seconds: u32) if CAN_WRITE,
    /// The pause before this began at this time, in seconds since 1970. Only journals have it.
    18 PausedAt(unix_time: u32) if CAN_WRITE,
    /// The examinee ticked or typed this, and has yet to confirm it. Only journals have it.
    19 Enter {
        /// The item.
        item: ItemId,
        /// What the screen holds.
        reply: Reply<'a>,
    } if CAN_WRITE,
    /// The proctor took back the confirmation of an export. Only journals have it.
    20 Unexported if CAN_WRITE,
    /// The time granted beforehand became these seconds, as after the correction of an id that had extra time.
    21 Entitle(seconds: u32) if CAN_WRITE,
    /// The examinee started the sound at this position among the bank's media. Only journals have it.
    22 Play(sound: u16) if HAS_PARTS,
    /// The examinee went to this question of a free form. Only journals have it.
    23 Visit(place: Place) if HAS_PARTS,
    /// The examinee flagged a question, or took the flag off. Only journals have it.
    24 Flag {
        /// The question.
        place: Place,
        /// Whether it is flagged now.
        is_on: bool,
    } if HAS_PARTS,
    /// In a practice, the examinee was shown this item's key, so its entry is final. Only journals have it.
    25 Check(item: ItemId) if HAS_PARTS,
    /// A free form ended, and its entries become its answers. Only journals have it.
    26 HandIn(reason: StopReason) if HAS_PARTS,
    /// A free form was laid out. Its entries mean nothing without these, so the journal has them twice: here, and in the
    /// start and exclusions that they follow from. Only journals have it.
    27 Form {
        /// The sitting's id, which decides the order of options.
        id: SittingId,
        /// The items, in the order of their numbers.
        items: Table<'a, u16>,
    } if HAS_PARTS,
    /// The sitting came to this kiosk from another. The facts before this are copies.
    28 Moved {
        /// This kiosk's [`Opening::journal`].
        journal: u32,
        /// The sitting's number in that journal.
        sitting: u16,
        /// When, in seconds since 1970; 0 if this kiosk has no calendar.
        unix_time: u32,
    } if HAS_PARTS,
    /// The sitting went on at another kiosk, so it ends here. As the last fact of a code, it marks a handover.
    29 Left if HAS_PARTS,
    /// A hub's orders were carried out, up to the one with this number. Only journals and handovers have it.
    30 Obeyed(order: u32) if HAS_PARTS,
}

/// How a sitting began.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Opening<'a> {
    /// The sitting's id.
    pub id: SittingId,
    /// The version of the selection and scoring rules that ran; 0 if this record was lost.
    pub engine: u16,
    /// The same for all sittings in one journal between two erasures.
    pub journal: u32,
    /// The sitting's number in that journal, from 1. A gap shows the office that a result has not arrived.
    pub sitting: u16,
    /// The device's date and time, in seconds since 1970; 0 if it has no calendar.
    pub unix_time: u32,
    /// Time granted beforehand.
    pub extra_seconds: u32,
    /// The examinee's id, as typed.
    pub examinee: &'a str,
}

impl<'a> Fact<'a> {
    // One copy of the encoder and the decoder serves journals and results.
    #[inline(never)]
    pub(super) fn put(&self, out: &mut Writer<'_>) {
        out.encode(&self.seconds);
        self.event.put(out);
    }

    #[inline(never)]
    pub(super) fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let mut input = Deserializer::from_bytes(bytes);
        let fact = Self { seconds: u32::deserialize(&mut input).ok()?, event: Event::take(&mut input)? };
        *bytes = input.finalize().ok()?;
        Some(fact)
    }

    /// The bytes that it takes of a sitting's allowance for the proctor's actions.
    pub(crate) fn action_len(&self) -> usize {
        use Event::{AddTime, CorrectId, Entitle, Pause, PauseLength, Restart, Resume};
        let mut counter = Writer::new(&mut []);
        if matches!(
            self.event,
            Pause | PauseLength(_) | Resume | Restart | AddTime(_) | Entitle(_) | CorrectId(_)
        ) {
            self.put(&mut counter);
        }
        counter.len()
    }
}
