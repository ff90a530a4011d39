FROM node:22-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends maven openjdk-17-jdk-headless
WORKDIR /src
COPY . .
RUN ./run --build-only

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 4571 tagwell \
    && useradd --uid 4571 --gid 4571 --home-dir /var/lib/tagwell --shell /usr/sbin/nologin tagwell \
    && install -d -o 4571 -g 4571 -m 0700 /var/lib/tagwell \
    && ln -s /opt/tagwell/bin/tagwell /usr/local/bin/tagwell
COPY --from=build /src/host/distribution/target/tagwell /opt/tagwell

# The plain listeners stay on the container's own loopback, for the commands and the health check.
# Only the encrypted ones can be reached from outside.
ENV settings__Tls__Enabled=true
EXPOSE 4572 8883

USER 4571:4571
WORKDIR /var/lib/tagwell
VOLUME /var/lib/tagwell
HEALTHCHECK --start-period=60s \
    CMD curl --fail --silent --noproxy '*' "$(cat /var/lib/tagwell/data/http.url)/api/health" || exit 1
ENTRYPOINT ["tagwell"]
CMD ["serve", "--home", "/var/lib/tagwell", "--no-sign-in-link"]
