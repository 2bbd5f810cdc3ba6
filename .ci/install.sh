# Sourced by .ci/run. Programs come from Debian and conda-forge, and are kept between runs.

TOOLS_DIR="${TAPYARD_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/tapyard-ci}"
CONFORMANCE_VERSION=0.1.16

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

install_tools() {
  debian_packages postgresql redis-server
  conda_program minio-server minio
  export MINIO_BIN="$TOOLS_DIR/minio/bin/minio"

  # The conformance suite does not start on Node 20.
  conda_program nodejs=24 node
  NODE24_DIR="$TOOLS_DIR/node/bin"
  local folder="$TOOLS_DIR/conformance-$CONFORMANCE_VERSION"
  CONFORMANCE_BIN="$folder/node_modules/.bin/conformance"
  if [ ! -x "$CONFORMANCE_BIN" ]; then
    npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error \
      "@modelcontextprotocol/conformance@$CONFORMANCE_VERSION"
  fi
}
