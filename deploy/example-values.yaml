# Sign-in with Entra ID, Azure through workload identity, and an Ingress under a sub-path.
image:
  repository: registry.example.com/rollcall

publicUrl: https://ops.example.com/rollcall

auth:
  oidc:
    issuer: https://login.microsoftonline.com/00000000-0000-0000-0000-000000000000/v2.0
    clientId: 11111111-1111-1111-1111-111111111111
    secretName: rollcall-oidc

settings:
  oidc-user-claim: oid

azure:
  clientId: 22222222-2222-2222-2222-222222222222

cloudScopes:
  - payments=/subscriptions/33333333-3333-3333-3333-333333333333

ingress:
  enabled: true
  className: nginx
  tlsSecretName: ops-example-com
