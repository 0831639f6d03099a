#![no_main]

thetabox_fuzz::fuzz!(MOODLE);
