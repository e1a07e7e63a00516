# REFSHOT_WRITE_TOKEN=$(openssl rand -hex 24) docker compose -f deploy/compose.yaml up
name: refshot

x-daemon: &daemon
  image: refshot
  build: {context: .., dockerfile: deploy/Containerfile}
  environment:
    REFSHOT_WRITE_TOKEN: ${REFSHOT_WRITE_TOKEN:?set a token}
    REFSHOT_READ_TOKEN: ${REFSHOT_READ_TOKEN:-}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 75s

services:
  keeper:
    <<: *daemon
    volumes: ["store:/data"]
  drawer:
    <<: *daemon
    deploy: {replicas: 2}
  proxy:
    image: nginx:stable
    depends_on: [keeper, drawer]
    ports: ["127.0.0.1:8152:8152"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    restart: unless-stopped

volumes:
  store:
