# Source this file. start_services runs PostgreSQL, Redis and MinIO on private loopback ports, and exports the
# TAPYARD_TEST_* variables that make the specs use them. stop_services ends them and removes their data.
# MINIO_BIN names the minio executable, if it is not on the PATH.

_as_postgres() {
  # PostgreSQL refuses to run as root.
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

_postgres_program() {
  # Debian keeps the server's programs off the PATH.
  command -v "$1" || printf '%s\n' /usr/lib/postgresql/*/bin/"$1" | sort -V | tail -n 1
}

_free_ports() {
  node -e "
    const servers = Array.from({ length: $1 }, () => require('net').createServer().listen(0, '127.0.0.1'));
    Promise.all(servers.map((server) => require('events').once(server, 'listening'))).then(() => {
      console.log(servers.map((server) => server.address().port).join(' '));
      process.exit();
    });"
}

_wait_for() {
  local name=$1
  shift
  for _ in $(seq 300); do
    if "$@" >/dev/null 2>&1; then return 0; fi
    sleep 0.2
  done
  echo "$name did not start:" >&2
  cat "$TAPYARD_TEST_SERVICES/$name.log" >&2
  return 1
}

_start_postgres() {
  local pg="$TAPYARD_TEST_SERVICES/postgres"
  _as_postgres "$(_postgres_program pg_ctl)" -D "$pg/data" -l "$pg/log" -w start \
    -o "-h 127.0.0.1 -p $postgres_port -k $pg -N 300" >/dev/null || { cat "$pg/log" >&2; return 1; }
}

_start_redis() {
  redis-server --bind 127.0.0.1 --port "$redis_port" --requirepass "$secret" --dir "$TAPYARD_TEST_SERVICES/redis" \
    --save '' --maxmemory-policy noeviction >"$TAPYARD_TEST_SERVICES/redis.log" 2>&1 &
  echo $! >"$TAPYARD_TEST_SERVICES/redis.pid"
  disown
  _wait_for redis env REDISCLI_AUTH="$secret" redis-cli -p "$redis_port" -e ping
}

_start_minio() {
  local dir=$TAPYARD_TEST_SERVICES
  MINIO_UPDATE=off MINIO_BROWSER=off MINIO_ROOT_USER=tapyard MINIO_ROOT_PASSWORD="$secret" \
    "${MINIO_BIN:-minio}" server "$dir/minio" --certs-dir "$dir/minio-certs" \
    --address "127.0.0.1:$minio_port" --console-address "127.0.0.1:$console_port" >"$dir/minio.log" 2>&1 &
  echo $! >"$dir/minio.pid"
  disown
  _wait_for minio node -e "fetch(process.argv[1]).then((answer) => process.exit(answer.ok ? 0 : 1))" \
    "http://127.0.0.1:$minio_port/minio/health/cluster"
}

# With no time to tidy up, as in a crash.
_kill_service() {
  if [ "$1" = postgres ]; then
    _as_postgres "$(_postgres_program pg_ctl)" -D "$TAPYARD_TEST_SERVICES/postgres/data" -m immediate -w stop >/dev/null
  else
    kill -KILL "$(cat "$TAPYARD_TEST_SERVICES/$1.pid")"
  fi
}

start_services() {
  local postgres_port redis_port minio_port console_port secret
  read -r postgres_port redis_port minio_port console_port <<<"$(_free_ports 4)"
  secret=$(node -p "require('crypto').randomBytes(16).toString('hex')")
  TAPYARD_TEST_SERVICES=$(mktemp -d /tmp/tapyard-services.XXXXXX)
  export TAPYARD_TEST_SERVICES
  chmod 711 "$TAPYARD_TEST_SERVICES"
  (umask 077 && declare -p postgres_port redis_port minio_port console_port secret >"$TAPYARD_TEST_SERVICES/settings")

  local pg="$TAPYARD_TEST_SERVICES/postgres"
  mkdir -m 700 "$pg" "$TAPYARD_TEST_SERVICES/redis" "$TAPYARD_TEST_SERVICES/minio"
  echo "$secret" >"$pg/password"
  if [ "$(id -u)" = 0 ]; then chown -R postgres "$pg"; fi
  _as_postgres "$(_postgres_program initdb)" -D "$pg/data" -U tapyard --pwfile "$pg/password" -A scram-sha-256 \
    -E UTF8 --no-locale --no-sync >/dev/null || return 1
  _start_postgres && _start_redis && _start_minio || return 1

  export TAPYARD_TEST_DATABASE_URL="postgresql://tapyard:$secret@127.0.0.1:$postgres_port/postgres"
  export TAPYARD_TEST_REDIS_URL="redis://:$secret@127.0.0.1:$redis_port"
  export TAPYARD_TEST_S3_URL="http://tapyard:$secret@127.0.0.1:$minio_port"
}

# restart_service postgres|redis|minio SECONDS kills it, and starts it again after that long.
restart_service() {
  source "$TAPYARD_TEST_SERVICES/settings"
  _kill_service "$1" && sleep "$2" && "_start_$1"
}

stop_services() {
  [ -n "${TAPYARD_TEST_SERVICES:-}" ] || return 0
  for service in postgres redis minio; do _kill_service "$service" 2>/dev/null || true; done
  rm -rf "$TAPYARD_TEST_SERVICES"
  unset TAPYARD_TEST_SERVICES TAPYARD_TEST_DATABASE_URL TAPYARD_TEST_REDIS_URL TAPYARD_TEST_S3_URL
}
