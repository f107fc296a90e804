# Adds PostgreSQL and workers: docker compose -f compose.yaml -f postgres.yaml up -d
services:
  server:
    environment:
      NCD_DATABASE_URL: &database postgres://ncd:${POSTGRES_PASSWORD:?run ./make-env}@postgres/ncd?sslmode=disable
      NCD_LEAVE_JOBS: "true"
    depends_on: &after-database
      postgres: {condition: service_healthy}

  worker:
    extends: {file: node.yaml, service: node}
    command: [worker]
    environment:
      NCD_DATABASE_URL: *database
    depends_on: *after-database
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    shm_size: 256m
    environment:
      POSTGRES_USER: ncd
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./make-env}
    healthcheck:
      # Over TCP, because the first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ncd]
      interval: 5s
      start_period: 60s
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  postgres:
