#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| remit_fuzzing::gate(data));
