apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "tapyard.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "tapyard.selector" . | nindent 6 }}
