# From the top of the checkout: docker build -f docker/Dockerfile -t bgsplit .

# The two must be the same release of Debian, whose libraries the program is linked to.
ARG BUILD_IMAGE=docker.io/library/golang:1.26-bookworm
ARG RUNTIME_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY scripts/setup.sh scripts/
RUN scripts/setup.sh build package
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make package

FROM ${RUNTIME_IMAGE}
RUN --mount=type=bind,from=build,source=/src/out/package,target=/package \
    apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates /package/bgsplit_*.deb \
    && apt-get clean && rm -r /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home bgsplit \
    && install -d -o bgsplit -g bgsplit /data
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["bgsplit"]
CMD ["--help"]
