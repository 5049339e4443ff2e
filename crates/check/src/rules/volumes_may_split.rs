use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "volumes-may-split",
    severity: Severity::Warning,
    summary: "A pod has several claims whose volumes are each created in a zone of their own choosing.",
    explanation: "\
With `volumeBindingMode: Immediate`, which is the default, each volume is created without regard to the pod or to \
the others. If two land in different zones, no node can ever run the pod. The StorageClass must be in the input or \
in the cluster.",
    example: Example::of(concat!(
        workload!("StatefulSet", "db"),
        "
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: ebs, accessModes: [ReadWriteOnce], resources: {requests: {storage: 9Gi}}}
  - metadata: {name: logs}
    spec: {storageClassName: ebs, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: ebs}
provisioner: ebs.csi.aws.com
+volumeBindingMode: WaitForFirstConsumer"
    )),
    check: Check::Objects(check),
};

/// Parts of the names of drivers whose volumes are in one zone.
const ZONAL: [&str; 8] = ["ebs", "pd", "disk", "cinder", "bs", "blockvolume", "diskplugin", "hetzner"];

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads() {
        let shared =
            workload.shared_claims().unique().filter_map(|name| Some((name, &scope.claim(workload, name)?.spec)));
        let loose_class =
            |spec: &ClaimSpec| scope.class_of(spec).filter(|class| spec.volume.is_none() && picks_a_zone(scope, class));
        let loose = shared
            .chain(workload.own_claims())
            .filter_map(|(name, spec)| Some((name, &loose_class(spec)?.name)))
            .collect_vec();
        if loose.len() > 1 {
            let (claims, classes) = (few(loose.iter().map(|it| it.0)), few(loose.iter().map(|it| it.1).unique()));
            let message = format!(
                "Its claims {claims} are bound at once and each on its own, so their volumes may land in different \
                 zones."
            );
            let field = if workload.own_claims().is_empty() {
                scope[workload].path("spec.volumes")
            } else {
                "spec.volumeClaimTemplates".to_owned()
            };
            let fix = format!("In place of {classes}, use a class with volumeBindingMode: WaitForFirstConsumer.");
            findings.add(workload, &field, message, fix);
        }
    }
}

fn picks_a_zone(scope: &Scope<'_>, class: &StorageClass) -> bool {
    let (driver, cluster) = (class.driver(), scope.world().map(World::cluster));
    let is_zonal = match cluster.and_then(|cluster| Some((cluster, cluster.storage.installation(&driver)?))) {
        Some((cluster, installation)) => {
            let has_choice = |key| cluster.nodes.topology(key).domains_among(&installation.nodes).len() > 1;
            installation.topology_keys().iter().any(has_choice)
        }
        None => !class.allowed.is_everywhere() || driver.split(['.', '/', '-']).any(|word| ZONAL.contains(&word)),
    };
    is_zonal && class.provisions() && !class.waits_for_consumer && class.allowed.sole_label().is_none()
}
