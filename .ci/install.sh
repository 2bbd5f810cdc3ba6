# Sourced by .ci/run. Programs come from Debian and conda-forge, and are kept between runs.

TOOLS_DIR="${TAPYARD_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/tapyard-ci}"

debian_packages() {
  if dpkg -s "$@" >/dev/null 2>&1; then return; fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# conda_program SPEC PROGRAM installs SPEC in a folder named for PROGRAM.
conda_program() {
  if [ -x "$TOOLS_DIR/$2/bin/$2" ]; then return; fi
  rm -rf "${TOOLS_DIR:?}/$2"
  micromamba create -y -q -p "$TOOLS_DIR/$2" -c conda-forge "$1"
}

# npm_programs PACKAGE@VERSION... installs them outside the project's dependencies, and sets NPM_DIR to their folder.
npm_programs() {
  NPM_DIR="$TOOLS_DIR/npm-$(echo "$*" | sha256sum | cut -c1-12)"
  if [ -e "$NPM_DIR/.installed" ]; then return; fi
  mkdir -p "$NPM_DIR"
  (cd "$NPM_DIR" && echo '{}' >package.json &&
    PATH="$NODE24_DIR:$PATH" npm install --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error "$@")
  touch "$NPM_DIR/.installed"
}

install_services() {
  debian_packages postgresql redis-server
  conda_program minio-server minio
  export MINIO_BIN="$TOOLS_DIR/minio/bin/minio"
}

install_tools() {
  install_services
  debian_packages adb
  # Ubuntu has it only as a snap, and GitHub's runners bring their own.
  command -v chromium >/dev/null || debian_packages chromium
  conda_program docker-compose docker-compose
  COMPOSE_BIN="$TOOLS_DIR/docker-compose/bin/docker-compose"
  conda_program kubernetes-helm helm
  HELM_BIN="$TOOLS_DIR/helm/bin/helm"

  # Neither the conformance suite nor Appium starts on Node 20.
  conda_program nodejs=24 node
  NODE24_DIR="$TOOLS_DIR/node/bin"
  npm_programs @modelcontextprotocol/conformance@0.1.16
  CONFORMANCE_BIN="$NPM_DIR/node_modules/.bin/conformance"
  npm_programs appium@4.1.0 appium-xcuitest-driver@13.11.1
  APPIUM_DIR="$NPM_DIR"
}
