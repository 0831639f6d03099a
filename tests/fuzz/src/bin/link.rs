#![no_main]

thetabox_fuzz::fuzz!(LINK);
