# docs/deploying.md explains this file. The passwords come from .env, and have no defaults.
x-cipherbed: &cipherbed
  image: cipherbed # Only `migrate` builds it: several builds of one tag would collide.
  pull_policy: never
  user: cipherbed
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  volumes: ["cache:/home/cipherbed/.cache"]

x-settings: &settings
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
  CIPHERBED_DATABASE_URL: postgresql+psycopg://cipherbed@postgres:5432/cipherbed
  CIPHERBED_BROKER_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379
  CIPHERBED_LAB_BROKER_URL: redis://redis:6379
  CIPHERBED_PUBLIC_RESULTS: ${CIPHERBED_PUBLIC_RESULTS:-false}
  CIPHERBED_BOARDS_PER_USER: ${CIPHERBED_BOARDS_PER_USER:-}
  CIPHERBED_UPLOAD_QUOTA_MB: ${CIPHERBED_UPLOAD_QUOTA_MB:-}
  CIPHERBED_PRUNE_DAYS: ${CIPHERBED_PRUNE_DAYS:-}
  CIPHERBED_CACHE_MB: ${CIPHERBED_CACHE_MB:-}

x-check: &check
  interval: 5s
  timeout: 5s
  retries: 12

services:
  postgres:
    image: postgres:15
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: cipherbed
      POSTGRES_DB: cipherbed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      # Over TCP, which the image opens only once it has set the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, cipherbed]

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, -e, -p, "6379", ping]

  migrate:
    <<: *cipherbed
    build: .
    pull_policy: build
    restart: "no"
    command: [cipherbed, server, migrate]
    environment: *settings
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *cipherbed
    command: [cipherbed, server, api, --host, 0.0.0.0, --port, "8300"]
    environment:
      <<: *settings
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    ports: ["127.0.0.1:8300:8300"]
    depends_on:
      migrate: { condition: service_completed_successfully }
      redis: { condition: service_healthy }
    healthcheck:
      <<: *check
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8300/healthz"]

  builder:
    <<: *cipherbed
    command: [cipherbed, server, builder]
    environment: *settings
    depends_on:
      migrate: { condition: service_completed_successfully }
      redis: { condition: service_healthy }

  lab:
    <<: *cipherbed
    profiles: [lab]
    command:
      - sh
      - -ec
      - |
        cp /deploy/emulated-lab.toml "$$CIPHERBED_LAB_FILE"
        cipherbed agent join "$$CIPHERBED_URL" "$$CIPHERBED_LAB_TOKEN"
        exec cipherbed agent run
    environment:
      CIPHERBED_URL: http://api:8300
      CIPHERBED_LAB_TOKEN: ${CIPHERBED_LAB_TOKEN:-}
      CIPHERBED_LAB_FILE: /home/cipherbed/lab.toml
    volumes: ["./deploy/emulated-lab.toml:/deploy/emulated-lab.toml:ro"]
    depends_on:
      api: { condition: service_healthy }

volumes:
  database:
  cache:
