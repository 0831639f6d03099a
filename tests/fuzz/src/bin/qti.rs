#![no_main]

thetabox_fuzz::fuzz!(QTI);
