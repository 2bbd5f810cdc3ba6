{{- if .Values.metricsTokenSecret }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "tapyard.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "tapyard.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials: { name: {{ .Values.metricsTokenSecret | quote }}, key: token }
{{- end }}
