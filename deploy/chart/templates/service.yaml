apiVersion: v1
kind: Service
metadata: {{- include "rollcall.metadata" . | nindent 2 }}
spec:
  selector: {{- include "rollcall.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
