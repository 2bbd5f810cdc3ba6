# Sourced by .ci/run, after .ci/install.sh. It checks what can be checked with no container engine.

check_deployment() {
  conda_program docker-compose docker-compose
  conda_program kubernetes-helm helm
  # The spec runs `docker-compose config`, `helm lint` and `helm template`, and then what they render.
  TAPYARD_TEST_COMPOSE="$TOOLS_DIR/docker-compose/bin/docker-compose" TAPYARD_TEST_HELM="$TOOLS_DIR/helm/bin/helm" \
    npm test -- --runTestsByPath test/deploying.spec.ts
}
