//! Item response models.
