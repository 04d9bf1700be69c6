apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "rollcall.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  # A broken Rollcall must never hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "rollcall.selector" . | nindent 6 }}
