//! The MachineConfigs that make hosts call back.

use crate::platforms::metal::config::BootCallback;
use crate::platforms::metal::machine_config;

#[test]
fn each_role_gets_a_unit_that_calls_back_once_the_network_is_online() {
    let token_file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(token_file.path(), "0123456789abcdef\n").unwrap();
    let config = BootCallback {
        url: Some("http://provisioner.example:9871/".to_owned()),
        token_file: Some(token_file.path().to_owned()),
        ..BootCallback::default()
    };
    let files = machine_config::files(&config).unwrap();
    let roles: Vec<_> = files
        .iter()
        .map(|(_, object)| &object["metadata"]["labels"]["machineconfiguration.openshift.io/role"])
        .collect();
    assert_eq!(roles, ["master", "worker"]);
    for (_, object) in &files {
        let unit = object["spec"]["config"]["systemd"]["units"][0]["contents"].as_str().unwrap();
        assert!(unit.contains("\nWants=network-online.target\nAfter=network-online.target\n"), "{unit}");
        assert!(unit.contains(" http://provisioner.example:9871/boot'"), "{unit}");
    }
}
