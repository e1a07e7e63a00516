# REFSHOT_WRITE_TOKEN=… POSTGRES_PASSWORD=… docker compose -f deploy/compose.yaml up
name: refshot

services:
  daemon:
    image: refshot
    build: {context: .., dockerfile: deploy/Containerfile}
    deploy: {replicas: 3}
    depends_on:
      database: {condition: service_healthy}
    environment:
      REFSHOT_WRITE_TOKEN: ${REFSHOT_WRITE_TOKEN:?set a token}
      REFSHOT_READ_TOKEN: ${REFSHOT_READ_TOKEN:-}
      REFSHOT_DATABASE: postgresql://refshot@database/refshot
      PGPASSWORD: ${POSTGRES_PASSWORD:?set a password}
      # To keep pictures and uploads in S3, set these too.
      REFSHOT_BLOBS: ${REFSHOT_BLOBS:-}
      AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
      AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
      AWS_REGION: ${AWS_REGION:-}
      AWS_ENDPOINT_URL: ${AWS_ENDPOINT_URL:-}
    mem_limit: 4g # each daemon's budget follows this
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 15s
  database:
    image: postgres:15
    environment:
      POSTGRES_USER: refshot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set a password}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
  proxy:
    image: nginx:stable
    depends_on: [daemon]
    ports: ["127.0.0.1:8152:8152"]
    volumes: ["./nginx-pool.conf:/etc/nginx/conf.d/default.conf:ro"]
    restart: unless-stopped

volumes:
  database:
