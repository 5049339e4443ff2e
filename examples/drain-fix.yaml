# Edits for `whatif drain ip-10-0-1-17 --demo shop --with examples/drain-fix.yaml`.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: catalog-db, namespace: shop}
spec: {minAvailable: null, maxUnavailable: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: debug, namespace: ops}
$patch: delete
