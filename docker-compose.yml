# A server on PostgreSQL; with the profile `cluster`, two of them behind a TLS proxy.
# Copy deploy/example.env to .env first. docs/operator/README.md says more.
name: pulsegrid

x-node-environment: &node-environment
  PULSEGRID_DATABASE_URL: postgres://pulsegrid@postgres:5432/pulsegrid
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
  # This takes IPv4 too.
  PULSEGRID_LISTEN: "[::]:7878"
  # The containers' two ranges, which the network below gives them.
  PULSEGRID_TRUSTED_PROXIES: 172.29.78.128/25,fd29:7878:5047:1::1:0/112
  PULSEGRID_METRICS_READERS: 127.0.0.1,172.29.78.128/25,fd29:7878:5047:1::1:0/112
  PULSEGRID_INVITE_ONLY: ${PULSEGRID_INVITE_ONLY:-false}
  PULSEGRID_PUBLIC_URL: ${PULSEGRID_PUBLIC_URL:-}
  PULSEGRID_WEBHOOK_URL: ${PULSEGRID_WEBHOOK_URL:-}

x-node: &node
  build: .
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  volumes:
    # The nodes share it, since each must find the audio that the other kept.
    - data:/data
  healthcheck:
    test: [CMD, curl, --fail, --silent, --show-error, "http://127.0.0.1:7878/readyz"]
    interval: 10s
    timeout: 5s
    start_period: 60s
  # A node lets its races finish, for up to five minutes.
  stop_grace_period: 320s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits: &open-files
    nofile: 100000
  logging: &logging
    driver: local

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: pulsegrid
      POSTGRES_PASSWORD: *password
    command: [postgres, -c, shared_buffers=1GB, -c, max_wal_size=4GB]
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, which the temporary server that sets a new volume up does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pulsegrid]
      interval: 5s
      timeout: 5s
      start_period: 60s
    logging: *logging

  server:
    <<: *node
    environment:
      <<: *node-environment
      PULSEGRID_NODE_URL: ${DOMAIN:+https://${DOMAIN}/node/1}
    ports:
      # With a domain, players come through the proxy alone.
      - ${DOMAIN:+127.0.0.1:}7878:7878

  server-2:
    <<: *node
    profiles: [cluster]
    environment:
      <<: *node-environment
      PULSEGRID_NODE_URL: ${DOMAIN:+https://${DOMAIN}/node/2}

  proxy:
    image: caddy:2
    profiles: [cluster]
    restart: unless-stopped
    depends_on: [server, server-2]
    environment:
      DOMAIN: ${DOMAIN:-}
      NODE_1: server:7878
      NODE_2: server-2:7878
    # Compose would ask for a required variable even without the profile.
    command:
      - sh
      - -c
      - ': "$${DOMAIN:?set DOMAIN in .env}"; exec caddy run --config /etc/caddy/Caddyfile'
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 10s
      timeout: 5s
    ulimits: *open-files
    logging: *logging

volumes:
  certificates:
  data:
  postgres:

networks:
  default:
    # Without it, Docker relays every IPv6 player from the gateway, and they share one address's limits.
    enable_ipv6: true
    ipam:
      config:
        # The gateway lies outside the containers' range, because Docker may pass a stranger's
        # connection on from it, and it must not be trusted as a proxy.
        - subnet: 172.29.78.0/24
          gateway: 172.29.78.1
          ip_range: 172.29.78.128/25
        - subnet: fd29:7878:5047:1::/64
          gateway: fd29:7878:5047:1::1
          ip_range: fd29:7878:5047:1::1:0/112
