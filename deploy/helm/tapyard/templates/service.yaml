apiVersion: v1
kind: Service
metadata:
  {{- include "tapyard.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "tapyard.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 7420, targetPort: http }
