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
  cat "$_services_dir/$name.log" >&2
  return 1
}

start_services() {
  local postgres_port redis_port minio_port console_port secret
  read -r postgres_port redis_port minio_port console_port <<<"$(_free_ports 4)"
  secret=$(node -p "require('crypto').randomBytes(16).toString('hex')")
  _services_dir=$(mktemp -d /tmp/tapyard-services.XXXXXX)
  chmod 711 "$_services_dir"
  local pg="$_services_dir/postgres"

  mkdir -m 700 "$pg" "$_services_dir/redis" "$_services_dir/minio"
  echo "$secret" >"$pg/password"
  if [ "$(id -u)" = 0 ]; then chown -R postgres "$pg"; fi

  redis-server --bind 127.0.0.1 --port "$redis_port" --requirepass "$secret" --dir "$_services_dir/redis" \
    --save '' --maxmemory-policy noeviction >"$_services_dir/redis.log" 2>&1 &
  _services_pids=($!)
  MINIO_UPDATE=off MINIO_BROWSER=off MINIO_ROOT_USER=tapyard MINIO_ROOT_PASSWORD="$secret" \
    "${MINIO_BIN:-minio}" server "$_services_dir/minio" --certs-dir "$_services_dir/minio-certs" \
    --address "127.0.0.1:$minio_port" --console-address "127.0.0.1:$console_port" >"$_services_dir/minio.log" 2>&1 &
  _services_pids+=($!)

  _as_postgres "$(_postgres_program initdb)" -D "$pg/data" -U tapyard --pwfile "$pg/password" -A scram-sha-256 \
    -E UTF8 --no-locale --no-sync >/dev/null || return 1
  _as_postgres "$(_postgres_program pg_ctl)" -D "$pg/data" -l "$pg/log" -w start \
    -o "-h 127.0.0.1 -p $postgres_port -k $pg -N 300" >/dev/null || { cat "$pg/log" >&2; return 1; }
  _wait_for redis grep -q 'Ready to accept' "$_services_dir/redis.log" || return 1
  _wait_for minio node -e "fetch(process.argv[1]).then((answer) => process.exit(answer.ok ? 0 : 1))" \
    "http://127.0.0.1:$minio_port/minio/health/cluster" || return 1

  export TAPYARD_TEST_DATABASE_URL="postgresql://tapyard:$secret@127.0.0.1:$postgres_port/postgres"
  export TAPYARD_TEST_REDIS_URL="redis://:$secret@127.0.0.1:$redis_port"
  export TAPYARD_TEST_S3_URL="http://tapyard:$secret@127.0.0.1:$minio_port"
}

stop_services() {
  [ -n "${_services_dir:-}" ] || return 0
  _as_postgres "$(_postgres_program pg_ctl)" -D "$_services_dir/postgres/data" -m immediate -w stop >/dev/null 2>&1 || true
  kill "${_services_pids[@]}" 2>/dev/null || true
  wait "${_services_pids[@]}" 2>/dev/null || true
  rm -rf "$_services_dir"
  unset _services_dir _services_pids TAPYARD_TEST_DATABASE_URL TAPYARD_TEST_REDIS_URL TAPYARD_TEST_S3_URL
}
