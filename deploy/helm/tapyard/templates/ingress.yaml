{{- if .Values.ingress.enabled }}
{{- $url := urlParse .Values.publicUrl }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "tapyard.metadata" . | nindent 2 }}
  annotations:
    {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if eq $url.scheme "https" }}
  tls:
    - hosts: [{{ $url.hostname | quote }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ . | quote }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ $url.hostname | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ .Release.Name | quote }}
                port: { name: http }
{{- end }}
