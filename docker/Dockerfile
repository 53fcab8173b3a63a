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
# Only the libraries that the program loads: their packages would also bring
# graphics drivers, LLVM and map data, which take more room than they do.
RUN dpkg-deb --extract out/package/bgsplit_*.deb /image \
    && libraries=/image/usr/lib/$(gcc -print-multiarch) && mkdir -p "$libraries" \
    && ldd /image/usr/bin/bgsplit | awk '/=>/ { print $3 }' | xargs cp -L -t "$libraries" \
    && cp --parents /etc/ssl/certs/ca-certificates.crt /usr/share/doc/lib*/copyright /image

FROM ${RUNTIME_IMAGE}
# The base keeps its own C library, and whatever else it has.
RUN --mount=type=bind,from=build,source=/image,target=/image \
    tar -c -C /image etc usr | tar -x -C / --skip-old-files \
    && ldconfig && bgsplit --version \
    && useradd --uid 1000 --create-home bgsplit \
    && install -d -o bgsplit -g bgsplit /data
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["bgsplit"]
CMD ["--help"]
