#![no_main]

#[path = "../checks/chart_file.rs"]
mod chart_file;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    chart_file::check(pulsegrid_shared::import::ChartFormat::Osu, input);
});
