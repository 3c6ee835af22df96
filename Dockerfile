# The server, with the game for browsers that it serves at /play/.

FROM rust:1.94-bookworm AS source
WORKDIR /source
RUN rustup target add wasm32-unknown-unknown
COPY . .

FROM source AS server
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,id=pulsegrid-server,target=/source/target \
    cargo build --release --locked --package pulsegrid-server --bin pulsegrid-server \
    && cp target/release/pulsegrid-server /pulsegrid-server

FROM source AS web
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,id=pulsegrid-web,target=/source/target \
    client/web/build \
    && cp -r target/web /web

FROM debian:bookworm-slim
# The certificates are for PostgreSQL, S3 and ACME over TLS, and curl is for health checks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 pulsegrid \
    && useradd --uid 10001 --gid 10001 --no-create-home --shell /usr/sbin/nologin pulsegrid \
    && install -d -o pulsegrid -g pulsegrid /data
COPY --from=server /pulsegrid-server /usr/local/bin/
COPY --from=web /web /usr/local/share/pulsegrid/web
ENV PULSEGRID_DATA_DIR=/data \
    PULSEGRID_WEB_DIR=/usr/local/share/pulsegrid/web \
    PULSEGRID_LOG_FORMAT=json
USER 10001:10001
VOLUME /data
# Ports 443 and 80 are used with PULSEGRID_DOMAIN.
EXPOSE 7878 443 80
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--show-error", "http://127.0.0.1:7878/healthz"]
ENTRYPOINT ["pulsegrid-server"]
