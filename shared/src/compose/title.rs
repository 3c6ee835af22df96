//! Song titles, in the mood of each style.

use super::{Style, pick};
use crate::rng::Rng;

const PLACES: &str = "Andromeda Avalon Babylon Cygnus Europa Halcyon Kyoto Lyra Meridian Monaco \
                      Orion Osaka Polaris Solaris Tomorrow Vega";

/// The first and second words of a title.
fn vocabulary(style: Style) -> (&'static str, &'static str) {
    match style {
        Style::Dreamwave => (
            "Amber Coral Distant Endless Faded Glass Golden Lilac Pastel Satin Silver Slow Velvet Violet",
            "Afterglow Coast Daydream Harbour Haze Lagoon Letters Mirage Postcard Rain Skies Summer Tides",
        ),
        Style::Outrun => (
            "Chrome Crimson Electric Last Magenta Midnight Neon Restless Scarlet Stolen Sunset Turbo",
            "Avenue Boulevard Chase Causeway Drive Getaway Headlights Heat Horizon Mile Overpass Skyline",
        ),
        Style::Darksynth => (
            "Ashen Black Broken Buried Cold Feral Hollow Iron Obsidian Rogue Savage Silent Wired",
            "Altar Cathedral Circuit Curfew Eclipse Engine Furnace Hunter Omen Protocol Sentinel Siren",
        ),
        Style::Spacesynth => (
            "Astral Binary Cosmic Crystal Infinite Ion Laser Lunar Outer Photon Radiant Solar Stellar",
            "Armada Beacon Comet Convoy Frontier Gateway Nebula Odyssey Orbit Pulsar Signal Voyage",
        ),
        Style::Breakbeat => (
            "Cobalt Fractal Kinetic Liquid Live Lucid Parallel Quantum Rapid Static Vertical Zero",
            "Cascade Current Freefall Impulse Momentum Prism Rooftops Rush Slipstream Sparks Surge Vector",
        ),
    }
}

pub(super) fn invent(rng: &mut Rng, style: Style) -> String {
    let (qualities, things) = vocabulary(style);
    let [quality, thing, place] = [qualities, things, PLACES]
        .map(|words| pick(rng, &words.split_whitespace().collect::<Vec<_>>()));
    match rng.below(8) {
        0 => format!("{place} {thing}"),
        1 => format!("{thing} over {place}"),
        2 => format!("{quality} {thing} '{}", rng.between(81..=89)),
        _ => format!("{quality} {thing}"),
    }
}
