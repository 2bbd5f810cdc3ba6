# Required. The address at which people and hosts reach the farm, such as https://farm.example.com.
publicUrl: ''

# Required. A Secret with DATABASE_URL, REDIS_URL, S3_URL and TAPYARD_VAULT_KEY. The chart holds no secret itself.
existingSecret: ''

image:
  # Required. Where you pushed the image of deploy/Dockerfile.
  repository: ''
  # By default, the chart's appVersion.
  tag: ''
  pullSecrets: []

replicas: 2

# More settings, as a container's env: [{name: TAPYARD_LOG_LEVEL, value: info}].
env: []

resources:
  requests: { cpu: 250m, memory: 384Mi }
  limits: { memory: 1Gi }

# Each copy's data folder: its id and credentials.json, uploads while they arrive, and a backup's rows.
storage:
  size: 10Gi
  className: ''

# /readyz would take every copy out at once while one shared service is away, which live sessions otherwise outlast.
readinessPath: /healthz

ingress:
  enabled: false
  className: ''
  # The Secret with the certificate for publicUrl's name. Without it, the controller's own is used.
  tlsSecret: ''
  # For ingress-nginx. With another controller, allow the same: WebSocket, long requests and large bodies.
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-send-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-body-size: 2g
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'

# For the Prometheus Operator: a Secret whose key `token` has the right `monitor`. With it, a PodMonitor is made.
metricsTokenSecret: ''

podAnnotations: {}
nodeSelector: {}
tolerations: []
