image:
  # Required. No image is published: build deploy/Dockerfile and push it.
  repository: ''
  # Defaults to the chart's appVersion.
  tag: ''
  pullSecrets: []

replicas: 2

# Required. What browsers type, with any sub-path. It gives the Ingress its host and path.
publicUrl: ''

auth:
  # oidc or proxy.
  mode: oidc
  oidc:
    issuer: ''
    clientId: ''
    # A Secret of yours, with the key "client-secret".
    secretName: ''
  # For proxy: the CIDRs whose X-Forwarded-User and X-Forwarded-Groups are believed.
  trustedProxies: []
  userPrefix: ''
  groupPrefix: ''
  # The only names that the server may impersonate, prefixes included. Empty allows any.
  impersonate:
    users: []
    groups: []

# Read only these namespaces, with a RoleBinding in each. Empty reads the whole cluster.
namespaces: []

readOnly: false

workloadAccess:
  # Reads Nodes and drains through each cluster's kubeconfig Secret.
  enabled: false
  # The only Secrets that the server may read. Empty allows every Secret in the namespaces above.
  secretNames: []

azure:
  # The managed identity that is federated with the ServiceAccount. Empty leaves Azure off.
  clientId: ''
  # Only if it is not the cluster's tenant.
  tenantId: ''

spot:
  # A Secret of yours, with the key "token". Empty leaves Spot off.
  secretName: ''
  account: ''

# Required with Azure or Spot: NAMESPACE=PREFIX for the ids that each namespace may reach, or '*'.
cloudScopes: []

# Any other setting of `rollcall serve`, by its flag's name, as in `log-level: debug`.
settings: {}

ingress:
  enabled: false
  className: ''
  annotations: {}
  # Empty uses the controller's default certificate.
  tlsSecretName: ''

# NetworkPolicy peers that may connect, such as the proxy and Prometheus. Empty makes no policy.
allowFrom: []

# A PodMonitor and the alerts in alerts.yaml, for the Prometheus Operator.
monitoring:
  enabled: false
  labels: {}

resources:
  requests: { cpu: 100m, memory: 512Mi }
  limits: { memory: 2Gi }
podAnnotations: {}
nodeSelector: {}
tolerations: []
