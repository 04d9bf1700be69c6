apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rollcall.metadata" . | nindent 2 }}
  {{- with .Values.azure }}
  {{- if .clientId }}
  annotations:
    azure.workload.identity/client-id: {{ quote .clientId }}
    {{- with .tenantId }}
    azure.workload.identity/tenant-id: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- end }}
