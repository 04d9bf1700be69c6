{{- $name := printf "%s:fleet" (include "rollcall.clusterName" .) }}
# The server only reads the fleet. Every write is made as the user who asked.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $name }}
  labels: {{- include "rollcall.labels" . | nindent 4 }}
rules:
  {{- range $group, $resources := .Files.Get "watched-kinds.yaml" | fromYaml }}
  - apiGroups: [{{ $group }}]
    resources: {{ toJson $resources }}
    verbs: [get, list, watch]
  {{- end }}
  {{- if .Values.workloadAccess.enabled }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: {{ toJson .Values.workloadAccess.secretNames }}
    verbs: [get]
  {{- end }}
{{- range $namespace := .Values.namespaces | uniq | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if $namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: {{ quote $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "rollcall.labels" $ | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }} }
subjects: {{- include "rollcall.subjects" $ | nindent 2 }}
{{- end }}
