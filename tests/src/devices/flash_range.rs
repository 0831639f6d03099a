//! The mistakes that a port makes in placing the journal.

use thetabox_core::{Error, FlashStore};

use crate::journal::mock_flash::{MockFlash, PAGE};

#[test]
fn a_journal_that_does_not_suit_the_flash_is_refused_when_it_is_opened() {
    let page = PAGE as u32;
    let open = |range| FlashStore::new(MockFlash::holding(vec![0xFF; 8 * PAGE]), range).map(drop);
    assert_eq!(open(4 * page..8 * page), Ok(()));
    for range in [0..3 * page, 4..4 + 4 * page, 0..4 * page + 4, 4 * page..9 * page] {
        let opened = open(range.clone());
        assert!(matches!(opened, Err(Error::Parameter(rule)) if rule.contains("whole pages")), "{range:?}");
    }
}
