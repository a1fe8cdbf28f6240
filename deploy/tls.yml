# Opens the API to other computers, over TLS. docs/deploying.md says what goes in deploy/tls.
services:
  # A second API process. The first stays on loopback, for this computer and the emulated lab.
  public-api:
    image: cipherbed
    pull_policy: never
    user: cipherbed
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    command:
      [
        cipherbed, server, api, --host, 0.0.0.0, --port, "8443",
        --certificate, /tls/certificate.pem, --key, /tls/key.pem,
      ]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD}
      CIPHERBED_DATABASE_URL: postgresql+psycopg://cipherbed@postgres:5432/cipherbed
      CIPHERBED_BROKER_URL: redis://:${REDIS_PASSWORD}@redis:6379
      CIPHERBED_PUBLIC_RESULTS: ${CIPHERBED_PUBLIC_RESULTS:-false}
      CIPHERBED_BOARDS_PER_USER: ${CIPHERBED_BOARDS_PER_USER:-}
      CIPHERBED_UPLOAD_QUOTA_MB: ${CIPHERBED_UPLOAD_QUOTA_MB:-}
      CIPHERBED_CACHE_MB: ${CIPHERBED_CACHE_MB:-}
    ports: ["443:8443"]
    volumes: ["cache:/home/cipherbed/.cache", "./deploy/tls:/tls:ro"]
    depends_on:
      api: { condition: service_healthy }
    healthcheck:
      interval: 5s
      timeout: 5s
      retries: 12
      # The certificate is for the public name, and not for this address.
      test: [CMD, curl, --fail, --silent, --insecure, "https://127.0.0.1:8443/healthz"]
