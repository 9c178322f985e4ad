//! The sources of bare metal, beside the watches on its kinds.

pub mod boot_callback;
pub mod install_dir;
pub mod ironic;
