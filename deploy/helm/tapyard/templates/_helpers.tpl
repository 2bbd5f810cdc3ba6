{{- define "tapyard.selector" -}}
app.kubernetes.io/name: tapyard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "tapyard.metadata" -}}
name: {{ .Release.Name | quote }}
labels:
  {{- include "tapyard.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
