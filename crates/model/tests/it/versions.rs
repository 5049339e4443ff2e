use whatif_model::{IntOrPercent, Version, WorkloadKind};

fn version(text: &str) -> Version {
    text.parse().unwrap()
}

#[test]
fn providers_versions_are_read() {
    for text in ["1.31.4", "v1.31.4", "v1.31.4-eks-2d5f260", "v1.31.4+k3s1", "v1.31.4-gke.1183000", " 1.31.4\n"] {
        assert_eq!(version(text), Version::new(31, 4), "{text}");
    }
    for text in ["", "1", "2.0", "1.x", "1.31.4.5", "latest", "1.99999999999"] {
        assert!(text.parse::<Version>().is_err(), "{text}");
    }
}

#[test]
fn a_version_without_a_patch_is_the_latest_of_its_minor() {
    assert!(version("1.9.11") < version("1.34.99") && version("1.34.99") < version("1.34"));
    assert!(version("1.34") < version("1.35.0"));
    assert_eq!([version("v1.34").to_string(), version("v1.34.3+rke2").to_string()], ["1.34", "1.34.3"]);
}

#[test]
fn a_custom_workload_with_a_built_in_name_is_custom() {
    assert_eq!(
        WorkloadKind::new(Some("apps.kruise.io/v1beta1"), "StatefulSet"),
        WorkloadKind::Other("StatefulSet".into())
    );
}

#[test]
fn percentages_round_as_asked() {
    let quarter = IntOrPercent::Percent(25);
    assert_eq!(
        [quarter.rounded_down(10), quarter.rounded_up(10), quarter.rounded_up(8), quarter.rounded_up(0)],
        [2, 3, 2, 0]
    );
    assert_eq!(IntOrPercent::Percent(u32::MAX).rounded_up(u32::MAX), u32::MAX);
    assert_eq!(IntOrPercent::Count(3).rounded_down(1), 3);
}
