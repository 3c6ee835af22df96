//! The outputs that a player can choose from.

use anyhow::Context;
use rodio::cpal;
use rodio::cpal::traits::{DeviceTrait, HostTrait};

use super::OutputDevice;

/// Asks the system, which can take a while.
pub(crate) fn list() -> Vec<OutputDevice> {
    hush();
    let devices = cpal::default_host().output_devices().into_iter().flatten();
    // ALSA's null device takes samples as fast as it is given them.
    devices
        .filter_map(|device| describe(&device))
        .filter(|device| device.id != "alsa:null")
        .collect()
}

/// The device with this id, or the system's own choice if the id is empty.
pub(super) fn find(id: &str) -> anyhow::Result<cpal::Device> {
    let host = cpal::default_host();
    let device =
        if id.is_empty() { host.default_output_device() } else { host.device_by_id(&id.parse()?) };
    device.context("there is no such device")
}

pub(super) fn describe(device: &cpal::Device) -> Option<OutputDevice> {
    let name = device.description().ok()?.name().to_owned();
    Some(OutputDevice { id: device.id().ok()?.to_string(), name })
}

/// Keeps ALSA from printing about each device that this thread tries, and forgets what it has said.
pub(super) fn hush() {
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler().ok();
}
