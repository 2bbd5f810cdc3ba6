apiVersion: v2
name: tapyard
description: The control plane of a self-hosted device farm. PostgreSQL, Redis and S3 are not part of it.
type: application
version: 0.1.0
appVersion: 0.1.0
# For the preStop hook's sleep action.
kubeVersion: '>=1.30.0-0'
