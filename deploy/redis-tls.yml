# With tls.yml: also opens Redis to labs, so that they hear of work at once.
# Docker publishes a port past firewalls such as ufw. REDIS_ADDRESS limits it to one interface.
services:
  redis:
    command:
      [
        redis-server, --bind, 0.0.0.0, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD}",
        --tls-port, "6380", --tls-auth-clients, "no",
        --tls-cert-file, /tls/certificate.pem, --tls-key-file, /tls/key.pem,
      ]
    ports: ["${REDIS_ADDRESS:-0.0.0.0}:6380:6380"]
    volumes: ["./deploy/tls:/tls:ro"]

  public-api:
    environment:
      CIPHERBED_LAB_BROKER_URL: rediss://${CIPHERBED_HOST:?set CIPHERBED_HOST in .env}:6380
