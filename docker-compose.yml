# A farm on one computer. It has no default secrets: docs/operating.md shows how to write the .env file that it needs.
name: tapyard

x-tapyard: &tapyard
  image: tapyard
  build: { context: ., dockerfile: deploy/Dockerfile }
  pull_policy: build
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  server:
    <<: *tapyard
    # The server answers only to names that it knows for its own, and the demo host calls it by this one.
    hostname: server
    command: [server, --listen, 0.0.0.0, --public-url, '${TAPYARD_PUBLIC_URL:-http://localhost:7420}']
    ports: ['${TAPYARD_BIND:-127.0.0.1}:7420:7420']
    # Any other setting of the server.
    env_file: [{ path: server.env, required: false }]
    environment:
      DATABASE_URL: postgresql://tapyard:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/tapyard
      REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
      S3_URL: http://tapyard:${MINIO_PASSWORD:?set it in .env}@minio:9000/tapyard
      TAPYARD_VAULT_KEY: ${TAPYARD_VAULT_KEY:?set it in .env}
    volumes: ['server:/data']
    networks: [default, storage]
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      timeout: 6s
      start_period: 60s
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      minio: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tapyard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ['postgres:/var/lib/postgresql/data']
    networks: [storage]
    healthcheck:
      # Over TCP, since the image first runs a server on its socket alone, to set the database up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tapyard]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    command:
      [
        redis-server,
        --appendonly,
        'yes',
        --maxmemory-policy,
        noeviction,
        --requirepass,
        '${REDIS_PASSWORD:?set it in .env}',
      ]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ['redis:/data']
    networks: [storage]
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s

  minio:
    # The last community release with an image. Any other S3 service does as well.
    image: ${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z}
    restart: unless-stopped
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: tapyard
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?set it in .env}
      MINIO_BROWSER: 'off'
      MINIO_UPDATE: 'off'
    volumes: ['minio:/data']
    networks: [storage]
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 5s
      start_period: 30s

  demo-phone:
    <<: *tapyard
    profiles: [demo]
    command: [virtual, --port, '8100', --no-stream]

  demo-host:
    <<: *tapyard
    profiles: [demo]
    # A virtual phone listens on loopback alone.
    network_mode: service:demo-phone
    command: [host, --name, demo, --wda, 'http://127.0.0.1:8100', --dedicated, --no-discover]
    environment:
      TAPYARD_URL: http://server:7420
      TAPYARD_TOKEN: ${TAPYARD_JOIN_TOKEN:-}
    volumes: ['demo-host:/data']
    depends_on:
      server: { condition: service_healthy }

networks:
  storage: { internal: true }

volumes:
  server:
  postgres:
  redis:
  minio:
  demo-host:
