# PostgreSQL, a Prefect server, workers and the web pages. docs/fleet.md says how to run it.
name: inbounds

x-inbounds: &inbounds
  image: inbounds
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped

x-database: &database
  INBOUNDS_DATABASE_URL: postgresql://inbounds@postgres/inbounds
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}

services:
  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17}
    restart: unless-stopped
    command: [postgres, -c, jit=off, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_USER: inbounds
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, inbounds]
      interval: 2s
      retries: 60

  prefect:
    <<: *inbounds
    command: [prefect, server, start, --host, 0.0.0.0]
    environment:
      # Its own tables go in the server's default database, apart from the results.
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://inbounds@postgres/postgres
      PGPASSWORD: ${POSTGRES_PASSWORD}
      PREFECT_SERVER_API_AUTH_STRING: inbounds:${PREFECT_PASSWORD:?set PREFECT_PASSWORD}
      PREFECT_SERVER_API_MAX_PARAMETER_SIZE: "0"
      PREFECT_SERVER_UI_API_URL: /api
    ports: ["127.0.0.1:${PREFECT_PORT:-4200}:4200"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 3s
      retries: 100

  worker:
    <<: *inbounds
    environment:
      <<: *database
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: inbounds:${PREFECT_PASSWORD}
      INBOUNDS_HOME: /cache
      ANTHROPIC_API_KEY:
      OPENAI_API_KEY:
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock # sandboxes are containers beside the worker
      - ${SWEEPS:-.}:/sweeps:ro
      - cache:/cache
    stop_grace_period: 30s
    deploy: {replicas: 2}
    depends_on:
      prefect: {condition: service_healthy}

  web:
    <<: *inbounds
    command: [inbounds, serve, --host, 0.0.0.0, --port, "8700"]
    user: "65534"
    environment:
      <<: *database
      INBOUNDS_WEB_TOKEN: ${INBOUNDS_WEB_TOKEN:?set INBOUNDS_WEB_TOKEN}
    ports: ["127.0.0.1:${WEB_PORT:-8700}:8700"]
    depends_on:
      postgres: {condition: service_healthy}

volumes:
  postgres:
  cache:
